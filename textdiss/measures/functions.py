"""A user's function of two count vectors as a measure: over all words, or over the pair's own."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy import sparse

from textdiss.corpus.corpus import Corpus
from textdiss.measures.base import Measure
from textdiss.messages import PerformanceWarning, warn

CountFunction = Callable[[np.ndarray, np.ndarray], float]
_SLOW_CELLS = 2 * 10**8  # pairs times words: a second or so of work for a simple function
_MOSTLY_ZEROS = 0.1  # the share of the vocabulary that a text has


@dataclass(frozen=True)
class Function(Measure):
    """A function of two count vectors, each as long as the corpus's vocabulary."""

    function: CountFunction
    counts_suffice = True

    @property
    def name(self) -> str:
        return getattr(self.function, "__name__", repr(self.function))

    def represent(self, corpus: Corpus) -> sparse.csr_matrix:
        return corpus.counts

    def vectors(self, counts: sparse.csr_matrix, a: int, b: int) -> tuple[np.ndarray, np.ndarray]:
        """Return what the function is given for two rows. It may change or keep them."""
        return _whole_row(counts, a), _whole_row(counts, b)

    def pairs(self, data: sparse.csr_matrix, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        self._advise(data, len(i))
        values = (self.function(*self.vectors(data, a, b)) for a, b in zip(i, j, strict=True))
        return np.array([float(value) for value in values])

    def _advise(self, counts: sparse.csr_matrix, pairs: int) -> None:
        texts, words = counts.shape
        if pairs * words > _SLOW_CELLS and counts.nnz < _MOSTLY_ZEROS * texts * words:
            _suggest_compact(self.name)


@dataclass(frozen=True)
class Compact(Function):
    """A function of two count vectors that is given only the words in either text.

    A plain function gets vectors as long as the whole vocabulary, which in a large corpus are
    nearly all zeros. Here the words that neither text has are left out, so a word's position
    changes from pair to pair. Use it for any sum over words to which such words add nothing.
    It also works as a decorator.

    Examples
    --------
    >>> import numpy as np
    >>> import textdiss as td
    >>> @td.Compact
    ... def hellinger(x, y):
    ...     return np.linalg.norm(np.sqrt(x / x.sum()) - np.sqrt(y / y.sum())) / np.sqrt(2)
    >>> round(td.distance("a b", "a c", hellinger), 3)
    0.707
    """

    def __call__(self, x: np.ndarray, y: np.ndarray) -> float:
        return self.function(x, y)

    def vectors(self, counts: sparse.csr_matrix, a: int, b: int) -> tuple[np.ndarray, np.ndarray]:
        from textdiss.measures.kernels.by_pair import merged

        return merged(*_stored_row(counts, a), *_stored_row(counts, b))

    def _advise(self, counts: sparse.csr_matrix, pairs: int) -> None:
        """There is no faster way to suggest."""


@cache  # once is enough, and Python's own filter forgets whenever pandas changes the filters
def _suggest_compact(name: str) -> None:
    warn(
        f"{name} is given a count for every word of the corpus, and most are zeros. If it ignores "
        f"the words that neither text has, td.Compact({name}) is much faster.",
        PerformanceWarning,
    )


def _stored_row(counts: sparse.csr_matrix, row: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a text's columns, which are in order, and its counts."""
    stored = slice(counts.indptr[row], counts.indptr[row + 1])
    return counts.indices[stored], counts.data[stored]


def _whole_row(counts: sparse.csr_matrix, row: int) -> np.ndarray:
    columns, values = _stored_row(counts, row)
    whole = np.zeros(counts.shape[1])
    whole[columns] = values
    return whole

"""Burrows' Delta and Cosine Delta: distances between z-scored word frequencies."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from textdiss import limits
from textdiss.corpus.corpus import Corpus
from textdiss.corpus.joining import check_comparable
from textdiss.measures.base import (
    LEAST_REFERENCE,
    CosineMeasure,
    DenseMeasure,
    Halves,
    Measure,
    Traits,
    as_slice,
    dense,
    unit_rows,
)
from textdiss.measures.halves import Halver
from textdiss.text.matrices import columns_for

_ROUNDING = 1e-10  # a spread this small beside its mean is only the error in that mean


def commonest(corpus: Corpus, most: int) -> list[str]:
    """Return the words of highest mean relative frequency, so that no long text decides."""
    rates = (corpus.counts.T @ (1 / corpus.lengths)).round(12)
    used = np.flatnonzero(rates >= max(np.sort(rates)[-most:].min(initial=1), 1e-12))
    return [word for _, word in sorted((-rates[k], corpus.vocabulary[k]) for k in used)[:most]]


def frequencies(corpus: Corpus, words: list[str]) -> sparse.csr_matrix:
    """Return each text's relative frequency of each word."""
    counts = columns_for(corpus.counts, corpus.vocabulary, words)
    shares = counts.data / np.repeat(corpus.lengths, np.diff(counts.indptr))
    return sparse.csr_matrix((shares, counts.indices, counts.indptr), counts.shape, copy=True)


def _means_and_spreads(rates: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's mean and standard deviation, without writing out its zeros."""
    texts, words = rates.shape
    means = np.bincount(rates.indices, rates.data, words) / texts
    of_stored = np.bincount(rates.indices, (rates.data - means[rates.indices]) ** 2, words)
    of_zeros = (texts - rates.getnnz(axis=0)) * means**2
    return means, np.sqrt((of_stored + of_zeros) / (texts - 1))


@dataclass(frozen=True)
class _ZScores:
    """A table of z-scores, whose rows are worked out when they are asked for."""

    rates: sparse.csr_matrix
    means: np.ndarray
    spreads: np.ndarray
    unit_length: bool

    @property
    def shape(self) -> tuple[int, int]:
        return self.rates.shape

    def __getitem__(self, rows: Any) -> np.ndarray:
        z = dense(self.rates[rows], "Lower words=")
        z -= self.means
        z /= self.spreads
        return unit_rows(z, out=z) if self.unit_length else z

    def whole_if_small(self) -> Any:
        """Return the whole table, unless it is over the limit. Listed pairs never need it all."""
        return self[:] if self.shape[0] * self.shape[1] <= limits.MAX_DENSE_CELLS else self


@dataclass(frozen=True)
class _Delta(Measure):
    words: int = 5000
    reference: Corpus | None = field(default=None, repr=False)
    _label: ClassVar[str]
    _unit_length: ClassVar[bool]  # whether each text's z-scores are scaled to length one

    def __post_init__(self) -> None:
        if self.words < 1:
            raise ValueError(f"words must be at least 1, not {self.words}.")

    @property
    def needs_corpus(self) -> bool:
        return self.reference is None

    def with_reference(self, corpus: Corpus) -> Measure:
        return self if self.reference else replace(self, reference=corpus)

    @property
    def _traits(self) -> Traits:
        return super()._traits._replace(is_local=True)

    @property
    def name(self) -> str:
        return self._label if self.words == type(self).words else f"{self._label}({self.words})"

    def _statistics(self, source: Corpus) -> tuple[list[str], np.ndarray, np.ndarray]:
        if len(source) < LEAST_REFERENCE:
            raise ValueError(
                f"{self.name} needs a corpus of {LEAST_REFERENCE} or more texts: pass reference=."
            )
        words = commonest(source, self.words)
        means, spreads = _means_and_spreads(frequencies(source, words))
        varies = np.flatnonzero(spreads > _ROUNDING * means)
        if not len(varies):
            raise ValueError(f"{self.name} needs texts that differ in their word frequencies.")
        return [words[k] for k in varies], means[varies], spreads[varies]

    @cached_property
    def _of_reference(self) -> tuple[list[str], np.ndarray, np.ndarray] | None:
        return self._statistics(self.reference) if self.reference else None

    def _z_scores(self, corpus: Corpus, unit_length: bool) -> tuple[list[str], _ZScores]:
        check_comparable(corpus, self.reference or corpus)
        words, mean, spread = self._of_reference or self._statistics(corpus)
        return words, _ZScores(frequencies(corpus, words), mean, spread, unit_length)

    def represent(self, corpus: Corpus) -> np.ndarray:
        return self._z_scores(corpus, self._unit_length)[1].whole_if_small()

    def halves(self, corpus: Corpus) -> Halves:
        """Halve the chosen words. In a halved corpus, rarer ones would take the free places."""
        words, scores = self._z_scores(corpus, unit_length=False)
        # Single precision halves the time, and its error is far below the spread of the halves.
        z, halver = scores[:].astype(np.float32), Halver(words)

        def half(seed: int) -> np.ndarray:
            kept = z.take(halver(seed), axis=1)
            return unit_rows(kept, out=kept) if self._unit_length else kept

        return half


@dataclass(frozen=True)
class BurrowsDelta(_Delta, DenseMeasure):
    """The mean absolute difference between two texts' z-scored word frequencies.

    Parameters
    ----------
    words
        How many of the most frequent words to use. Any that never varies is left out.
    reference
        Take the words, their means and their standard deviations from this corpus, not
        from the one being compared.

    Examples
    --------
    >>> import textdiss as td
    >>> known = td.Corpus.from_texts({"x": "a a a b", "y": "a a b b", "z": "a b b b"})
    >>> td.distance("a", "b", td.BurrowsDelta(reference=known))
    4.0
    """

    words: int = 500
    _label, _unit_length = "burrows_delta", False

    def between(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.abs(x - y).mean(axis=1)

    def block(self, data: np.ndarray, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return scipy.spatial.distance.cdist(data[i], data[as_slice(j)], "cityblock") / data.shape[1]

    def contributions(self, corpus: Corpus, i: int, j: int) -> pd.Series:
        words, z = self._z_scores(corpus, unit_length=False)
        x, y = z[[i, j]]
        return pd.Series(np.abs(x - y) / len(words), words)


@dataclass(frozen=True)
class CosineDelta(_Delta, CosineMeasure):
    """One minus the cosine between z-scored word frequencies; parameters as `BurrowsDelta`.

    Examples
    --------
    >>> import textdiss as td
    >>> known = td.Corpus.from_texts({"x": "a a a b", "y": "a a b b", "z": "a b b b"})
    >>> round(td.distance("a", "b", td.CosineDelta(reference=known)), 6)
    2.0
    """

    _label, _unit_length = "cosine_delta", True

    def contributions(self, corpus: Corpus, i: int, j: int) -> pd.Series:
        words, z = self._z_scores(corpus, unit_length=True)
        x, y = z[[i, j]]
        return pd.Series((x - y) ** 2 / (2 if x.any() and y.any() else 1), words)

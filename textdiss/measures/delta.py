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
    one_minus,
    unit_rows,
)
from textdiss.measures.halves import Halver
from textdiss.measures.products import Products
from textdiss.text.matrices import columns_for, highest_first, row_sums

_ROUNDING = 1e-10  # a spread this small beside its mean is only the error in that mean
_SPARSE = 0.02  # below this share of cells with a count, a large table is better left sparse
_LARGE = 10**7  # cells


def commonest(corpus: Corpus, most: int) -> list[str]:
    """Return the words of highest mean relative frequency, so that no long text decides."""
    rates = (corpus.counts.T @ (1 / corpus.lengths)).round(12)
    columns = highest_first(rates, np.flatnonzero(rates), corpus.vocabulary, most)
    return [corpus.vocabulary[k] for k in columns.tolist()]


def frequencies(corpus: Corpus, words: list[str]) -> sparse.csr_matrix:
    """Return each text's relative frequency of each word."""
    counts = columns_for(corpus.counts, corpus.vocabulary, words)
    shares = counts.data / np.repeat(corpus.lengths, np.diff(counts.indptr))
    return sparse.csr_matrix((shares, counts.indices.copy(), counts.indptr.copy()), counts.shape)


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


class _SparseCosines:
    """The cosines of z-scores, from the words that each text has.

    A row of z-scores is s - c, where s is sparse and c is the same for all. So the product of two
    is s·s' - (s·c - c·c / 2) - (s'·c - c·c / 2).
    """

    def __init__(self, scores: _ZScores) -> None:
        scaled, centre = (
            scores.rates @ sparse.diags(1 / scores.spreads),
            scores.means / scores.spreads,
        )
        offsets = scaled @ centre - centre @ centre / 2
        squares = row_sums(scaled.power(2)) - 2 * offsets
        self._has_direction = squares > _ROUNDING * (centre @ centre)
        self._scales = np.where(self._has_direction, squares, np.inf) ** -0.5
        self._offsets = offsets * self._scales
        self._products = Products((sparse.diags(self._scales) @ scaled).sorted_indices())

    def pairs(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        shifts = self._offsets[i] * self._scales[j] + self._scales[i] * self._offsets[j]
        either = self._has_direction[i] | self._has_direction[j]
        return one_minus(self._products.of_pairs(i, j) - shifts, either)

    def block(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        of_i = np.column_stack([self._offsets[i], self._scales[i], np.ones(len(i))])
        values = of_i @ np.array([self._scales[j], self._offsets[j], np.ones(len(j))])
        values -= self._products.of_block(i, j)
        values[values < 1e-14] = 0
        values[np.ix_(~self._has_direction[i], ~self._has_direction[j])] = 0
        return values


@dataclass(frozen=True)
class _Delta(Measure):
    words: int | None = None
    reference: Corpus | None = field(default=None, repr=False)
    _label: ClassVar[str]
    _usual_words: ClassVar[int]
    _unit_length: ClassVar[bool]  # whether each text's z-scores are scaled to length one

    def __post_init__(self) -> None:
        if self.words is not None and self.words < 1:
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
        is_usual = self.words in (None, self._usual_words)
        return self._label if is_usual else f"{self._label}({self.words})"

    def _statistics(self, source: Corpus) -> tuple[list[str], np.ndarray, np.ndarray]:
        if len(source) < LEAST_REFERENCE:
            raise ValueError(
                f"{self.name} needs a corpus of {LEAST_REFERENCE} or more texts: pass reference=."
            )
        usual = len(source.vocabulary) if source.is_word_list else self._usual_words
        words = commonest(source, self.words or usual)
        means, spreads = _means_and_spreads(frequencies(source, words))
        varies = np.flatnonzero(spreads > _ROUNDING * means)
        if not len(varies):
            raise ValueError(f"{self.name} needs texts that differ in their word frequencies.")
        return [words[k] for k in varies.tolist()], means[varies], spreads[varies]

    @cached_property
    def _of_reference(self) -> tuple[list[str], np.ndarray, np.ndarray] | None:
        return self._statistics(self.reference) if self.reference else None

    def _z_scores(self, corpus: Corpus, unit_length: bool) -> tuple[list[str], _ZScores]:
        check_comparable(corpus, self.reference or corpus)
        words, mean, spread = self._of_reference or self._statistics(corpus)
        return words, _ZScores(frequencies(corpus, words), mean, spread, unit_length)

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
        How many of the most frequent words to use. By default that is 500, or all the words that
        `Corpus.keep` chose by number or from a list. Any that never varies is left out.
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

    _label, _usual_words, _unit_length = "burrows_delta", 500, False

    def represent(self, corpus: Corpus) -> np.ndarray:
        return self._z_scores(corpus, unit_length=False)[1].whole_if_small()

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
    """One minus the cosine between z-scored word frequencies.

    The parameters are those of `BurrowsDelta`, but the usual number of words is 5,000.

    Examples
    --------
    >>> import textdiss as td
    >>> known = td.Corpus.from_texts({"x": "a a a b", "y": "a a b b", "z": "a b b b"})
    >>> round(td.distance("a", "b", td.CosineDelta(reference=known)), 6)
    2.0
    """

    _label, _usual_words, _unit_length = "cosine_delta", 5000, True

    @property
    def _traits(self) -> Traits:
        return super()._traits._replace(uncentred=BurrowsDelta(self.words, self.reference))

    def represent(self, corpus: Corpus) -> np.ndarray | _SparseCosines:
        scores = self._z_scores(corpus, unit_length=True)[1]
        cells = scores.shape[0] * scores.shape[1]
        is_sparse = cells > _LARGE and scores.rates.nnz < _SPARSE * cells
        return _SparseCosines(scores) if is_sparse or cells > limits.MAX_DENSE_CELLS else scores[:]

    def pairs(self, data: np.ndarray | _SparseCosines, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return data.pairs(i, j) if isinstance(data, _SparseCosines) else super().pairs(data, i, j)

    def block(self, data: np.ndarray | _SparseCosines, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return data.block(i, j) if isinstance(data, _SparseCosines) else super().block(data, i, j)

    def contributions(self, corpus: Corpus, i: int, j: int) -> pd.Series:
        words, z = self._z_scores(corpus, unit_length=True)
        x, y = z[[i, j]]
        return pd.Series((x - y) ** 2 / (2 if x.any() and y.any() else 1), words)

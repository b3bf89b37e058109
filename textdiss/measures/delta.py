"""The Deltas and min-max: distances between word frequencies, each over its standard deviation."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from textdiss.corpus.corpus import Corpus
from textdiss.measures.base import DenseMeasure, Traits, as_slice
from textdiss.measures.residuals import ROUNDING, CosineOfResiduals, ResidualMeasure, Residuals
from textdiss.text.matrices import columns_for, highest_first

_Statistics = tuple[list[str], np.ndarray, np.ndarray]  # words, their means and their spreads


def commonest(corpus: Corpus, most: int | None) -> list[str]:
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


class _Delta(ResidualMeasure):
    """A measure of z-scores."""

    def _statistics(self, source: Corpus, most: int | None) -> _Statistics:
        words = commonest(source, most)
        means, spreads = _means_and_spreads(frequencies(source, words))
        varies = self._varying(spreads > ROUNDING * means)
        return [words[k] for k in varies.tolist()], means[varies], spreads[varies]

    def _residuals(self, corpus: Corpus, statistics: _Statistics) -> Residuals:
        words, means, spreads = statistics
        return Residuals.about(means, words, frequencies(corpus, words), spreads)


@dataclass(frozen=True)
class BurrowsDelta(_Delta, DenseMeasure):
    """The mean absolute difference between two texts' z-scored word frequencies.

    Parameters
    ----------
    words
        How many of the most frequent words to use. By default that is 500, or all the words that
        `Corpus.keep` chose by number or from a list. Any that never varies is left out. They are
        ranked by their mean relative frequency, where stylo and `Corpus.keep` go by total counts.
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

    _label, _usual_words = "burrows_delta", 500

    def between(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        return np.abs(x - y).mean(axis=1)

    def block(self, data: np.ndarray, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return scipy.spatial.distance.cdist(data[i], data[as_slice(j)], "cityblock") / data.shape[1]

    def contributions(self, corpus: Corpus, i: int, j: int) -> pd.Series:
        table = self._table(corpus)
        x, y = table[[i, j]]
        return pd.Series(np.abs(x - y) / len(table.words), table.words)


@dataclass(frozen=True)
class EderDelta(BurrowsDelta):
    """Burrows' Delta, in which the k-th commonest of n words has the weight (n - k + 2) / n.

    That is Maciej Eder's variant, as the R package stylo computes it, divided by n. The parameters
    are those of `BurrowsDelta`.

    Examples
    --------
    >>> import textdiss as td
    >>> known = td.Corpus.from_texts({"x": "a a a b", "y": "a a b b", "z": "a b b b"})
    >>> td.distance("a", "b", td.EderDelta(reference=known))
    5.0
    """

    _label = "eder_delta"

    def _residuals(self, corpus: Corpus, statistics: _Statistics) -> Residuals:
        table = super()._residuals(corpus, statistics)
        n = len(table.words)
        return replace(table, scales=table.scales * n / np.arange(n + 1, 1, -1))


@dataclass(frozen=True)
class MinMax(_Delta, DenseMeasure):
    r""":math:`1 - \sum_i \min(u_i, v_i) / \sum_i \max(u_i, v_i)`, or Ružička's distance.

    A text's u is its relative frequencies, each divided by the word's standard deviation, as in
    Kestemont et al. (2016). The parameters are those of `BurrowsDelta`, but the usual number of
    words is 5,000.

    Examples
    --------
    >>> import textdiss as td
    >>> known = td.Corpus.from_texts({"x": "a a a b", "y": "a a b b", "z": "a b b b"})
    >>> round(td.distance("a", "a b", td.MinMax(reference=known)), 3)
    0.667
    """

    _label, _usual_words = "min_max", 5000

    def _residuals(self, corpus: Corpus, statistics: _Statistics) -> Residuals:
        words, _, spreads = statistics
        return Residuals.about(0.0, words, frequencies(corpus, words), spreads)

    def between(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        largest = np.maximum(x, y).sum(axis=1)
        return np.abs(x - y).sum(axis=1) / np.where(largest > 0, largest, 1)

    def contributions(self, corpus: Corpus, i: int, j: int) -> pd.Series:
        table = self._table(corpus)
        x, y = table[[i, j]]
        return pd.Series(np.abs(x - y) / (np.maximum(x, y).sum() or 1), table.words)


@dataclass(frozen=True)
class CosineDelta(_Delta, CosineOfResiduals):
    """One minus the cosine between z-scored word frequencies.

    The parameters are those of `BurrowsDelta`, but the usual number of words is 5,000.

    Examples
    --------
    >>> import textdiss as td
    >>> known = td.Corpus.from_texts({"x": "a a a b", "y": "a a b b", "z": "a b b b"})
    >>> round(td.distance("a", "b", td.CosineDelta(reference=known)), 6)
    2.0
    """

    _label, _usual_words = "cosine_delta", 5000

    @property
    def _traits(self) -> Traits:
        return super()._traits._replace(uncentred=BurrowsDelta(self.words, self.reference))

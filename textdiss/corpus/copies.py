"""Which texts are copies of each other, or share more words than two separate texts could?"""

from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from textdiss.corpus.corpus import Corpus
from textdiss.text.matrices import indicator, row_sums

Array = np.ndarray
_ENOUGH_WORDS = 8  # different ones: two such texts have the same counts only if one is a copy
_ENOUGH_TOKENS = 50  # as well, if only the commonest words were kept
_PARTS = 10**9  # a relative frequency is counted in billionths
_BEYOND_CHANCE = 4.5  # standard errors
_NEARLY_THE_SAME = 0.1  # of the difference that chance would make
_BANDS, _BAND_WIDTH = 4, 4
_PAIRS_AT_ONCE = 500


def _word_hashes(corpus: Corpus) -> Array:
    return pd.util.hash_array(np.array(corpus.vocabulary, object), categorize=False)


def hashes(corpus: Corpus, works: Array) -> Array:
    """Hash the counts of each work, given each text's. How a work was cut makes no difference."""
    return _work_hashes(corpus, works, _word_hashes(corpus))


def _work_hashes(corpus: Corpus, works: Array, word_hashes: Array) -> Array:
    counts = (corpus.counts * _PARTS).rint() if corpus.relative else corpus.counts
    return indicator(works).astype(np.uint64) @ (counts.astype(np.uint64) @ word_hashes)


def could_not_match_by_chance(corpus: Corpus, works: Array) -> Array:
    """Whether each work has so many counts that another with the same ones must be a copy."""
    has_enough_words = np.bincount(works, corpus.counts.getnnz(axis=1)) >= _ENOUGH_WORDS
    if corpus.selection is None or corpus.relative:
        return has_enough_words
    return has_enough_words & (np.bincount(works, row_sums(corpus.counts)) >= _ENOUGH_TOKENS)


class _Pearson(NamedTuple):
    """Pearson's chi-squared for some pairs, with its mean and variance for separate samples."""

    value: Array
    mean: Array
    variance: Array

    @property
    def is_too_small(self) -> Array:
        return self.value < self.mean - _BEYOND_CHANCE * np.sqrt(np.maximum(self.variance, 1))


def _pearson(counts: sparse.csr_matrix, i: Array, j: Array) -> _Pearson:
    """Given a word's total in a pair, its count in the first text is binomial if they are apart."""
    sums = np.zeros((3, len(i)))
    for start in range(0, len(i), _PAIRS_AT_ONCE):
        part = slice(start, start + _PAIRS_AT_ONCE)
        both = counts[i[part]] + 1j * counts[j[part]]
        pair = np.repeat(np.arange(both.shape[0]), np.diff(both.indptr))
        x, totals = both.data.real, both.data.real + both.data.imag
        share = (np.bincount(pair, x) / np.bincount(pair, totals))[pair]
        variance = totals * share * (1 - share)
        terms = (x - totals * share) ** 2 / variance, None, 2 - 6 / totals + 1 / variance
        sums[:, part] = [np.bincount(pair, term) for term in terms]
    return _Pearson(*sums)


def share_text(counts: sparse.csr_matrix, i: Array, j: Array) -> Array:
    """Whether row ``i[k]`` and row ``j[k]`` are more alike than two samples of one source can be.

    Then one is a copy of the other, or has much of its text.
    """
    pearson = _pearson(counts, i, j)
    return pearson.is_too_small | ((pearson.value < 1e-9) & (pearson.mean >= _ENOUGH_WORDS))


def _likely_pairs(counts: sparse.csr_matrix, word_hashes: Array) -> Array:
    """Return a few pairs of rows, among which are those with nearly one vocabulary (MinHash)."""
    texts, slots = counts.shape[0], _BANDS * _BAND_WIDTH
    sizes, least = counts.getnnz(axis=1), np.full(texts * slots, np.iinfo(np.uint64).max)
    places = np.repeat(np.arange(texts) * slots, sizes)
    places += (word_hashes % slots).astype(np.int8)[counts.indices]
    np.minimum.at(least, places, word_hashes[counts.indices])
    lengths, pairs = row_sums(counts), []
    for band in least.reshape(texts, _BANDS, _BAND_WIDTH).sum(axis=2).T:
        order = np.lexsort([sizes, lengths, band])
        i, j = order[:-1], order[1:]
        is_as_large = np.all(
            [abs(n[i] - n[j]) < _NEARLY_THE_SAME * n[i] for n in (sizes, lengths)], 0
        )
        pairs.append(np.column_stack([i, j])[(band[i] == band[j]) & is_as_large])
    return np.unique(np.vstack(pairs), axis=0)


def copy_numbers(corpus: Corpus, works: Array) -> Array:
    """Given each text's work, number the works again so that a work and its copies agree.

    A copy may differ in a few words, such as a heading.
    """
    numbers, word_hashes = np.arange(works.max() + 1), _word_hashes(corpus)
    work_hashes = _work_hashes(corpus, works, word_hashes)
    first_alike = pd.Series(numbers).groupby(work_hashes).transform("min")
    links = np.column_stack([numbers, first_alike])[could_not_match_by_chance(corpus, works)]
    if not corpus.relative:
        is_cut = len(numbers) < len(works)
        counts = indicator(works) @ corpus.counts if is_cut else corpus.counts[np.argsort(works)]
        pairs = _likely_pairs(counts, word_hashes)
        pearson = _pearson(counts, *pairs.T)
        is_near = pearson.is_too_small & (pearson.value < _NEARLY_THE_SAME * pearson.mean)
        links = np.vstack([links, pairs[is_near]])
    graph = indicator(links[:, 0], links[:, 1], shape=(len(numbers), len(numbers)))
    return sparse.csgraph.connected_components(graph, directed=False)[1][works]

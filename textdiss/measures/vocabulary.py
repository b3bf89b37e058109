"""Measures that ask only which words occur, and the baseline that asks only how many."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse

from textdiss.corpus import Corpus, require_counts
from textdiss.measures.base import Measure, pair_counts
from textdiss.measures.kernels import union_sizes


@dataclass(frozen=True)
class Jaccard(Measure):
    r""":math:`1 - |S_p \cap S_q| / |S_p \cup S_q|`, for the vocabularies S."""

    counts_suffice = True

    def pairs(self, data: sparse.csr_matrix, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        sizes, union = np.diff(data.indptr), union_sizes(data, i, j)
        return (2 * union - sizes[i] - sizes[j]) / union

    def contributions(self, corpus: Corpus, i: int, j: int) -> pd.Series:
        words, x, y = pair_counts(corpus, i, j)
        return pd.Series(((x == 0) | (y == 0)) / len(words), words)


@dataclass(frozen=True)
class Overlap(Measure):
    r""":math:`1 - |S_p \cap S_q| / \min(|S_p|, |S_q|)`."""

    counts_suffice = True

    def pairs(self, data: sparse.csr_matrix, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        sizes, union = np.diff(data.indptr), union_sizes(data, i, j)
        return (union - np.maximum(sizes[i], sizes[j])) / np.minimum(sizes[i], sizes[j])

    def contributions(self, corpus: Corpus, i: int, j: int) -> pd.Series:
        words, *counts = pair_counts(corpus, i, j)
        small, large = sorted(counts, key=np.count_nonzero)
        return pd.Series((large == 0) / np.count_nonzero(small), words)


@dataclass(frozen=True)
class Length(Measure):
    """:math:`|N_p - N_q| / (N_p + N_q)`: what can be told without reading a word."""

    def represent(self, corpus: Corpus) -> np.ndarray:
        require_counts(corpus, self.name)
        return corpus.lengths

    def pairs(self, data: np.ndarray, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return np.abs(data[i] - data[j]) / (data[i] + data[j])

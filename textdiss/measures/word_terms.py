"""Compare pairs of texts by the definition, a term for each word, in NumPy.

This is the slow and sure way. It serves a job so small that compiling a loop would take longer, and
any pair of texts so alike that a difference of entropies would lose its digits.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

Array = np.ndarray
_FEW_PAIRS = 64
_FEW_TERMS = 300_000  # some hundredths of a second


class LinedUp(NamedTuple):
    """Pairs of texts, end to end: ``times`` words have the counts ``x`` and ``y``."""

    x: Array
    y: Array
    times: Array
    sizes: Array  # how many entries each pair has

    def total(self, terms: Array) -> Array:
        """Return each pair's sum over its words."""
        return np.add.reduceat(self.times * terms, np.cumsum(self.sizes) - self.sizes)


def is_small_job(counts: sparse.csr_matrix, i: Array, j: Array, orders: int = 1) -> bool:
    """Whether comparing these pairs of rows is too little work for the compiled loops."""
    if len(i) > _FEW_PAIRS:
        return False
    rows = np.concatenate([i, j])
    return orders * np.sum(counts.indptr[rows + 1] - counts.indptr[rows]) <= _FEW_TERMS


def is_small_block(counts: sparse.csr_matrix, i: Array, j: Array) -> bool:
    """The same, for every row of ``i`` with every row of ``j``."""
    has_few_pairs = len(i) * len(j) <= _FEW_PAIRS
    return has_few_pairs and is_small_job(counts, np.repeat(i, len(j)), np.tile(j, len(i)))


def line_up(counts: sparse.csr_matrix, i: Array, j: Array) -> LinedUp:
    """Return the two counts of each word that is in either text of a pair."""
    both = counts[i] + 1j * counts[j]  # SciPy's sum finds the union, and keeps the counts apart
    return LinedUp(both.data.real, both.data.imag, np.ones(both.nnz), np.diff(both.indptr))


def _excess(u: Array, alpha: float) -> Array:
    """((1 + u)**alpha - 1 - alpha u)/(alpha - 1), which is never negative."""
    excess = np.ones(len(u))  # its value at u = -1, for a word that the text lacks
    is_tiny = np.abs(u) * max(1.0, alpha) < 0.01
    tiny = u[is_tiny]
    series, term = np.zeros(len(tiny)), alpha * tiny * tiny / 2
    for k in range(2, 10):
        series += term
        term *= (alpha - k) / (k + 1) * tiny
    excess[is_tiny] = series

    is_other = ~is_tiny & (u > -1)
    other, gap = u[is_other], alpha - 1
    logs = np.log1p(other)
    closed_form = (1 + other) * (np.expm1(gap * logs) / gap if gap else logs) - other
    excess[is_other] = np.maximum(closed_form, 0) if alpha else 0
    return excess


def terms_of_counts(x: Array, n: Array, y: Array, m: Array, weighted: bool, alpha: float) -> Array:
    """Return `divergence_terms` for the frequencies x/n and y/m, weighted by n and m or equally.

    Rounding two frequencies that are nearly equal would spoil their difference, so it is taken in
    whole numbers. A product may overflow 64 bits, but a difference that fits is still right.
    """
    a, b = (n / (n + m), m / (n + m)) if weighted else (0.5, 0.5)  # 1 - a would round a tiny b
    p, q, common_denominator = x / n, y / m, np.multiply(n, m, dtype=float)
    x, n, y, m = (whole.astype(np.int64) for whole in (x, n, y, m))
    fits = np.abs(p - q) * common_denominator < 2.0**62
    difference = np.where(fits, (x * m - y * n) / common_denominator, p - q)
    return _terms(p, q, difference, a, b, alpha)


def divergence_terms(p: Array, q: Array, a: Array | float, alpha: float) -> Array:
    """Return each word's share of the divergence with weights a and 1 - a, without cancellation."""
    return _terms(p, q, p - q, a, 1 - a, alpha)


def _terms(
    p: Array, q: Array, difference: Array, a: Array | float, b: Array | float, alpha: float
) -> Array:
    mixture = a * p + b * q
    with np.errstate(all="ignore"):  # each formula is used only where it is finite
        gap = difference / mixture
        u, v = np.where(p > 0, b * gap, -1), np.where(q > 0, -a * gap, -1)
        terms = mixture**alpha * (a * _excess(u, alpha) + b * _excess(v, alpha))
        if alpha > 2:
            # Where one power dwarfs the mixture's, nothing cancels in the definition itself.
            could_overflow = alpha * np.log1p(np.maximum(u, v)) > 100
            direct = (a * p**alpha + b * q**alpha - mixture**alpha) / (alpha - 1)
            terms = np.where(could_overflow, np.maximum(direct, 0), terms)
    return np.where(difference == 0, 0.0, terms)

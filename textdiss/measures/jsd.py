"""The generalised Jensen-Shannon divergence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy import sparse, special

from textdiss.corpus import Corpus, require_counts
from textdiss.measures import kernels
from textdiss.measures.base import Measure, pair_counts


def check_orders(alphas: Sequence[float] | np.ndarray) -> np.ndarray:
    """Return the orders as an array, if all are valid."""
    orders = np.array(alphas, dtype=float, ndmin=1)
    if orders.ndim != 1 or len(orders) == 0:
        raise ValueError("alphas must be a list of at least one number.")
    if len(wrong := orders[~(np.isfinite(orders) & (orders >= 0))]):
        raise ValueError(f"alpha must be finite and not negative (alpha >= 0), not {wrong[0]:g}.")
    return orders


class Sweep:
    """The texts' own entropies at some orders, from which any pair's divergences follow."""

    def __init__(self, counts: sparse.csr_matrix, alphas: np.ndarray) -> None:
        self.counts, self.alphas = counts, alphas
        totals = np.add.reduceat(counts.data, counts.indptr[:-1], dtype=np.int64)
        self.lengths = totals.astype(float)
        self.own = np.full((counts.shape[0], len(alphas)), np.nan)

    def __call__(
        self, i: np.ndarray, j: np.ndarray, weighted: bool, normalised: bool
    ) -> np.ndarray:
        counts, lengths, alphas, own = self.counts, self.lengths, self.alphas, self.own
        new = np.union1d(i, j)
        new = new[np.isnan(own[new, 0])]
        own[new] = kernels.own_sums(counts, new, lengths, alphas)
        i, j = np.minimum(i, j), np.maximum(i, j)  # symmetric to the last bit
        a = lengths[i] / (lengths[i] + lengths[j]) if weighted else np.full(len(i), 0.5)
        values = kernels.divergences(counts, i, j, a, lengths, own, alphas)
        if not normalised:
            return values
        powers = np.where(np.abs(alphas - 1) < kernels.NEAR_ONE, 1 + (1 - alphas) * own, own)
        most = _entropy_term(a, alphas) * powers[i] + _entropy_term(1 - a, alphas) * powers[j]
        if not most.all():
            raise ValueError(f"alpha = {alphas.max():g} is too large to normalise: it underflows.")
        return np.minimum(values / most, 1)


def _entropy_term(x: np.ndarray, alphas: np.ndarray) -> np.ndarray:
    """(x**alpha - x)/(1 - alpha), continuous at alpha = 1."""
    logs = np.log(x)[:, None]
    return -x[:, None] * logs * special.exprel((alphas - 1) * logs)


@dataclass(frozen=True)
class JSD(Measure):
    r"""The Jensen-Shannon divergence of order alpha, in nats; not its square root.

    .. math:: D_\alpha = H_\alpha(a p + b q) - a H_\alpha(p) - b H_\alpha(q), \qquad
              H_\alpha(p) = \frac{\sum_i p_i^\alpha - 1}{1 - \alpha}

    Parameters
    ----------
    alpha
        Any order from 0 up. Small orders stress rare words; 1 is Shannon's.
    weighted
        Take a and b in proportion to the texts' lengths, instead of one half each.
    normalised
        Divide by the value that the texts would have if they shared no word.

    Examples
    --------
    >>> import textdiss as td
    >>> round(td.distance("a b", "a c", td.JSD(alpha=1, normalised=True)), 6)
    0.5
    """

    alpha: float = 1.0
    weighted: bool = False
    normalised: bool = False
    counts_suffice = True

    def __post_init__(self) -> None:
        check_orders([self.alpha])

    @property
    def name(self) -> str:
        name = f"jsd({self.alpha:g})"
        if self.weighted:
            name = f"weighted_{name}"
        if self.normalised:
            name = f"normalised_{name}"
        return name

    def represent(self, corpus: Corpus) -> Sweep:
        if self.weighted:
            require_counts(corpus, self.name)
        return Sweep(super().represent(corpus), np.array([float(self.alpha)]))

    def pairs(self, data: Sweep, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return data(i, j, self.weighted, self.normalised)[:, 0]

    def contributions(self, corpus: Corpus, i: int, j: int) -> pd.Series:
        total = self.pairs(self.represent(corpus), np.array([i]), np.array([j]))[0]
        words, x, y = pair_counts(corpus, i, j)
        a = x.sum() / (x.sum() + y.sum()) if self.weighted else 0.5
        terms = kernels.divergence_terms(x / x.sum(), y / y.sum(), a, float(self.alpha))
        return pd.Series(terms * total / terms.sum() if self.normalised and total else terms, words)

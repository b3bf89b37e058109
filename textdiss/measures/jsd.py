"""The generalised Jensen-Shannon divergence."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textdiss.corpus import Corpus, require_counts
from textdiss.measures.base import Measure, pair_counts
from textdiss.measures.divergences import Divergences
from textdiss.measures.word_terms import divergence_terms, is_small_block

_MOST_ORDER_BY_WORD = 8  # far beyond it, the power of a count would overflow


def check_orders(alphas: Sequence[float] | np.ndarray) -> np.ndarray:
    """Return the orders as an array, if all are valid."""
    orders = np.array(alphas, dtype=float, ndmin=1)
    if orders.ndim != 1 or len(orders) == 0:
        raise ValueError("alphas must be a list of at least one number.")
    if len(wrong := orders[~(np.isfinite(orders) & (orders >= 0))]):
        raise ValueError(f"alpha must be finite and not negative (alpha >= 0), not {wrong[0]:g}.")
    return orders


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

    def represent(self, corpus: Corpus) -> Divergences:
        return self.at_orders(corpus, np.array([float(self.alpha)]))

    def at_orders(self, corpus: Corpus, alphas: np.ndarray) -> Divergences:
        """Like `represent`, for several orders in place of its own."""
        if self.weighted:
            require_counts(corpus, self.name)
        return Divergences(super().represent(corpus), alphas, self.weighted, self.normalised)

    def pairs(self, data: Divergences, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        return data.pairs(i, j)[:, 0]

    def block(self, data: Divergences, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        if self.alpha > _MOST_ORDER_BY_WORD or is_small_block(data.counts, i, j):
            return super().block(data, i, j)
        return data.block(i, j)

    def contributions(self, corpus: Corpus, i: int, j: int) -> pd.Series:
        total = self.pairs(self.represent(corpus), np.array([i]), np.array([j]))[0]
        words, x, y = pair_counts(corpus, i, j)
        a = x.sum() / (x.sum() + y.sum()) if self.weighted else 0.5
        terms = divergence_terms(x / x.sum(), y / y.sum(), a, float(self.alpha))
        return pd.Series(terms * total / terms.sum() if self.normalised and total else terms, words)

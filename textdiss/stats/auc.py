"""The score P(X < Y), and intervals for it that resample authors."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from textdiss.messages import PowerWarning, warn
from textdiss.stats.estimate import DRAWS, LEAST_UNITS, Estimate, effective_number, resampled_counts
from textdiss.storage import fingerprint

Kinds = Sequence[np.ndarray] | np.ndarray  # of the same-group pairs, then of the others


def auc(within: ArrayLike, between: ArrayLike, *, ties: float = 0.5) -> float:
    """Return P(X < Y): how often a same-group pair is closer than a different-group pair.

    This is the Mann-Whitney U over nm, and the area under the ROC curve. A tie counts as
    ``ties``.

    Examples
    --------
    >>> import textdiss as td
    >>> td.auc([1, 2], [2, 3])
    0.875
    """
    x, y = (np.sort(np.asarray(values, float), axis=None) for values in (within, between))
    if not (x.size and y.size):
        raise ValueError("auc needs values of both kinds, but within or between is empty.")
    if np.isnan(x).any() or np.isnan(y).any():
        raise ValueError("auc cannot rank NaN values.")
    comparisons = x.size * y.size
    lost = np.searchsorted(y, x, "left").sum()
    tied = np.searchsorted(y, x, "right").sum() - lost
    return float((comparisons - lost - tied + ties * tied) / comparisons)


def settle_ties(values: np.ndarray) -> np.ndarray:
    """Keep 11 digits of some distances, so that rounding error breaks no tie between them."""
    mantissa, exponent = np.frexp(values)
    return np.ldexp(mantissa.round(11), exponent)


class Bootstrap:
    """Bootstrap samples of the units (authors) behind some subcorpora of pairs.

    A pair counts as often as its unit was drawn or, if it spans two, as the product. One seed
    gives every measure the same samples, so that their differences can be resampled too.

    Parameters
    ----------
    subcorpora
        For each, the rows of its same-group pairs and of its different-group pairs.
    units
        Each row's unit, as a number.
    """

    def __init__(self, subcorpora: Iterable[Kinds], units: np.ndarray, seed: int = 0) -> None:
        self._times = resampled_counts(int(units.max()) + 1, seed).T.copy()
        subcorpora = list(subcorpora)
        self._pair_units = [units[np.vstack([*kinds])].astype(np.int64) for kinds in subcorpora]
        self._resampling = fingerprint(units.tobytes(), str(seed))
        same, different = (units[np.vstack(kind)] for kind in zip(*subcorpora, strict=True))
        self._units = _units_worth(same, different)

    def score(self, values: Sequence[Kinds], keep_parts: bool = False) -> Estimate:
        """Return the mean AUC over the subcorpora, given their pairs' distances."""
        each = np.array([auc(*kinds) for kinds in values])
        parts = each if keep_parts else None
        samples = self.aucs(values)
        return Estimate(float(each.mean()), samples, parts, self._resampling, self._units, True)

    def aucs(self, values: Iterable[Kinds]) -> np.ndarray:
        """Return the mean AUC over the subcorpora in each sample, given their pairs' distances."""
        from textdiss.stats.auc_kernel import wins_and_comparisons

        total, usable = np.zeros(DRAWS), np.zeros(DRAWS)
        for (same, different), pair_units in zip(values, self._pair_units, strict=True):
            distances = np.concatenate([same, different], dtype=float)
            order = np.argsort(distances)
            wins, comparisons = wins_and_comparisons(
                distances[order], order < len(same), pair_units[order], self._times
            )
            total += wins / np.maximum(comparisons, 1)
            usable += comparisons > 0
        return total[usable > 0] / usable[usable > 0]


def _units_worth(same: np.ndarray, different: np.ndarray) -> float:
    """Return how many equal units the pairs are worth, given the two units of each pair.

    A prolific author is in most pairs, and so a long list of authors may be worth few. A score
    is only as sure as the weaker of its two kinds of pair.
    """
    if (count := len(np.union1d(same, different))) < LEAST_UNITS:
        warn(
            f"No interval is given: it takes {LEAST_UNITS} independent texts or units to tell how "
            f"much a score varies, and these pairs have {count}.",
            PowerWarning,
        )
        return np.nan
    return min(effective_number(np.bincount(kind.ravel())) for kind in (same, different))

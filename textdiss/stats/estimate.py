"""A number with its uncertainty, from resampling authors or texts."""

from collections.abc import Hashable, Iterable
from dataclasses import dataclass, replace
from functools import cached_property, lru_cache

import numpy as np
import scipy

DRAWS = 500
LEAST_UNITS = 4  # with fewer, the bootstrap samples are too few in kind to give an interval


@lru_cache(maxsize=1)  # an experiment scores many measures and settings on the same samples
def resampled_counts(n: int, seed: int, draws: int = DRAWS) -> np.ndarray:
    """Return how often each of ``n`` units appears in each bootstrap sample."""
    times = np.random.default_rng(seed).multinomial(n, np.full(n, 1 / n), draws).astype(np.float32)
    times.flags.writeable = False
    return times


def interval(samples: np.ndarray) -> tuple[float, float]:
    """Return the central 95% of some bootstrap values."""
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)


def effective_number(weights: np.ndarray) -> float:
    """Return how many equal units are worth as much as units of these weights (Kish's rule)."""
    return float(weights.sum() ** 2 / (weights**2).sum())


def unseen_share(n: float) -> float:
    """Return how common a kind can be, and still be missed by one sample of ``n`` in twenty."""
    return 1 - 0.05 ** (1 / n)


@dataclass(frozen=True, eq=False)
class Estimate:
    """A score with a 95% interval, as `score_pairs` and `agreement` return it.

    Subtract one from another for their difference, with a *paired* interval: both scores were
    recomputed on the same bootstrap samples, so the luck that they share cancels. ``float()``
    gives the value, and a format such as ``f"{estimate:+.3f}"`` shows the interval too.

    The interval is the central 95% of the samples, widened in two ways that matter when the
    ``units`` are few. It is stretched by Student's t, as Hesterberg (2015) proposes. And a share
    is allowed to miss by what a kind of unit that was never drawn might change, so that a perfect
    score on four texts is not taken for certainty. With too few units both ends are NaN.

    Attributes
    ----------
    value
        The score.
    samples
        The score in each bootstrap sample.
    parts
        The score in each subcorpus, if the value is their mean.
    resampling
        What identifies the bootstrap samples. Estimates combine only if they share it.
    units
        How many independent units of equal weight the score is worth, or NaN if too few.
    is_share
        Whether the score lies between 0 and 1, like an AUC and unlike a difference.

    Examples
    --------
    >>> import numpy as np
    >>> import textdiss as td
    >>> luck = np.linspace(-0.1, 0.1, 41)
    >>> first, second = td.Estimate(0.8, 0.8 + luck), td.Estimate(0.7, 0.7 + luck)
    >>> first, first - second
    (0.800 [0.705, 0.895], 0.100 [0.100, 0.100])
    """

    value: float
    samples: np.ndarray
    parts: np.ndarray | None = None
    resampling: Hashable = None
    units: float = np.inf
    is_share: bool = False

    @classmethod
    def mean(cls, estimates: Iterable["Estimate"]) -> "Estimate":
        """Return the mean of some estimates, whose values become its ``parts``."""
        first, *others = each = list(estimates)
        for other in others:
            first._check_paired(other)
        parts = np.array([estimate.value for estimate in each])
        samples = np.mean([estimate.samples for estimate in each], axis=0)
        units = float(np.min([estimate.units for estimate in each]))
        is_share = all(estimate.is_share for estimate in each)
        return cls(float(parts.mean()), samples, parts, first.resampling, units, is_share)

    @cached_property
    def _interval(self) -> tuple[float, float]:
        if not len(self.samples) or np.isnan(self.units):
            return np.nan, np.nan
        low, high = interval(self.samples)
        if np.isinf(self.units):
            return low, high
        freedom = max(self.units - 1, 1)
        students, normal = scipy.special.stdtrit(freedom, 0.975), scipy.special.ndtri(0.975)
        stretch = np.sqrt(1 + 1 / freedom) * students / normal
        below, above = stretch * max(self.value - low, 0), stretch * max(high - self.value, 0)
        if not self.is_share:
            return float(self.value - below), float(self.value + above)
        # Suppose that the unseen units score halfway to either end of the scale, and add that
        # error to the bootstrap's.
        unseen = unseen_share(freedom)
        below = np.hypot(below, unseen * self.value / 2)
        above = np.hypot(above, unseen * (1 - self.value) / 2)
        return float(max(self.value - below, 0)), float(min(self.value + above, 1))

    @property
    def low(self) -> float:
        """The lower end of the 95% interval."""
        return self._interval[0]

    @property
    def high(self) -> float:
        """The upper end of the 95% interval."""
        return self._interval[1]

    @property
    def parts_error(self) -> float:
        """The standard error over the parts, as Shade & Altmann compute it (dividing by n)."""
        parts = self._several_parts()
        return float(parts.std() / np.sqrt(len(parts)))

    @property
    def parts_p_value(self) -> float:
        """For a difference, the p-value of the paper's two-sided paired t-test over the parts.

        Parts that come from the same texts are not independent, so trust the interval first.
        """
        parts = self._several_parts()
        return float(scipy.stats.ttest_1samp(parts, 0).pvalue) if np.ptp(parts) else 1.0

    def _several_parts(self) -> np.ndarray:
        if self.parts is None:
            raise ValueError("This estimate has no parts: its pairs had no column 'subcorpus'.")
        return self.parts

    def _check_paired(self, other: "Estimate") -> None:
        if self.resampling != other.resampling or self.samples.shape != other.samples.shape:
            raise ValueError(
                "These estimates come from different bootstrap samples, so they have no paired "
                "interval. Score both on one corpus, with the same unit=, resample= and seed=."
            )

    def __sub__(self, other: "Estimate") -> "Estimate":
        if not isinstance(other, Estimate):
            return NotImplemented
        self._check_paired(other)
        parts = None
        if self.parts is not None and other.parts is not None:
            parts = self.parts - other.parts if len(self.parts) == len(other.parts) else None
        samples = self.samples - other.samples
        units = float(np.minimum(self.units, other.units))
        return Estimate(self.value - other.value, samples, parts, self.resampling, units)

    def __neg__(self) -> "Estimate":
        parts = None if self.parts is None else -self.parts
        return replace(self, value=-self.value, samples=-self.samples, parts=parts, is_share=False)

    def __float__(self) -> float:
        return self.value

    def __format__(self, spec: str) -> str:
        spec = spec or ".3f"
        if np.isnan(self.low):
            return f"{self.value:{spec}} [no interval]"
        return f"{self.value:{spec}} [{self.low:{spec}}, {self.high:{spec}}]"

    def __repr__(self) -> str:
        return format(self)

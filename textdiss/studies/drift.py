"""Do texts change over time, by how much, and when?"""

import html
import math
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd
import scipy

from textdiss.corpus.corpus import Corpus
from textdiss.markup import without_maths
from textdiss.measures.base import traits
from textdiss.measures.names import DEFAULT, resolve
from textdiss.messages import InputWarning, listing, warn
from textdiss.scoring.compare import Distances, distances_within, reads_and_name
from textdiss.stats.design import Design, Unit
from textdiss.stats.estimate import DRAWS, LEAST_UNITS, Estimate, effective_number, interval
from textdiss.stats.geometry import (
    between_centres,
    hidden_by_covariates,
    signed_squares,
    without_covariates,
)
from textdiss.stats.lengths import Comparison, Matched, matched
from textdiss.stats.permutation import (
    LEVEL,
    check_draws,
    permutation_p_value,
    permutations_within,
    warn_if_too_few,
)
from textdiss.stats.units import with_units
from textdiss.text.matrices import indicator

_STRAY = 8  # times the range of the middle half, from the median
_BANDS = 12
_LEAST_UNITS_A_SIDE = 3
_MOST_MOMENTS = 250
_SPANS_IN_RANGE = 5
_UNITS_IN_SPAN = 5
_DEGREE = 3  # of the changes in length over time that are looked for


class MeanDistance(NamedTuple):
    """A mean over some pairs of texts, and what its uncertainty comes from."""

    value: float
    influence: np.ndarray  # how it moves with each unit's weight
    pair_variance: float  # the part of its variance that is due to pairs, and to neither unit alone
    units: float  # how many equal units it is worth


@dataclass(frozen=True)
class Timeline:
    """Each text's time and unit, the distances between the texts, and a seed for resampling."""

    times: np.ndarray
    units: np.ndarray
    distances: np.ndarray
    seed: int

    @cached_property
    def across_units(self) -> np.ndarray:
        """Which pairs are evidence: those of two units."""
        return np.not_equal.outer(self.units, self.units)

    @cached_property
    def _nudges(self) -> np.ndarray:
        """A random change to each unit's weight, in each resample.

        This is the multiplier bootstrap. The usual one would drop some units, and so leave some
        stretches of time empty.
        """
        return np.random.default_rng(self.seed).standard_normal((DRAWS, self.units.max() + 1))

    def mean_distance(
        self, first: np.ndarray, second: np.ndarray, among: np.ndarray | bool = True
    ) -> MeanDistance:
        """Average over the pairs of two units that have a text from each of two lists of rows.

        The lists are the same, or have no row in common. ``among`` is a table of the first by the
        second, that marks which pairs to take. All units weigh alike, however many texts they have.
        """
        block, sizes = np.ix_(first, second), np.bincount(self.units)
        row_units, column_units = self.units[first], self.units[second]
        weights = (self.across_units[block] & among) / np.outer(
            sizes[row_units], sizes[column_units]
        )
        weights /= weights.sum()
        distances = self.distances[block]
        mean = float((weights * distances).sum())
        excess = weights * (distances - mean)

        row_weights, column_weights = weights.sum(axis=1), weights.sum(axis=0)
        row_excess, column_excess = excess.sum(axis=1), excess.sum(axis=0)
        due_to_texts = np.add.outer(
            row_excess / np.where(row_weights, row_weights, 1),
            column_excess / np.where(column_weights, column_weights, 1),
        )
        rest = excess - weights * due_to_texts
        for units in (row_units, column_units):  # add it up for each pair of units
            rest = (indicator(pd.factorize(units)[0]) @ rest).T
        times_listed = 2 if np.array_equal(first, second) else 1

        both = np.concatenate([row_units, column_units])
        return MeanDistance(
            value=mean,
            influence=np.bincount(both, np.concatenate([row_excess, column_excess]), len(sizes)),
            pair_variance=times_listed * float((rest**2).sum()),
            units=effective_number(
                np.bincount(both, np.concatenate([row_weights, column_weights]))
            ),
        )

    def estimate(self, *terms: tuple[float, MeanDistance]) -> Estimate:
        """Add up some means over different pairs, each with its coefficient."""
        value = sum(factor * mean.value for factor, mean in terms)
        influence = np.sum([factor * mean.influence for factor, mean in terms], axis=0)
        # The chance in a pair is part of the influence of both its units, and should count once.
        counted_twice = sum(factor**2 * mean.pair_variance for factor, mean in terms)
        if variance := influence @ influence:
            influence *= np.sqrt(max(1 - counted_twice / variance, 1 / 2))
        units = min(mean.units for _, mean in terms)
        return Estimate(value, value + self._nudges @ influence, units=units)


def _dated(corpus: Corpus, by: str, unit: Unit) -> Design:
    """Return the texts that have a time, if they can show a change."""
    design = Design.of_times(corpus, by, unit)
    if not np.ptp(design.times):
        raise ValueError(f"Every dated text has the same {by!r}, so there is no change to see.")
    design = with_units(design, are_times=True)
    if (found := design.units.max() + 1) < LEAST_UNITS:
        name = design.unit_name
        what = f"units ({name!r})" if name else "texts"
        advice = " To follow just these texts through time, pass unit=False." if name else ""
        raise ValueError(f"It takes {LEAST_UNITS} dated {what}, and there are {found}.{advice}")
    _warn_of_strays(design.corpus, design.times, by)
    return design


def _warn_of_strays(corpus: Corpus, times: np.ndarray, by: str) -> None:
    """Name the times that look like slips, such as 185 or 9999 among years."""
    lower, middle, upper = np.percentile(times, [25, 50, 75])
    is_stray = np.abs(times - middle) > _STRAY * (upper - lower)
    if upper > lower and is_stray.any():
        warn(
            f"{by!r} is far from all the others for {listing(corpus.metadata.index[is_stray])}, of "
            f"which the first was read as {times[is_stray][0]:g}. If that is a slip, or stands for "
            "no date, mend it or leave it blank: it stretches the span and the curve.",
            InputWarning,
        )


@dataclass(frozen=True, eq=False, repr=False)
class Drift:
    """What `drift` finds. Print it for a summary, or draw it with `plots.drift` and `plots.pace`.

    Attributes
    ----------
    effect, chance_effect, p_value
        The share of the variation that a trend along the order of the times accounts for, its mean
        when the times are shuffled, and how often a shuffle gives as much.
    curve
        Indexed by the mean ``gap`` in time, for up to twelve bands of pairs: their mean
        ``distance``, with a 95% interval from ``low`` to ``high``, and the number of ``pairs``.
    pace
        Indexed by moments between the texts' times: the ``change`` at each, with its interval. That
        is how much further apart two texts are if one is before the moment and one after, than if
        they are on one side. Only texts within ``span`` count. Each side needs three units, and a
        moment within half a span of either end has too few texts to be listed.
    fastest, fastest_interval
        The peak of ``pace``, and a 95% interval for where it lies, from the resamples. Both
        are ``None`` unless ``p_value`` is at most 0.05, and the peak is clearly higher than steady
        change would make it.
    span
        How far to each side of a moment the texts were taken.
    times
        Each text's time, as it was read.
    measure, curve_measure
        The name of the measure in the test and ``pace``, and of that in ``curve``.
    unit, length, method
        As for `GroupComparison`.
    """

    effect: float
    chance_effect: float
    p_value: float
    curve: pd.DataFrame
    pace: pd.DataFrame
    fastest: float | None
    fastest_interval: tuple[float, float] | None
    span: float
    times: pd.Series
    measure: str
    curve_measure: str
    unit: str | None
    length: int | None
    method: str

    def _summary(self) -> list[str]:
        lines = [
            f"A trend in time accounts for {self.effect:.1%} of the variation, and shuffled times "
            f"for {self.chance_effect:.1%} (p = {self.p_value:.2g})."
        ]
        if self.fastest is not None and self.fastest_interval is not None:
            digits = max(1, 2 - math.floor(math.log10(self.span)))
            best, low, high = (f"{t:.{digits}f}" for t in (self.fastest, *self.fastest_interval))
            lines.append(
                f"Looking {in_figures(self.span)} to each side, change is fastest at {best} "
                f"(95% interval: {low} to {high})."
            )
        elif self.p_value > LEVEL:
            lines.append("That is no clear change, so no moment is named as the fastest.")
        elif self.pace.empty:
            lines.append("No moment has enough texts on both sides to say when. Try a longer span.")
        else:
            lines.append(
                "No moment stands out from steady change, so none is named as the fastest."
            )
        return [*lines, self.method]

    def __repr__(self) -> str:
        return "\n".join(self._summary())

    def _repr_html_(self) -> str:
        return without_maths(f"<p>{html.escape(' '.join(self._summary()))}</p>")


def drift(
    corpus: Corpus,
    by: str = "year",
    unit: Unit = None,
    measure: Distances = DEFAULT,
    *,
    span: float | None = None,
    draws: int = 999,
    seed: int = 0,
) -> Drift:
    """Find how distance grows with the time between texts, and when change is fastest.

    If length goes with time, the longer texts are first cut short. The result says what was done.

    Parameters
    ----------
    by
        The metadata column of years, dates or other numbers. It may hold "c. 1850", "1850s",
        "1850-52", "44 BC" or "3 April 1850". A text with none is left out, with a warning.
    unit
        The column of whatever ties texts together, such as their author. Two texts of one unit are
        alike whatever their dates, so their pair is left out. Units weigh alike, and are resampled
        whole. By default the unit is found, as in `compare_groups`, and ``False`` says that the
        texts are independent.
    measure
        Any measure, or a table of distances such as `pairwise` returns. Cosine Delta averages about
        1 over any corpus, so its curve would have to level off. With it, the curve is by Burrows'
        Delta, which can keep growing.
    span
        How far to look on each side of a moment, in years if ``by`` holds dates. By default it is
        a fifth of the time covered, or more if the units are few.
    draws, seed
        How many times to shuffle for the test, and the seed of that and of the intervals.

    Notes
    -----
    The test is a regression of the distances on the ranks of the times (McArdle & Anderson 2001).
    It finds change that lasts, whether steady or sudden, and can miss change that is later undone.
    It shuffles the units' mean times. But if the times differ more within the units than between
    them, it shuffles them within each unit, and asks whether the units themselves change.

    Examples
    --------
    >>> import textdiss as td
    >>> books = td.datasets.excerpts()
    >>> born = books.select(books.metadata.query("birth > 1750").index)
    >>> result = td.drift(born, by="birth")
    >>> result.p_value, result.unit
    (0.001, 'author')
    """
    check_draws(draws)
    if span is not None and not 0 < span < np.inf:
        raise ValueError(f"span must be a length of time above zero, not {span!r}.")
    dated, (reads, name) = _dated(corpus, by, unit), reads_and_name(measure)
    fair = matched(dated, _in_order_of_time, reads, seed)
    design = fair.design
    distances = distances_within(design.corpus, measure)
    effect, by_chance = _trend(fair, distances, draws, seed)
    p_value = permutation_p_value(effect, by_chance)

    timeline = Timeline(design.times, design.units, distances, seed)
    for_curve, curve_name, names = timeline, name, name
    if reads != "table" and (uncentred := traits(resolve(measure)).uncentred):
        for_curve = replace(timeline, distances=distances_within(design.corpus, uncentred))
        curve_name, names = uncentred.name, f"{name}, and {uncentred.name} for the curve"
    span = span or _usual_span(timeline)
    changes = _changes(timeline, span)
    has_peak = p_value <= LEVEL and _stands_out(changes, timeline, span)
    fastest, around = _fastest(changes) if has_peak else (None, None)
    return Drift(
        effect=effect,
        chance_effect=float(by_chance.mean()),
        p_value=p_value,
        curve=_curve(for_curve),
        pace=_as_table(changes, by, "change"),
        fastest=fastest,
        fastest_interval=around,
        span=span,
        times=pd.Series(dated.times, dated.corpus.metadata.index, name=by),
        measure=name,
        curve_measure=curve_name,
        **fair.record(names),
    )


def _in_order_of_time(design: Design) -> Comparison:
    """Compare the units or, if the times differ more within them, the texts of each unit.

    The first contrast is the order in time, and the others are its powers.
    """
    units, ranks = design.units, scipy.stats.rankdata(design.times)
    unit_ranks = np.bincount(units, ranks) / np.bincount(units)
    within_units = ranks - unit_ranks[units]
    if within_units.var() > ranks.var() / 2:
        members, order, blocks = indicator(np.arange(len(units))), within_units, units
    else:
        members, order, blocks = indicator(units), unit_ranks, np.zeros(len(unit_ranks), int)
    degree = min(_DEGREE, len(np.unique(order)) - 1, max(1, len(order) // 4))
    basis, _ = np.linalg.qr(np.vander(scipy.stats.zscore(order), degree + 1, increasing=True))
    return Comparison(members, basis[:, 1:].T, blocks)


def _trend(fair: Matched, distances: np.ndarray, draws: int, seed: int) -> tuple[float, np.ndarray]:
    """Return the share of the variation that the order in time explains, and that in shuffles."""
    members, (order, *_), blocks = _in_order_of_time(fair.design)
    squares, covariates = between_centres(members, signed_squares(distances)), fair.covariates
    if covariates is not None:
        squares = without_covariates(squares, covariates)
    total = (squares * np.equal.outer(blocks, blocks) / np.bincount(blocks)[blocks]).sum() / 2
    if total <= 0:
        raise ValueError("By this measure the texts do not differ, so they cannot have changed.")

    orders = np.array([order, *permutations_within(order, blocks, draws, seed)])
    explained = -np.einsum("ij,ij->i", orders @ squares, orders) / 2
    if covariates is not None:
        explained += [hidden_by_covariates(squares, np.outer(o, o @ covariates)) for o in orders]
    # An order that repeats this one, or is its mirror, explains as much whatever the texts are.
    warn_if_too_few(float(np.isclose(np.abs(orders @ order), 1).mean()), fair.design.unit_name)
    return float(explained[0] / total), explained[1:] / total


def _curve(timeline: Timeline) -> pd.DataFrame:
    """Sort the pairs into bands of about equal size by their gap in time, and average each."""
    gaps, rows = np.abs(np.subtract.outer(*[timeline.times] * 2)), np.arange(len(timeline.times))
    bands = min(_BANDS, (timeline.units.max() + 1) // 2)
    upper_ends = np.quantile(
        gaps[timeline.across_units], np.arange(1, bands + 1) / bands, method="higher"
    )
    band_of_pair = np.where(timeline.across_units, np.searchsorted(upper_ends, gaps), -1)
    estimates, pairs = {}, []
    for band in range(bands):
        if (is_in_band := band_of_pair == band).any():
            mean = timeline.mean_distance(rows, rows, is_in_band)
            estimates[gaps[is_in_band].mean()] = timeline.estimate((1, mean))
            pairs.append(is_in_band.sum() // 2)
    return _as_table(estimates, "gap", "distance").assign(pairs=pairs)


def _usual_span(timeline: Timeline) -> float:
    """Return a fifth of the time covered, or more where texts are few, up to half of it."""
    covered, units = np.ptp(timeline.times), timeline.units.max() + 1
    spacing = np.median(np.diff(np.unique(timeline.times)))
    span = max(covered / _SPANS_IN_RANGE, _UNITS_IN_SPAN * covered / units, spacing)
    return float(min(span, covered / 2))


def in_figures(span: float) -> str:
    """Write a length of time to three digits, with no exponent."""
    return np.format_float_positional(float(span), precision=3, fractional=False, trim="-")


def _changes(timeline: Timeline, span: float) -> dict[float, Estimate]:
    """Return how much further apart texts are across each moment than on one side of it."""
    times, found = timeline.times, {}
    for moment in _moments(times, span):
        is_near = np.abs(times - moment) <= span * (1 + 1e-9)
        sides = [np.flatnonzero(is_near & side) for side in (times < moment, times > moment)]
        if min(len(set(timeline.units[rows])) for rows in sides) >= _LEAST_UNITS_A_SIDE:
            across = timeline.mean_distance(*sides)
            before, after = (timeline.mean_distance(rows, rows) for rows in sides)
            found[float(moment)] = timeline.estimate((1, across), (-0.5, before), (-0.5, after))
    return found


def _moments(times: np.ndarray, span: float) -> np.ndarray:
    """Return the midpoints between successive times, or an even choice of them.

    Near either end, one side has so few texts that chance would make the highest peak.
    """
    distinct, margin = np.unique(times), min(span, np.ptp(times) / 2) / 2 * (1 - 1e-9)
    midpoints = (distinct[:-1] + distinct[1:]) / 2
    midpoints = midpoints[
        (distinct[0] + margin <= midpoints) & (midpoints <= distinct[-1] - margin)
    ]
    places = np.linspace(0, len(midpoints) - 1, min(len(midpoints), _MOST_MOMENTS))
    return midpoints[places.round().astype(int)]


def _stands_out(changes: dict[float, Estimate], timeline: Timeline, span: float) -> bool:
    """Whether the peak is higher than it would be if distance depended only on the gap in time.

    The bound is one that chance passes, at any of the moments, in 5% of the resamples.
    """
    if len(changes) < 2:
        return False
    gaps, curve = np.abs(np.subtract.outer(timeline.times, timeline.times)), _curve(timeline)
    steady = scipy.interpolate.make_interp_spline(curve.index, curve["distance"], k=1)(gaps)
    excess = _changes(replace(timeline, distances=timeline.distances - steady), span)
    luck = np.array([estimate.samples - estimate.value for estimate in excess.values()])
    errors = np.maximum(luck.std(axis=1), 1e-12)
    bound = np.quantile((luck / errors[:, None]).max(axis=0), 1 - LEVEL)
    peak = int(np.argmax([estimate.value for estimate in changes.values()]))
    return bool(list(excess.values())[peak].value > bound * errors[peak])


def _fastest(changes: dict[float, Estimate]) -> tuple[float, tuple[float, float]]:
    """Return the moment of the largest change, with an interval for it.

    A moment with a wide interval would win some resamples by luck alone. So in them each moment
    starts from its lower limit.
    """
    moments, estimates = np.array(list(changes)), changes.values()
    moment = float(moments[np.argmax([estimate.value for estimate in estimates])])
    samples = np.array([estimate.samples - estimate.value + estimate.low for estimate in estimates])
    earliest, latest = interval(moments[samples.argmax(axis=0)])
    return moment, (min(earliest, moment), max(latest, moment))


def _as_table(estimates: dict[float, Estimate], index: str, column: str) -> pd.DataFrame:
    """Give each estimate a row, with its value and the ends of its interval."""
    rows = [(estimate.value, estimate.low, estimate.high) for estimate in estimates.values()]
    labels = pd.Index(list(estimates), dtype=float, name=index)
    return pd.DataFrame(rows, labels, [column, "low", "high"], dtype=float)

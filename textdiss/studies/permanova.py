"""Do these groups differ? A permutation test on distances (PERMANOVA)."""

import html
from dataclasses import dataclass

import numpy as np
import pandas as pd

from textdiss.corpus.corpus import Corpus
from textdiss.markup import literal, without_maths
from textdiss.measures.names import DEFAULT
from textdiss.scoring.compare import Distances, distances_within, reads_and_name
from textdiss.stats.design import Unit
from textdiss.stats.geometry import (
    between_centres,
    hidden_by_covariates,
    signed_squares,
    without_covariates,
)
from textdiss.stats.grouping import Grouping, fair_groups
from textdiss.stats.permutation import (
    LEVEL,
    check_draws,
    permutation_p_value,
    permutations_within,
    warn_if_too_few,
)
from textdiss.text.matrices import indicator

_LEAST_FOR_SPREAD = 3  # two units are always equally far from their centre


@dataclass(frozen=True, eq=False, repr=False)
class GroupComparison:
    """What `compare_groups` finds. Print it for a summary in words.

    Attributes
    ----------
    effect
        The share of the variation among the units that lies between the groups: PERMANOVA's R².
    chance_effect
        Its mean when the labels are permuted. With few units that is well above zero.
    pseudo_f
        The variation between the groups over that within them, each per degree of freedom.
    p_value
        How often a permutation gives an effect at least as large.
    least_p_value
        The smallest p-value that these units, and this number of draws, could have given.
    spread_p_value
        The p-value for the groups' being equally varied. If it is small, then so can ``p_value`` be
        although the groups have one centre. It is NaN unless two groups have three units each, and
        where their lengths differ and there is no running text to cut.
    groups
        For each group, its numbers of ``texts`` and ``units``, its texts' ``median_length``, and
        its ``spread``: how far its units lie from their centre, on average.
    measure, unit, length
        The measure's name, the column whose texts counted once, and the length to which longer
        texts were cut. ``unit`` is ``None`` if each text counted, and ``length`` if none was cut.
    method
        The same in words.
    """

    effect: float
    chance_effect: float
    pseudo_f: float
    p_value: float
    least_p_value: float
    spread_p_value: float
    groups: pd.DataFrame
    measure: str
    unit: str | None
    length: int | None
    method: str

    def _summary(self) -> list[str]:
        lines = [
            f"The groups account for {self.effect:.1%} of the variation, and permuted labels "
            f"for {self.chance_effect:.1%} (p = {self.p_value:.2g})."
        ]
        if self.least_p_value > LEVEL:
            lines.append(
                f"With so few units, p could not have been below {self.least_p_value:.2g}."
            )
        if np.count_nonzero(self.groups["units"] >= _LEAST_FOR_SPREAD) < 2:
            lines.append("There are too few units to compare the groups' spreads.")
        elif np.isnan(self.spread_p_value):
            lines.append("At these lengths, the groups' spreads cannot be compared.")
        elif self.spread_p_value <= LEVEL:
            lines.append(
                f"The groups differ in spread (p = {self.spread_p_value:.2g}), which alone can "
                "make the first p-value small."
            )
        else:
            lines.append(f"Their spreads do not clearly differ (p = {self.spread_p_value:.2g}).")
        return [*lines, self.method]

    def __repr__(self) -> str:
        return "\n".join([*self._summary(), self.groups.round(3).to_string(max_rows=20)])

    def _repr_html_(self) -> str:
        table = self.groups.round(3).to_html(border=0, max_rows=20)
        return without_maths(f"<p>{html.escape(' '.join(self._summary()))}</p>{table}")


def compare_groups(
    corpus: Corpus,
    by: str,
    unit: Unit = None,
    measure: Distances = DEFAULT,
    *,
    draws: int = 999,
    seed: int = 0,
) -> GroupComparison:
    """Test whether texts of different groups are further apart than chance would put them.

    This is PERMANOVA (Anderson 2001), with a check on unequal spread (Anderson 2006). It permutes
    the labels many times, and sees how often the groups then differ as much. If length goes
    with the groups, the longer texts are first cut short. The result says what was done.

    Parameters
    ----------
    by
        The metadata column of groups. A text with no label or with several is left out, with a
        warning, and so is a group that has only one unit.
    unit
        The column of whatever ties texts together, such as the speaker within a party. Each unit
        counts once, as the centre of its texts, and keeps them together in a permutation. One that
        has texts in several groups is compared with itself. By default the unit is found: passages
        count by their ``source``, copies count once, and a column that ties texts together within
        the groups is taken. If two columns do, you must choose. ``False`` says that the texts are
        independent.
    measure
        Any measure, or a table of distances such as `pairwise` returns.
    draws, seed
        How many permutations to make, and their seed.

    Notes
    -----
    To test whether some single texts differ, cut them into passages and pass ``by="source"``, or
    give two to `pair_test`. That does not say whether their authors differ.

    Examples
    --------
    >>> import textdiss as td
    >>> td.compare_groups(td.datasets.brown_and_lob(), by="corpus").p_value
    0.001
    """
    check_draws(draws)
    reads, name = reads_and_name(measure)
    fair = fair_groups(corpus, by, unit, reads, seed)
    sorted_texts = Grouping.of(fair.design)
    distances = distances_within(sorted_texts.corpus, measure)
    squares = between_centres(sorted_texts.members, signed_squares(distances))
    effect, by_chance = _effects(squares, sorted_texts, fair.covariates, draws, seed)
    least_p_value = max(sorted_texts.least_p_value, 1 / (1 + draws))
    warn_if_too_few(least_p_value, fair.design.unit_name)
    of_spread = np.nan
    if fair.keeps_spread:
        of_spread = _spread_p_value(squares, sorted_texts.groups, draws, seed)
    return GroupComparison(
        effect=effect,
        chance_effect=float(by_chance.mean()),
        pseudo_f=_f_ratio(effect, sorted_texts.sizes),
        p_value=max(permutation_p_value(effect, by_chance), least_p_value),
        least_p_value=least_p_value,
        spread_p_value=of_spread,
        groups=_described(sorted_texts, _from_own_centre(squares, sorted_texts.groups), by),
        measure=name,
        **fair.record(name),
    )


def _effects(
    squares: np.ndarray,
    sorted_texts: Grouping,
    covariates: np.ndarray | None,
    draws: int,
    seed: int,
) -> tuple[float, np.ndarray]:
    """Return the share of the variation that lies between the groups, and that in permutations."""
    if covariates is not None:
        squares = without_covariates(squares, covariates)
    total = squares.sum() / (2 * len(squares))
    if total <= 0:
        raise ValueError("By this measure the texts do not differ, so nor can any groups of them.")

    def effect_of(groups: np.ndarray) -> float:
        between = total - _mean_to_own_group(squares, groups).sum() / 2
        if covariates is not None:
            means = indicator(groups) @ covariates / np.bincount(groups)[:, None]
            between = max(between + hidden_by_covariates(squares, means[groups]), 0)
        return float(between / total)

    by_chance = [effect_of(groups) for groups in sorted_texts.permuted(draws, seed)]
    return effect_of(sorted_texts.groups), np.array(by_chance)


def _mean_to_own_group(squares: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return each observation's mean squared distance to those of its group, itself included."""
    to_each_group = indicator(groups) @ squares
    return to_each_group[groups, np.arange(len(groups))] / np.bincount(groups)[groups]


def _from_own_centre(squares: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return each observation's distance from its group's centre.

    The centre of a small group lies close to its members, so the distances are scaled up to match.
    """
    sizes, to_members = np.bincount(groups), _mean_to_own_group(squares, groups)
    variances = np.bincount(groups, to_members) / sizes / 2
    to_centre = np.maximum(to_members - variances[groups], 0)
    return np.sqrt(to_centre * (sizes / (sizes - 1))[groups])


def _f_ratio(effect: float, sizes: np.ndarray) -> float:
    between, within = effect / (len(sizes) - 1), (1 - effect) / (sizes.sum() - len(sizes))
    return float(between / within) if within > 0 else np.inf


def _spread_p_value(squares: np.ndarray, groups: np.ndarray, draws: int, seed: int) -> float:
    """Test whether some groups lie further from their centres than others.

    The centres are found afresh in each permutation. To shuffle the distances from them would be
    far too bold, since those of a small group all rise and fall together.
    """
    takes_part = np.bincount(groups)[groups] >= _LEAST_FOR_SPREAD
    names, groups = np.unique(groups[takes_part], return_inverse=True)
    if len(names) < 2:
        return np.nan
    squares = squares[np.ix_(takes_part, takes_part)]

    def share_between(squares: np.ndarray, groups: np.ndarray) -> float:
        deviations = _from_own_centre(squares, groups)
        deviations -= deviations.mean()
        between = (np.bincount(groups, deviations) ** 2 / np.bincount(groups)).sum()
        return float(between / (deviations @ deviations or 1))

    # Permuting the units as they are is exact if the groups have one centre. Moving the groups
    # together first allows for different centres, but is too bold if the groups are small.
    observed = share_between(squares, groups)
    permutations = list(permutations_within(groups, np.zeros_like(groups), draws, seed))
    return max(
        permutation_p_value(
            observed, np.array([share_between(table, each) for each in permutations])
        )
        for table in (squares, _on_one_centre(squares, groups))
    )


def _on_one_centre(squares: np.ndarray, groups: np.ndarray) -> np.ndarray:
    """Return the squared distances once the groups are moved together, and small ones scaled up."""
    sizes, products = np.bincount(groups)[groups, None], -squares / 2
    for _ in range(2):  # the rows, and then the columns
        centred = products - (indicator(groups) @ products)[groups] / sizes
        products = (centred * np.sqrt(sizes / (sizes - 1))).T
    return np.add.outer(products.diagonal(), products.diagonal()) - 2 * products


def _described(sorted_texts: Grouping, from_centre: np.ndarray, by: str) -> pd.DataFrame:
    corpus, sizes = sorted_texts.corpus, sorted_texts.sizes
    table = pd.DataFrame({
        "texts": np.bincount(sorted_texts.text_groups),
        "units": sizes,
        "median_length": np.nan if corpus.relative else sorted_texts.median_lengths,
        "spread": np.bincount(sorted_texts.groups, from_centre) / sizes,
    })  # fmt: skip
    return literal(table.set_axis(pd.Index(sorted_texts.names, name=by)), sorted_texts.names)

"""Groups as a test sees them: what counts as one observation, and which labels may trade places."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from math import comb, factorial, prod

import numpy as np
import pandas as pd
from scipy import sparse

from textdiss.corpus.corpus import Corpus
from textdiss.messages import LeftOutWarning, listing, warn
from textdiss.stats.design import Design
from textdiss.stats.lengths import Comparison, Matched, matched
from textdiss.stats.permutation import with_permutations
from textdiss.stats.units import with_units
from textdiss.text.matrices import indicator


@dataclass(frozen=True)
class Grouping:
    """Some texts, sorted into groups and units.

    An *observation* is all that one unit has in one group. Most units lie in one group, and trade
    labels with each other when the labels are permuted. A unit that has texts in several groups,
    like an author of both plays and novels, is compared with itself: its labels trade places
    within it.
    """

    corpus: Corpus  # the texts that take part
    names: list[str]  # of the groups
    text_groups: np.ndarray
    text_units: np.ndarray

    @classmethod
    def of(cls, design: Design) -> "Grouping":
        """Sort the texts of a design."""
        names = [name for _, name in sorted(design.labels.names.items())]
        return cls(design.corpus, names, design.numbered(design.labels), design.units)

    @cached_property
    def _observations(self) -> tuple[np.ndarray, np.ndarray]:
        both = self.text_units * len(self.names) + self.text_groups
        distinct, of_text = np.unique(both, return_inverse=True)
        return np.column_stack(np.divmod(distinct, len(self.names))), of_text

    @property
    def text_observations(self) -> np.ndarray:
        """Each text's observation."""
        return self._observations[1]

    @property
    def units(self) -> np.ndarray:
        """Each observation's unit, in rising order."""
        return self._observations[0][:, 0]

    @property
    def groups(self) -> np.ndarray:
        """Each observation's group."""
        return self._observations[0][:, 1]

    @property
    def sizes(self) -> np.ndarray:
        """How many units each group has."""
        return np.bincount(self.groups)

    @cached_property
    def members(self) -> sparse.csr_matrix:
        """A row for each observation, with a one for each of its texts."""
        return indicator(self.text_observations)

    @cached_property
    def lengths(self) -> np.ndarray:
        """How many tokens each observation has."""
        return self.members @ self.corpus.lengths.astype(float)

    @property
    def median_lengths(self) -> np.ndarray:
        """The median length of each group's texts."""
        return pd.Series(self.corpus.lengths).groupby(self.text_groups).median().to_numpy()

    @property
    def is_whole_unit(self) -> np.ndarray:
        """Whether an observation is all that its unit has."""
        return np.bincount(self.units)[self.units] == 1

    def against_the_rest(self, group: int) -> "Grouping":
        """Return one group, as the first, and all the others as the second."""
        others = self.names[:group] + self.names[group + 1 :]
        names = [self.names[group], others[0] if len(others) == 1 else "the rest"]
        return Grouping(self.corpus, names, (self.text_groups != group) * 1, self.text_units)

    @cached_property
    def comparison(self) -> Comparison:
        """The observations, with a contrast for each group."""
        contrasts = indicator(self.groups, weights=self.sizes[self.groups] ** -0.5)
        return Comparison(self.members, contrasts, np.where(self.is_whole_unit, -1, self.units))

    def with_permutations(
        self, statistic: Callable[[np.ndarray], np.ndarray], draws: int, seed: int
    ) -> np.ndarray:
        """Return a statistic of the observations' groups, and then of each permutation of them."""
        return with_permutations(statistic, self.groups, self.comparison.blocks, draws, seed)

    @cached_property
    def permutations(self) -> int:
        """How many different permutations there are."""
        sizes = np.bincount(self.groups[self.is_whole_unit]).tolist()
        across_units = prod(comb(sum(sizes[: k + 1]), size) for k, size in enumerate(sizes))
        return across_units * prod(map(factorial, np.bincount(self.units).tolist()))

    @property
    def least_p_value(self) -> float:
        """The share of the permutations that give these very groups, under any names."""
        shared = ~self.is_whole_unit
        # Two groups can swap names if they have as many whole units, and parts of the same units.
        shapes = Counter(
            (size, *self.units[shared & (self.groups == group)])
            for group, size in enumerate(self.sizes)
        )
        return prod(map(factorial, shapes.values())) / self.permutations


def fair_groups(design: Design, reads: str, seed: int = 0) -> Matched:
    """Settle the units and the lengths for a test of groups, and name whatever is left out."""
    design = _without_lone_groups(with_units(design))
    design.check_categories()
    return matched(design, lambda design: Grouping.of(design).comparison, reads, seed)


def _without_lone_groups(design: Design) -> Design:
    """Keep the groups that have two units. One unit cannot show how a group varies."""
    by, names = design.by, [name for (name,) in design.labels.shown]
    sizes = Counter(name for name, _ in set(zip(names, design.units, strict=True)))
    if len(sizes) < 2:
        raise ValueError(
            f"Every text that has one {by!r} has {names[0]!r}, so there is nothing to compare. "
            "It takes two groups."
        )
    lone = sorted(name for name, size in sizes.items() if size == 1)
    thing = repr(design.unit_name) if design.unit_name else "text"
    if len(sizes) - len(lone) < 2:
        raise ValueError(
            f"In {by!r}, a group has only one {thing}: {listing(lone)}. One cannot show how much a "
            "group varies, and a test needs two groups with two or more. To ask only whether these "
            "very texts differ, pass by='source' for their passages, or unit=False (--no-unit)."
        )
    if lone:
        warn(
            f"Left out, as groups of {by!r} with only one {thing}: {listing(lone)}.", LeftOutWarning
        )
    return design.take(np.flatnonzero(~np.isin(names, lone)))

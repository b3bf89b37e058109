"""Draw pairs of texts from the same group, and from different groups."""

from collections.abc import Sequence

import numpy as np

_MOST_ROUNDS = 200


def draw_rows(
    groups: Sequence[np.ndarray],
    n: int,
    rng: np.random.Generator,
    apart: int = 1,
    units: np.ndarray | None = None,
) -> np.ndarray:
    """Return ``n`` same-group and ``n`` different-group pairs of rows: shape (2, n, 2).

    Groups are drawn in proportion to their size, which is to draw a membership at random.
    Different groups must be at least ``apart`` places apart in the list. Given each row's unit,
    no pair lies within one.
    """
    sizes = np.array([len(rows) for rows in groups], dtype=int)
    if not (sizes > 1).any():
        raise ValueError("Too few groups: no group has two texts.")
    members, group = np.concatenate(groups), np.repeat(np.arange(len(groups)), sizes)
    if units is None:
        member_units, within = members, members[_any_two(group, n, rng)]
    else:
        member_units = units[members]
        within = members[_across_units(group, member_units, n, rng)]

    between = np.empty((0, 2), dtype=int)
    for _ in range(_MOST_ROUNDS):
        a, b = drawn = rng.integers(len(members), size=(2, max(4 * n, len(members))))
        valid = (np.abs(group[a] - group[b]) >= apart) & (member_units[a] != member_units[b])
        between = np.vstack([between, members[drawn.T[valid]]])
        if len(between) >= n:
            return np.stack([within, between[:n]])
    raise ValueError("Too few groups: next to no two texts are in different groups.")


def _any_two(group: np.ndarray, n: int, rng: np.random.Generator) -> np.ndarray:
    """Draw pairs of places that have the same group number. The numbers are in order."""
    sizes = np.bincount(group)
    first = rng.choice(np.flatnonzero(sizes[group] > 1), n)
    # The second member of a pair is some steps on from the first, round the same group.
    size, start = sizes[group[first]], (sizes.cumsum() - sizes)[group[first]]
    second = start + (first - start + rng.integers(1, size)) % size
    return np.column_stack([first, second])


def _across_units(
    group: np.ndarray, unit: np.ndarray, n: int, rng: np.random.Generator
) -> np.ndarray:
    """Draw as `_any_two` would, if it drew again whenever a pair lay within one unit."""
    # Within each group, put the members of a unit side by side: a block.
    block = group * (unit.max() + 1) + unit
    order = np.argsort(block, kind="stable")
    block = block[order]
    group_start, group_end = (np.searchsorted(group, group, side) for side in ("left", "right"))
    block_start, block_end = (np.searchsorted(block, block, side) for side in ("left", "right"))
    size = group_end - group_start
    partners = size - (block_end - block_start)

    chance_of_a_partner = partners / np.maximum(size - 1, 1)
    first = rng.choice(len(group), n, p=chance_of_a_partner / chance_of_a_partner.sum())
    # The second member is some steps past the end of the first one's block, round the group.
    steps_from_start = block_end[first] - group_start[first] + rng.integers(partners[first])
    second = group_start[first] + steps_from_start % size[first]
    return order[np.column_stack([first, second])]

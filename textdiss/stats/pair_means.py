"""The mean distance of several kinds of pair, and how much each unit has to do with it."""

from typing import NamedTuple

import numpy as np

from textdiss.compiling import Array, compiled


class PairMeans(NamedTuple):
    """For each kind of pair, a mean and what its uncertainty comes from."""

    values: Array
    influences: Array  # how each moves with each unit's weight
    pair_variances: Array  # the part of its variance that is due to neither unit of a pair alone
    unit_weights: Array  # how much of each mean each unit has a part in


@compiled()
def _kind(bands: Array, pair: int, first_side: int, second_side: int) -> int:
    return bands[pair] if len(bands) else first_side + second_side


@compiled()
def pair_means(
    distances: Array, offsets: Array, units: Array, rows: Array, sides: Array, bands: Array,
    kinds: int,
) -> PairMeans:  # fmt: skip
    """Average over the pairs of two units among some ``rows``. All units weigh alike.

    The texts are in order of their ``units``, and the distance from text i to a text j of a later
    unit is at ``offsets[i] + j``. A pair's kind is at the same place in ``bands``. If that is
    empty, its kind is the sum of its two rows' ``sides``.
    """
    n, sizes, own_units = len(rows), np.bincount(units), units[rows]
    shares, later = 1 / sizes[own_units], np.searchsorted(own_units, own_units, side="right")

    weights, sums = np.zeros((kinds, n)), np.zeros((kinds, n))  # over each text's pairs
    for i in range(n):
        for j in range(later[i], n):
            pair, weight = offsets[rows[i]] + rows[j], shares[i] * shares[j]
            kind, term = _kind(bands, pair, sides[i], sides[j]), weight * distances[pair]
            weights[kind, i] += weight
            weights[kind, j] += weight
            sums[kind, i] += term
            sums[kind, j] += term

    totals = weights.sum(axis=1) / 2
    means, due_to_text = sums.sum(axis=1) / 2 / totals, np.zeros((kinds, n))
    influences, unit_weights = np.zeros((kinds, len(sizes))), np.zeros((kinds, len(sizes)))
    for kind in range(kinds):
        for i in range(n):
            if weights[kind, i]:
                due_to_text[kind, i] = sums[kind, i] / weights[kind, i] - means[kind]
                weight = weights[kind, i] / totals[kind]
                influences[kind, own_units[i]] += weight * due_to_text[kind, i]
                unit_weights[kind, own_units[i]] += weight

    # What neither text accounts for is added up for each pair of units, and then squared.
    squares, rests = np.zeros(kinds), np.zeros((kinds, len(sizes)))
    for i in range(n):
        for j in range(later[i], n):
            pair = offsets[rows[i]] + rows[j]
            kind = _kind(bands, pair, sides[i], sides[j])
            expected = means[kind] + due_to_text[kind, i] + due_to_text[kind, j]
            rest = shares[i] * shares[j] * (distances[pair] - expected)
            so_far = rests[kind, own_units[j]]
            squares[kind] += rest * (2 * so_far + rest)
            rests[kind, own_units[j]] = so_far + rest
        if later[i] == i + 1:  # the last text of its unit
            rests[:, own_units[i] :] = 0
    return PairMeans(means, influences, squares / totals**2, unit_weights)

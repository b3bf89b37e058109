"""The AUC of many bootstrap samples, in one pass over the pairs in order of their distances.

The ranks are the same in every sample, and only the pairs' weights differ. So the pairs are sorted
once, and the innermost loop, which vectorises, runs over the samples.
"""

import numpy as np

from textdiss.compiling import Array, compiled


@compiled()
def wins_and_comparisons(
    distances: Array, is_same: Array, units: Array, times: Array
) -> tuple[Array, Array]:
    """Return, for each sample, how often a same-group pair is the closer, and out of how many.

    The pairs are in rising order, and each has two ``units``. Row u of ``times`` says how often
    each sample has unit u.
    """
    draws = times.shape[1]
    once = np.ones(draws, times.dtype)
    wins, same_before, different_before = np.zeros(draws), np.zeros(draws), np.zeros(draws)
    same_tied, different_tied = np.zeros(draws), np.zeros(draws)
    for pair in range(len(distances)):
        first, second = units[pair, 0], units[pair, 1]
        first_times, second_times = times[first], once if first == second else times[second]
        tied = same_tied if is_same[pair] else different_tied
        for k in range(draws):
            tied[k] += first_times[k] * second_times[k]
        if pair + 1 < len(distances) and distances[pair + 1] == distances[pair]:
            continue
        for k in range(draws):
            wins[k] += different_tied[k] * (same_before[k] + same_tied[k] / 2)
            same_before[k] += same_tied[k]
            different_before[k] += different_tied[k]
            same_tied[k] = different_tied[k] = 0
    comparisons = np.empty(draws)
    for k in range(draws):
        comparisons[k] = same_before[k] * different_before[k]
    return wins, comparisons

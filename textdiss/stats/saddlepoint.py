"""The p-value of a permutation test on a sum, without making any permutation.

Among thousands of words, only a tiny p-value counts, and it would take millions of permutations to
see one. The double saddlepoint approximation (Skovgaard) finds it in a few steps, however skewed
the values are.

A permutation picks ``picked`` of ``whole`` units for the group, and adds up their values. A unit
with a value in both groups adds half of their difference, or takes it away, on the toss of a coin.
Let each whole unit be picked on a toss too, and condition on the number picked. Then the tail
follows from the two *tilts*, of that number and of the sum, that would make what was observed the
mean.
"""

import math
from typing import NamedTuple

import numpy as np
from scipy import sparse

from textdiss.compiling import Array, compiled, in_threads
from textdiss.measures.kernels.elementary import exp, inlined, log

_MOST_STEPS = 60
_CLOSE_ENOUGH = 1e-7  # in the logarithm of a probability
_LEAST_STEP = 1e-6
_CENTRAL = 0.05  # a root this near to zero is the middle of the distribution
_WORDS_AT_ONCE = 2000


class _Word(NamedTuple):
    values: Array  # of the whole units, without the zeros
    half_gaps: Array  # of the other units
    whole: int
    picked: int
    observed: float


class _Fit(NamedTuple):
    """A log likelihood ratio at some tilts, with its slopes and its curvatures, negated."""

    gain: float
    by_number: float
    by_sum: float
    number_variance: float
    covariance: float
    sum_variance: float


@inlined
def _toss(log_odds: float) -> tuple[float, float]:
    """Return the chance of heads, and log(1 + odds)."""
    small = exp(-abs(log_odds))
    return (1 if log_odds > 0 else small) / (1 + small), max(log_odds, 0) + log(1 + small)


@compiled(fastmath={"reassoc"})  # so that the loop vectorises
def _tosses(values: Array, log_odds: float, tilt: float) -> tuple[float, ...]:
    """Add up what `_fit` needs of some tosses, whose odds each rise with its value."""
    log_totals = number = total = number_variance = covariance = total_variance = 0.0
    for k in range(len(values)):
        chance, log_total = _toss(log_odds + tilt * values[k])
        variance = chance * (1 - chance)
        log_totals += log_total
        number += chance
        total += chance * values[k]
        number_variance += variance
        covariance += variance * values[k]
        total_variance += variance * values[k] ** 2
    return log_totals, number, total, number_variance, covariance, total_variance


@compiled()
def _fit(word: _Word, number_tilt: float, sum_tilt: float) -> _Fit:
    gain = number_tilt * word.picked + sum_tilt * word.observed
    by_number, by_sum = float(word.picked), word.observed
    number_variance, covariance, sum_variance = 1.0, 0.0, 0.0
    if word.whole:
        log_odds = math.log(word.picked / (word.whole - word.picked))
        zeros, (chance, log_total) = word.whole - len(word.values), _toss(log_odds + number_tilt)
        gain += word.whole * _toss(log_odds)[1] - zeros * log_total
        by_number -= zeros * chance
        number_variance = zeros * chance * (1 - chance)
        sums = _tosses(word.values, log_odds + number_tilt, sum_tilt)
        gain, by_number, by_sum = gain - sums[0], by_number - sums[1], by_sum - sums[2]
        number_variance, covariance, sum_variance = number_variance + sums[3], sums[4], sums[5]
    if len(word.half_gaps):
        sums, gaps = _tosses(word.half_gaps, 0.0, 2 * sum_tilt), word.half_gaps.sum()
        gain -= sums[0] - sum_tilt * gaps - len(word.half_gaps) * math.log(2)
        by_sum -= 2 * sums[2] - gaps
        sum_variance += 4 * sums[5]
    return _Fit(gain, by_number, by_sum, number_variance, covariance, sum_variance)


@compiled()
def _determinant(fit: _Fit) -> float:
    return fit.number_variance * fit.sum_variance - fit.covariance**2


@compiled()
def _climb(word: _Word, fit: _Fit) -> tuple[float, _Fit]:
    """Find the best tilts by Newton's method, from a fit at zero. Return that of the sum."""
    number_tilt = sum_tilt = 0.0
    for _ in range(_MOST_STEPS):
        determinant = _determinant(fit)
        if not determinant > 0:
            break
        number_step = (fit.sum_variance * fit.by_number - fit.covariance * fit.by_sum) / determinant
        sum_step = (fit.number_variance * fit.by_sum - fit.covariance * fit.by_number) / determinant
        if number_step * fit.by_number + sum_step * fit.by_sum < _CLOSE_ENOUGH:
            break
        size = 1.0
        trial = _fit(word, number_tilt + number_step, sum_tilt + sum_step)
        while not trial.gain > fit.gain:
            size /= 2
            if size < _LEAST_STEP:
                return sum_tilt, fit
            trial = _fit(word, number_tilt + size * number_step, sum_tilt + size * sum_step)
        fit = trial
        number_tilt += size * number_step
        sum_tilt += size * sum_step
    return sum_tilt, fit


@compiled()
def _tail(word: _Word, chance_of_number: float) -> float:
    """Return the chance of a sum as far from the mean as the observed one, on its side."""
    untilted = _fit(word, 0.0, 0.0)
    sum_tilt, best = _climb(word, untilted)
    root = math.sqrt(2 * max(best.gain, 0))
    if root < _CENTRAL:
        return 0.5
    # Chernoff's bound always holds. It takes over at the very end of the distribution, where the
    # tilts have no limit and the formula of Lugannani and Rice breaks down.
    bound = math.exp(-best.gain) / chance_of_number
    scaled_tilt = abs(sum_tilt) * math.sqrt(max(_determinant(best), 0) / untilted.number_variance)
    density = math.exp(-best.gain) / math.sqrt(2 * math.pi)
    formula = math.erfc(root / math.sqrt(2)) / 2 + density * (1 / scaled_tilt - 1 / root)
    return formula if 0 < formula < bound else bound


def permutation_tails(values: sparse.spmatrix, is_picked: Array, gaps: sparse.spmatrix) -> Array:
    """Return, for each column, how often a permutation is as extreme as the data, on their side.

    ``values`` has a row for each unit that lies in one group, and ``is_picked`` says in which.
    ``gaps`` has a row for each other unit: its value in the first group less that in the second.
    """
    if is_picked.all() or not is_picked.any():  # then no permutation changes their labels
        values, is_picked = values[:0], is_picked[:0]
    whole, picked = len(is_picked), int(is_picked.sum())
    share = picked / max(whole, 1)
    ways = math.lgamma(whole + 1) - math.lgamma(picked + 1) - math.lgamma(whole - picked + 1)
    each_way = picked * math.log(share or 1) + (whole - picked) * math.log1p(-share)
    by_word, half_gaps = values.tocsc(), gaps.tocsc() / 2
    observed = by_word.T @ is_picked.astype(float) + half_gaps.T @ np.ones(gaps.shape[0])
    tails = np.empty(values.shape[1])

    def fill(words: slice) -> None:
        ends = slice(words.start, words.stop + 1)
        _fill_tails(
            by_word.data, by_word.indptr[ends], half_gaps.data, half_gaps.indptr[ends], whole,
            picked, observed[words], math.exp(ways + each_way), tails[words],
        )  # fmt: skip

    in_threads(fill, len(tails), _WORDS_AT_ONCE)
    return tails


@compiled()
def _fill_tails(
    values: Array, value_starts: Array, gaps: Array, gap_starts: Array, whole: int, picked: int,
    observed: Array, chance_of_number: float, tails: Array,
) -> None:  # fmt: skip
    for k in range(len(tails)):
        own_values = values[value_starts[k] : value_starts[k + 1]]
        own_gaps = gaps[gap_starts[k] : gap_starts[k + 1]]
        tails[k] = _tail(_Word(own_values, own_gaps, whole, picked, observed[k]), chance_of_number)

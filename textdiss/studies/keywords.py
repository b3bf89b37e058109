"""Which words mark a group? A test for each word, over texts or units and not over tokens."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import scipy
from scipy import sparse

from textdiss.corpus.corpus import Corpus
from textdiss.corpus.labels import label_key
from textdiss.markup import literal
from textdiss.messages import PowerWarning, listing, warn
from textdiss.stats.design import Design, Unit
from textdiss.stats.grouping import Grouping, fair_groups
from textdiss.stats.permutation import LEVEL, warn_if_too_few
from textdiss.text.matrices import indicator

_USUAL_MIN_UNITS = 5
_MILLION = 1e6
_LEAST_ERROR = 1e-6  # of a squared relative error, where all the units have the same rate


def keywords(
    corpus: Corpus,
    by: str,
    unit: Unit = None,
    *,
    group: str | None = None,
    min_units: int | None = None,
) -> pd.DataFrame:
    """Find the words that one group uses more than another, or less.

    Each unit gives one rate for each word. The test asks how often the groups' mean rates would
    differ as much if the labels were permuted among the units. So a word that one author uses
    a thousand times counts as one author's habit, and not as a thousand pieces of evidence.

    A short text is mostly opening. So if one group's texts are far longer, they are cut to match.

    Parameters
    ----------
    by, unit
        The metadata columns of groups and of units, as for `compare_groups`.
    group
        The group to set against all the others. Of two, it is by default the first in the
        alphabet. Of more, each word is by default tested for the group in which it stands out
        most, and its p-value is multiplied by the number of groups.
    min_units
        Test only the words that this many units use. By default that is 5, or the number of units
        in the smallest group if that is less.

    Returns
    -------
    pandas.DataFrame
        A row for each word that was tested, the surest first. Its ``attrs`` hold the ``unit``,
        ``length`` and ``method``, as for `GroupComparison`. Its columns are:

        ``marks``
            The side that uses the word more: ``group``, the other group, or "the rest".
        ``effect``, ``low``, ``high``
            The binary logarithm of the ratio of the two rates, with a 95% interval. So 1 means
            twice as often in ``group``, and -1 half as often. The interval is for this word alone,
            and does not allow for its having been picked out.
        ``q_value``
            Of the words at or below this value, at most this share is expected to be false alarms
            (Benjamini & Hochberg 1995).
        ``p_value``
            Two-sided, for this word alone. It is the largest of three: the permutation test's, that
            of the ratio, and that of the log-likelihood.
        ``log_likelihood``
            Dunning's G², which takes each token as independent. It is here for comparison.
        ``group``, ``rate``, ``other_rate``
            The word's mean rate per million tokens, in the units of that group and of the others.
        ``spread``, ``other_spread``
            The share of those units that use the word at all.

    Examples
    --------
    >>> import textdiss as td
    >>> found = td.keywords(td.datasets.brown_and_lob(), by="corpus")
    >>> found.loc[["color", "colour"], "marks"].tolist()
    ['Brown', 'LOB']
    """
    fair = fair_groups(Design.of_groups(corpus, by, unit, several=False), "rates")
    sorted_texts = Grouping.of(fair.design)
    if group is not None:
        sorted_texts = sorted_texts.against_the_rest(_number_of(group, sorted_texts, by))
    columns = _widespread_words(sorted_texts, min_units)
    counts = sorted_texts.corpus.counts[:, columns].tocsc()
    words = pd.Index([sorted_texts.corpus.vocabulary[k] for k in columns], name="word")

    if len(sorted_texts.names) == 2:
        chosen_groups, choices = np.zeros(len(words), int), 1
    else:
        chosen_groups, choices = _where_most_unusual(sorted_texts, counts), len(sorted_texts.names)
    parts, least_p_value = [], 1.0
    for number in np.unique(chosen_groups):
        sides, is_own = sorted_texts.against_the_rest(number), chosen_groups == number
        part = Contrast(sides, counts[:, is_own]).table().set_axis(words[is_own])
        marks = np.where(part["effect"] >= 0, *sides.names)
        parts.append(part.assign(marks=marks, group=sides.names[0]))
        least_p_value = min(least_p_value, choices * 2 / sides.permutations)

    table = pd.concat(parts)
    table["p_value"] = np.minimum(choices * table["p_value"], 1)
    table["q_value"] = scipy.stats.false_discovery_control(table["p_value"])
    _warn_if_hopeless(table, least_p_value, fair.design.unit_name)
    return literal(_arranged(table), [*words, *sorted_texts.names], **fair.record())


def _number_of(group: str, sorted_texts: Grouping, by: str) -> int:
    keys = [label_key(name) for name in sorted_texts.names]
    if label_key(group) not in keys:
        raise ValueError(
            f"{group!r} is not among the groups of {by!r} that can be tested: "
            f"{listing(sorted_texts.names)}."
        )
    return keys.index(label_key(group))


def _widespread_words(sorted_texts: Grouping, min_units: int | None) -> np.ndarray:
    """Return the columns to test. A rarer word could not be found, and would hide the others."""
    if min_units is None:
        min_units = min(_USUAL_MIN_UNITS, sorted_texts.sizes.min())
    elif not (isinstance(min_units, int | np.integer) and min_units >= 1):
        raise ValueError(f"min_units must be a whole number, at least 1, not {min_units!r}.")
    by_unit = indicator(sorted_texts.text_units) @ sorted_texts.corpus.counts.astype(bool)
    columns = np.flatnonzero(by_unit.getnnz(axis=0) >= min_units)
    if not len(columns):
        raise ValueError(f"No word is used by {min_units} units or more. Lower min_units.")
    return columns


def _where_most_unusual(sorted_texts: Grouping, counts: sparse.csc_matrix) -> np.ndarray:
    """Return, for each word, the group whose mean rate is most standard errors from the rest's."""
    rates = rates_of(sorted_texts, counts)
    overall, _ = moments(rates)
    sums, observations = indicator(sorted_texts.groups) @ rates, rates.shape[0]
    chosen, furthest = np.zeros(len(overall), int), np.zeros(len(overall))
    for number, size in enumerate(sorted_texts.sizes):
        excess = sums[number].toarray().ravel() - size * overall
        distance = np.abs(excess) / np.sqrt(size * (observations - size))
        chosen[distance > furthest] = number
        furthest = np.maximum(furthest, distance)
    return chosen


def _warn_if_hopeless(table: pd.DataFrame, least_p_value: float, unit: str | None) -> None:
    """Say so if no word was found, and even one that parts the groups perfectly would not be."""
    warn_if_too_few(least_p_value, unit)
    needed = math.ceil(least_p_value * len(table) / LEVEL)
    if least_p_value <= LEVEL < table["q_value"].min() and needed > 1:
        warn(
            f"No word has a small q-value, but with so few {repr(unit) if unit else 'text'}s and "
            f"{len(table):,} words to test, none could unless {needed:,} of them parted the groups "
            "perfectly. Test fewer words, chosen without regard to the groups, as with "
            "corpus.keep(most_frequent=100).",
            PowerWarning,
        )


def _arranged(table: pd.DataFrame) -> pd.DataFrame:
    """Put the surest words first and, among those that are equally sure, the largest effects."""
    order = np.lexsort([table.index, -table["effect"].abs(), table["p_value"]])
    first = ["marks", "effect", "low", "high", "q_value", "p_value", "log_likelihood", "group"]
    return table.iloc[order][[*first, *table.columns.drop(first)]]


def column_sums(table: sparse.spmatrix) -> np.ndarray:
    """Add up each column of a sparse matrix."""
    return table.T @ np.ones(table.shape[0])


def moments(rates: sparse.csr_matrix) -> tuple[np.ndarray, np.ndarray]:
    """Return each column's mean, and its unbiased variance."""
    rows = rates.shape[0]
    mean = column_sums(rates) / rows
    squares = column_sums(rates.power(2)) - rows * mean**2
    return mean, np.maximum(squares, 0) / (rows - 1)


def rates_of(sorted_texts: Grouping, counts: sparse.spmatrix) -> sparse.csr_matrix:
    """Return each word's share of each observation's tokens."""
    members = sorted_texts.members
    return (sparse.diags(1 / (members @ sorted_texts.corpus.lengths)) @ members @ counts).tocsr()


@dataclass(frozen=True)
class Contrast:
    """Two groups of texts, and the ``counts`` of some words in each text."""

    sides: Grouping
    counts: sparse.spmatrix

    @cached_property
    def _rates(self) -> sparse.csr_matrix:
        return rates_of(self.sides, self.counts)

    def _in_side(self, side: int, among: np.ndarray | bool = True) -> sparse.csr_matrix:
        return self._rates[(self.sides.groups == side) & among]

    @cached_property
    def _shared(self) -> list[sparse.csr_matrix]:
        """For each side, the rates of the units that are on both, in the same order."""
        return [self._in_side(side, ~self.sides.is_whole_unit) for side in (0, 1)]

    def table(self) -> pd.DataFrame:
        """Return the columns of `keywords` that compare the two sides, with a row for each word."""
        first, second = self._in_side(0), self._in_side(1)
        means, variances = np.stack([moments(first), moments(second)], axis=1)
        sizes = self.sides.sizes
        errors = variances / sizes[:, None]
        left_after_pairing = 1 - self._share_in_common(means, errors)
        shared_burst, own_bursts = self._bursts(left_after_pairing)
        # So that a word that one side lacks has a ratio, all the units share one more burst of it.
        effect = np.log2(np.divide(*(means + shared_burst / sizes.sum())))
        ratio = RateRatio.of(means, errors * left_after_pairing, own_bursts, sizes)
        low, high = ratio.log2_limits()
        log_likelihood = self._log_likelihood()
        # A word may be scarce on one side just because its texts are short. The permutation test
        # cannot see that and the other two can, so a word has to pass all three.
        by_tokens = scipy.special.chdtrc(1, log_likelihood)
        p_values = np.fmax.reduce([self._permutation_p_values(), ratio.p_values(), by_tokens])
        return pd.DataFrame({
            "effect": effect,
            "low": np.minimum(low, effect),
            "high": np.maximum(high, effect),
            "rate": means[0] * _MILLION,
            "other_rate": means[1] * _MILLION,
            "spread": first.getnnz(axis=0) / first.shape[0],
            "other_spread": second.getnnz(axis=0) / second.shape[0],
            "log_likelihood": log_likelihood,
            "p_value": p_values,
        })  # fmt: skip

    def _bursts(self, left_after_pairing: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Return how much of each word tends to come at once: in all the units, and on each side.

        It is the variance of the rates over their mean. For a word that is scattered at random
        through equal texts that is one token, and on neither side can it be less.
        """
        mean, variance = moments(self._rates)
        corpus, groups = self.sides.corpus, self.sides.groups
        one_token = np.zeros(2)
        if not corpus.relative:
            lengths = self.sides.members @ corpus.lengths
            one_token = np.bincount(groups, 1 / lengths) / self.sides.sizes
        bursts = variance / mean * left_after_pairing
        return bursts, np.maximum(bursts, one_token[:, None])

    def _share_in_common(self, means: np.ndarray, errors: np.ndarray) -> np.ndarray:
        """Return how much of a ratio's variance cancels, because some units are on both sides."""
        (first, second), (first_mean, second_mean) = self._shared, means
        products = column_sums(first.multiply(second)) + first.shape[0] * first_mean * second_mean
        products -= first_mean * column_sums(second) + second_mean * column_sums(first)
        sizes = self.sides.sizes.astype(float)
        covariance = products / np.sqrt(np.prod(sizes * (sizes - 1)))
        if_apart = errors[0] * second_mean**2 + errors[1] * first_mean**2
        in_common = 2 * covariance * first_mean * second_mean
        return np.clip(in_common / np.where(if_apart > 0, if_apart, np.inf), -1, 1)

    def _log_likelihood(self) -> np.ndarray:
        """Return Dunning's G², for the table of this word and all others on the two sides."""
        corpus = self.sides.corpus
        if corpus.relative:
            return np.full(self.counts.shape[1], np.nan)
        is_on_side = np.equal.outer(self.sides.text_groups, [0, 1]).astype(float)
        tokens, hits = corpus.lengths @ is_on_side, self.counts.T @ is_on_side
        observed = np.stack([hits, np.maximum(tokens - hits, 0)])
        expected = observed.sum(axis=2, keepdims=True) * tokens / tokens.sum()
        return np.maximum(2 * scipy.special.rel_entr(observed, expected).sum(axis=(0, 2)), 0)

    def _permutation_p_values(self) -> np.ndarray:
        from textdiss.stats.saddlepoint import permutation_tails  # numba is slow to import

        is_whole, (first, second) = self.sides.is_whole_unit, self._shared
        is_first = self.sides.groups[is_whole] == 0
        tails = permutation_tails(self._rates[is_whole], is_first, first - second)
        return np.minimum(2 * np.maximum(tails, 1 / self.sides.permutations), 1)


@dataclass(frozen=True)
class RateRatio:
    """For each word, a ratio of two gamma variables, which follows Fisher's F once it is scaled."""

    centre: np.ndarray
    freedoms: np.ndarray  # a row for each side
    least_units: int

    @classmethod
    def of(
        cls, means: np.ndarray, errors: np.ndarray, bursts: np.ndarray, sizes: np.ndarray
    ) -> "RateRatio":
        """Match each side's mean and its squared error, after giving it half a burst of the word.

        That half is Jeffreys's prior for a count. The means, errors and bursts have a row for each
        side, and ``sizes`` are the sides' numbers of units.
        """
        half_burst = bursts / sizes[:, None] / 2
        centres = means + half_burst
        relative_errors = np.maximum((errors + 2 * half_burst**2) / centres**2, _LEAST_ERROR)
        return cls(centres[0] / centres[1], 2 / relative_errors, sizes.min())

    def log2_limits(self) -> tuple[np.ndarray, np.ndarray]:
        """Return a 95% interval. The variances are estimates, so its tails are at Student's t."""
        tail = scipy.special.ndtr(scipy.special.stdtrit(self.least_units - 1, 0.025))
        with np.errstate(divide="ignore"):  # two units may set no limit at all
            below = np.log2(scipy.special.fdtri(*self.freedoms, tail))
            above = -np.log2(scipy.special.fdtri(*self.freedoms[::-1], tail))
        return np.log2(self.centre) + below, np.log2(self.centre) + above

    def p_values(self) -> np.ndarray:
        """Return twice the chance that the ratio lies on the other side of one."""
        below = scipy.special.fdtr(*self.freedoms, 1 / self.centre)
        above = scipy.special.fdtrc(*self.freedoms, 1 / self.centre)
        return 2 * np.minimum(below, above)

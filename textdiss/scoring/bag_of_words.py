"""Two texts as bags of independent words, permuted: `pair_test`, and the warning on length."""

from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from textdiss.corpus.corpus import Corpus, require_counts
from textdiss.measures.base import Measure, pair_columns
from textdiss.measures.engine import on_rows
from textdiss.measures.names import MeasureLike, resolve
from textdiss.messages import DependenceWarning, LengthWarning, warn
from textdiss.stats.estimate import interval
from textdiss.stats.permutation import permutation_p_value
from textdiss.text.matrices import row_sums

_LEAST_RATIO = 3
_DRAWS = 8
_DRAWS_AT_ONCE = 100
_WHAT_IT_TESTS = (
    "pair_test asks whether two texts could be one bag of independent words, split in two. Running "
    "text is no such bag: it calls even two parts of one book different. So a small p-value is no "
    "evidence of another author, subject or source."
)


class WordPair:
    """Two texts of a corpus as counts ``x`` and ``y``, and a measure to try on variants of them."""

    def __init__(self, corpus: Corpus, measure: Measure, i: int, j: int) -> None:
        self.corpus, self.measure, self.rows = corpus, measure, [i, j]
        self.columns, self.x, self.y = pair_columns(corpus, i, j)

    def _variants(self, x: np.ndarray, y: np.ndarray) -> Corpus:
        """Make texts of the rows of ``x`` and then of ``y``, over the corpus's whole vocabulary."""
        corpus, n = self.corpus, len(x)
        narrow = sparse.csr_matrix(np.vstack([x, y]).astype(np.int32))
        parts = narrow.data, self.columns[narrow.indices], narrow.indptr
        counts = sparse.csr_matrix(parts, (2 * n, len(corpus.vocabulary)))

        # With elastigrams or a cut vocabulary, a text has more or fewer tokens than counts.
        tokens_per_count = corpus.lengths[self.rows] / [self.x.sum(), self.y.sum()]
        lengths = row_sums(counts) * np.repeat(tokens_per_count, n)
        origin = np.repeat(self.rows, n)
        ids = [corpus.ids[row] for row in origin]
        if len(set(ids)) < len(ids):
            ids = [f"{text_id} (draw {k})" for k, text_id in enumerate(ids, 1)]
        return replace(
            corpus,
            ids=ids,
            metadata=corpus.metadata.iloc[origin].set_axis(ids),
            counts=counts,
            lengths=np.maximum(lengths.round(), 1).astype(np.int64),
            vectors=None,
            embed=None,
        )

    def compare(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        """Compare each row of ``x`` with the same row of ``y``, as counts of the pair's words."""
        represented, first = self.measure.represent(self._variants(x, y)), np.arange(len(x))
        return self.measure.pairs(represented, first, first + len(x))

    def observed(self) -> float:
        """Compare the two texts as they are."""
        return float(self.compare(self.x[None], self.y[None])[0])

    def permuted(self, length: int, draws: int, rng: np.random.Generator) -> np.ndarray:
        """Split the pooled words at random into a text of ``length`` and the rest, and compare."""
        pooled = self.x + self.y
        first = rng.multivariate_hypergeometric(pooled, length, size=draws)
        return self.compare(first, pooled - first)


class WordPairInCorpus(WordPair):
    """The same for a measure that looks at the other texts: each variant is put among them."""

    def compare(self, x: np.ndarray, y: np.ndarray) -> np.ndarray:
        corpus, values = self.corpus, []
        # Stacked under the corpus, the two variants take the places of their originals.
        order = np.arange(len(corpus))
        order[self.rows] = len(corpus), len(corpus) + 1
        for first, second in zip(x, y, strict=True):
            two = self._variants(first[None], second[None])
            counts = sparse.vstack([corpus.counts, two.counts], format="csr")[order]
            lengths = np.concatenate([corpus.lengths, two.lengths])[order]
            changed = replace(corpus, counts=counts, lengths=lengths)
            values.append(on_rows(changed, self.measure, np.array([self.rows]))[0])
        return np.array(values)


def check_lengths(corpus: Corpus, measure: Measure, i: int, j: int) -> None:
    """Warn if, for this pair, chance at these lengths gives half of what is seen or more.

    Both are counted from what chance gives at equal lengths.
    """
    ratio = max(corpus.lengths[[i, j]]) / min(corpus.lengths[[i, j]])
    if not measure.counts_suffice or ratio < _LEAST_RATIO:
        return
    pair, rng = WordPair(corpus, measure, i, j), np.random.default_rng(0)
    if not (pair.x.any() and pair.y.any()):
        return
    unequal = pair.permuted(pair.x.sum(), _DRAWS, rng).mean()
    equal = pair.permuted((pair.x + pair.y).sum() // 2, _DRAWS, rng).mean()
    seen = pair.observed()
    if abs(unequal - equal) >= max(abs(seen - equal) / 2, 0.05 * seen, 1e-12):
        warn(
            f"Unequal lengths can account for much of {measure.name} here. {corpus.ids[i]!r} and "
            f"{corpus.ids[j]!r} differ {ratio:.0f}-fold in length and score {seen:.3g}; their "
            f"words, shuffled, score {unequal:.3g} at those lengths and {equal:.3g} at equal "
            "ones. Try ness or truncated_jsd, which are free of that bias, or cosine_delta. A "
            "short passage still scores as further away, since it has fewer topics. To avoid that "
            "too, compare passages of one length.",
            LengthWarning,
        )


@dataclass(frozen=True)
class PairTest:
    """What `pair_test` finds, if words are independent. In running text they are not.

    Attributes
    ----------
    value, low, high
        The dissimilarity, and a 95% interval for its mean over texts of these lengths.
    null_mean, p_value
        Its mean when the two texts' words are permuted, and how often that gives
        a value at least as large.
    """

    value: float
    low: float
    high: float
    null_mean: float
    p_value: float


def pair_test(
    corpus: Corpus, a: str, b: str, measure: MeasureLike = "jsd", *, draws: int = 999, seed: int = 0
) -> PairTest:
    """Ask whether two texts differ by more than two samples of one bag of words would.

    This is a check on theory and on shuffled words. It is not a test for running text, whose words
    come in bursts: it finds nearly any two passages of one book different, its interval is too
    narrow, and ``value - null_mean`` changes with length. Each call warns of that. To judge a
    distance, set it beside those between texts that you know to belong together. To test two
    running texts, give their passages to `compare_groups`.

    The measure is any that reads counts, your own included. One that takes statistics from a
    corpus takes them from ``corpus``, once. Negative estimates, as from `NESS`, are not clipped, so
    the interval may reach below zero.

    Examples
    --------
    >>> import textdiss as td
    >>> corpus = td.Corpus.from_texts({"a": "x y " * 50, "b": "x z " * 50})
    >>> td.pair_test(corpus, "a", "b", draws=99).p_value
    0.01
    """
    measure = resolve(measure)
    if measure.reads == "vectors":
        raise ValueError(f"pair_test deals out words, and {measure.name} reads vectors.")
    require_counts(corpus, "pair_test")
    if draws < 39:
        raise ValueError("A 95% interval needs at least 39 draws.")
    warn(_WHAT_IT_TESTS, DependenceWarning)
    pair, rng = _word_pair(corpus, measure, a, b), np.random.default_rng(seed)
    value = pair.observed()
    null, again = [], []
    for start in range(0, draws, _DRAWS_AT_ONCE):
        size = min(_DRAWS_AT_ONCE, draws - start)
        null.append(pair.permuted(pair.x.sum(), size, rng))
        x, y = (rng.multinomial(c.sum(), c / c.sum(), size) for c in (pair.x, pair.y))
        again.append(pair.compare(x, y))
    chance, spread = np.concatenate(null), np.concatenate(again)
    # Resampling adds the estimator's bias a second time, so only its spread is used.
    low, high = interval(value + spread - spread.mean())
    if min(value, chance.min(), spread.min()) >= 0:  # unlike an unbiased estimate, such as NESS
        low = max(low, 0.0)
    return PairTest(value, low, high, float(chance.mean()), permutation_p_value(value, chance))


def _word_pair(corpus: Corpus, measure: Measure, a: str, b: str) -> WordPair:
    """Choose the fastest way to try variants that still gives the measure what it looks at."""
    rows, fixed = corpus.rows([a, b]), measure.with_reference(corpus)
    alone = WordPair(corpus, fixed, *rows)
    if not (alone.x.any() and alone.y.any()):
        raise ValueError(f"pair_test needs a feature to occur in both {a!r} and {b!r}.")
    has_taken_statistics = fixed is not measure
    if measure.counts_suffice or has_taken_statistics or a == b:
        return alone
    # A user's class may take statistics from whatever corpus it is given, without saying so.
    in_corpus = on_rows(corpus, measure, rows[None])[0]
    with np.errstate(all="ignore"):
        ignores_other_texts = np.isclose(alone.observed(), in_corpus, rtol=1e-9)
    return alone if ignores_other_texts else WordPairInCorpus(corpus, measure, *rows)

"""Two texts as bags of independent words, permuted, and the warning on length that follows."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from textdiss.corpus.corpus import Corpus
from textdiss.measures.base import Measure, pair_columns
from textdiss.measures.engine import on_rows
from textdiss.messages import LengthWarning, warn
from textdiss.text.matrices import row_sums, without_zeros

_LEAST_RATIO = 3
_DRAWS = 8


class WordPair:
    """Two texts of a corpus as counts ``x`` and ``y``, and a measure to try on variants of them."""

    def __init__(self, corpus: Corpus, measure: Measure, i: int, j: int) -> None:
        self.corpus, self.measure, self.rows = corpus, measure, [i, j]
        self.columns, self.x, self.y = pair_columns(corpus, i, j)

    def _variants(self, x: np.ndarray, y: np.ndarray) -> Corpus:
        """Make texts of the rows of ``x`` and then of ``y``, over the corpus's whole vocabulary."""
        corpus, n = self.corpus, len(x)
        narrow = without_zeros(np.vstack([x, y]).astype(np.int32))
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

    def permuted(self, draws: int, rng: np.random.Generator, length: int = 0) -> np.ndarray:
        """Split the pooled words at random, as they were or with ``length`` first, and compare."""
        pooled = self.x + self.y
        first = rng.multivariate_hypergeometric(pooled, length or self.x.sum(), size=draws)
        return self.compare(first, pooled - first)

    def resampled(self, draws: int, rng: np.random.Generator) -> np.ndarray:
        """Draw each text's words again, with replacement, and compare."""
        return self.compare(
            *(rng.multinomial(c.sum(), c / c.sum(), draws) for c in (self.x, self.y))
        )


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
    unequal = pair.permuted(_DRAWS, rng).mean()
    equal = pair.permuted(_DRAWS, rng, (pair.x + pair.y).sum() // 2).mean()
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


def word_pair(corpus: Corpus, measure: Measure, a: str, b: str) -> WordPair:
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

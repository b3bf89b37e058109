"""Try a measure on variants of two texts: their words dealt out again, or drawn again."""

from dataclasses import replace

import numpy as np
from scipy import sparse

from textdiss.corpus import Corpus
from textdiss.measures.base import Measure, pair_columns
from textdiss.measures.engine import on_rows
from textdiss.text.columns import row_sums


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

    def dealt(self, length: int, draws: int, rng: np.random.Generator) -> np.ndarray:
        """Deal the pooled words at random into a text of ``length`` and the rest, and compare."""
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

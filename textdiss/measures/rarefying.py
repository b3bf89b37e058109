"""Compare texts through random subsamples of their words: the computation behind `Rarefied`."""

from typing import Any

import numpy as np
from scipy import sparse

from textdiss.corpus import Corpus
from textdiss.io.storage import fingerprint
from textdiss.measures.base import Measure
from textdiss.measures.sampling import draw_words, with_counts
from textdiss.text.columns import row_sums


def subsamples(corpus: Corpus, length: int, draws: int, seed: int) -> list[Corpus]:
    """Thin every text to ``length`` words without replacement, ``draws`` times over."""
    spellings, by_text = np.array(corpus.vocabulary, dtype=object), []
    for text in corpus.counts:
        # Drawn in alphabetical order and seeded by the text itself, its subsamples are the same
        # whatever its id, its row, and the other texts of its corpus.
        order = np.argsort(spellings[text.indices])
        columns, counts = text.indices[order], text.data[order].astype(np.int64)
        mark = fingerprint(" ".join(spellings[columns]), counts.tobytes())
        in_order = sparse.csr_matrix((counts, columns, text.indptr), text.shape)
        stream = [seed, int(mark[:8], 16)]
        by_text.append(draw_words(in_order, np.zeros(draws, int), length, stream, False))
    thinned = sparse.vstack(by_text, format="csr")
    return [with_counts(corpus, thinned[draw::draws]) for draw in range(draws)]


class Subsamples:
    """Texts thinned to ``length`` words. A pair that has a shorter text is thinned to that."""

    def __init__(
        self, corpus: Corpus, measure: Measure, length: int, draws: int, seed: int
    ) -> None:
        self.corpus, self.measure, self.draws, self.seed = corpus, measure, draws, seed
        self.length = length
        self.text_lengths = np.minimum(row_sums(corpus.counts), length)
        self.long_rows = np.flatnonzero(self.text_lengths == length)
        self.long_samples = self._represented(self.long_rows, length) if len(self.long_rows) else []

    def _represented(self, rows: np.ndarray, length: int) -> list[Any]:
        texts = self.corpus.select(self.corpus.ids[row] for row in rows)
        return list(map(self.measure.represent, subsamples(texts, length, self.draws, self.seed)))

    def compare(self, i: np.ndarray, j: np.ndarray) -> np.ndarray:
        """Return the measure's mean over the subsamples, for row ``i[k]`` and row ``j[k]``."""
        pair_lengths = np.minimum(self.text_lengths[i], self.text_lengths[j])
        values = np.empty(len(i))
        for length in np.unique(pair_lengths).tolist():
            at_length = pair_lengths == length
            if length == self.length:
                rows, samples = self.long_rows, self.long_samples
            else:
                rows = np.union1d(i[at_length], j[at_length])
                samples = self._represented(rows, length)
            first, second = np.searchsorted(rows, [i[at_length], j[at_length]])
            each = [self.measure.pairs(sample, first, second) for sample in samples]
            values[at_length] = np.mean(each, axis=0)
        return values

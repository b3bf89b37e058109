"""The paper's way to set the length of a pair: draw words afresh from both of its books."""

from functools import partial

import numpy as np
import pandas as pd

from textdiss import parallel
from textdiss.analysis.compare import pair_distances
from textdiss.analysis.pairs import pair_rows, require_columns
from textdiss.analysis.scoring import positions_by
from textdiss.corpus import Corpus, from_matrix
from textdiss.measures.names import Measures, as_measures
from textdiss.measures.sampling import ready_to_draw
from textdiss.replication.shade_altmann.protocol import task_number


class Redrawing:
    """Some pairs of books, made ready once to be redrawn at any number of lengths."""

    def __init__(self, corpus: Corpus, pairs: pd.DataFrame) -> None:
        require_columns(pairs, "task", "subcorpus", "a", "b")
        self.corpus, self.pairs, self._rows = corpus, pairs, pair_rows(corpus, pairs)
        self._draw_words = ready_to_draw(corpus.counts, self._rows)
        self._subcorpora = [
            (task_number(task), number, positions)
            for task, of_task in positions_by(pairs, "task", np.arange(len(pairs))).items()
            for number, positions in enumerate(positions_by(pairs, "subcorpus", of_task).values())
        ]

    def distances(self, measures: Measures, length: int, ratio: int, seed: int) -> pd.DataFrame:
        """Return `redrawn_distances`."""
        if length < 1 or ratio < 1:
            raise ValueError("length and ratio must be at least 1.")
        labelled = as_measures(measures)
        # One subcorpus at a time, since long samples for all the pairs would fill the memory.
        draws = [
            partial(self._samples, positions, length, ratio, [seed, task, number, length, ratio])
            for task, number, positions in self._subcorpora
        ]
        distances = np.empty((len(self.pairs), len(labelled)))
        for positions, samples in parallel.one_ahead(draws):
            neighbours = zip(samples.ids[::2], samples.ids[1::2], strict=True)
            distances[positions] = pair_distances(samples, neighbours, labelled)
        return pd.DataFrame(distances, self.pairs.index, list(labelled))

    def _samples(
        self, positions: np.ndarray, length: int, ratio: int, seed: list[int]
    ) -> tuple[np.ndarray, Corpus]:
        """Draw both texts of the pairs at some positions, and keep the two next to each other."""
        sources = self._rows[positions].ravel()
        lengths = np.tile([ratio * length, length], len(positions))
        return positions, from_matrix(
            self._draw_words(sources, lengths, seed),
            self.corpus.vocabulary,
            metadata=self.corpus.metadata.iloc[sources],
            lengths=lengths,
            tokenizer=self.corpus.tokenizer,
            features=self.corpus.features,
        )


def redrawn_distances(
    corpus: Corpus,
    pairs: pd.DataFrame,
    measures: Measures,
    length: int,
    ratio: int = 1,
    seed: int = 0,
) -> pd.DataFrame:
    """Compare each pair as ``ratio * length`` words of book ``a`` and ``length`` of book ``b``.

    This is `textdiss.redraw` and then `textdiss.pair_distances`, except that a book is drawn
    afresh for each pair that it is in. ``pairs`` is as from `draw_pairs`. Every measure gets the
    same words, whichever others are listed.
    """
    return Redrawing(corpus, pairs).distances(measures, length, ratio, seed)

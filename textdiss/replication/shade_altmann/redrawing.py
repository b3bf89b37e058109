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
    require_columns(pairs, "task", "subcorpus", "a", "b")
    if length < 1 or ratio < 1:
        raise ValueError("length and ratio must be at least 1.")
    rows, labelled = pair_rows(corpus, pairs), as_measures(measures)
    draw_words = ready_to_draw(corpus.counts, rows)

    def redrawn(task: str, number: int, positions: np.ndarray) -> tuple[np.ndarray, Corpus]:
        sources = rows[positions].ravel()
        lengths = np.tile([ratio * length, length], len(positions))
        return positions, from_matrix(
            draw_words(sources, lengths, [seed, task_number(task), number, length, ratio]),
            corpus.vocabulary,
            metadata=corpus.metadata.iloc[sources],
            lengths=lengths,
            tokenizer=corpus.tokenizer,
            features=corpus.features,
        )

    # One subcorpus at a time, since long samples for all the pairs would fill the memory.
    subcorpora = [
        partial(redrawn, task, number, positions)
        for task, of_task in positions_by(pairs, "task", np.arange(len(pairs))).items()
        for number, positions in enumerate(positions_by(pairs, "subcorpus", of_task).values())
    ]
    distances = np.empty((len(pairs), len(labelled)))
    for positions, samples in parallel.one_ahead(subcorpora):
        neighbours = zip(samples.ids[::2], samples.ids[1::2], strict=True)
        distances[positions] = pair_distances(samples, neighbours, labelled)
    return pd.DataFrame(distances, pairs.index, list(labelled))

"""Pairs of texts of chosen lengths, drawn from Zipf's law or from books."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from textdiss import parallel
from textdiss.corpus.corpus import Corpus, from_matrix
from textdiss.measures.names import Measures, as_measures
from textdiss.measures.sampling import draw_words, ready_to_draw
from textdiss.replication.shade_altmann.protocol import task_number
from textdiss.scoring.compare import pair_distances
from textdiss.scoring.pairs import pair_rows, require_columns
from textdiss.scoring.scores import positions_by
from textdiss.theory import zipf_corpus


def _halves_paired(texts: Corpus) -> tuple[Corpus, pd.DataFrame]:
    half = len(texts) // 2
    return texts, pd.DataFrame({"a": texts.ids[:half], "b": texts.ids[half:]})


def zipf_pairs(
    gamma: float, length: int, ratio: float, repeats: int, seed: int = 0
) -> tuple[Corpus, pd.DataFrame]:
    """Return some texts from one Zipf source, and a table of ``repeats`` pairs of them.

    In each pair, text ``a`` has ``ratio * length`` words and text ``b`` has ``length``. Each
    setting has a random stream of its own, so that the points of a figure are independent.

    Examples
    --------
    >>> from textdiss.replication import shade_altmann as paper
    >>> texts, pairs = paper.zipf_pairs(1.77, length=10, ratio=3, repeats=2)
    >>> texts.select(pairs["a"]).lengths, texts.select(pairs["b"]).lengths
    (array([30, 30]), array([10, 10]))
    """
    lengths = np.repeat([round(ratio * length), length], repeats)
    stream = np.random.SeedSequence([seed, round(100 * gamma), length, round(100 * ratio)])
    return _halves_paired(zipf_corpus(gamma, lengths, int(stream.generate_state(1)[0])))


def book_pairs(
    corpus: Corpus, books: list[str], length: int, ratio: float = 1, repeats: int = 1, seed: int = 0
) -> tuple[Corpus, pd.DataFrame]:
    """Like `zipf_pairs`, but each pair is two disjoint random samples of one book's words.

    There are ``repeats`` pairs for each of the ``books``, in that order.
    """
    longer_length = round(ratio * length)
    longer, shorter = [], []
    for book, row in zip(books, corpus.rows(books), strict=True):
        if longer_length + length > corpus.lengths[row]:
            raise ValueError(
                f"{book} is too short for samples of {longer_length:,} and {length:,} words."
            )
        stream, rows = [seed, length, longer_length], np.full(repeats, row)
        both = draw_words(corpus.counts, rows, longer_length + length, stream, replace=False)
        shorter.append(draw_words(both, np.arange(repeats), length, [*stream, 1], replace=False))
        longer.append(both - shorter[-1])
    counts = sparse.vstack(longer + shorter, format="csr")
    return _halves_paired(from_matrix(counts, corpus.vocabulary, tokenizer=corpus.tokenizer))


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

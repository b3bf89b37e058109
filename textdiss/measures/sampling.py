"""Draw random words from texts that are known only by their counts."""

import dataclasses

import numpy as np
from scipy import sparse

from textdiss.corpus import Corpus
from textdiss.io.messages import listing

Array = np.ndarray
_ROWS_PER_TASK = 64


def _without_replacement(
    indptr: Array, words: Array, counts: Array, rows: Array, draws: Array, seed: list[int]
) -> tuple[Array, Array, Array]:
    rng, new_words, new_counts = np.random.default_rng(seed), [], []
    for row, n in zip(rows, draws, strict=True):
        own = slice(indptr[row], indptr[row + 1])
        tally = rng.multivariate_hypergeometric(counts[own], n, method="count")
        new_words.append(words[own][tally > 0])
        new_counts.append(tally[tally > 0].astype(np.int32))
    return (
        np.array([len(w) for w in new_words]),
        np.concatenate(new_words),
        np.concatenate(new_counts),
    )


def draw_words(
    counts: sparse.csr_matrix, rows: Array, n: int | Array, seed: list[int], replace: bool = True
) -> sparse.csr_matrix:
    """Draw ``n`` words at random from each of ``rows``, afresh each time that one is listed."""
    from textdiss.measures.kernels.compiling import in_threads
    from textdiss.measures.kernels.drawing import with_replacement

    parts, draws = {}, np.zeros(len(rows), np.int64) + n
    draw = with_replacement if replace else _without_replacement

    def task(part: slice) -> None:
        matrix = (counts.indptr, counts.indices, counts.data)
        parts[part.start] = draw(*matrix, rows[part], draws[part], [*seed, part.start])

    in_threads(task, len(rows), _ROWS_PER_TASK)
    sizes, words, data = map(np.concatenate, zip(*(parts[k] for k in sorted(parts)), strict=True))
    drawn = sparse.csr_matrix((data, words, np.r_[0, sizes.cumsum()]), (len(rows), counts.shape[1]))
    if counts.has_sorted_indices:  # SciPy would read every entry to find that out
        drawn.has_sorted_indices = True
    return drawn


def with_counts(corpus: Corpus, counts: sparse.csr_matrix) -> Corpus:
    """Return the same texts with words drawn from them. Their vectors no longer apply."""
    lengths = np.asarray(counts.sum(axis=1, dtype=np.int64)).ravel()
    if corpus.selection:  # the words that were dropped keep their share of the text
        kept_share = np.asarray(corpus.counts.sum(axis=1)).ravel() / corpus.lengths
        lengths = np.rint(lengths / kept_share).astype(np.int64)
    return dataclasses.replace(corpus, counts=counts, lengths=lengths, vectors=None, embed=None)


def check_long_enough(corpus: Corpus, lengths: int | Array) -> None:
    """Refuse to draw more words from a text, without replacement, than it has."""
    wanted = np.broadcast_to(lengths, len(corpus))
    is_short = np.asarray(corpus.counts.sum(axis=1)).ravel() < wanted
    if is_short.any():
        short = [corpus.ids[row] for row in np.flatnonzero(is_short)]
        raise ValueError(
            f"Cannot draw {wanted[is_short][0]:,} words from {listing(short)}: too short."
        )

"""Draw random words from texts that are known only by their counts."""

import dataclasses
from collections.abc import Callable
from functools import partial

import numpy as np
from scipy import sparse

from textdiss.corpus import Corpus
from textdiss.io.messages import listing
from textdiss.text.columns import row_sums

Array = np.ndarray
Drawn = tuple[Array, Array, Array]  # each sample's size, and all their words and counts
_ROWS_PER_TASK = 64


def _without_replacement(
    counts: sparse.csr_matrix, rows: Array, draws: Array, seed: list[int]
) -> Drawn:
    rng, new_words, new_counts = np.random.default_rng(seed), [], []
    for row, n in zip(rows, draws, strict=True):
        own = slice(counts.indptr[row], counts.indptr[row + 1])
        tally = rng.multivariate_hypergeometric(counts.data[own], n, method="count")
        new_words.append(counts.indices[own][tally > 0])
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
    if not replace:
        return _in_parts(partial(_without_replacement, counts), counts, rows, n, seed)
    from textdiss.measures.kernels.compiling import as_texts
    from textdiss.measures.kernels.drawing import lay_out, with_replacement

    texts = as_texts(counts)

    def draw(own_rows: Array, draws: Array, own_seed: list[int]) -> Drawn:
        return with_replacement(lay_out(texts, own_rows), own_rows, draws, own_seed)

    return _in_parts(draw, counts, rows, n, seed)


def ready_to_draw(counts: sparse.csr_matrix, rows: Array) -> Callable[..., sparse.csr_matrix]:
    """Return `draw_words` for these counts. What many calls on ``rows`` share is done once."""
    from textdiss.measures.kernels.compiling import as_texts
    from textdiss.measures.kernels.drawing import lay_out, with_replacement

    return partial(_in_parts, partial(with_replacement, lay_out(as_texts(counts), rows)), counts)


def _in_parts(
    draw: Callable[[Array, Array, list[int]], Drawn],
    counts: sparse.csr_matrix,
    rows: Array,
    n: int | Array,
    seed: list[int],
) -> sparse.csr_matrix:
    """Share the rows among threads. Each part has a random stream of its own."""
    from textdiss.measures.kernels.compiling import in_threads

    parts, draws = {}, np.zeros(len(rows), np.int64) + n

    def task(part: slice) -> None:
        parts[part.start] = draw(rows[part], draws[part], [*seed, part.start])

    in_threads(task, len(rows), _ROWS_PER_TASK)
    sizes, words, data = map(np.concatenate, zip(*(parts[k] for k in sorted(parts)), strict=True))
    drawn = sparse.csr_matrix((data, words, np.r_[0, sizes.cumsum()]), (len(rows), counts.shape[1]))
    if counts.has_sorted_indices:  # SciPy would read every entry to find that out
        drawn.has_sorted_indices = True
    return drawn


def with_counts(corpus: Corpus, counts: sparse.csr_matrix) -> Corpus:
    """Return the same texts with words drawn from them. Their vectors no longer apply."""
    lengths = row_sums(counts)
    if corpus.selection:  # the words that were dropped keep their share of the text
        kept_share = row_sums(corpus.counts) / corpus.lengths
        lengths = np.rint(lengths / kept_share).astype(np.int64)
    return dataclasses.replace(corpus, counts=counts, lengths=lengths, vectors=None, embed=None)


def check_long_enough(corpus: Corpus, lengths: int | Array) -> None:
    """Refuse to draw more words from a text, without replacement, than it has."""
    wanted = np.broadcast_to(lengths, len(corpus))
    is_short = row_sums(corpus.counts) < wanted
    if is_short.any():
        short = [corpus.ids[row] for row in np.flatnonzero(is_short)]
        raise ValueError(
            f"Cannot draw {wanted[is_short][0]:,} words from {listing(short)}: too short."
        )

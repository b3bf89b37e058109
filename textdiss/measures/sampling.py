"""Draw random words from texts that are known only by their counts."""

import dataclasses

import numba
import numpy as np
from scipy import sparse

from textdiss.corpus import Corpus
from textdiss.io.messages import listing
from textdiss.measures.compiling import compiled
from textdiss.measures.kernels import Array, in_threads

_ROWS_PER_TASK = 64


@numba.njit(inline="always")
def _bits_set(x: np.uint64) -> np.uint64:
    x -= (x >> np.uint64(1)) & np.uint64(0x5555555555555555)
    x = (x & np.uint64(0x3333333333333333)) + ((x >> np.uint64(2)) & np.uint64(0x3333333333333333))
    x = (x + (x >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (x * np.uint64(0x0101010101010101)) >> np.uint64(56)


@compiled(nogil=True)
def _with_replacement(
    indptr: Array, words: Array, counts: Array, rows: Array, draws: Array, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    """Lay a text's tokens out word by word, with one bit each that marks a word's last token.

    A token's word is the number of marks before it. The bits fit in the first-level cache,
    which makes this several times faster than a binary search or NumPy's multinomial.
    """
    room = np.minimum(indptr[rows + 1] - indptr[rows], draws).sum() + 1
    new_words, new_counts = np.empty(room, np.int32), np.empty(room, np.int32)
    ends, used, one = np.zeros(len(rows), np.int64), 0, np.uint64(1)
    for r, row in enumerate(rows):
        own, own_words = counts[indptr[row] : indptr[row + 1]], words[indptr[row] : indptr[row + 1]]
        total, last = own.sum(), -1
        marks, before = np.zeros(total // 64 + 1, np.uint64), np.zeros(total // 64 + 1, np.uint64)
        for count in own:
            last += count
            marks[np.uint64(last >> 6)] |= one << np.uint64(last & 63)
        for block in range(1, len(marks)):
            before[block] = before[block - 1] + _bits_set(marks[block - 1])
        tally = np.zeros(len(own), np.int32)
        for _ in range(draws[r]):
            token = int(rng.random() * total)
            at, earlier = np.uint64(token >> 6), (one << np.uint64(token & 63)) - one
            tally[before[at] + _bits_set(marks[at] & earlier)] += 1
        for k in range(len(own)):
            new_words[np.uint64(used)], new_counts[np.uint64(used)] = own_words[k], tally[k]
            used += tally[k] > 0
        ends[r] = used
    return np.diff(np.append(0, ends)), new_words[:used], new_counts[:used]


def _without_replacement(
    indptr: Array, words: Array, counts: Array, rows: Array, draws: Array, rng: np.random.Generator
) -> tuple[Array, Array, Array]:
    new_words, new_counts = [], []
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
    parts, draws = {}, np.zeros(len(rows), np.int64) + n
    draw = _with_replacement if replace else _without_replacement

    def task(part: slice) -> None:
        rng = np.random.default_rng([*seed, part.start])
        matrix = (counts.indptr, counts.indices, counts.data)
        parts[part.start] = draw(*matrix, rows[part], draws[part], rng)

    in_threads(task, len(rows), _ROWS_PER_TASK)
    sizes, words, data = map(np.concatenate, zip(*(parts[k] for k in sorted(parts)), strict=True))
    return sparse.csr_matrix((data, words, np.r_[0, sizes.cumsum()]), (len(rows), counts.shape[1]))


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

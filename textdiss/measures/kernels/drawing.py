"""Draw words with replacement from texts that are known by their counts.

A text's tokens are laid out word by word, with one bit each that marks a word's last token. A
token's word is then the number of marks before it. The bits fit in the first-level cache, which
makes this several times faster than a binary search or NumPy's multinomial.
"""

import numpy as np

from textdiss.measures.kernels.compiling import Array, compiled
from textdiss.measures.kernels.uniform import BATCH, Stream, fill_with_integers, stream

_ONE = np.uint64(1)


@compiled(forceinline=True)
def _bits_set(x: np.uint64) -> np.uint64:
    x -= (x >> np.uint64(1)) & np.uint64(0x5555555555555555)
    x = (x & np.uint64(0x3333333333333333)) + ((x >> np.uint64(2)) & np.uint64(0x3333333333333333))
    x = (x + (x >> np.uint64(4))) & np.uint64(0x0F0F0F0F0F0F0F0F)
    return (x * np.uint64(0x0101010101010101)) >> np.uint64(56)


@compiled()
def _lay_out(counts: Array, marks: Array, before: Array) -> None:
    """Give each token a bit, set for a word's last token, and count the marks before each 64."""
    marks[:] = 0
    last, block, bits = -1, 0, np.uint64(0)
    for count in counts:
        last += count
        bits = bits if last >> 6 == block else np.uint64(0)
        bits |= _ONE << np.uint64(last & 63)
        block = last >> 6
        marks[np.uint64(block)] = bits
    marked = np.uint64(0)
    for block in range(len(marks)):
        before[block] = marked
        marked += _bits_set(marks[block])


@compiled()
def _tally(tokens: Array, marks: Array, before: Array, tally: Array) -> None:
    """Find each token's word, and count it. In one loop, each count would wait for the last."""
    for k in range(len(tokens)):
        block, earlier = tokens[k] >> np.uint64(6), (_ONE << (tokens[k] & np.uint64(63))) - _ONE
        tokens[k] = before[block] + _bits_set(marks[block] & earlier)
    for word in tokens:
        tally[word] += 1


@compiled()
def _keep_drawn(words: Array, tally: Array, new_words: Array, new_counts: Array) -> int:
    """Copy the words that were drawn. Writing every word is faster than a branch on each."""
    kept = np.uint64(0)
    for k in range(len(words)):
        count = tally[k]
        new_words[kept], new_counts[kept] = words[k], count
        kept += np.uint64(count > 0)
    return int(kept)


@compiled()
def _draw(
    starts: Array, words: Array, counts: Array, rows: Array, draws: Array, generator: Stream,
    sizes: Array, new_words: Array, new_counts: Array,
) -> None:  # fmt: skip
    tokens, used = np.empty(BATCH, np.uint64), 0
    for r, row in enumerate(rows):
        own, own_words = counts[starts[row] : starts[row + 1]], words[starts[row] : starts[row + 1]]
        total = 0
        for k in range(len(own)):
            total += own[k]
        marks, before = np.empty(total // 64 + 1, np.uint64), np.empty(total // 64 + 1, np.uint64)
        _lay_out(own, marks, before)

        tally = np.zeros(len(own), np.int32)
        for done in range(0, draws[r], BATCH):
            batch = tokens[: min(BATCH, draws[r] - done)]
            fill_with_integers(generator, total, batch)
            _tally(batch, marks, before, tally)

        sizes[r] = _keep_drawn(own_words, tally, new_words[used:], new_counts[used:])
        used += sizes[r]


def with_replacement(
    starts: Array, words: Array, counts: Array, rows: Array, draws: Array, seed: list[int]
) -> tuple[Array, Array, Array]:
    """Draw from some rows of a CSR matrix. Return each sample's size, and the words and counts."""
    room = np.minimum(starts[rows + 1] - starts[rows], draws).sum() + 1
    sizes, (new_words, new_counts) = np.empty(len(rows), np.int64), np.empty((2, room), np.int32)
    _draw(starts, words, counts, rows, draws, stream(seed), sizes, new_words, new_counts)
    return sizes, new_words[: sizes.sum()], new_counts[: sizes.sum()]

"""Compiled loops that hash texts by their words, and pick out those that could be copies."""

import numpy as np

from textdiss.compiling import Array, compiled

_FNV_START, _FNV_PRIME = np.uint64(0xCBF29CE484222325), np.uint64(0x100000001B3)
_MIXER, _HALF = np.uint64(0xD6E8FEB86659FD93), np.uint64(32)
SLOTS = 16  # a power of two


@compiled()
def hash_words(characters: Array, lengths: Array) -> Array:
    """Hash some words that lie end to end, by FNV-1a, and then stir the high bits into the low."""
    hashes, start = np.empty(len(lengths), np.uint64), 0
    for word, length in enumerate(lengths):
        value = _FNV_START
        for character in characters[start : start + length]:
            value = (value ^ np.uint64(character)) * _FNV_PRIME
        value = (value ^ value >> _HALF) * _MIXER
        hashes[word], start = value ^ value >> _HALF, start + length
    return hashes


@compiled()
def sketch(starts: Array, words: Array, counts: Array, word_hashes: Array) -> tuple[Array, Array]:
    """Return a hash of each row's counts, and its words' least hash in each slot (MinHash)."""
    rows = len(starts) - 1
    exact, least = np.empty(rows, np.uint64), np.full((rows, SLOTS), ~np.uint64(0))
    for row in range(rows):
        total, own = np.uint64(0), least[row]
        for entry in range(np.uint64(starts[row]), np.uint64(starts[row + 1])):
            value = word_hashes[np.uint32(words[entry])]
            total += value * np.uint64(counts[entry])
            slot = value & np.uint64(SLOTS - 1)
            if value < own[slot]:
                own[slot] = value
        exact[row] = total
    return exact, least


@compiled()
def have_small_chi_squared(
    starts: Array, words: Array, counts: Array, lengths: Array, pairs: Array, bounds: Array
) -> Array:
    """Whether Pearson's chi-squared for each pair of rows stays in its bound until one row ends.

    For two separate texts, the first few words are enough to pass it.
    """
    is_small = np.empty(len(pairs), np.bool_)
    for k, (i, j) in enumerate(pairs):
        a, b, share, value = starts[i], starts[j], lengths[i] / (lengths[i] + lengths[j]), 0.0
        while value <= bounds[k] and a < starts[i + 1] and b < starts[j + 1]:
            in_first, in_second = words[a] <= words[b], words[b] <= words[a]
            x, y = float(counts[a] * in_first), float(counts[b] * in_second)
            value += (x - (x + y) * share) ** 2 / ((x + y) * share * (1 - share))
            a, b = a + in_first, b + in_second
        is_small[k] = value <= bounds[k]
    return is_small

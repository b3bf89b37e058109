"""Count the words of many short texts at once, as a call to pyarrow costs more than a post."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from textdiss.text.tokens import simplified, split_chunk

T = TypeVar("T")

_LONG_TEXT = 50_000  # characters; a text so long gains little from company
_BATCH_SIZE = 2_000_000  # characters; a batch takes about ten times as many bytes to count
# In UTF-8 these start U+4000 to U+9FFF: the usual Han characters, and some symbols.
_HAN_FIRST_BYTES = [bytes([byte]) for byte in range(0xE4, 0xEA)]


class Batch(NamedTuple):
    """The counts of some texts, a row for each, and the word of each column."""

    counts: sparse.csr_matrix
    words: list[str]


def in_batches(items: Iterable[str | T]) -> Iterator[list[str] | str | T]:
    """Gather each run of short strings into lists. Anything else passes as it is, in its turn."""
    texts: list[str] = []
    size = 0
    for item in items:
        if isinstance(item, str) and len(item) < _LONG_TEXT:
            if size >= _BATCH_SIZE:
                yield texts
                texts, size = [], 0
            texts.append(item)
            size += len(item)
        else:
            if texts:
                yield texts
                texts, size = [], 0
            yield item
    if texts:
        yield texts


def count_batch(texts: Sequence[str]) -> Batch:
    """Count what `unicode_tokens` returns for each of one or more texts."""
    chunks = pc.ascii_split_whitespace(_spaced(texts))
    numbered = pc.dictionary_encode(chunks.flatten())
    distinct = numbered.dictionary.to_numpy(zero_copy_only=False).tolist()
    texts_by_chunks = _occurrences(numbered, chunks.offsets.to_numpy())

    splits = list(map(split_chunk, distinct))
    words = pc.dictionary_encode(pa.array(list(chain.from_iterable(splits)), pa.large_string()))
    chunks_by_words = _occurrences(words, np.cumsum([0, *map(len, splits)]))
    vocabulary = words.dictionary.to_numpy(zero_copy_only=False).tolist()
    return Batch(texts_by_chunks @ chunks_by_words, vocabulary)


def _spaced(texts: Sequence[str]) -> pa.Array:
    """Simplify texts, and start a chunk at each Han character.

    No word runs on into one, and without the space a whole sentence would be a chunk, which never
    recurs and so has to meet the pattern.
    """
    lines = b"\n".join(map(simplified, texts))  # a simplified text has no line feed of its own
    for first_byte in _HAN_FIRST_BYTES:
        lines = lines.replace(first_byte, b" " + first_byte)
    line_feeds = np.flatnonzero(np.frombuffer(lines, np.uint8) == ord("\n"))
    bounds = np.concatenate([[0], line_feeds, [len(lines)]], dtype=np.int64)
    return pa.LargeStringArray.from_buffers(len(texts), pa.py_buffer(bounds), pa.py_buffer(lines))


def _occurrences(strings: pa.DictionaryArray, bounds: np.ndarray) -> sparse.csr_matrix:
    """Return a row for the strings between each two bounds, and a column for each distinct one.

    A string that is repeated in a row has several entries there, which a product adds up.
    """
    ones = np.ones(len(strings), np.int32)
    shape = (len(bounds) - 1, len(strings.dictionary))
    return sparse.csr_matrix((ones, strings.indices.to_numpy(), bounds), shape)

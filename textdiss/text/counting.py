"""Texts to a sparse matrix of counts. Short ones go in batches, as a call to pyarrow is slow."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import chain, count
from typing import NamedTuple, TypeVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from textdiss.text.features import Elastigrams, most_ubiquitous
from textdiss.text.matrices import columns_for, highest_first
from textdiss.text.tokens import (
    Tokenizer,
    count_unicode_tokens,
    simplified,
    split_chunk,
    unicode_tokens,
)

T = TypeVar("T")
_WORTH_ARROW = 3000  # characters; a shorter text is counted sooner without it
_LONG_TEXT = 50_000  # characters; a text so long gains little from company
_BATCH_SIZE = 2_000_000  # characters; a batch takes about ten times as many bytes to count
# In UTF-8 these start U+4000 to U+9FFF: the usual Han characters, and some symbols.
_HAN_FIRST_BYTES = [bytes([byte]) for byte in range(0xE4, 0xEA)]
MAX_COUNT = np.iinfo(np.int32).max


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


def tokenize(tokenizer: Tokenizer, text: str) -> list[str]:
    """Return the tokens of a text."""
    tokens = tokenizer(text)
    listed = None if tokens is None or isinstance(tokens, str) else list(tokens)
    if listed is None or not all(isinstance(token, str) for token in listed[:10]):
        raise TypeError("A tokenizer must return a list of strings.")
    return listed


def count_words(tokenizer: Tokenizer, text: str) -> Mapping[str, int]:
    """Return the word counts of a text."""
    if tokenizer is unicode_tokens and len(text) > _WORTH_ARROW:
        return count_unicode_tokens(text)
    return Counter(tokenize(tokenizer, text))


def to_matrix(rows: Iterable[Mapping[str, int] | Batch]) -> tuple[sparse.csr_matrix, list[str]]:
    """Return the counts and their vocabulary, commonest word first and ties by spelling.

    Each of ``rows`` is the counts of one text, or a batch of rows.
    """
    column: dict[str, int] = defaultdict(count().__next__)
    indices, data = [np.empty(0, np.int32)], [np.empty(0, np.int32)]
    sizes = [0]
    for row in rows:
        if isinstance(row, Batch):
            columns = np.fromiter(map(column.__getitem__, row.words), np.int32, len(row.words))
            indices.append(columns[row.counts.indices])
            data.append(row.counts.data)
            sizes += np.diff(row.counts.indptr).tolist()
        else:
            indices.append(np.fromiter(map(column.__getitem__, row), np.int32, len(row)))
            data.append(np.fromiter(row.values(), np.int32, len(row)))
            sizes.append(len(row))
    indptr = np.cumsum(sizes)
    shape = (len(sizes) - 1, len(column))
    counts = sparse.csr_matrix((np.concatenate(data), np.concatenate(indices), indptr), shape)
    del indices, data
    return by_frequency(counts, list(column))


def by_frequency(
    counts: sparse.csr_matrix, words: list[str]
) -> tuple[sparse.csr_matrix, list[str]]:
    """Put the columns in that order, in place, and drop any that is empty."""
    counts.eliminate_zeros()
    totals = np.asarray(counts.sum(axis=0, dtype=np.result_type(counts.dtype, np.int64))).ravel()
    order = highest_first(totals, np.arange(len(words)), words)
    counts.indices = np.argsort(order).astype(counts.indices.dtype)[counts.indices]
    counts.has_sorted_indices = False
    counts.sort_indices()
    used = np.count_nonzero(totals)
    counts.resize(counts.shape[0], used)
    return counts, [words[k] for k in order[:used].tolist()]


def count_elastigrams(
    texts: Sequence[Sequence[str]], grams: Elastigrams
) -> tuple[sparse.csr_matrix, list[str]]:
    """Return the counts of the chosen features, and the features, most ubiquitous first."""
    words = list(grams.candidates(texts) if grams.vocabulary is None else grams.vocabulary)
    wanted = set(words)
    # Counting twice keeps one text's grams in memory, not the whole corpus's.
    rows = ({g: row[g] for g in wanted.intersection(row)} for row in map(grams.count, texts))
    counts = columns_for(*to_matrix(rows), words)
    if grams.vocabulary is not None:
        return counts, words
    kept = most_ubiquitous(counts, words, np.array([len(t) for t in texts]), grams.size)
    return counts[:, kept], [words[k] for k in kept]

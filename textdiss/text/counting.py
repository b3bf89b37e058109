"""Texts to a sparse matrix of counts."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from itertools import count

import numpy as np
from scipy import sparse

from textdiss.text.batches import Batch
from textdiss.text.columns import columns_for
from textdiss.text.elastigrams import Elastigrams, most_ubiquitous
from textdiss.text.tokens import Tokenizer, count_unicode_tokens, unicode_tokens

MAX_COUNT = np.iinfo(np.int32).max


def tokenize(tokenizer: Tokenizer, text: str) -> list[str]:
    """Return the tokens of a text."""
    tokens = tokenizer(text)
    listed = None if tokens is None or isinstance(tokens, str) else list(tokens)
    if listed is None or not all(isinstance(token, str) for token in listed[:10]):
        raise TypeError("A tokenizer must return a list of strings.")
    return listed


def count_words(tokenizer: Tokenizer, text: str) -> Mapping[str, int]:
    """Return the word counts of a text."""
    if tokenizer is unicode_tokens:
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
    order = np.array(sorted(range(len(words)), key=words.__getitem__), dtype=np.intp)
    order = order[np.argsort(-totals[order], kind="stable")]
    counts.indices = np.argsort(order).astype(counts.indices.dtype)[counts.indices]
    counts.has_sorted_indices = False
    counts.sort_indices()
    used = np.count_nonzero(totals)
    counts.resize(counts.shape[0], used)
    return counts, [words[k] for k in order[:used]]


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

"""Add up the rows of a matrix of counts, and pick its words, with as little copying as can be."""

from collections.abc import Sequence
from itertools import count, repeat

import numpy as np
from scipy import sparse

from textdiss.fingerprints import per_vocabulary

_ROWS_AT_ONCE = 256
_FAR_FEWER = 4  # times


def in_parts(rows: int, width: int, cells: int) -> list[slice]:
    """Cut the rows of a table into parts of about so many cells, and at least one row."""
    step = max(1, cells // max(width, 1))
    return [slice(start, min(start + step, rows)) for start in range(0, rows, step)]


def without_zeros(table: np.ndarray) -> sparse.csr_matrix:
    """Return a table as a sparse matrix, several times faster than SciPy's constructor does."""
    places, (rows, width) = np.flatnonzero(table != 0), table.shape
    starts = np.searchsorted(places, np.arange(rows + 1) * width)
    columns = places - np.repeat(np.arange(rows) * width, np.diff(starts))
    return sparse.csr_matrix((table.ravel()[places], columns, starts), table.shape)


def row_sums(counts: sparse.csr_matrix) -> np.ndarray:
    """Sum each row in 64 bits, a few rows at a time: NumPy first widens all that it is to add."""
    wide = np.result_type(counts.dtype, np.int64)  # relative frequencies stay floats
    sums, ends = np.zeros(counts.shape[0], wide), counts.indptr[1:]
    not_empty = np.flatnonzero(np.diff(counts.indptr))
    for first in range(0, len(not_empty), _ROWS_AT_ONCE):
        rows = not_empty[first : first + _ROWS_AT_ONCE]
        starts = counts.indptr[rows]
        entries = counts.data[starts[0] : ends[rows[-1]]]
        sums[rows] = np.add.reduceat(entries, starts - starts[0], dtype=wide)
    return sums


@per_vocabulary
def column_of(vocabulary: list[str]) -> dict[str, int]:
    """Return each word's column."""
    return dict(zip(vocabulary, count()))


@per_vocabulary
def alphabetical_places(vocabulary: list[str]) -> np.ndarray:
    """Return each word's place in the order of their spellings."""
    return np.argsort(sorted(range(len(vocabulary)), key=vocabulary.__getitem__))


def highest_first(
    values: np.ndarray, columns: np.ndarray, vocabulary: Sequence[str], most: int | None = None
) -> np.ndarray:
    """Sort some columns by their values, and ties by their spelling. Keep at ``most`` so many."""
    if most and most < len(columns):
        columns = columns[values[columns] >= np.partition(values[columns], -most)[-most]]
    by_spelling = np.array(sorted(columns.tolist(), key=vocabulary.__getitem__), np.intp)
    return by_spelling[np.argsort(-values[by_spelling], kind="stable")][:most]


def words_in_use(counts: sparse.csr_matrix, vocabulary: list[str]) -> tuple[np.ndarray, list[str]]:
    """Return some columns, with their words, among which are all that have a count.

    A few texts out of many use little of the vocabulary, and then only that part need be read.
    """
    if _FAR_FEWER * counts.nnz >= len(vocabulary):
        return np.arange(len(vocabulary)), vocabulary
    columns = np.unique(counts.indices)
    return columns, [vocabulary[k] for k in columns.tolist()]


def _new_columns(counts: sparse.csr_matrix, vocabulary: list[str], words: list[str]) -> np.ndarray:
    """Return where each column belongs among ``words`` or, if nowhere, one place past them."""
    columns, own_words = words_in_use(counts, vocabulary)
    places = np.full(len(vocabulary), len(words), np.int32)
    if len(own_words) < _FAR_FEWER * len(words):
        wanted = dict(zip(words, count()))
        places[columns] = np.fromiter(map(wanted.get, own_words, repeat(len(words))), np.int32)
    else:
        found = np.fromiter(map(column_of(own_words).get, words, repeat(-1)), np.intp)
        places[columns[found[found >= 0]]] = np.flatnonzero(found >= 0)
    return places


def columns_for(
    counts: sparse.csr_matrix, vocabulary: list[str], words: list[str]
) -> sparse.csr_matrix:
    """Return the counts of ``words``, in that order, with zeros for any that never occur."""
    if vocabulary == words:
        return counts
    shape = (counts.shape[0], len(words))
    if len(vocabulary) < len(words) and vocabulary == words[: len(vocabulary)]:
        return sparse.csr_matrix((counts.data, counts.indices, counts.indptr), shape)
    places = _new_columns(counts, vocabulary, words)
    found = np.flatnonzero(places < len(words))
    part = counts[:, found]
    return sparse.csr_matrix((part.data, places[found].take(part.indices), part.indptr), shape)


def dense_columns_for(
    counts: sparse.csr_matrix, vocabulary: list[str], words: list[str]
) -> np.ndarray:
    """Return `columns_for` as an array. The other words go to a spare column, which is cut off."""
    places = _new_columns(counts, vocabulary, words).take(counts.indices)
    shape = (counts.shape[0], len(words) + 1)
    return sparse.csr_matrix((counts.data, places, counts.indptr), shape).toarray()[:, :-1]


def indicator(
    groups: np.ndarray,
    members: np.ndarray | None = None,
    weights: np.ndarray | None = None,
    shape: tuple[int, int] | None = None,
) -> sparse.csr_matrix:
    """Return a row for each group, with a one or a weight in the column of each of its members.

    ``members[k]``, which by default is k, belongs to ``groups[k]``.

    Examples
    --------
    >>> indicator(np.array([1, 0, 1])).toarray().tolist()
    [[0, 1, 0], [1, 0, 1]]
    """
    weights = np.ones(len(groups), np.int32) if weights is None else weights
    if members is not None:
        return sparse.csr_matrix((weights, (groups, members)), shape)
    sizes = np.bincount(groups, minlength=shape[0] if shape else 0)
    by_group = np.argsort(groups, kind="stable")
    parts = weights[by_group], by_group, np.append(0, sizes.cumsum())
    return sparse.csr_matrix(parts, shape or (len(sizes), len(groups)))


def membership(groups: Sequence[np.ndarray], width: int) -> sparse.csr_matrix:
    """Return the `indicator` of some groups, given a list of the members of each."""
    numbers = np.repeat(np.arange(len(groups)), [len(members) for members in groups])
    return indicator(numbers, np.concatenate(groups), shape=(len(groups), width))

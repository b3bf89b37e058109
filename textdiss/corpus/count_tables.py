"""Counts that were made elsewhere, in any of their usual shapes, to one checked matrix."""

import os
from collections.abc import Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from textdiss.corpus.labels import ID_COLUMNS, fold
from textdiss.messages import AssumptionWarning, InputWarning, listing, warn
from textdiss.text import counting
from textdiss.text.matrices import without_zeros

# What relative frequencies are a share of: one, a hundred, and so on.
_WHOLES = (1, 100, 1000, 10_000, 100_000, 1_000_000)
_ROUNDING = 1.02  # rounded frequencies may add up to a little more than the whole
WORD_HEADINGS = ("word", "words", "term", "token", "feature")  # over a table of words by texts


class CountTable(NamedTuple):
    """Texts by words: whole counts or, if ``relative``, each word's share of its text."""

    ids: list[str]
    counts: sparse.csr_matrix
    vocabulary: list[str]
    relative: bool


def count_table(
    counts: Any,
    vocabulary: Iterable[str] | None,
    ids: Iterable[str] | None,
    relative: bool | int,
) -> CountTable:
    """Read any first argument of `Corpus.from_counts`."""
    if sparse.issparse(counts) or isinstance(counts, np.ndarray):
        return _checked(counts, _words(vocabulary), ids, relative)
    if vocabulary is not None or ids is not None:
        raise ValueError("vocabulary= and ids= are for a matrix. These counts carry their own.")
    if isinstance(counts, str | os.PathLike):
        from textdiss.io.frequencies import read_counts

        return read_counts(Path(counts).expanduser(), relative)
    if isinstance(counts, pd.DataFrame):
        return from_frame(counts, relative)
    if isinstance(counts, Mapping):
        return _from_rows(counts, relative)
    raise TypeError("counts must be a dict of dicts, a DataFrame, a matrix or a file's path.")


def _words(vocabulary: Iterable[str] | None) -> list[str]:
    if vocabulary is None:
        raise ValueError("A matrix needs vocabulary=, the word of each column.")
    if isinstance(vocabulary, Mapping):  # each word's column, as scikit-learn keeps it
        return sorted(vocabulary, key=vocabulary.__getitem__)
    return list(vocabulary)


def from_frame(frame: pd.DataFrame, relative: bool | int) -> CountTable:
    is_number = [pd.api.types.is_numeric_dtype(kind) for kind in frame.infer_objects().dtypes]
    if isinstance(frame.index, pd.RangeIndex) and len(is_number) > 1:
        # "name" and "file" are words too, so they head the ids only over words.
        heading = fold(frame.columns[0])
        names_rows = not is_number[0] and heading in (*ID_COLUMNS, *WORD_HEADINGS)
        if names_rows or heading in ("id", "doc_id", "unnamed: 0"):
            frame, is_number = frame.iloc[:, 1:].set_axis(frame.iloc[:, 0]), is_number[1:]
    if not all(is_number):
        raise ValueError(
            f"The column {frame.columns[is_number.index(False)]!r} does not hold numbers. Give "
            "each text a row, with its id as the index, and each word a column. Pivot a long "
            "table, and pass other columns as metadata=."
        )
    is_sparse = all(
        isinstance(kind, pd.SparseDtype) and kind.fill_value == 0 for kind in frame.dtypes
    )
    if is_sparse and frame.size:
        matrix = frame.sparse.to_coo()
    else:
        matrix = frame.to_numpy(float, na_value=np.nan)
    _warn_of_totals(sparse.csr_matrix(matrix), frame.index, "row")
    _warn_of_totals(sparse.csr_matrix(matrix.T), frame.columns, "column")
    if fold(frame.index.name) in WORD_HEADINGS:
        return _checked(matrix.T, list(frame.index), frame.columns, relative)
    return _checked(matrix, list(frame.columns), frame.index, relative)


def _warn_of_totals(matrix: sparse.csr_matrix, names: pd.Index, kind: str) -> None:
    """Warn if the first or the last row is the sum of the others, as in a pivot table."""
    if len(names) > 2 and matrix.shape[1] > 1:
        sums = np.asarray(matrix.sum(axis=0))
        for k in (0, -1):
            if np.allclose(2 * matrix[k].toarray(), sums):
                warn(
                    f"The {kind} {names[k]!r} is the sum of the others. If it is a total, drop it.",
                    InputWarning,
                )


def _from_rows(rows: Mapping[Any, Mapping[str, Any]], relative: bool | int) -> CountTable:
    column: dict[str, int] = {}
    columns, values, ends = [], [], [0]
    for text_id, row in rows.items():
        for word, n in row.items():
            if not isinstance(n, Real):
                raise _bad_count(word, text_id, n, relative)
            columns.append(column.setdefault(word, len(column)))
            values.append(n)
        ends.append(len(values))
    matrix = sparse.csr_matrix((np.array(values, float), columns, ends), (len(rows), len(column)))
    return _checked(matrix, list(column), rows, relative)


def _bad_count(word: str, text_id: object, value: object, relative: bool | int) -> ValueError:
    if relative:
        return ValueError(f"The frequency of {word!r} in {text_id!r} is {value!r}, not 0 or more.")
    return ValueError(
        f"The count of {word!r} in {text_id!r} is {value!r}, but must be a whole number from 0 to "
        f"{counting.MAX_COUNT:,}, never negative. If a blank means 0, fill it in. For relative "
        "frequencies, pass relative=True."
    )


def _checked(
    values: Any,
    words: list[Any],
    ids: Iterable[Any] | None,
    relative: bool | int,
) -> CountTable:
    if type(values) is np.ndarray and values.ndim == 2 and values.dtype.kind in "iu":
        values = without_zeros(values)
    matrix = sparse.csr_matrix(values, dtype=float, copy=True)
    matrix.sum_duplicates()
    names = [str(name) for name in (range(matrix.shape[0]) if ids is None else ids)]
    words = [str(word) for word in words]
    if matrix.shape != (len(names), len(words)):
        raise ValueError(
            f"The matrix has {matrix.shape[0]:,} rows and {matrix.shape[1]:,} columns, but there "
            f"are {len(names):,} ids and {len(words):,} words in the vocabulary. Texts go in rows."
        )
    if (is_repeat := pd.Index(words).duplicated()).any():
        raise ValueError(f"Duplicate words: {listing(pd.Index(words)[is_repeat].tolist())}.")
    data = matrix.data
    is_valid = (data >= 0) & (data <= counting.MAX_COUNT)
    if not relative:
        is_valid &= data == data.round()
    if not is_valid.all():
        k = int(is_valid.argmin())
        row = np.searchsorted(matrix.indptr, k, side="right") - 1
        raise _bad_count(words[matrix.indices[k]], names[row], float(data[k]), relative)
    if relative:
        matrix /= _whole(matrix, relative)
    ordered = counting.by_frequency(matrix if relative else matrix.astype(np.int32), words)
    return CountTable(names, *ordered, bool(relative))


def _whole(frequencies: sparse.csr_matrix, relative: bool | int) -> int:
    """Return what the frequencies are out of. If that is not given, go by their largest sum."""
    largest = np.asarray(frequencies.sum(axis=1)).max(initial=0)
    candidates = _WHOLES if relative is True else [relative]
    whole = next((whole for whole in candidates if largest <= _ROUNDING * whole), None)
    if whole is None:
        raise ValueError(
            f"A text's relative frequencies add up to {largest:g}, over {candidates[-1]:,}."
        )
    if relative is True and largest * _ROUNDING < whole:
        warn(
            f"A text's frequencies add up to {largest:g} at most, so they are taken to be out of "
            f"{whole:,}. Say what they are out of, as in relative={whole} (--per {whole}).",
            AssumptionWarning,
        )
    return whole

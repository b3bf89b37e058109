"""Counts that were made elsewhere, in any of their usual shapes, to one checked matrix."""

import os
import re
from collections.abc import Collection, Iterable, Mapping
from numbers import Real
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from textdiss.corpus.labels import ID_COLUMNS, fold
from textdiss.messages import AssumptionWarning, LeftOutWarning, listing, warn
from textdiss.text import counting
from textdiss.text.matrices import row_sums, without_zeros

# What relative frequencies are a share of: one, a hundred, and so on.
_WHOLES = (1, 100, 1000, 10_000, 100_000, 1_000_000)
_ROUNDING = 1.02  # rounded frequencies may add up to a little more than the whole
WORD_HEADINGS = ("word", "words", "term", "token", "feature")  # over a table of words by texts
NAME_HEADINGS = (*ID_COLUMNS, "text", "doc", "document")
_BLANK_HEADINGS = ("", "unnamed: 0", "...1")  # as pandas and R read one
_NEVER_A_WORD = re.compile(r"(\w+[ ._]|doc|text|file)?id|(doc|file|text)[ ._]?name")
_OF_SUMS = re.compile(r"all|n|(row|col)? ?sums?|summe|gesamt\w*|итого|всего")
# These may count words that are not in the table, too.
_OF_LENGTHS = re.compile(r"(\w+[ ._])?(total[es]?|tokens|length)([ ._]\w+)?|word[ ._]?count")
_LEAST_ADDED = 8  # cells; so many do not add up to a column by chance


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
    encoding: str | None = None,
) -> CountTable:
    """Read any first argument of `Corpus.from_counts`."""
    if sparse.issparse(counts) or isinstance(counts, np.ndarray):
        return _checked(counts, _words(vocabulary), ids, relative)
    if vocabulary is not None or ids is not None:
        raise ValueError("vocabulary= and ids= are for a matrix. These counts carry their own.")
    if isinstance(counts, str | os.PathLike):
        from textdiss.io.frequencies import read_counts

        return read_counts(Path(counts).expanduser(), relative, encoding)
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


def _are_numbers(labels: Iterable[object]) -> bool:
    return all(str(label).isdecimal() for label in labels)


def follows_row_numbers(numbers: Collection[object], heading: str, cells: Iterable[object]) -> bool:
    """Whether a column holds the ids, after numbers that R or pandas put before the rows."""
    is_named = bool(_NEVER_A_WORD.fullmatch(fold(heading)))
    could_be_ids = fold(heading) in NAME_HEADINGS and pd.Index(list(cells)).is_unique
    # Some rows may have been dropped, but numbers that all are large are ids themselves.
    starts_low = any(len(str(number)) < 3 for number in numbers)
    return is_named or (could_be_ids and _are_numbers(numbers) and starts_low)


def _with_names_as_index(frame: pd.DataFrame) -> pd.DataFrame:
    """Find a first column that names the rows. Over numbers, "name" and "file" may be words."""
    is_named = fold(frame.index.name or "") not in _BLANK_HEADINGS
    if frame.shape[1] < 2 or is_named or not _are_numbers(frame.index):
        return frame
    heading, cells = fold(frame.columns[0]), frame.iloc[:, 0].infer_objects()
    named = frame.iloc[:, 1:].set_axis(cells)
    if heading in _BLANK_HEADINGS:
        return _with_names_as_index(named)
    if not pd.api.types.is_numeric_dtype(cells):
        return named if heading in (*NAME_HEADINGS, *WORD_HEADINGS) else frame
    is_word = heading in ("name", "file", "path", "text") and 0 in frame.index
    return named if not is_word and follows_row_numbers(frame.index, heading, cells) else frame


def from_frame(frame: pd.DataFrame, relative: bool | int) -> CountTable:
    frame = _with_names_as_index(frame)
    is_number = [pd.api.types.is_numeric_dtype(kind) for kind in frame.infer_objects().dtypes]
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
    if _are_distances(frame):
        raise ValueError(
            "This is a table of distances between texts, and not of their words. Load it with "
            "pandas, and give it to compare_groups or drift as the measure."
        )
    matrix, rows = _without_totals(sparse.csr_matrix(matrix), frame.index, "row")
    matrix, columns = _without_totals(matrix.T.tocsr(), frame.columns, "column")
    if fold(frame.index.name) in WORD_HEADINGS:
        return _checked(matrix, list(rows), columns, relative)
    return _checked(matrix.T, list(columns), rows, relative)


def _are_distances(frame: pd.DataFrame) -> bool:
    """R may have respelt the names over the columns, so their letters and digits are compared."""
    if not 1 < len(frame) == frame.shape[1]:
        return False
    rows, columns = ([re.sub(r"^x|[\W_]", "", fold(n)) for n in names] for names in frame.axes)
    return rows == columns and not np.diagonal(frame.to_numpy(float, na_value=0)).round(9).any()


def _without_totals(
    matrix: sparse.csr_matrix, names: pd.Index, kind: str
) -> tuple[sparse.csr_matrix, pd.Index]:
    """Drop the largest row if it is the sum of the others, or is called a total and is no less."""
    if len(names) < 3:
        return matrix, names
    largest = int(row_sums(matrix).argmax())
    others = np.delete(np.arange(len(names)), largest)
    own, rest = matrix[largest].toarray().ravel(), matrix[others]
    sums = np.asarray(rest.sum(axis=0)).ravel()
    name, is_enough = fold(names[largest]), rest.nnz >= max(_LEAST_ADDED, len(own) + 1)
    is_length = _OF_LENGTHS.fullmatch(name) and (_ROUNDING * own >= sums).all()
    is_no_chance = _OF_SUMS.fullmatch(name) or (is_enough and len(own) > 2)
    if not (is_length or (is_no_chance and np.allclose(own, sums, rtol=1e-3))):
        return matrix, names
    warn(f"Left out, as a total of the others: the {kind} {names[largest]!r}.", LeftOutWarning)
    return rest, names[others]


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

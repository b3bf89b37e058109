"""Tables with a text in each row: which sheets hold them, and their ids."""

import re
from collections.abc import Sequence
from itertools import islice
from typing import Any, NamedTuple

import pandas as pd

from textdiss.corpus.labels import ID_COLUMNS, find_column, fold, optional_column
from textdiss.corpus.metadata import one_under_another
from textdiss.io.decoding import decode
from textdiss.io.files import RECORD_SUFFIXES, File
from textdiss.io.tables import Grid, Kind, Sheet, names_ids, read_records, read_sheets, table_under
from textdiss.messages import InputWarning, LeftOutWarning, listing, warn

_JUDGED_ROWS = 50
_FULL_EXCEL_CELL = 32_767


class Table(NamedTuple):
    """A table, what a message calls it, and its ``label`` among other tables."""

    frame: pd.DataFrame
    name: str
    label: str


class Rows(NamedTuple):
    """The texts of some tables, and their other columns. A blank cell is an empty text."""

    ids: list[str]
    texts: list[str]
    metadata: pd.DataFrame


def read_tables(file: File, column: str, encoding: str | None = None) -> list[Table]:
    """Return the file's table or, of a workbook, each sheet of texts."""
    stem = file.bare_path.stem
    if file.suffix in RECORD_SUFFIXES:
        return [Table(read_records(file, encoding, column), file.name, stem)]

    def clues(rows: Grid) -> list[Kind | None]:
        return [Kind.HEADER if fold(column) in map(fold, row) else None for row in rows]

    sheets = read_sheets(file, encoding, clues)
    tables = {
        sheet.title: Table(
            _checked_table(sheet, header.row, column), sheet.name, sheet.title or stem
        )
        for sheet in sheets
        if (header := sheet.header)
        and (not header.is_in_doubt or _holds_the_texts(sheet.rows, header.row, column))
    }
    if not tables:
        first = [cell[:30] for cell in next(filter(any, sheets[0].rows), ())]
        raise ValueError(
            f"{file.name} has no column {column!r}, and starts with {listing(first)}. Name the "
            "right one with text_column= (--text-column)."
        )
    visible = [sheet.title for sheet in sheets if sheet.title in tables and not sheet.is_hidden]
    chosen = _alike({title: tables[title] for title in visible or tables}, column)
    if left_out := [sheet.title for sheet in sheets if sheet.title not in chosen]:
        warn(
            f"Skipped, as a sheet of {file.name} that is hidden, has no column {column!r}, or has "
            f"other columns than the main one: {listing(left_out)}.",
            LeftOutWarning,
        )
    return [tables[title] for title in chosen]


def _alike(tables: dict[str | None, Table], column: str) -> list[str | None]:
    """Return the sheet with the most text, and those with its columns. A codebook has others."""

    def size(table: Table) -> int:
        return sum(len(text or "") for text in table.frame[find_column(table.frame, column)])

    if len(tables) == 1:
        return list(tables)
    main = set(map(fold, max(tables.values(), key=size).frame))
    headings = {title: set(map(fold, table.frame)) for title, table in tables.items()}
    return [title for title, own in headings.items() if own <= main or own >= main]


def has_header(file: File, column: str, encoding: str | None) -> bool:
    """Whether a text file is a table, as Excel's "Unicode Text" is: it starts with a header."""
    if file.suffix not in (".txt", ""):
        return False
    first_line = decode(file.read(), file.name, encoding).text[:1000].lstrip("\n").split("\n")[0]
    cells = [fold(cell.strip('"')) for cell in re.split(r"\t|[,;](?! )", first_line)]
    return len(cells) > 1 and fold(column) in cells


def _holds_the_texts(rows: Grid, number: int, column: str) -> bool:
    """Tell a header under a wide title from a row of data in which one cell says "text"."""
    row = rows[number]
    below = list(islice(filter(any, rows[number + 1 :]), _JUDGED_ROWS))
    sizes = [sum(len(other[k]) for other in below if k < len(other)) for k in range(len(row))]
    own_size = sizes[list(map(fold, row)).index(fold(column))]
    return own_size == max(sizes) > 0 and not any(map(names_ids, rows[:number]))


def _checked_table(sheet: Sheet, header: int, column: str) -> pd.DataFrame:
    table = table_under(sheet, header)
    texts = table[find_column(table.columns, column)]
    if sheet.title and any(len(text or "") == _FULL_EXCEL_CELL for text in texts):
        warn(
            f"A text in {sheet.name} has {_FULL_EXCEL_CELL:,} characters, the most that Excel "
            "keeps, so its end is probably lost. Keep long texts in files, or in a CSV file.",
            InputWarning,
        )
    return table


def rows_of(tables: Sequence[Table], text_column: str, id_column: str | None) -> Rows:
    """Return the texts of some tables. If there are several, the column ``table`` says which."""
    filled = [table for table in tables if len(table.frame)]
    if not filled:
        raise ValueError(f"{tables[0].name} is empty: it has no texts.")
    labels = [table.label for table in filled]
    if len(set(labels)) < len(labels):
        labels = [table.name for table in filled]
    ids: list[str] = []
    texts: list[str] = []
    frames = []
    for table, label in zip(filled, labels, strict=True):
        own = _rows(table, text_column, id_column, f"{label}/" if len(filled) > 1 else "")
        ids += own.ids
        texts += own.texts
        is_labelled = len(filled) == 1 or optional_column(own.metadata.columns, "table")
        frames.append(own.metadata if is_labelled else own.metadata.assign(table=label))
    index = pd.Index(ids)
    if repeated := sorted(set(index[index.duplicated()])):
        where = " and ".join(table.name for table in filled)
        raise ValueError(
            f"There are duplicate ids in {where}: {listing(repeated)}. Name another column with "
            "id_column= or, to number the rows instead, rename the one that they are in."
        )
    return Rows(ids, texts, one_under_another(frames) if len(frames) > 1 else frames[0])


def _rows(table: Table, text_column: str, id_column: str | None, prefix: str) -> Rows:
    """Return the texts of one table. If their ids are only row numbers, these get ``prefix``."""
    frame, where = table.frame, table.name
    text = find_column(frame.columns, text_column, where)
    if list(frame.columns).count(text) > 1:
        raise ValueError(f"{where} has two columns called {text!r}.")
    folded = {fold(column) for column in frame.columns if column != text}
    id_column = id_column or next((name for name in ID_COLUMNS if name in folded), None)
    key = find_column(frame.columns, id_column, where) if id_column else None
    names = frame.index.to_series() if key is None else frame[key]
    if names.isna().any():
        raise ValueError(f"{where} has no id in its data row {names.isna().argmax() + 1}.")
    ids = list(map(str, _cells(names)))
    if key is None and all(map(str.isdigit, ids)):
        ids = [prefix + number for number in ids]
    is_blank = frame[text].isna().tolist()
    cells = _cells(frame[text])
    texts = ["" if blank else cell for cell, blank in zip(cells, is_blank, strict=True)]
    if wrong := [i for i, cell in zip(ids, texts, strict=True) if not isinstance(cell, str)]:
        raise ValueError(f"{where} has a text that is no string: {listing(wrong)}.")
    others = frame.drop(columns=[text] if key is None else [text, key])
    return Rows(ids, texts, others.reset_index(drop=True))


def _cells(column: pd.Series) -> list[Any]:
    """List a column. Strings that pyarrow holds are slow to take out one at a time."""
    return list(column.astype(object) if pd.api.types.is_string_dtype(column.dtype) else column)

"""Files of word frequencies: a row for each text or, as stylo writes them, for each word."""

import re
from pathlib import Path
from statistics import median_low

import numpy as np
import pandas as pd

from textdiss.corpus.count_tables import (
    WORD_HEADINGS,
    CountTable,
    from_frame,
)
from textdiss.corpus.labels import ID_COLUMNS, fold
from textdiss.io import tables
from textdiss.io.files import RECORD_SUFFIXES, File, on_disk
from textdiss.io.tables import (
    Grid,
    Row,
    extent,
    read_records,
    read_sheets,
    read_text,
    read_workbook,
    table_under,
)

_STYLO_NAMES = ("table_with_frequencies", "freq_table_primary_set", "freq_table_secondary_set")
# R writes a line of quoted names, and then lines of a quoted word and its numbers.
_AS_R_WRITES = re.compile(
    rb'\W{0,3}(?:"[^"\n]*"[ \t])+"[^"\n]*"\r?\n"[^\n]*"(?:[ \t][\d.e+-]+)+\r?\n'
)
_PERHAPS_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)
_JUDGED_ROWS = 20
_NAME_HEADINGS = (*ID_COLUMNS, "text", "doc", "document")
# Ratings are small, so a comma is a decimal point.
_RATING = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)")


def has_stylo_name(file: File) -> bool:
    """Whether a file is called what stylo calls its tables of frequencies."""
    return fold(file.bare_path.stem).startswith(_STYLO_NAMES)


def starts_as_stylo_table(data: bytes) -> bool:
    """Whether the first two lines are those of a table of numbers, as R writes one."""
    return bool(_AS_R_WRITES.match(data))


def is_stylo_table(file: File) -> bool:
    """Whether a file is one of stylo's tables, by its name or by its first two lines."""
    return has_stylo_name(file) or (file.suffix == ".txt" and starts_as_stylo_table(file.read()))


def read_frequencies(file: File, encoding: str | None, whole: bool) -> pd.DataFrame:
    """Read a table whose first column names its rows. A blank cell is zero.

    ``whole`` says that it holds counts, in which 1,000 or 1.000 could be misread.
    """
    if file.suffix == ".parquet":
        return read_records(file, encoding, "")
    if file.suffix in RECORD_SUFFIXES:
        raise ValueError(
            f"Save {file.name} as CSV, or load it and pass td.Corpus.from_counts a dict."
        )
    header, *rows = _table_rows(file, encoding)
    width = max(extent(row) for row in [header, *rows])
    if header[0] != "" and extent(header) == width - 1:  # R leaves out the first heading
        header = ("", *header)
    header, *rows = ((row + ("",) * width)[:width] for row in [header, *rows])
    key = _name_column(header, rows, file.name)
    columns = [k for k in range(width) if k != key and (k > 0 or header[0])]
    if "" in (header[k] for k in columns):
        raise ValueError(f"A column of numbers in {file.name} has no heading.")
    values = np.zeros((len(rows), len(columns)))
    for r, row in enumerate(rows):
        for c, k in enumerate(columns):
            if (number := _number(row[k].strip(), whole)) is None:
                raise ValueError(
                    f"{file.name} has {row[k]!r} for {row[key]!r} under {header[k]!r}, which is "
                    "not a plain number. Give each text a row and each word a column, and write "
                    "thousands without a separator."
                )
            values[r, c] = number
    names = pd.Index([row[key] for row in rows], name=header[key].strip())
    return pd.DataFrame(values, names, [header[k] for k in columns])


def _number(cell: str, whole: bool) -> float | None:
    if cell and (not _NUMBER.fullmatch(cell) or (whole and _PERHAPS_THOUSANDS.fullmatch(cell))):
        return None
    return float(cell.replace(",", ".") or 0)


def _name_column(header: Row, rows: Grid, file: str) -> int:
    """Return the column that names the rows: the first with words in it, or one headed as ids."""
    headings = [fold(heading) for heading in header]
    for k, heading in enumerate(headings):
        has_words = all(_number(row[k].strip(), False) is None for row in rows)
        if (k == 0 or heading in _NAME_HEADINGS) and has_words:
            return k
    if headings[:2] in (["", "id"], ["", "doc_id"]):  # after the row numbers of pandas or R
        return 1
    if headings[0] in ("", *_NAME_HEADINGS, *WORD_HEADINGS) or any(
        _number(row[0].strip(), False) is None for row in rows
    ):
        return 0
    raise ValueError(
        f"The first column of {file}, {header[0]!r}, holds numbers. If they are the texts' ids, "
        "call it 'id'. If it is a word, add a column of ids before it."
    )


def _table_rows(file: File, encoding: str | None) -> Grid:
    """Return the header and the rows under it, without titles and empty rows."""
    if file.suffix == ".xlsx":
        sheets = read_workbook(file)
        if len(sheets) > 1:
            raise ValueError(f"{file.name} has {len(sheets)} sheets. Keep just the frequencies.")
        rows = sheets[0].rows
    else:
        text = read_text(file, encoding)
        separator = max(",;\t| ", key=lambda s: _numbers_in(tables.split(text, s, _JUDGED_ROWS)))
        escape = "\\" if file.suffix == ".txt" else None  # R writes a quote as \"
        rows = tables.split(text, separator, escapechar=escape)
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    width = median_low(map(extent, rows)) if rows else 0
    # A title is narrower than the header, and R's header is one cell narrower than its rows.
    first = next((k for k, row in enumerate(rows) if extent(row) >= max(width - 1, 2)), len(rows))
    if len(rows) - first < 2:
        raise ValueError(f"{file.name} needs a header, then a name and some numbers in each row.")
    return rows[first:]


def _numbers_in(rows: Grid) -> tuple[bool, int]:
    """Rate a way to split a file. Decimal commas give its rows more cells, but not its header."""
    numbers = [sum(bool(_NUMBER.fullmatch(cell.strip())) for cell in row) for row in rows]
    width = max(map(extent, rows), default=0)
    has_header = any(
        extent(row) >= max(width - 1, 2) and 2 * own < extent(row)
        for row, own in zip(rows, numbers, strict=True)
    )
    return has_header and any(numbers), sum(numbers)


def read_numbers(path: Path) -> pd.DataFrame:
    """Read a table of numbers whose first column names the rows. A blank cell is NaN."""

    def is_number(cell: str) -> bool:
        return bool(_RATING.fullmatch(cell))

    def numbers_in(rows: Grid) -> int:
        return sum(sum(map(is_number, row[1:])) for row in rows)

    sheets = read_sheets(on_disk(path.expanduser()), None, numbers_in)
    sheet = max(sheets, key=lambda sheet: numbers_in(sheet.rows))
    first = next((k for k, row in enumerate(sheet.rows) if numbers_in([row])), 0)
    above = [k for k in range(first) if any(sheet.rows[k])]
    if not above:
        raise ValueError(f"{path} needs a header row, then a name and some numbers in each row.")
    table = table_under(sheet, above[-1])
    table = table.set_index(table.columns[0]).fillna("")
    for (row, column), cell in table.stack().items():
        if cell and not is_number(cell):
            raise ValueError(f"{path} has {cell!r} for {row!r} under {column!r}: not a number.")
    return table.map(lambda cell: float(cell.replace(",", ".") or "nan"))


def read_counts(path: Path, relative: bool | int, encoding: str | None = None) -> CountTable:
    """Read a file of counts or, if ``relative``, of frequencies."""
    file = on_disk(path)
    is_stylo = is_stylo_table(file)
    frame = read_frequencies(file, encoding, whole=not (relative or is_stylo))
    try:
        if is_stylo:  # words in rows, as percentages, unless it was told to keep the counts
            is_whole = bool((frame % 1 == 0).all(axis=None)) and frame.sum().max() != 100
            return from_frame(frame.rename_axis("word"), False if is_whole else 100)
        return from_frame(frame, relative)
    except ValueError as error:
        raise ValueError(f"In {file.name}: {error}") from error

"""Files of word frequencies: a row for each text or, as stylo writes them, for each word."""

import re

import numpy as np
import pandas as pd

from textdiss.io import delimited
from textdiss.io.cells import fold
from textdiss.io.delimited import Grid
from textdiss.io.files import RECORD_SUFFIXES, File
from textdiss.io.records import read_records
from textdiss.io.sheets import extent, read_text, read_workbook

_STYLO_NAMES = ("table_with_frequencies", "freq_table_primary_set", "freq_table_secondary_set")
# R writes a line of quoted names, and then lines of a quoted word and its numbers.
_AS_R_WRITES = re.compile(
    rb'\W{0,3}(?:"[^"\n]*"[ \t])+"[^"\n]*"\r?\n"[^\n]*"(?:[ \t][\d.e+-]+)+\r?\n'
)
_PERHAPS_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_JUDGED_ROWS = 20


def has_stylo_name(file: File) -> bool:
    """Whether a file is called what stylo calls its tables of frequencies."""
    return fold(file.bare_path.stem).startswith(_STYLO_NAMES)


def is_stylo_table(file: File) -> bool:
    """Whether a file is one of stylo's tables, by its name or by its first two lines."""
    return has_stylo_name(file) or (file.suffix == ".txt" and bool(_AS_R_WRITES.match(file.read())))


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
    lacks_corner = header[0] != "" and extent(header) == width - 1  # as R writes a header
    columns = header[: width - 1] if lacks_corner else header[1:width]
    values = np.zeros((len(rows), width - 1))
    for r, row in enumerate(rows):
        for c, cell in enumerate(map(str.strip, row[1:width])):
            try:
                if whole and _PERHAPS_THOUSANDS.fullmatch(cell):
                    raise ValueError
                values[r, c] = float(cell.replace(",", ".") or 0)
            except ValueError:
                raise ValueError(
                    f"{file.name} has {cell!r} for {row[0]!r} in column {c + 2}, which is not a "
                    "plain number. Give each text a row and each word a column, and write "
                    "thousands without a separator."
                ) from None
    if len(columns) < width - 1 or "" in columns:
        raise ValueError(f"A column of numbers in {file.name} has no heading.")
    return pd.DataFrame(values, [row[0] for row in rows], columns)


def _table_rows(file: File, encoding: str | None) -> Grid:
    """Return the header and the rows under it, without titles and empty rows."""
    if file.suffix == ".xlsx":
        sheets = read_workbook(file)
        if len(sheets) > 1:
            raise ValueError(f"{file.name} has {len(sheets)} sheets. Keep just the frequencies.")
        rows = sheets[0].rows
    else:
        text = read_text(file, encoding)
        separator = max(",;\t| ", key=lambda s: _numbers_in(delimited.split(text, s, _JUDGED_ROWS)))
        escape = "\\" if file.suffix == ".txt" else None  # R writes a quote as \"
        rows = delimited.split(text, separator, escapechar=escape)
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    first = next((k for k, row in enumerate(rows) if k and _is_data(row)), None)
    if first is None:
        raise ValueError(f"{file.name} needs a header, then a name and some numbers in each row.")
    # Headings may be numbers too, but only a title is much narrower than the data.
    is_title = extent(rows[first - 1]) < extent(rows[first]) - 1
    if is_title:
        return rows[first:]
    while first > 1 and extent(rows[first - 2]) >= extent(rows[first - 1]) - 1 > 1:
        first -= 1  # a row with a slip in it is still a row of data
    return rows[first - 1 :]


def _is_data(row: list[str]) -> bool:
    cells = [cell.strip() for cell in row[1:] if cell.strip()]
    return bool(cells) and all(re.fullmatch(r"[-+]?[\d.,]+(e[-+]?\d+)?", c, re.I) for c in cells)


def _numbers_in(rows: Grid) -> tuple[int, int]:
    """Rate a way to split a file. Decimal commas give rows many cells, but not the header."""
    data = [row for row in rows if _is_data(row)]
    width = max(map(len, data), default=0)
    has_header = any(len(row) >= width - 1 for row in rows if not _is_data(row))
    return len(data), has_header

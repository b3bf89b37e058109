"""Read spreadsheets as people save them, keeping every cell as typed."""

import io
import re
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd

from textdiss.io import delimited
from textdiss.io.archives import open_package
from textdiss.io.cells import fold
from textdiss.io.decoding import decode, warn_of_guesses
from textdiss.io.delimited import Grid, Row
from textdiss.io.files import File, on_disk

# Ratings are small, so a comma is a decimal point.
_NUMBER = re.compile(r"[+-]?(\d+([.,]\d*)?|[.,]\d+)")
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")  # as Excel stores a carriage return


class Sheet(NamedTuple):
    """The rows of a CSV file, or of a sheet in a workbook, which has a ``title``."""

    file: str
    title: str | None
    rows: Grid
    is_hidden: bool = False

    @property
    def name(self) -> str:
        """What a message calls it."""
        return self.file if self.title is None else f"the sheet {self.title!r} of {self.file}"


def read_text(file: File, encoding: str | None) -> str:
    """Return the text of a table's file, with a warning if its code page was guessed."""
    text, guessed = decode(file.read(), file.name, encoding)
    if guessed:
        warn_of_guesses({file.name: guessed})
    return text


def read_sheets(
    file: File, encoding: str | None, merit: Callable[[Grid], Any], judged_rows: int | None = None
) -> list[Sheet]:
    """Return the sheets of a workbook that are not empty, or a CSV file as one sheet.

    The separator is the one under which the first ``judged_rows``, or all, have most ``merit``.
    """
    if file.suffix == ".xlsx":
        return read_workbook(file)
    text = read_text(file, encoding)
    separator = max(
        delimited.SEPARATORS,
        key=lambda separator: merit(_stripped(delimited.split(text, separator, judged_rows))),
    )
    return [Sheet(file.name, None, _stripped(delimited.split_checked(text, separator, file.name)))]


def _stripped(rows: Grid) -> Grid:
    return [tuple(map(str.strip, row)) for row in rows]


def read_workbook(file: File) -> list[Sheet]:
    """Return the sheets of an xlsx file that are not empty."""
    data = file.read()
    open_package(data, file.name, "an xlsx workbook").close()
    try:
        with pd.ExcelFile(io.BytesIO(data), engine="openpyxl") as book:
            frames = pd.read_excel(book, None, header=None, dtype=str, na_filter=False)
            hidden = {sheet.title for sheet in book.book if sheet.sheet_state != "visible"}
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, OSError, SyntaxError) as error:
        raise ValueError(f"{file.name} is damaged or is not an xlsx workbook.") from error
    sheets = [
        Sheet(file.name, title, list(map(tuple, frame.map(_unescaped).to_numpy())), title in hidden)
        for title, frame in frames.items()
        if not frame.empty
    ]
    if not sheets:
        raise ValueError(f"{file.name} is empty.")
    return sheets


def _unescaped(cell: object) -> str:
    if not isinstance(cell, str):  # an error value, such as #N/A
        return ""
    return _ESCAPED_CONTROL.sub(lambda code: chr(int(code[1], 16)), cell).strip()


def extent(row: Row) -> int:
    """Return how many cells a row has, up to its last that is filled."""
    return max((k + 1 for k, cell in enumerate(row) if cell), default=0)


def _without_row_names(rows: Grid, width: int) -> Grid:
    """Drop the numbers that R puts before each row, with no heading above them."""
    numbered = enumerate(filter(any, rows), 1)
    if all(extent(row) == width + 1 and row[0] == str(number) for number, row in numbered):
        return [row[1:] for row in rows]
    return rows


def table_under(sheet: Sheet, header: int) -> pd.DataFrame:
    """Return the rows under a header, less empty rows and repeats of it. A blank cell is None."""
    headings = sheet.rows[header]
    width, rows = len(headings), []
    for number, row in enumerate(_without_row_names(sheet.rows[header + 1 :], width), header + 2):
        if len(row) > width and any(row[width:]):
            raise ValueError(
                f"Row {number} of {sheet.name} has more cells than the header. "
                "Put quotes round any value that holds the separator."
            )
        is_header_again = width > 1 and row == headings
        if any(row) and not is_header_again:
            rows.append(row if len(row) == width else (row + ("",) * width)[:width])
    names = [heading or f"column {k + 1}" for k, heading in enumerate(headings)]
    frame = pd.DataFrame(rows, columns=names, dtype=object)
    frame = frame.loc[:, [bool(name) or any(frame.iloc[:, k]) for k, name in enumerate(headings)]]
    if (repeated := frame.columns.map(fold).duplicated()).any():
        raise ValueError(f"{sheet.name} has two columns called {frame.columns[repeated][0]!r}.")
    return frame.where(frame != "", None)


def read_numbers(path: Path) -> pd.DataFrame:
    """Read a table of numbers whose first column names the rows. A blank cell is NaN."""

    def is_number(cell: str) -> bool:
        return bool(_NUMBER.fullmatch(cell))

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

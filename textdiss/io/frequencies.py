"""Files of numbers or words that were made elsewhere: frequencies, ratings and word lists."""

import re
from pathlib import Path

import numpy as np
import pandas as pd

from textdiss.corpus.count_tables import (
    NAME_HEADINGS,
    WORD_HEADINGS,
    CountTable,
    follows_row_numbers,
    from_frame,
)
from textdiss.corpus.labels import fold
from textdiss.io.files import RECORD_SUFFIXES, File, on_disk
from textdiss.io.tables import (
    Grid,
    Kind,
    Row,
    extent,
    read_records,
    read_sheets,
    read_text,
    table_under,
)

_STYLO_NAMES = (
    "table_with_frequencies", "freq_table_primary_set", "freq_table_secondary_set",
    "frequencies_analyzed_", "distance_table_",
)  # fmt: skip
# R writes a line of quoted names, and then lines of a quoted word and its numbers.
_AS_R_WRITES = re.compile(
    rb'\W{0,3}(?:"[^"\n]*"[ \t])+"[^"\n]*"\r?\n"[^\n]*"(?:[ \t][\d.e+-]+)+\r?\n'
)
_PERHAPS_THOUSANDS = re.compile(r"[1-9]\d{0,2}[.,]\d{3}")
_NUMBER = re.compile(r"[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?", re.IGNORECASE)


def has_stylo_name(file: File) -> bool:
    """Whether a file is called what stylo calls one of its tables."""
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
        if (k == 0 or heading in NAME_HEADINGS) and has_words:
            return k
    first, second, *_ = [*zip(*rows, strict=True), ()]
    if second and not headings[0] and follows_row_numbers(first, headings[1], second):
        return 1
    if headings[0] in ("", *NAME_HEADINGS, *WORD_HEADINGS) or any(
        _number(row[0].strip(), False) is None for row in rows
    ):
        return 0
    raise ValueError(
        f"The first column of {file}, {header[0]!r}, holds numbers. If they are the texts' ids, "
        "call it 'id'. If it is a word, add a column of ids before it."
    )


def _clues(rows: Grid) -> list[Kind | None]:
    return [Kind.DATA if _numbers_in([row]) else None for row in rows]


def _numbers_in(rows: Grid) -> int:
    return sum(bool(_NUMBER.fullmatch(cell)) for row in rows for cell in row)


def _table_rows(file: File, encoding: str | None) -> Grid:
    """Return the header and the rows under it, without titles and empty rows."""
    sheet, *others = read_sheets(file, encoding, _clues, verbatim=True)
    if others:
        raise ValueError(f"{file.name} has {len(others) + 1} sheets. Keep just the frequencies.")
    # A header may look like data, since a word or an id may be a number.
    rows = [] if not sheet.header or sheet.header.is_in_doubt else sheet.rows[sheet.header.row :]
    rows = [row for row in rows if any(cell.strip() for cell in row)]
    if len(rows) < 2:
        raise ValueError(f"{file.name} needs a header, then a name and some numbers in each row.")
    return rows


def read_ratings(path: Path) -> pd.DataFrame:
    """Read a table of small numbers whose first column names the rows. A blank cell is NaN."""
    sheets = read_sheets(
        on_disk(path.expanduser()), None, lambda rows: _clues([r[1:] for r in rows])
    )
    sheet = max(sheets, key=lambda sheet: _numbers_in(sheet.rows))
    if sheet.header is None or sheet.header.is_data:
        raise ValueError(f"{path} needs a header row, then a name and some numbers in each row.")
    table = table_under(sheet, sheet.header.row)
    table = table.set_index(table.columns[0]).fillna("")
    for (row, column), cell in table.stack().items():
        if _number(cell, whole=False) is None:
            raise ValueError(f"{path} has {cell!r} for {row!r} under {column!r}: not a number.")
    return table.map(lambda cell: _number(cell, whole=False) if cell else np.nan)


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


def read_word_list(path: Path, encoding: str | None = None) -> list[str]:
    """Read a word from each line. stylo starts a comment with ``#``, and Snowball with ``|``."""
    if not path.is_file():
        raise FileNotFoundError(
            f"The word list {path} does not exist. Name a file, or give a list of words."
        )
    lines = (line.partition("|")[0] for line in read_text(on_disk(path), encoding).split("\n"))
    return [line for line in lines if line.strip() and not line.startswith("#")]

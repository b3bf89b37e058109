"""The one reader of tables as people save them: CSV, xlsx, JSON or Parquet. Cells stay as typed."""

import csv
import io
import json
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from enum import Enum
from itertools import islice
from statistics import median_low
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from textdiss import limits
from textdiss.corpus.labels import ID_COLUMNS, fold
from textdiss.io.decoding import decode
from textdiss.io.files import File, open_package
from textdiss.messages import InputWarning, warn, warn_of_guesses

# The garbage collector soon forgets a tuple of strings, and would walk a list again and again.
Row = tuple[str, ...]
Grid = list[Row]
ONE_COLUMN = "\x1f"  # a separator that no text has
SEPARATORS = (ONE_COLUMN, ",", ";", "\t", "|")
# A pattern that starts with the separator is found several times faster.
_BETWEEN_CELLS = {s: re.compile(rf"{re.escape(s)}(?<=\S.)(?=\S)") for s in SEPARATORS}
_HEADER_ROWS = 50  # the header is among the first so many
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F]|FFF[EF])_")  # as Excel stores a carriage return


class Kind(Enum):
    """What a row is, to judge by its cells."""

    HEADER, DATA = range(2)


# Says of each of a table's first rows what it is, or None. It is all that a kind of table adds.
Clues = Callable[[Grid], list[Kind | None]]


class Header(NamedTuple):
    """The row that is likeliest to be a table's header."""

    row: int
    is_data: bool  # it looks like data, but there is no header above it
    is_in_doubt: bool  # it names no ids, and a row above it is as wide


class Sheet(NamedTuple):
    """The rows of a CSV file, or of a sheet in a workbook, which has a ``title``."""

    file: str
    title: str | None
    rows: Grid
    header: Header | None
    is_hidden: bool = False

    @property
    def name(self) -> str:
        """What a message calls it."""
        return self.file if self.title is None else f"the sheet {self.title!r} of {self.file}"


def read_sheets(
    file: File, encoding: str | None, clues: Clues, verbatim: bool = False
) -> list[Sheet]:
    """Return the sheets of a workbook that are not empty, or a CSV file as one sheet.

    ``verbatim`` is for a table that a program wrote, whose cells keep their spaces. R's have spaces
    between them too.
    """
    if file.suffix == ".xlsx":
        return _read_workbook(file, clues)
    text = read_text(file, encoding)

    def merit(separator: str) -> tuple[int, bool, bool]:
        """Count the cells under the header. A decimal comma, or a title's, adds few of those."""
        rows = _stripped(_split(text, separator, _HEADER_ROWS))
        if (header := _find_header(rows, clues)) is None:
            return 0, False, False
        width, *below = (len(row) for row in rows[header.row :] if any(row))
        cells = width + sum(width if own >= width else own - 1 for own in below)
        return cells, not header.is_data, names_ids(rows[header.row])

    merits = {s: merit(s) for s in ((*SEPARATORS, " ") if verbatim else SEPARATORS)}
    separator = max(merits, key=lambda s: merits[s])
    if verbatim:  # R writes a quote as \"
        rows = _split(text, separator, escapechar="\\" if file.suffix == ".txt" else None)
    elif not merits[separator][0]:  # no header has shown the separator, so no quote can be judged
        rows = max((_stripped(_split(text, s, _HEADER_ROWS)) for s in SEPARATORS), key=_width)
    else:
        rows = _stripped(_split_checked(text, separator, file.name))
    return [Sheet(file.name, None, rows, _find_header(_stripped(rows[:_HEADER_ROWS]), clues))]


def _width(rows: Grid) -> int:
    return next(filter(None, map(extent, rows)), 0)


def _find_header(rows: Grid, clues: Clues) -> Header | None:
    """Look above the first row of data, or down to the first full row after a likely header."""
    top = {number: row for number, row in enumerate(rows[:_HEADER_ROWS]) if any(row)}
    filled = list(top.values())
    kinds, widths = clues(filled), list(map(extent, filled))
    if not any(kinds):
        return None
    # A title is narrower than the header, and R's header is one cell narrower than its rows.
    least = min(max(median_low(widths) - 1, 2), max(widths))
    candidates: list[int] = []
    for k, (kind, width) in enumerate(zip(kinds, widths, strict=True)):
        if width >= least and kind is Kind.DATA:
            candidates = candidates or [k]
            break
        if width >= least or kind is Kind.HEADER:
            candidates.append(k)
        has_header_below = kinds[k + 1 : k + 2] == [Kind.HEADER] and names_ids(filled[k + 1])
        is_title = has_header_below and widths[k + 1] > width
        is_full = width >= median_low(widths[k:]) and not is_title
        if is_full and Kind.HEADER in kinds[: k + 1]:
            break
    of_data = [width for kind, width in zip(kinds, widths, strict=True) if kind is Kind.DATA]
    needed = max(of_data or widths)
    best = max(candidates, key=lambda k: (kinds[k] is Kind.HEADER, min(widths[k], needed), k))
    has_rival = max(widths[:best], default=0) >= widths[best] > 1
    is_in_doubt = has_rival and not names_ids(filled[best])
    return Header(list(top)[best], kinds[best] is Kind.DATA, is_in_doubt)


def names_ids(row: Row) -> bool:
    """Whether a row has a heading such as "id" or "file"."""
    return not set(ID_COLUMNS).isdisjoint(map(fold, row))


def _stripped(rows: Grid) -> Grid:
    return [tuple(map(str.strip, row)) for row in rows]


@contextmanager
def _long_cells() -> Iterator[None]:
    """A cell may hold a whole book, past the csv module's limit."""
    usual_limit = csv.field_size_limit(2**31 - 1)  # the most on every platform
    try:
        yield
    finally:
        csv.field_size_limit(usual_limit)


def _lines(text: str) -> Iterator[str]:
    return (line[0] for line in re.finditer(r"[^\n]*\n|[^\n]+", text))


def _split(text: str, separator: str, most_rows: int | None = None, **dialect: Any) -> Grid:
    """Return the first rows, or all, whatever is wrong with their quotes."""
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, **dialect)
    with _long_cells():
        return list(map(tuple, islice(reader, most_rows)))


def _split_checked(text: str, separator: str, name: str) -> Grid:
    """Return all the rows, unless a quote is left open.

    A quote that opens and closes on one line does no harm, as in ``"Well," he said``. A cell that
    runs on to another line must be quoted by the rules.
    """
    lines = [line + "\n" for line in text.removesuffix("\n").split("\n")]
    lines.append("\n")  # a last quote too can then run on
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True)
    rows, start, suspects = [], 0, []
    with _long_cells():
        for row in reader:
            end = reader.line_num
            runs_on = end - start > 1
            if runs_on and not _is_well_quoted("".join(lines[start:end]), separator):
                if _is_plain_tsv(lines, separator):
                    return _split(text, separator, quoting=csv.QUOTE_NONE)
                raise ValueError(
                    f"A quote on line {start + 1} of {name} is not closed properly, and would "
                    'swallow the rows after it. Close it, and write a quote inside a cell as "".'
                )
            if runs_on and _look_like_rows(lines[start + 1 : end], separator, len(row)):
                suspects.append(start + 1)
            rows.append(tuple(row))
            start = end
    if suspects:
        warn(
            f"A quoted cell that starts on line {suspects[0]} of {name} holds lines that look like "
            "rows of their own. If they are, look there for a stray quote.",
            InputWarning,
        )
    return rows


def _is_well_quoted(row: str, separator: str) -> bool:
    unpadded = re.sub(rf'" +(?=[{re.escape(separator)}\n])', '"', row)
    try:
        list(
            csv.reader(
                io.StringIO(unpadded), delimiter=separator, skipinitialspace=True, strict=True
            )
        )
    except csv.Error:
        return False
    return True


def _is_plain_tsv(lines: list[str], separator: str) -> bool:
    """Whether each line is a whole row. Many tools write tabs and give a quote no meaning."""
    return separator == "\t" and len({line.count("\t") for line in lines if line.strip()}) == 1


def _look_like_rows(lines: list[str], separator: str, width: int) -> bool:
    """Whether each line has a row's separators. Prose has a space after a comma, and no tabs."""
    between_cells = _BETWEEN_CELLS[separator]
    return width > 1 and all(len(between_cells.findall(line)) == width - 1 for line in lines)


def read_text(file: File, encoding: str | None) -> str:
    """Return the text of a table's file, with a warning if its code page was guessed."""
    text, guessed = decode(file.read(), file.name, encoding)
    if guessed:
        warn_of_guesses({file.name: guessed})
    return text


def _read_workbook(file: File, clues: Clues) -> list[Sheet]:
    """Return the sheets of an xlsx file that are not empty."""
    data = file.read()
    open_package(data, file.name, "an xlsx workbook").close()
    try:
        with pd.ExcelFile(io.BytesIO(data), engine="openpyxl") as book:
            frames = pd.read_excel(book, None, header=None, dtype=str, na_filter=False)
            hidden = {sheet.title for sheet in book.book if sheet.sheet_state != "visible"}
    except (zipfile.BadZipFile, zlib.error, KeyError, ValueError, OSError, SyntaxError) as error:
        raise ValueError(f"{file.name} is damaged or is not an xlsx workbook.") from error
    grids = {title: list(map(tuple, f.map(_unescaped).to_numpy())) for title, f in frames.items()}
    if not any(grids.values()):
        raise ValueError(f"{file.name} is empty.")
    return [
        Sheet(file.name, title, rows, _find_header(rows, clues), title in hidden)
        for title, rows in grids.items()
        if rows
    ]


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


def read_records(file: File, encoding: str | None, column: str) -> pd.DataFrame:
    """Read a table. The strings of a JSON mapping go into ``column``; numbers stay as typed."""
    if file.suffix == ".parquet":
        return _parquet(file)
    text = read_text(file, encoding)
    if file.suffix == ".json":
        try:
            return _json_table(_parsed_json(text, file.name), column, file)
        except json.JSONDecodeError as error:
            if error.msg != "Extra data":  # else it is JSON Lines under another name
                raise ValueError(f"{file.name} is not valid JSON: {error}.") from error
    records = []
    for number, line in enumerate(text.split("\n"), 1):
        if line.strip():
            try:
                records.append({**_parsed_json(line, file.name)})
            except (json.JSONDecodeError, TypeError) as error:
                raise ValueError(f"Line {number} of {file.name} is not a JSON object.") from error
    return pd.DataFrame(records, dtype=object)


def _parsed_json(text: str, name: str) -> Any:
    def unique(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        entries = dict(pairs)
        if len(entries) < len(pairs):
            ((key, _),) = Counter(key for key, _ in pairs).most_common(1)
            raise ValueError(f"{name} has the duplicate key {key!r}, and one would hide the other.")
        return entries

    try:
        return json.loads(text, parse_int=str, parse_float=str, object_pairs_hook=unique)
    except RecursionError as error:
        raise ValueError(f"{name} is nested too deeply to be a table.") from error


def _all_are(values: Any, kind: Any) -> bool:
    return all(isinstance(value, kind) for value in values)


def _json_table(value: Any, column: str, file: File) -> pd.DataFrame:
    """Read a list of records, a mapping of columns, or a mapping from ids to records or texts."""
    if isinstance(value, list) and _all_are(value, dict):
        return pd.DataFrame(value, dtype=object)
    if isinstance(value, dict):
        has_headings = names_ids(tuple(value)) or fold(column) in map(fold, value)
        try:
            if has_headings and _all_are(value.values(), list | dict):
                return pd.DataFrame(value, dtype=object)
            if _all_are(value.values(), dict):
                return pd.DataFrame(list(value.values()), list(value), dtype=object)
            if not has_headings and _all_are(value.values(), str | None):  # else it is one record
                return pd.DataFrame({column: value}, dtype=object)
        except (ValueError, TypeError) as error:
            raise ValueError(f"{file.name} is not a table: {error}") from error
    raise ValueError(f'{file.name} is not a table. Give a list like [{{"id": ..., "text": ...}}].')


def _parquet(file: File) -> pd.DataFrame:
    try:
        parquet = pq.ParquetFile(pa.BufferReader(file.read()))
        if b"textdiss" in (parquet.schema_arrow.metadata or {}):
            raise ValueError(f"{file.name} was saved by textdiss. Open it with td.Corpus.load.")
        groups = map(parquet.metadata.row_group, range(parquet.num_row_groups))
        size = sum(group.total_byte_size for group in groups)
        limits.check_file_size(file.name, size)
        limits.check_expansion(file.name, file.size, size)
        return parquet.read().to_pandas()
    except (pa.ArrowException, OSError) as error:
        raise ValueError(f"{file.name} is damaged or is not a Parquet file.") from error

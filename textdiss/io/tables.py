"""Read a table as people save it, keeping every cell as typed: CSV, xlsx, JSON or Parquet."""

import csv
import io
import json
import re
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Any, NamedTuple

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from textdiss import limits
from textdiss.corpus.labels import ID_COLUMNS, fold
from textdiss.io.archives import open_package
from textdiss.io.decoding import decode
from textdiss.io.files import File, on_disk
from textdiss.messages import InputWarning, warn, warn_of_guesses

# The garbage collector soon forgets a tuple of strings, and would walk a list again and again.
Row = tuple[str, ...]
Grid = list[Row]
ONE_COLUMN = "\x1f"  # a separator that no text has
SEPARATORS = (ONE_COLUMN, ",", ";", "\t", "|")
# A pattern that starts with the separator is found several times faster.
_BETWEEN_CELLS = {s: re.compile(rf"{re.escape(s)}(?<=\S.)(?=\S)") for s in SEPARATORS}
_ESCAPED_CONTROL = re.compile(r"_x(00[01][0-9A-F])_")  # as Excel stores a carriage return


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


def split(text: str, separator: str, most_rows: int | None = None, **dialect: Any) -> Grid:
    """Return the first rows, or all, whatever is wrong with their quotes."""
    reader = csv.reader(_lines(text), delimiter=separator, skipinitialspace=True, **dialect)
    with _long_cells():
        return list(map(tuple, islice(reader, most_rows)))


def split_checked(text: str, separator: str, name: str) -> Grid:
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
                    return split(text, separator, quoting=csv.QUOTE_NONE)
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
        SEPARATORS,
        key=lambda separator: merit(_stripped(split(text, separator, judged_rows))),
    )
    return [Sheet(file.name, None, _stripped(split_checked(text, separator, file.name)))]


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


def read_records(file: File, encoding: str | None, column: str) -> pd.DataFrame:
    """Read a table. Any bare strings in a JSON file go into ``column``; numbers stay as typed."""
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
    """Read any of the usual ways to lay a table out in JSON."""
    if isinstance(value, list) and _all_are(value, dict):
        return pd.DataFrame(value, dtype=object)
    if isinstance(value, list) and _all_are(value, str):
        return pd.DataFrame({column: value}, dtype=object)
    if isinstance(value, dict):
        own = next((cell for key, cell in value.items() if fold(key) == fold(column)), None)
        wrapped = [v for v in value.values() if isinstance(v, list) and v and _all_are(v, dict)]
        inner_size = sum(len(str(row.get(column, ""))) for rows in wrapped for row in rows)
        names_ids = not set(ID_COLUMNS).isdisjoint(map(fold, value))
        try:
            if isinstance(own, str) and len(own) >= inner_size:  # one record, not a description
                return pd.DataFrame([value], [file.bare_path.stem], dtype=object)
            if len(wrapped) == 1:  # records under a key such as "data"
                return pd.DataFrame(wrapped[0], dtype=object)
            if value.keys() >= {"columns", "data"}:
                return pd.DataFrame(value["data"], value.get("index"), value["columns"], object)
            if _all_are(value.values(), list | dict) and (own is not None or names_ids):
                return pd.DataFrame(value, dtype=object)  # a list or a mapping for each column
            if _all_are(value.values(), dict):  # a record for each id
                return pd.DataFrame(list(value.values()), list(value), dtype=object)
            if names_ids:  # one record, whose text has another name
                return pd.DataFrame([value], dtype=object)
            if _all_are(value.values(), str | None):  # a text for each id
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


def read_word_list(path: Path) -> list[str]:
    """Read a word from each line. stylo starts a comment with ``#``, and Snowball with ``|``."""
    if not path.is_file():
        raise FileNotFoundError(
            f"The word list {path} does not exist. Name a file, or give a list of words."
        )
    lines = (line.partition("|")[0] for line in read_text(on_disk(path), None).split("\n"))
    return [line for line in lines if line.strip() and not line.startswith("#")]

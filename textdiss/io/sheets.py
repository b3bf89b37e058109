"""Read spreadsheets as people save them, keeping every cell as typed."""

import csv
import io
import json
import re
import unicodedata
import warnings
import zipfile
from collections.abc import Callable, Iterable, Mapping, Sequence
from pathlib import Path

import pandas as pd

from textdiss import limits
from textdiss.io.files import decode, listing, read_bytes

TABLE_SUFFIXES = {".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson"}
ID_COLUMNS = ("id", "file", "filename", "file name", "file_name", "fileid", "path", "name")
_NUMBER = re.compile(
    r"[+-]?(\d+([.,]\d*)?|[.,]\d+)"
)  # ratings are small: a comma is a decimal point
Grid = list[list[str]]


def fold(value: object) -> str:
    """Spell a name so that case, stray spaces and Unicode form do not tell two apart."""
    return " ".join(unicodedata.normalize("NFC", str(value)).split()).casefold()


def find_column(columns: Iterable[object], name: str, where: str = "The metadata") -> object:
    """Return the column called ``name``, whatever its letter case."""
    columns = list(columns)
    matches: list[object] = [c for c in columns if c == name] or [
        c for c in columns if fold(c) == fold(name)
    ]
    if not matches:
        found = f"Its columns: {listing(columns, 20)}." if columns else "Pass metadata= first."
        raise ValueError(f"{where} has no column {name!r}. {found}")
    return matches[0]


def _split(text: str, separator: str) -> Grid:
    """Split text into rows and cells. A cell may hold a whole book, past the csv module's limit."""
    usual_limit = csv.field_size_limit(limits.MAX_FILE_BYTES)
    try:
        return list(csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True))
    finally:
        csv.field_size_limit(usual_limit)


def _readings(path: Path, encoding: str | None = None, code_page: str = "cp1252") -> list[Grid]:
    """Return each way to read a file as rows: one for each sheet, or each separator."""
    if not path.is_file():
        raise FileNotFoundError(f"{path} does not exist.")
    data = read_bytes(path)
    if path.suffix.lower() == ".xlsx":
        try:
            sheets = pd.read_excel(
                io.BytesIO(data), None, header=None, dtype=str, na_filter=False, engine="openpyxl"
            )
        except (zipfile.BadZipFile, KeyError, ValueError, OSError) as error:
            raise ValueError(f"{path} is damaged or is not an xlsx workbook.") from error
        grids = [sheet.to_numpy().tolist() for sheet in sheets.values()]
    else:
        text = decode(data, str(path), encoding, code_page)
        grids = [_split(text, separator) for separator in ",;\t|"]
    return [[[cell.strip() for cell in row] for row in grid] for grid in grids]


def _frame(grid: Grid, header: int, path: Path) -> pd.DataFrame:
    names = grid[header]
    rows = []
    for number, row in enumerate(grid[header + 1 :], header + 2):
        if any(row[len(names) :]):
            raise ValueError(
                f"Row {number} of {path} has more cells than the header. "
                "Put quotes round any value that holds the separator."
            )
        if any(row) and row != names:
            rows.append((row + [""] * len(names))[: len(names)])
    names = [name or f"column {k + 1}" for k, name in enumerate(names)]
    frame = pd.DataFrame(rows, columns=names, dtype=object)
    frame = frame.loc[:, [bool(n) or any(frame.iloc[:, k]) for k, n in enumerate(grid[header])]]
    if (repeated := frame.columns.map(fold).duplicated()).any():
        raise ValueError(f"{path} has two columns called {frame.columns[repeated][0]!r}.")
    return frame.where(frame != "", None)


def read_with_column(path: Path, column: str, encoding: str | None = None) -> pd.DataFrame:
    """Read a table whose header is the first full row that names ``column``."""
    if path.suffix.lower() in (".jsonl", ".ndjson"):
        return _read_json_lines(path, encoding)
    found = [
        (sum(map(bool, row)), -number, grid)
        for grid in _readings(path, encoding)
        for number, row in enumerate(grid[:50])
        if fold(column) in map(fold, row)
    ]
    if not found:
        raise ValueError(f"{path} has no column {column!r}. Name the right one with text_column=.")
    _, number, grid = max(found, key=lambda candidate: candidate[:2])
    return _frame(grid, -number, path)


def _read_json_lines(path: Path, encoding: str | None) -> pd.DataFrame:
    records = []
    for number, line in enumerate(decode(read_bytes(path), str(path), encoding).split("\n"), 1):
        if line.strip():
            try:
                records.append({**json.loads(line, parse_int=str, parse_float=str)})
            except (ValueError, TypeError) as error:
                raise ValueError(f"Line {number} of {path} is not a JSON object.") from error
    return pd.DataFrame(records, dtype=object)


def _matcher(names: Mapping[str, Sequence[str]]) -> Callable[[object], str | None]:
    """Return a function from a cell to the id that it names, if it names just one."""
    owners: dict[str, set[str]] = {}
    for text_id, aliases in names.items():
        for alias in (text_id, f"{text_id}.txt", *aliases):
            owners.setdefault(fold(alias), set()).add(text_id)

    def match(cell: object) -> str | None:
        if cell is None or str(cell) in names:
            return None if cell is None else str(cell)
        key = fold(cell).replace("\\", "/")
        ids = owners.get(key) or owners.get(key.rpartition("/")[2], set())
        return next(iter(ids)) if len(ids) == 1 else None

    return match


def _read_metadata(
    path: Path, match: Callable[[object], str | None], encoding: str | None
) -> pd.DataFrame:
    """Read the file the way that names the most texts, and find the header above them."""
    # A sheet is often saved in Unicode though its texts are not, so ``encoding`` is not forced.
    code_page = "cp1252" if not encoding or fold(encoding).startswith("utf") else encoding
    grid = max(
        _readings(path, code_page=code_page),
        key=lambda rows: sum(any(map(match, row)) for row in rows),
    )
    first = next((k for k, row in enumerate(grid) if any(map(match, row))), None)
    if first is None:
        raise ValueError(f"No row of {path} names one of the texts. It needs their file names.")
    named = [k for k in range(first + 1) if set(map(fold, grid[k])) & set(ID_COLUMNS)]
    widths = [sum(map(bool, row)) for row in grid[: first + 1]]
    rows = [k for k in named if widths[k] > 1] or [k for k in range(first) if widths[k]]
    rows = [k for k in rows if widths[k] == max(widths[r] for r in rows)]
    if not rows or (len(rows) > 1 and not named):
        raise ValueError(
            f"Cannot tell which row of {path} is the header. "
            "Put one above the first text, and call the column of file names 'file'."
        )
    return _frame(grid, rows[0], path)


def match_metadata(
    source: Path | pd.DataFrame, names: Mapping[str, Sequence[str]], encoding: str | None = None
) -> pd.DataFrame:
    """Return a row for each id in ``names``, which also lists each text's other names.

    Rows that match no text, texts with no row and repeated rows get a warning; two different
    rows for one text are an error.
    """
    match = _matcher(names)
    if isinstance(source, pd.DataFrame):
        where = "the metadata"
        table = source.reset_index(
            drop=isinstance(source.index, pd.RangeIndex), allow_duplicates=True
        )
    else:
        where, table = str(source), _read_metadata(source, match, encoding)
    keys = [table.iloc[:, k].astype(object).map(match) for k in range(table.shape[1])]
    if not any(key.notna().any() for key in keys):
        raise ValueError(f"No row of {where} names one of the texts. It needs their ids.")
    best = max(
        range(len(keys)), key=lambda k: (keys[k].nunique(), fold(table.columns[k]) in ID_COLUMNS)
    )
    ids, cells = keys[best], table.iloc[:, best]
    table = table.iloc[:, [k for k in range(len(keys)) if k != best]].set_axis(ids.tolist())
    table = table[ids.notna().to_numpy()]
    repeated = table.index[table.index.duplicated()].unique().tolist()
    for text_id in repeated:
        if len(table.loc[[text_id]].map(fold).drop_duplicates()) > 1:
            raise ValueError(f"{where} has duplicate rows for {text_id!r} that differ. Keep one.")
    for problem, which in (
        ("Duplicate rows", repeated),
        ("Rows that match no text", cells[ids.isna()].tolist()),
        ("Texts with no row", [text_id for text_id in names if text_id not in table.index]),
    ):
        if which:
            warnings.warn(f"{problem} in {where}: {listing(which, 20)}.", stacklevel=4)
    return table[~table.index.duplicated()].reindex(list(names))


def read_numbers(path: Path) -> pd.DataFrame:
    """Read a table of numbers whose first column names the rows. A blank cell is NaN."""

    def is_number(cell: str) -> bool:
        return bool(_NUMBER.fullmatch(cell))

    grid = max(_readings(path), key=lambda g: sum(sum(map(is_number, r[1:])) for r in g))
    first = next((k for k, row in enumerate(grid) if any(map(is_number, row[1:]))), 0)
    above = [k for k in range(first) if any(grid[k])]
    if not above:
        raise ValueError(f"{path} needs a header row, then a name and some numbers in each row.")
    table = _frame(grid, above[-1], path)
    table = table.set_index(table.columns[0]).fillna("")
    for (row, column), cell in table.stack().items():
        if cell and not is_number(cell):
            raise ValueError(f"{path} has {cell!r} for {row!r} under {column!r}: not a number.")
    return table.map(lambda cell: float(cell.replace(",", ".") or "nan"))

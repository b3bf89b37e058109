"""Write a table for a spreadsheet, so that text stays text."""

import csv
import re
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any, TextIO

import numpy as np
import pandas as pd

from textdiss.storage import PathLike, atomic, check_output, is_stream

_SUFFIXES = (".csv", ".tsv", ".xlsx", ".txt", "")
_MOST_EXCEL_COLUMNS = 16_384
# What XML cannot hold, and the start of what only looks like Excel's way to write it.
_NEEDS_ESCAPE = re.compile(r"[\x00-\x08\x0b-\x1f\ud800-\udfff\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


def _no_formula(label: str) -> str:
    return f"'{label}" if label.lstrip().startswith(("=", "+", "-", "@")) else label


def _cells(table: pd.DataFrame) -> Iterator[list[object]]:
    """Yield each row's values. Text is protected, and what is missing is blank."""
    values = table.to_numpy()
    for row in map(np.ndarray.tolist, values):
        if values.dtype == object:
            row = [_no_formula(v) if isinstance(v, str) else "" if pd.isna(v) else v for v in row]
        yield row


def write_csv(table: pd.DataFrame, file: TextIO, separator: str = ",") -> None:
    """Write a labelled table. Text that looks like a formula gets an apostrophe."""
    writer = csv.writer(file, delimiter=separator, lineterminator="\n")
    writer.writerow([table.index.name or "id", *map(_no_formula, table.columns)])
    for label, row in zip(table.index, _cells(table), strict=True):
        writer.writerow([_no_formula(label), *row])


def check_table_path(path: PathLike, columns: int = 0) -> None:
    """Refuse a path to which a table with so many columns of numbers cannot be saved."""
    suffix = Path(path).suffix.lower()
    if not is_stream(check_output(path)) and suffix not in _SUFFIXES:
        raise ValueError(f"Cannot write a table as {suffix}: end {path} in .csv, .tsv or .xlsx.")
    if suffix == ".xlsx" and columns >= _MOST_EXCEL_COLUMNS:
        raise ValueError(
            f"Cannot write {path}: the table has {columns + 1:,} columns, and Excel's limit is "
            f"{_MOST_EXCEL_COLUMNS:,}. Write a .csv file."
        )


def save_table(table: pd.DataFrame, path: PathLike) -> None:
    """Save such a table as CSV, TSV or xlsx. In xlsx all text is in text cells, as typed."""
    check_table_path(path, table.shape[1])
    suffix = Path(path).suffix.lower()
    with atomic(path) as scratch:
        if suffix == ".xlsx":
            _write_workbook(table, scratch)
        else:
            with scratch.open("w", encoding="utf-8", newline="") as file:
                write_csv(table, file, "\t" if suffix == ".tsv" else ",")


def _escaped(cell: Any) -> Any:
    is_text = isinstance(cell, str)
    return _NEEDS_ESCAPE.sub(lambda found: f"_x{ord(found[0]):04X}_", cell) if is_text else cell


def _write_workbook(table: pd.DataFrame, path: Path) -> None:
    name = _escaped(table.index.name or "id")
    table = table.map(_escaped).rename(index=_escaped, columns=_escaped).rename_axis(name)
    with path.open("wb") as file, pd.ExcelWriter(file, engine="openpyxl") as writer:
        table.to_excel(writer, sheet_name="textdiss")
        sheet = writer.sheets["textdiss"]
        for cell in chain.from_iterable(sheet.iter_rows()):
            if isinstance(cell.value, str) and cell.value:
                cell.data_type = "s"

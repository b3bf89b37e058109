"""Write a table for a spreadsheet, so that text stays text."""

import csv
from pathlib import Path
from typing import TextIO

import pandas as pd

from textdiss.io.storage import atomic


def _no_formula(label: str) -> str:
    return f"'{label}" if label.lstrip().startswith(("=", "+", "-", "@")) else label


def write_csv(table: pd.DataFrame, file: TextIO) -> None:
    """Write a labelled table of numbers. A label that looks like a formula gets an apostrophe."""
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow([table.index.name or "id", *map(_no_formula, table.columns)])
    for label, row in zip(table.index, table.to_numpy(), strict=True):
        writer.writerow([_no_formula(label), *row.tolist()])


def save_table(table: pd.DataFrame, path: Path) -> None:
    """Save such a table as CSV or as xlsx, in which every label is a text cell as typed."""
    with atomic(path) as scratch:
        if path.suffix.lower() != ".xlsx":
            with scratch.open("w", encoding="utf-8", newline="") as file:
                return write_csv(table, file)
        with pd.ExcelWriter(scratch, engine="openpyxl") as writer:
            table.rename_axis(table.index.name or "id").to_excel(writer, sheet_name="textdiss")
            sheet = writer.sheets["textdiss"]
            for cell in (*sheet[1], *sheet["A"]):
                cell.data_type = "s"

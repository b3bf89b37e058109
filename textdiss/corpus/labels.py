"""The one way to tell whether two cells of a table, or two of its headings, say the same."""

import re
import unicodedata
from collections.abc import Iterable
from typing import Any

import pandas as pd

from textdiss.messages import listing

FILE_COLUMNS = ("file", "filename", "file name", "file_name", "fileid", "path")
ID_COLUMNS = ("id", *FILE_COLUMNS, "doc_id", "name")
# As a spreadsheet writes a whole number. Three zeros would be a thousand.
_WHOLE_NUMBER = re.compile(r"([-+]?\d+)[.,]00?")


def fold(value: object) -> str:
    """Spell a name so that case, stray spaces and Unicode form do not tell two apart."""
    return " ".join(unicodedata.normalize("NFC", str(value)).split()).casefold()


def label_key(label: object) -> str:
    """Spell a label so that case and spacing do not tell two apart, nor ``1`` and ``1.0``."""
    folded = fold(label)
    whole = _WHOLE_NUMBER.fullmatch(folded)
    return whole[1] if whole else folded


def entries(cell: Any) -> list[Any]:
    """Return what a cell lists, less any blanks."""
    listed = sorted(cell, key=str) if pd.api.types.is_list_like(cell) else [cell]
    return [entry for entry in listed if pd.isna(entry) is not True and fold(entry)]


def tidy_labels(cells: Iterable[Any]) -> list[list[str]]:
    """Return the labels in each cell, with one spelling for each label: the first that occurs."""
    spellings: dict[str, str] = {}

    def spelling(label: Any) -> str:
        return spellings.setdefault(label_key(label), " ".join(str(label).split()))

    return [sorted(set(map(spelling, entries(cell)))) for cell in cells]


def find_column(columns: Iterable[object], name: str, where: str = "The metadata") -> object:
    """Return the column called ``name``, whatever its letter case."""
    if pd.api.types.is_list_like(name):
        raise TypeError("Give the name of one metadata column, and not a list or its values.")
    columns = list(columns)
    matches: list[object] = [c for c in columns if c == name] or [
        c for c in columns if fold(c) == fold(name)
    ]
    if not matches:
        found = f"Its columns: {listing(columns, 20)}." if columns else "Pass metadata= first."
        raise ValueError(f"{where} has no column {name!r}. {found}")
    if matches.count(matches[0]) > 1:
        raise ValueError(f"{where} has more than one column called {name!r}. Rename or drop one.")
    return matches[0]


def optional_column(columns: Iterable[object], name: str) -> str | None:
    """Return the spelling of the column called ``name``, if there is one."""
    return next((str(column) for column in columns if fold(column) == fold(name)), None)

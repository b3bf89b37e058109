"""Metadata from a sheet, or from file names by a pattern such as ``{author}_{title}``."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import partial
from pathlib import Path
from string import Formatter

import pandas as pd

from textdiss.corpus.labels import ID_COLUMNS, fold
from textdiss.corpus.metadata import Matcher, is_file_name, match_metadata, matcher
from textdiss.io.files import RECORD_SUFFIXES, on_disk
from textdiss.io.tables import (
    Grid,
    Kind,
    Row,
    Sheet,
    extent,
    names_ids,
    read_records,
    read_sheets,
    table_under,
)
from textdiss.messages import InputWarning, LeftOutWarning, listing, warn


def sheet_metadata(
    sheet: Path | pd.DataFrame, names: Mapping[str, Sequence[str]], encoding: str | None
) -> pd.DataFrame:
    """Return a row for each id in ``names``, from a table or its file."""
    if isinstance(sheet, pd.DataFrame):
        return match_metadata({"the metadata": sheet}, names)
    if not (tables := _read(sheet, matcher(names), encoding)):
        raise ValueError(f"No row of {sheet} names one of the texts: {listing(list(names), 3)}.")
    return match_metadata(tables, names)


def _read(path: Path, match: Matcher, encoding: str | None) -> dict[str, pd.DataFrame]:
    """Read the sheet that names the most texts, and any other that is headed as metadata."""
    file = on_disk(path)
    # That the texts are in UTF-16 says nothing of the sheet. That they are in a code page does.
    code_page = None if not encoding or fold(encoding).startswith("utf") else encoding
    if file.suffix in RECORD_SUFFIXES:
        table = read_records(file, code_page, "file")
        is_by_column = all(map(match, table.columns)) and not any(map(match, table.index))
        return {file.name: table.T if is_by_column else table}

    def texts_named(rows: Grid) -> int:
        return sum(any(map(match, row)) for row in rows)

    sheets = read_sheets(file, code_page, partial(_clues, match))
    sheets = [sheet for sheet in sheets if texts_named(sheet.rows)]
    if not sheets:
        return {}
    main = max(sheets, key=lambda sheet: (not sheet.is_hidden, texts_named(sheet.rows)))
    if not (main.header and _headings(main)):
        raise ValueError(
            f"Cannot tell which row of {main.name} is the header. "
            "Put one above the first text, and call the column of file names 'file'."
        )

    table = table_under(main, main.header.row)
    keys = {fold(heading) for heading, cells in table.items() if cells.map(match).any()}

    def is_metadata(sheet: Sheet) -> bool:
        """A codebook's numbers may match the files' names by chance, but its headings do not."""
        is_alike = not _headings(sheet).isdisjoint({*ID_COLUMNS, *keys})
        return sheet is main or (is_alike and not sheet.is_hidden)

    if others := [sheet.title for sheet in sheets if not is_metadata(sheet)]:
        warn(
            f"Skipped, as a sheet of {file.name} that is hidden, or has no heading such as 'file' "
            f"over the texts that it names: {listing(others)}.",
            LeftOutWarning,
        )
    return {s.name: table_under(s, s.header.row) for s in sheets if s.header and is_metadata(s)}


def _headings(sheet: Sheet) -> set[str]:
    if sheet.header is None or sheet.header.is_data or sheet.header.is_in_doubt:
        return set()
    return set(map(fold, sheet.rows[sheet.header.row]))


def _clues(match: Matcher, rows: Grid) -> list[Kind | None]:
    """A row of data names a text, in the column that most do, or some other file."""
    named = Counter(k for row in rows for k, cell in enumerate(row) if match(cell))
    column = max(named, key=named.__getitem__, default=0)
    widest, has_id_heading = max(map(extent, rows), default=0), any(map(names_ids, rows))

    def kind(row: Row) -> Kind | None:
        own = row[column] if column < len(row) else ""
        is_text = match(own) and fold(own) not in ID_COLUMNS  # a text may be called "name" or "id"
        if is_text or any(map(is_file_name, row)):
            return Kind.DATA
        is_as_pandas_writes = not own and extent(row) == widest and not has_id_heading
        return Kind.HEADER if extent(row) > 1 and (names_ids(row) or is_as_pandas_writes) else None

    return list(map(kind, rows))


def _compiled_pattern(pattern: str) -> tuple[re.Pattern[str], list[str]]:
    """Return an expression for the end of a path, and the column that each of its groups fills."""
    example = "Write it like '{author}_{title}'."
    try:
        parts = list(Formatter().parse(pattern))
    except ValueError as error:
        raise ValueError(f"name_pattern {pattern!r} has an unpaired brace. {example}") from error
    expression, columns = "", []
    for literal, name, form, conversion in parts:
        expression += re.escape(literal)
        if name is None:
            continue
        if form or conversion or name in columns or (expression and not literal):
            raise ValueError(
                f"name_pattern {pattern!r} needs plain, different names in its braces, with "
                f"something between them. {example}"
            )
        expression += "([^/]+?)" if name else "[^/]+?"
        if name:
            columns.append(name)
    if not columns:
        raise ValueError(f"name_pattern {pattern!r} names no column. {example}")
    return re.compile(rf"(?:^|/){expression}$", re.IGNORECASE), columns


def from_names(pattern: str, names: Mapping[str, str]) -> pd.DataFrame:
    """Return a row for each id, from its name or path in ``names``.

    Each field takes as little as it can, so the last one gets any further separators.
    """
    expression, columns = _compiled_pattern(pattern)
    matches = {text_id: expression.search(name) for text_id, name in names.items()}
    misfits = [text_id for text_id, match in matches.items() if match is None]
    if len(misfits) == len(names):
        raise ValueError(f"No name fits name_pattern {pattern!r}. They are {listing(misfits, 5)}.")
    if misfits:
        warn(
            f"Left blank, as names that do not fit name_pattern {pattern!r}: {listing(misfits)}.",
            InputWarning,
        )
    rows = [
        [cell.strip() for cell in match.groups()] if match else [None] * len(columns)
        for match in matches.values()
    ]
    return pd.DataFrame(rows, columns=columns, dtype=object)

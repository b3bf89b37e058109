"""Split text into rows and cells, and notice a stray quote that would swallow rows."""

import csv
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice
from typing import Any

from textdiss.io.messages import warn

# The garbage collector soon forgets a tuple of strings, and would walk a list again and again.
Row = tuple[str, ...]
Grid = list[Row]
ONE_COLUMN = "\x1f"  # a separator that no text has
SEPARATORS = (ONE_COLUMN, ",", ";", "\t", "|")
# A pattern that starts with the separator is found several times faster.
_BETWEEN_CELLS = {s: re.compile(rf"{re.escape(s)}(?<=\S.)(?=\S)") for s in SEPARATORS}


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
            "rows of their own. If they are, look there for a stray quote."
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

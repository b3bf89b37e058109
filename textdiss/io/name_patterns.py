"""Metadata from file names, by a pattern such as ``{author}_{title}``."""

import re
from collections.abc import Mapping
from string import Formatter

import pandas as pd

from textdiss.io.messages import listing, warn


def _compiled(pattern: str) -> tuple[re.Pattern[str], list[str]]:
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
    expression, columns = _compiled(pattern)
    matches = {text_id: expression.search(name) for text_id, name in names.items()}
    misfits = [text_id for text_id, match in matches.items() if match is None]
    if len(misfits) == len(names):
        raise ValueError(f"No name fits name_pattern {pattern!r}. They are {listing(misfits, 5)}.")
    if misfits:
        warn(f"Left blank, as names that do not fit name_pattern {pattern!r}: {listing(misfits)}.")
    rows = [
        [cell.strip() for cell in match.groups()] if match else [None] * len(columns)
        for match in matches.values()
    ]
    return pd.DataFrame(rows, columns=columns, dtype=object)

"""Which texts belong together: the package's one reading of a metadata column."""

from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd

from textdiss.corpus import Corpus
from textdiss.io.sheets import find_column, fold

Labels = list[list[Hashable]]


def _entries(cell: Any) -> list[Any]:
    """Return what a cell lists, less any blanks."""
    entries = sorted(cell, key=str) if pd.api.types.is_list_like(cell) else [cell]
    return [entry for entry in entries if not pd.isna(entry) and fold(entry)]


def _cells(corpus: Corpus, column: str) -> pd.Series:
    return corpus.metadata[find_column(corpus.metadata.columns, column)]


def labels(corpus: Corpus, by: str) -> pd.Series:
    """Return each text's label in a metadata column, read as `evaluate` and `fit` read it.

    Labels that differ only in letter case or spacing get one spelling, the first that occurs. A
    blank cell is missing, and puts its text in no group. A cell that lists several labels
    becomes a tuple of them.

    Examples
    --------
    >>> import pandas as pd
    >>> import textdiss as td
    >>> table = pd.DataFrame({"text": ["a", "b", "c"], "Author": ["Jay", " jay", ""]})
    >>> td.labels(td.read_corpus(table), "author").tolist()
    ['Jay', 'Jay', None]
    """
    cells = _cells(corpus, by)
    spellings: dict[str, str] = {}

    def tidy(cell: Any) -> str | tuple[str, ...] | None:
        names = [spellings.setdefault(fold(x), " ".join(str(x).split())) for x in _entries(cell)]
        names = sorted(set(names))
        if len(names) > 1:
            return tuple(names)
        return names[0] if names else None

    return pd.Series([tidy(cell) for cell in cells], cells.index, dtype=object, name=cells.name)


def labels_of(corpus: Corpus, column: str) -> Labels:
    """Return each text's labels, folded: none for a blank cell, several for a list."""
    return [[fold(entry) for entry in _entries(cell)] for cell in _cells(corpus, column)]


def unit_keys(corpus: Corpus, column: str) -> list[Hashable]:
    """Return each text's unit: its labels or, if its cell is blank, its own id."""
    own_labels = labels_of(corpus, column)
    return [tuple(own) or text_id for text_id, own in zip(corpus.ids, own_labels, strict=True)]


def units_of(corpus: Corpus, column: str | None) -> np.ndarray:
    """Number the values of a column. With no column, or a blank cell, a text is its own unit."""
    if column is None:
        return np.arange(len(corpus))
    return pd.factorize(pd.Series(unit_keys(corpus, column), dtype=object))[0]


def group_rows(own_labels: Iterable[Iterable[Hashable]]) -> dict[Hashable, np.ndarray]:
    """Given each text's labels, return each label's rows, in order of first appearance."""
    groups: dict[Hashable, list[int]] = {}
    for row, own in enumerate(own_labels):
        for label in dict.fromkeys(own):
            groups.setdefault(label, []).append(row)
    return {label: np.array(rows) for label, rows in groups.items()}

"""Tables of pairs of texts."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from textdiss.corpus.corpus import Corpus
from textdiss.markup import literal
from textdiss.messages import listing

Pairs: TypeAlias = pd.DataFrame | Iterable[Sequence[str]]


def pair_rows(corpus: Corpus, pairs: Pairs, other: Corpus | None = None) -> np.ndarray:
    """Return the two rows of each pair. With ``other``, the second is a row of that corpus."""
    if isinstance(pairs, pd.DataFrame):
        require_columns(pairs, "a", "b")
        first, second = pairs["a"].tolist(), pairs["b"].tolist()
    else:
        listed = list(pairs)
        if any(isinstance(pair, str) or len(pair) != 2 for pair in listed):
            raise ValueError('pairs must be a list of pairs of ids, such as [("a", "b")].')
        first, second = [a for a, _ in listed], [b for _, b in listed]
    return np.column_stack([corpus.rows(first), (other or corpus).rows(second)])


def require_columns(pairs: pd.DataFrame, *columns: str) -> None:
    """Refuse a table of pairs that lacks a column."""
    if not (isinstance(pairs, pd.DataFrame) and set(columns) <= set(pairs.columns)):
        raise ValueError(
            f"pairs must be a DataFrame with the columns {listing(columns)}, like the one that "
            "td.draw_pairs returns."
        )


def same_group(pairs: pd.DataFrame) -> np.ndarray:
    """Return the column ``same`` as booleans."""
    require_columns(pairs, "a", "b", "same")
    is_valid = pairs["same"].isin([True, False, 0, 1])
    if not is_valid.all():
        wrong = pairs["same"][~is_valid].iloc[0]
        raise ValueError(f"The column 'same' must hold True or False, not {wrong!r}.")
    return pairs["same"].to_numpy(bool)


def pair_table(corpus: Corpus, same: np.ndarray, different: np.ndarray) -> pd.DataFrame:
    """Make a table of pairs, given the rows of the same-group and the different-group pairs."""
    ids = np.array(corpus.ids, dtype=object)[np.vstack([same, different])]
    is_same = np.repeat([True, False], [len(same), len(different)])
    return literal(pd.DataFrame({"a": ids[:, 0], "b": ids[:, 1], "same": is_same}), corpus.ids)

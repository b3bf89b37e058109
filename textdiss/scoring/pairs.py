"""Tables of pairs of texts, and how to draw them from the same and from different groups."""

from collections.abc import Iterable, Sequence
from typing import TypeAlias

import numpy as np
import pandas as pd

from textdiss.corpus.corpus import Corpus
from textdiss.markup import literal
from textdiss.messages import DependenceWarning, listing, warn
from textdiss.stats.design import Design
from textdiss.stats.pair_sampling import draw_rows

Pairs: TypeAlias = pd.DataFrame | Iterable[Sequence[str]]
PAIRS = 10_000  # of each kind, by default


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


def grouped_rows(design: Design, n: int, seed: int) -> np.ndarray:
    """Apply `draw_rows` to the groups of a design."""
    groups, by, unit = design.groups, design.by, design.unit
    if n < 1:
        raise ValueError(f"The number of pairs must be at least 1, not {n}.")
    if len(groups) < 2 or max(map(len, groups)) < 2:
        raise ValueError(
            f"Too few groups in the column {by!r}: it has {len(groups)}, and the largest holds "
            f"{max(map(len, groups))}. It takes two groups, one with two texts or more."
        )
    rng = np.random.default_rng(seed)
    if unit and any(len(set(design.units[rows])) > 1 for rows in groups):
        return draw_rows(groups, n, rng, units=design.units)

    # Leaving out the pairs within a unit would leave no same-group pair.
    if unit and design.unit_labels.keys != design.labels.keys:
        warn(
            f"No group of {by!r} has more than one {unit!r}, so the pairs within a {unit!r} "
            f"are kept. What they show may be due to the {unit!r}, and not to the {by!r}.",
            DependenceWarning,
        )
    return draw_rows(groups, n, rng)


def draw_pairs(
    corpus: Corpus, by: str, n: int = PAIRS, seed: int = 0, *, unit: str | None = None
) -> pd.DataFrame:
    """Draw ``n`` pairs of texts from one group, and ``n`` from two, as `evaluate` does.

    The groups are the `labels` in the metadata column ``by``. They are drawn in proportion to
    their size, and the pairs are drawn with replacement. Pairs within one ``unit`` are left out,
    as in `evaluate`.

    Returns
    -------
    pandas.DataFrame
        A row for each pair: the ids ``a`` and ``b``, and whether they are in the ``same`` group.

    Examples
    --------
    >>> import textdiss as td
    >>> td.draw_pairs(td.datasets.pentaglossal(), by="type", n=2)["same"].tolist()
    [True, True, False, False]
    """
    design = Design.of_groups(corpus, by, unit, several=True)
    return pair_table(design.corpus, *grouped_rows(design, n, seed))

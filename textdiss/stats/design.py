"""Which texts belong together: the package's one reading of a metadata column."""

import re
from collections.abc import Hashable, Iterable
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from textdiss.corpus.corpus import Corpus, overlapping_passages
from textdiss.corpus.labels import entries, find_column, fold, label_key, tidy_labels
from textdiss.messages import AssumptionWarning, DependenceWarning, listing, warn
from textdiss.stats.pair_sampling import draw_rows
from textdiss.storage import fingerprint
from textdiss.text.matrices import row_sums

Labels = list[list[Hashable]]
_YEAR = r"(1[2-9]|20)\d\d"
# A year, a fraction, or a date that has a year at either end.
_ON_A_SCALE = re.compile(
    rf"(ca?\.? ?)?{_YEAR}\??|[-+]?\d*[.,]\d+|{_YEAR}[-/.]\d.*|.*\d.*[-/. ]{_YEAR}"
)
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+")
_OFTEN = 0.2  # a column that they share this often matters, however few texts it joins
_ALWAYS = 0.95  # a column that the same-group pairs share this often just describes the groups
_CROSSINGS = 0.1  # how often, beside the same-group pairs, a nested column may join two groups
_CHECKED_PAIRS = 5000


def _cells(corpus: Corpus, column: str) -> pd.Series:
    return corpus.metadata[find_column(corpus.metadata.columns, column)]


def labels(corpus: Corpus, by: str) -> pd.Series:
    """Return each text's label in a metadata column, read as `evaluate` and `fit` read it.

    Labels that differ only in letter case or spacing get one spelling, the first that occurs. So
    do ``1`` and ``1.0``. A blank cell is missing, and puts its text in no group. A cell that lists
    several labels becomes a tuple of them.

    Examples
    --------
    >>> import pandas as pd
    >>> import textdiss as td
    >>> table = pd.DataFrame({"text": ["a", "b", "c"], "Author": ["Jay", " jay", ""]})
    >>> td.labels(td.read_corpus(table), "author").tolist()
    ['Jay', 'Jay', None]
    """
    cells = _cells(corpus, by)
    tidy = [tuple(own) if len(own) > 1 else next(iter(own), None) for own in tidy_labels(cells)]
    return pd.Series(tidy, cells.index, dtype=object, name=cells.name)


def spellings_in(corpus: Corpus, column: str) -> list[str]:
    """Return the distinct labels of a column, as they are written."""
    written = (str(entry) for cell in _cells(corpus, column) for entry in entries(cell))
    return list(dict.fromkeys(written))


def labels_of(corpus: Corpus, column: str) -> Labels:
    """Return each text's labels, folded: none for a blank cell, several for a list."""
    return [[*sorted(set(map(label_key, entries(cell))))] for cell in _cells(corpus, column)]


def unit_column(unit: str | None, resample: str | None) -> str | None:
    """Return the column of units, which either argument may name."""
    if unit and resample and fold(unit) != fold(resample):
        raise ValueError(f"unit= is {unit!r} but resample= is {resample!r}. Give only unit=.")
    return unit or resample


def unit_keys(corpus: Corpus, column: str) -> list[Hashable]:
    """Return each text's unit: its labels or, if its cell is blank, its own id."""
    own_labels = labels_of(corpus, column)
    return [tuple(own) or text_id for text_id, own in zip(corpus.ids, own_labels, strict=True)]


def units_of(corpus: Corpus, column: str | None) -> np.ndarray:
    """Number the values of a column. With no column, or a blank cell, a text is its own unit.

    The numbers do not depend on the order of the rows, so nor does what a seed draws.
    """
    own_labels = labels_of(corpus, column) if column else [[]] * len(corpus)
    keys: list[Any] = [tuple(own) for own in own_labels]
    if not all(own_labels):
        places = np.argsort(standard_order(corpus))
        keys = [(own, 0 if own else place) for own, place in zip(keys, places, strict=True)]
    numbers = {key: number for number, key in enumerate(sorted(set(keys)))}
    return np.array([numbers[key] for key in keys])


def blank_ids(corpus: Corpus, own_labels: Labels) -> list[str]:
    """Return the ids of the texts that have no label."""
    return [text_id for text_id, own in zip(corpus.ids, own_labels, strict=True) if not own]


def independent_units(corpus: Corpus, column: str) -> np.ndarray:
    """Number the units that a user has named. Texts that share any co-author are one unit."""
    own_labels, units = labels_of(corpus, column), units_of(corpus, column)
    if max(map(len, own_labels)) < 2:
        return units
    linked = sparse.lil_matrix((units.max() + 1,) * 2)
    for rows in group_rows(own_labels).values():
        linked[units[rows[0]], units[rows]] = 1
    _, merged = sparse.csgraph.connected_components(linked, directed=False)
    return merged[units]


def numbered_units(corpus: Corpus, column: str | None) -> np.ndarray:
    """Number the `independent_units`, and name any text that has none. By default, each is one."""
    if not column:
        return units_of(corpus, None)
    if blank := blank_ids(corpus, labels_of(corpus, column)):
        warn(
            f"No {column!r} is given for {listing(blank)}. Each is taken as a unit of its own, "
            "which flatters the result if some of them belong together.",
            DependenceWarning,
        )
    return independent_units(corpus, column)


def standard_order(corpus: Corpus) -> np.ndarray:
    """Return the rows in an order that follows from the texts, however they were listed.

    Ids only break ties, since those of a table without any are just its row numbers.
    """
    keys = pd.DataFrame({"length": corpus.lengths, "words": corpus.counts.getnnz(axis=1)})
    tied_so_far = np.flatnonzero(keys.duplicated(keep=False))
    squares = corpus.counts[tied_so_far]
    squares.data = squares.data.astype(np.int64) ** 2
    keys["squares"] = pd.Series(row_sums(squares), tied_so_far).reindex(keys.index, fill_value=0)
    is_tied = keys.duplicated(keep=False)
    keys["content"] = [_content(corpus, row) if tied else "" for row, tied in enumerate(is_tied)]
    keys["id"] = corpus.ids
    return keys.sort_values(list(keys.columns)).index.to_numpy()


def _content(corpus: Corpus, row: int) -> str:
    own = slice(*corpus.counts.indptr[row : row + 2])
    words = (corpus.vocabulary[column] for column in corpus.counts.indices[own])
    return fingerprint(repr(sorted(zip(words, corpus.counts.data[own].tolist(), strict=True))))


def group_rows(own_labels: Iterable[Iterable[Hashable]]) -> dict[Hashable, np.ndarray]:
    """Given each text's labels, return each label's rows, in order of first appearance."""
    groups: dict[Hashable, list[int]] = {}
    for row, own in enumerate(own_labels):
        for label in dict.fromkeys(own):
            groups.setdefault(label, []).append(row)
    return {label: np.array(rows) for label, rows in groups.items()}


def check_categories(corpus: Corpus, by: str) -> None:
    """Warn if the labels are years, dates or measurements, whose order a grouping ignores."""
    values = sorted({str(label) for own in labels_of(corpus, by) for label in own})
    on_a_scale = [bool(_ON_A_SCALE.fullmatch(value)) for value in values]
    all_numbers = all(_NUMBER.fullmatch(value) for value in values)
    if len(values) > 2 and (np.mean(on_a_scale) > 0.5 or (all_numbers and any(on_a_scale))):
        warn(
            f"{by!r} holds years, dates or numbers, and each of its {len(values)} values is taken "
            f"as an unrelated category: {values[0]} is no nearer to {values[1]} than to "
            f"{values[-1]}. To score periods, add a column that puts them into a few spans. "
            "To see change over time, use td.drift.",
            AssumptionWarning,
        )


def check_nesting(corpus: Corpus, by: str, pairs: np.ndarray) -> None:
    """Warn if a score may be due to another column. ``pairs`` is as for `_nested_column`."""
    if nested := _nested_column(corpus, by, pairs):
        column, share = nested
        warn(
            f"{column!r} nests inside {by!r}: {share:.0%} of the same-group pairs share "
            f"a {column!r}, which may be all that makes them alike. Pass unit={column!r} to leave "
            "those pairs out.",
            DependenceWarning,
        )


def check_overlap(corpus: Corpus, units: np.ndarray) -> None:
    """Warn if a test would take passages that share tokens for separate evidence."""
    first, second = units[overlapping_passages(corpus)].T
    if (first != second).any():
        warn(
            "The passages overlap, so they are not separate evidence, and the p-values will be too "
            "small. Read them without step=.",
            DependenceWarning,
        )


def check_independent(corpus: Corpus, by: str, units: np.ndarray) -> None:
    """Warn if a test would take for separate evidence some units that belong together."""
    check_overlap(corpus, units)
    groups = list(group_rows(labels_of(corpus, by)).values())
    pairs = draw_rows(groups, _CHECKED_PAIRS, np.random.default_rng(0), units=units)
    if nested := _nested_column(corpus, by, pairs):
        column, _ = nested
        warn(
            f"{column!r} nests inside {by!r}. Texts that share a {column!r} may be alike for that "
            f"reason alone, which would make the p-values too small. If so, pass unit={column!r}.",
            DependenceWarning,
        )


def _nested_column(corpus: Corpus, by: str, pairs: np.ndarray) -> tuple[str, float] | None:
    """Find a column whose value some same-group pairs share, and next to no others do.

    ``pairs`` holds the rows of the same-group pairs, and then of the different-group pairs. The
    column comes with the share of the same-group pairs that it joins.
    """
    nested, groups = {}, len(group_rows(labels_of(corpus, by)))
    for column in corpus.metadata.columns:
        keys = unit_keys(corpus, str(column))
        values, _ = pd.factorize(pd.Series(keys, dtype=object))
        is_filled = np.array([isinstance(key, tuple) for key in keys])  # a blank's key is its id
        is_shared = values[pairs[..., 0]] == values[pairs[..., 1]]
        both_filled = is_filled[pairs].all(axis=-1)
        same, different = is_shared.sum(axis=1) / np.maximum(both_filled.sum(axis=1), 1)
        joins_most_texts = np.mean(np.bincount(values)[values] > 1) > 0.5
        is_finer = values.max() >= groups and 0 < same < _ALWAYS
        if is_finer and different <= _CROSSINGS * same and (joins_most_texts or same > _OFTEN):
            nested[str(column)] = float(same)
    return max(nested.items(), key=lambda found: found[1], default=None)

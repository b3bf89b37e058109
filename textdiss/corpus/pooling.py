"""Join texts into groups: who is in which, and what metadata a group has."""

import numpy as np
import pandas as pd
from scipy import sparse

from textdiss.corpus.labels import find_column, tidy_labels
from textdiss.messages import LeftOutWarning, listing, warn


def pools_of(metadata: pd.DataFrame, by: str) -> tuple[list[str], sparse.csr_matrix]:
    """Return the labels of a column, and a matrix with a one where a label's row meets its text."""
    own_labels = tidy_labels(metadata[find_column(metadata.columns, by)])
    number: dict[str, int] = {}
    places = [
        (number.setdefault(label, len(number)), row)
        for row, own in enumerate(own_labels)
        for label in own
    ]
    if not places:
        raise ValueError(f"No text has a {by!r}, so there is nothing to pool.")
    if blank := [i for i, own in zip(metadata.index, own_labels, strict=True) if not own]:
        warn(f"Left out of the pools, as texts with no {by!r}: {listing(blank)}.", LeftOutWarning)
    ones = np.ones(len(places), np.int64)
    members = sparse.csr_matrix((ones, tuple(np.array(places).T)), (len(number), len(metadata)))
    return list(number), members


def mean_vectors(
    members: sparse.csr_matrix, vectors: np.ndarray | None, lengths: np.ndarray
) -> np.ndarray | None:
    """Return each group's mean vector, weighted by its texts' lengths, if they have vectors."""
    if vectors is None:
        return None
    return members @ (vectors * lengths[:, None]) / (members @ lengths)[:, None]


def shared_metadata(
    metadata: pd.DataFrame, by: str, labels: list[str], members: sparse.csr_matrix
) -> pd.DataFrame:
    """Return the columns on which the texts of every group agree, with a row for each group."""
    first = members.indices[members.indptr[:-1]]
    first_of_own_group = np.repeat(first, np.diff(members.indptr))

    def is_shared(cells: pd.Series) -> bool:
        codes, _ = pd.factorize(pd.Series(map(tuple, tidy_labels(cells))))
        return bool((codes[members.indices] == codes[first_of_own_group]).all())

    own = find_column(metadata.columns, by)
    kept = [name == own or is_shared(cells) for name, cells in metadata.items()]
    table = metadata.loc[:, kept].iloc[first].copy()
    table[own] = labels
    return table


def overlapping_rows(metadata: pd.DataFrame, lengths: np.ndarray) -> np.ndarray:
    """Return the two rows of each pair of successive passages that share tokens."""
    if not ("source" in metadata and pd.api.types.is_integer_dtype(metadata.get("start"))):
        return np.empty((0, 2), int)
    spans = metadata[["source", "start"]].assign(
        end=metadata["start"] + lengths, row=range(len(metadata))
    )
    spans = spans.sort_values("start")
    before = spans.groupby("source")[["end", "row"]].shift()
    overlaps = spans["start"] < before["end"]
    return np.column_stack([before["row"][overlaps], spans["row"][overlaps]]).astype(int)

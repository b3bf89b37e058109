"""What a passage is: a text whose id, like ``Emma:500``, has its ``source`` and its ``start``."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from textdiss.corpus.labels import label_key
from textdiss.messages import InputWarning, listing, warn


def passage_starts(ids: Sequence[str], metadata: pd.DataFrame) -> np.ndarray:
    """Return the ``start`` of each text that is a passage, and NaN for any other."""
    starts = np.full(len(ids), np.nan)
    if {"source", "start"} <= set(metadata.columns):
        written = map(label_key, metadata["start"].tolist())
        for row, (text_id, start) in enumerate(zip(ids, written, strict=True)):
            if start.isdecimal() and text_id.endswith(f":{start}"):
                starts[row] = int(start)
    return starts


def name_passages(
    parents: list[str], metadata: pd.DataFrame, starts: np.ndarray
) -> tuple[list[str], pd.DataFrame]:
    """Return some passages' ids and metadata, given those of the text that each was cut from.

    A passage of a passage keeps the first source, and its start is counted from there.
    """
    before = passage_starts(parents, metadata)
    if np.isnan(before).any():
        metadata = _out_of_the_way(metadata, parents).assign(source=parents)
    else:
        parents = [parent.rpartition(":")[0] for parent in parents]
        starts = starts + before.astype(np.int64)
    ids = [f"{source}:{start}" for source, start in zip(parents, starts.tolist(), strict=True)]
    return ids, metadata.assign(start=starts)


def _out_of_the_way(metadata: pd.DataFrame, ids: list[str]) -> pd.DataFrame:
    """Rename a user's own source and start. After ``pool("source")``, that is only the id."""
    taken = [
        name
        for name, cells in metadata.items()
        if str(name).lower() in ("source", "start") and cells.tolist() != ids
    ]
    if taken:
        warn(
            f"A passage has its own source and start, so {listing(taken)} now begins with 'text_'.",
            InputWarning,
        )
    return metadata.rename(columns={name: f"text_{name}" for name in taken})


def passage_sources(ids: Sequence[str], metadata: pd.DataFrame) -> np.ndarray:
    """Return the id of the text that each passage was cut from. Any other text keeps its own."""
    are_whole = zip(ids, np.isnan(passage_starts(ids, metadata)).tolist(), strict=True)
    return np.array([i if is_whole else i.rpartition(":")[0] for i, is_whole in are_whole], object)


def is_overlapping(sources: np.ndarray, starts: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Mark the passages to drop, so that no token is left in two. The earlier of two stays."""
    is_dropped, ends = np.zeros(len(starts), bool), dict.fromkeys(sources, 0.0)
    for row in np.argsort(starts, kind="stable")[: np.count_nonzero(~np.isnan(starts))]:
        is_dropped[row] = starts[row] < ends[sources[row]]
        if not is_dropped[row]:
            ends[sources[row]] = starts[row] + sizes[row]
    return is_dropped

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
        written = map(label_key, metadata["start"])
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


def overlapping_rows(ids: Sequence[str], metadata: pd.DataFrame, lengths: np.ndarray) -> np.ndarray:
    """Return the two rows of each pair of successive passages that share tokens."""
    starts = passage_starts(ids, metadata)
    if np.isnan(starts).all():
        return np.empty((0, 2), int)
    spans = metadata[["source"]].assign(start=starts, end=starts + lengths, row=range(len(ids)))
    spans = spans.sort_values("start")
    before = spans.groupby("source")[["end", "row"]].shift()
    overlaps = spans["start"] < before["end"]
    return np.column_stack([before["row"][overlaps], spans["row"][overlaps]]).astype(int)

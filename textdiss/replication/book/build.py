"""What a chapter does differently when the book is being built, and what it hands to a page."""

import os
from pathlib import Path

import numpy as np
import pandas as pd

from textdiss import storage
from textdiss.locations import DATA, build_folder
from textdiss.stats.estimate import Estimate


def pages_folder() -> Path | None:
    """During a build, return the folder in which each chapter has one of its own."""
    folder = build_folder()
    return folder / "pages" if folder else None


def page_folder() -> Path | None:
    """During a build, return where the page that is running keeps its files.

    That folder is emptied before the page runs, so that nothing outlives what made it.
    """
    folder = pages_folder()
    return folder / os.environ.get("TEXTDISS_CHAPTER", "others") if folder else None


def kept_files(pattern: str) -> list[Path]:
    """Return the files of some name that the chapters have kept in this build."""
    folder = pages_folder()
    if not folder or not (files := sorted(folder.glob(f"*/{pattern}"))):
        raise FileNotFoundError(f"A chapter writes {pattern} as it runs: use make book.")
    return files


def check(holds: object, sentence: str) -> None:
    """Back a claim in a chapter's prose.

    If it is false, ``make book`` fails. Anywhere else, as after a reader has changed a parameter,
    the cell says so and the notebook runs on. So does a build on another corpus.
    """
    if holds:
        return
    is_sample = os.environ.get("TEXTDISS_CORPUS") in (None, "", "gutenberg")
    if build_folder() and is_sample:
        raise AssertionError(f"No longer true: {sentence}")
    print(f"With these parameters, a claim in the text no longer holds: {sentence}.")


def share(name: str, scores: pd.DataFrame) -> None:
    """During a build, keep a table of estimates for a later page, which reads it with `shared`."""
    if not (folder := page_folder()):
        return
    cells = scores.stack().dropna()
    columns = {
        "row": cells.index.get_level_values(0).tolist(),
        "column": cells.index.get_level_values(1).tolist(),
        "value": [score.value for score in cells],
        "samples": np.array([score.samples for score in cells]),
        "units": [float(score.units) for score in cells],
        "is_share": [score.is_share for score in cells],
    }
    storage.write_arrays(folder / f"shared-{name}.parquet", columns)


def shared(name: str) -> pd.DataFrame:
    """Return the table that a chapter has passed to `share` in this build."""
    (file,) = kept_files(f"shared-{name}.parquet")
    saved, _ = storage.read_arrays(file)
    fields = zip(*(saved[name] for name in ("value", "samples", "units", "is_share")), strict=True)
    estimates = [
        Estimate(float(value), samples, units=float(units), is_share=bool(is_share))
        for value, samples, units, is_share in fields
    ]
    cells = pd.Series(estimates, [saved["row"], saved["column"]])
    return cells.unstack().loc[pd.unique(saved["row"]), pd.unique(saved["column"])]


def benchmarks(name: str) -> pd.DataFrame:
    """Return what ``make bench`` recorded for one benchmark: ``value``, ``unit``, ``hardware``."""
    table = pd.read_csv(DATA / "benchmarks.csv", keep_default_na=False)
    return table[table["benchmark"] == name].drop(columns="benchmark").set_index("what")

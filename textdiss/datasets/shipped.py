"""Load prepared measurements."""

import os
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from textdiss.corpus.corpus import Corpus, joined
from textdiss.datasets.books import Books
from textdiss.locations import DATA, cache_folder
from textdiss.storage import PathLike, read_arrays
from textdiss.text import passages

BLOCK = 250


def prepared_folder(name: str) -> Path:
    """Return where ``textdiss prepare`` writes by default."""
    return cache_folder() / "prepared" / name


def books(name: PathLike | None = None) -> Books:
    """Return "gutenberg", "spgc" or a prepared folder; by default, ``TEXTDISS_CORPUS``."""
    name = name or os.environ.get("TEXTDISS_CORPUS") or "gutenberg"
    if name == "gutenberg":
        return Books(DATA / "gutenberg")
    folder = prepared_folder("spgc") if name == "spgc" else Path(name)
    if not (folder / "counts.parquet").exists():
        raise FileNotFoundError(
            f"No prepared corpus is in {folder}. Use gutenberg, or run: textdiss prepare spgc"
        )
    return Books(folder)


def gutenberg() -> Corpus:
    """Return the shipped sample of 1,500 books: the paper's tokens, and a vector for each.

    Examples
    --------
    >>> import textdiss as td
    >>> td.datasets.gutenberg().metadata.loc["PG33", "title"]
    'The Scarlet Letter'
    """
    return books("gutenberg").corpus


def spgc() -> Corpus:
    """Return the first paper's whole corpus, once ``textdiss prepare spgc`` has been run."""
    return books("spgc").corpus


def measured(source: str, name: str) -> Corpus:
    """Return one of the corpora that ``textdiss prepare`` made from a source of Part II."""
    known = sorted(path.stem for path in (DATA / source).glob("*-*.parquet"))
    if name not in known:
        raise ValueError(f"{source} has no {name!r}. It has {', '.join(known) or 'nothing'}.")
    return Corpus.load(DATA / source / f"{name}.parquet")


def pentaglossal(language: str = "en", grams: str | None = None) -> Corpus:
    """Return the 113 rated texts in "en", "ru" or "zh".

    ``grams`` is "1/1", "2/3" or "3/5" for the second paper's features. Without it, every word
    is counted, and each text has a vector from a multilingual model.

    Examples
    --------
    >>> import textdiss as td
    >>> len(td.datasets.pentaglossal("zh", "2/3"))
    113
    """
    return measured("pentaglossal", f"{language}-{(grams or 'words').replace('/', '_')}")


def pentaglossal_distances() -> pd.DataFrame:
    """Return the Euclidean distances between the readers' ratings of those texts."""
    arrays, _ = read_arrays(DATA / "pentaglossal" / "criterion.parquet")
    return pd.DataFrame(arrays["distances"], arrays["id"], arrays["id"])


def brown_and_lob() -> Corpus:
    """Return 1,000 samples of English printed in 1961, of about 2,000 words each.

    The column ``corpus`` is "Brown" for the 500 American ones, and "LOB" for the 500 British ones.
    The two were drawn to match, and ``genre`` says from what kind of writing.

    Examples
    --------
    >>> import textdiss as td
    >>> td.datasets.brown_and_lob().metadata["corpus"].value_counts().to_dict()
    {'Brown': 500, 'LOB': 500}
    """
    return Corpus.load(DATA / "brown_and_lob" / "counts.parquet")


def ntrex(language: str = "en") -> Corpus:
    """Return NTREX's 123 news documents in "de", "en", "fr", "ru" or "zh", with vectors."""
    return measured("ntrex", f"{language}-words")


def federalist(
    window: int | None = None, step: int | None = None, remainder: str = "drop"
) -> Corpus:
    """Return the 85 Federalist essays, as ``tokenizer="punctuated"`` counts them.

    The ids are like ``"No. 51"``, and the metadata has the ``number`` and the ``author``: Hamilton,
    Madison or Jay, or else ``"disputed"`` (49 to 58, 62 and 63) or ``"joint"`` (18 to 20). Titles,
    bylines and footnotes are not counted.

    The arguments cut passages as in `Corpus.from_texts`. The lengths must be multiples of 250.

    Examples
    --------
    >>> import textdiss as td
    >>> td.datasets.federalist().metadata["author"].value_counts().to_dict()
    {'Hamilton': 51, 'Madison': 14, 'disputed': 12, 'Jay': 5, 'joint': 3}
    >>> td.datasets.federalist(window=1000, step=500).ids[:2]
    ['No. 1:0', 'No. 1:500']
    """
    passages.check_window(window, step, remainder)
    if (window or 0) % BLOCK or (step or 0) % BLOCK:
        raise ValueError(
            f"The essays are counted in blocks of {BLOCK} tokens, so window and step must be "
            f"multiples of {BLOCK}."
        )
    blocks = Corpus.load(DATA / "federalist" / "blocks.parquet")
    groups: list[np.ndarray] = []
    for rows in blocks.metadata.groupby("number").indices.values():
        length = int(blocks.lengths[rows].sum())
        size = window or length
        starts = passages.starts_of(length, size, step or size, remainder == "keep")
        places = BLOCK * np.arange(len(rows))
        groups += [rows[(start <= places) & (places < start + size)] for start in starts]
    if not groups:
        raise ValueError(f"Every essay is shorter than the window of {window} tokens.")

    firsts = blocks.metadata.iloc[[rows[0] for rows in groups]]
    if window:
        return joined(blocks, groups, firsts.index.tolist())
    essays = joined(blocks, groups, firsts["source"].tolist())
    return replace(essays, metadata=essays.metadata[["number", "author"]])

"""Counts from stretches of the sample's running text: an excerpt of each book, and some openings.

A file has a row of word counts for each stretch. For each size of block it has another row, of the
tokens that repeat a word within their block. Counts less repeats are the number of blocks that have
each word, and the repeats take far less room than those numbers would.
"""

from dataclasses import replace
from pathlib import Path

import numpy as np

from textdiss.corpus.corpus import Corpus
from textdiss.datasets.books import Books
from textdiss.datasets.shipped import gutenberg
from textdiss.locations import DATA

FOLDER = DATA / "excerpts"
BLOCKS = (100, 500)
OPENING_LENGTHS = (1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000)


def row_name(book: str, length: int, block: int) -> str:
    """Return the id of a stretch's counts, if ``block`` is 1, or else of its repeats."""
    return f"{book}:{length}:{block}"


def _stretches(path: Path, block: int) -> Corpus:
    """Return every stretch in a file, with its ``book`` as metadata."""
    if block not in (1, *BLOCKS):
        raise ValueError(f"block must be one of {(1, *BLOCKS)}, not {block!r}.")
    stored = Corpus.load(path)
    stretches = stored.select(name for name in stored.ids if name.endswith(":1"))
    books = [name.partition(":")[0] for name in stretches.ids]
    counts = stretches.counts
    if block > 1:
        names = [row_name(*each, block) for each in zip(books, stretches.lengths, strict=True)]
        counts = counts - stored.counts[stored.rows(names)]
    return replace(stretches, counts=counts, metadata=stretches.metadata.assign(book=books))


def _as_books(stretches: Corpus, sample: Corpus) -> Corpus:
    """Give each stretch its book's id and metadata."""
    books = stretches.metadata["book"].tolist()
    return replace(stretches, ids=books, metadata=sample.metadata.loc[books])


def excerpts(block: int = 1) -> Corpus:
    """Return one passage of running text from each book of the sample that has 1,000 words.

    Its length was drawn evenly on a logarithmic scale from 1,000 to 100,000 words, cut to the
    book's if that is less, and rounded down to a multiple of 500. It starts at a random place. It
    has its book's id and metadata, and a vector.

    With a ``block`` of 100 or 500, the passage is cut into blocks of that many words, and a word's
    count is the number of blocks that have it. The lengths stay in words.

    Examples
    --------
    >>> import textdiss as td
    >>> int(td.datasets.excerpts().lengths.min())
    1000
    """
    passages = _as_books(_stretches(FOLDER / "excerpts.parquet", block), gutenberg())
    return Books(FOLDER).with_vectors(passages)


def openings(block: int = 1) -> dict[int, Corpus]:
    """Return the first words of 40 long books by 40 authors, at lengths from 1,000 to 100,000.

    An opening has its book's id and metadata. ``block`` is as for `excerpts`.

    Examples
    --------
    >>> import textdiss as td
    >>> list(td.datasets.openings())
    [1000, 2000, 5000, 10000, 20000, 50000, 100000]
    """
    stretches, sample = _stretches(FOLDER / "openings.parquet", block), gutenberg()
    names = np.array(stretches.ids)
    return {
        n: _as_books(stretches.select(names[stretches.lengths == n]), sample)
        for n in OPENING_LENGTHS
    }

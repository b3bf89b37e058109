"""Cut excerpts and openings from the sample's raw books, for `datasets` to load."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from textdiss import parallel
from textdiss.corpus.corpus import from_matrix
from textdiss.datasets import BLOCKS, OPENING_LENGTHS, gutenberg, row_name
from textdiss.io.sources.gutenberg import MIRROR, SHORTEST, TokenisedBooks, excerpt, local_books
from textdiss.messages import listing
from textdiss.replication.prepare.books import write_record, write_vectors
from textdiss.text import counting
from textdiss.text.embeddings import Embedder, embed

OPENED_BOOKS, LONG_BOOK = 40, 150_000


def repeats(tokens: list[str], block: int) -> Counter[str]:
    """Count the tokens whose word has already occurred in their block."""
    blocks_with_word: Counter[str] = Counter()
    for start in range(0, len(tokens), block):
        blocks_with_word.update(set(tokens[start : start + block]))
    return Counter(tokens) - blocks_with_word


def _save(stretches: Iterable[tuple[str, list[str]]], path: Path) -> None:
    names, lengths = [], []

    def rows() -> Iterator[Counter[str]]:
        for book, tokens in stretches:
            for block in (1, *BLOCKS):
                names.append(row_name(book, len(tokens), block))
                lengths.append(len(tokens))
                yield repeats(tokens, block) if block > 1 else Counter(tokens)

    counts, words = counting.to_matrix(rows())
    from_matrix(counts, words, names, lengths=np.array(lengths), tokenizer="paper").save(path)


def prepare_excerpts(
    out: Path,
    paths: Sequence[Path] = (),
    mirror: str = MIRROR,
    embedder: Embedder | None = None,
    scheduler: str | None = None,
) -> None:
    """Count an excerpt of each of the sample's books, and the openings of some long ones.

    The raw books are found as in `prepare_gutenberg`. With an ``embedder``, the excerpts get
    vectors too.
    """
    shelf, paths = gutenberg().metadata, local_books(paths)
    raw = TokenisedBooks(paths, shelf.index, mirror, scheduler)
    shelf = shelf[shelf.index.isin(list(raw.keys))]
    lengths = np.array([len(raw.tokens_of(book)) for book in shelf.index])
    authors = shelf["author"][lengths >= LONG_BOOK].dropna()
    if authors.empty:
        raise ValueError(
            f"None of the sample's books of {LONG_BOOK:,} words is in {listing(paths or [mirror])}."
        )

    opened = authors.sample(frac=1, random_state=0).drop_duplicates().index[:OPENED_BOOKS]
    beginnings = ((book, raw.tokens_of(book)[:n]) for book in opened for n in OPENING_LENGTHS)
    _save(beginnings, out / "openings.parquet")

    books = shelf.index[lengths >= SHORTEST].tolist()
    (out / "vectors.parquet").unlink(missing_ok=True)  # they may be of other excerpts
    cut = ((book, excerpt(book, raw.tokens_of(book))) for book in books)
    _save(parallel.progress(cut, "Counting", len(books)), out / "excerpts.parquet")
    write_record(out / "record.json", ["nltk"], tokenizer="paper", raw_books_sha256=raw.checksum)

    if embedder:
        embedder = replace(embedder, as_written=False)  # of these books there are only tokens
        chunks = (embedder.chunks(excerpt(book, raw.tokens_of(book))) for book in books)
        vectors = embed(chunks, embedder, scheduler=scheduler, jobs=-1)
        write_vectors(out / "vectors.parquet", books, {"vector": vectors}, embedder)

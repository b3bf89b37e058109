"""Raw Project Gutenberg books to counts and vectors."""

from collections import Counter
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from textdiss import parallel, storage
from textdiss.corpus.corpus import Corpus
from textdiss.datasets import gutenberg
from textdiss.io.sources.gutenberg import MIRROR, TokenisedBooks, local_books, publication_years
from textdiss.messages import InputWarning, listing, warn
from textdiss.replication.prepare import books
from textdiss.text.embeddings import Embedder


def prepare_gutenberg(
    out: Path,
    paths: Sequence[Path] = (),
    metadata: Path | None = None,
    mirror: str = MIRROR,
    embedder: Embedder | None = None,
    scheduler: str | None = None,
) -> Corpus:
    """Count, and optionally embed, raw books. Finished books are cached, so a rerun resumes.

    With no ``paths`` the books come from ``TEXTDISS_DATA`` or else from the mirror. With no
    ``metadata`` it comes from a metadata.csv among the books or else from the shipped sample.
    """
    paths = local_books(paths)
    beside = [(p if p.is_dir() else p.parent) / "metadata.csv" for p in paths]
    metadata = metadata or next(filter(Path.exists, beside), None)
    catalogue: pd.DataFrame = books.read_catalogue(metadata) if metadata else gutenberg().metadata
    raw = TokenisedBooks(paths, catalogue.index, mirror, scheduler)
    if unknown := sorted(set(raw.keys) - set(catalogue.index)):
        warn(f"No metadata for {listing(unknown)}: see --metadata.", InputWarning)
    corpus = books.save_counts(
        ((book, Counter(raw.tokens_of(book))) for book in parallel.progress(raw.keys, "Counting")),
        catalogue,
        out,
        name="gutenberg",
        source=[path.name for path in paths] or mirror,
        raw_books_sha256=raw.checksum,
        missing=sorted(set(catalogue.index) - set(raw.keys)) if metadata or not paths else [],
    )
    if embedder:
        books.save_vectors(corpus, raw.tokens_of, embedder, out, scheduler)
    return corpus


def prepare_years(out: Path, corpus: Corpus) -> None:
    """Save the years of publication of some books. In their folder, that is the column ``year``."""
    years = publication_years(corpus.metadata)
    storage.write_arrays(out / "years.parquet", {"id": years.index.tolist(), "year": years})

"""Save a collection of books: their catalogue, their counts, and vectors from their tokens."""

import ast
import json
import os
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from textdiss import storage
from textdiss.corpus.corpus import Corpus, from_matrix
from textdiss.corpus.labels import find_column, fold
from textdiss.datasets import COUNTED_LENGTHS, Books
from textdiss.io.files import on_disk
from textdiss.io.text_tables import read_tables
from textdiss.storage import atomic
from textdiss.text import counting
from textdiss.text.embeddings import Embedder, embed, embedder_fields

PASSAGE_LENGTHS = (10, 30, 100, 300, 500, 1000, 2500, 5000, 10_000)
TRIED_BUDGETS = (8, 16, 32, 64, 128)
PASSAGE_BOOKS, WHOLE_BOOKS = 700, 40
TokensOf = Callable[[str], list[str]]


def read_catalogue(path: Path) -> pd.DataFrame:
    """Read metadata that has the columns of the Standardized Project Gutenberg Corpus."""
    sheets = read_tables(on_disk(path), "authoryearofbirth")
    table = pd.concat([sheet.frame.rename(columns=fold) for sheet in sheets], ignore_index=True)
    for column in ("id", "title", "author", "authoryearofdeath", "subjects"):
        find_column(table.columns, column, str(path))

    def literals(cell: str | None) -> list[str]:
        return sorted(ast.literal_eval(cell)) if cell else []

    try:
        catalogue = table[["title", "author"]].assign(
            birth=pd.to_numeric(table["authoryearofbirth"]),
            death=pd.to_numeric(table["authoryearofdeath"]),
            subjects=table["subjects"].map(literals),
            language=table["language"].map(literals) if "language" in table else None,
            downloads=pd.to_numeric(table["downloads"]) if "downloads" in table else np.nan,
        )
    except (ValueError, SyntaxError, TypeError) as error:
        raise ValueError(
            f"{path} has a year, subject or language that is unreadable: {error}"
        ) from error
    catalogue = catalogue.set_axis(table["id"].str.upper())
    return catalogue[~catalogue.index.duplicated()]


def write_record(path: Path, packages: Sequence[str] = (), **facts: Any) -> None:
    """Say beside some measurements how they were made."""
    versions = {name: version(name) for name in ("textdiss", *packages)}
    record = {"format_version": storage.FORMAT_VERSION, **facts, "versions": versions}
    with atomic(path) as scratch:
        scratch.write_text(json.dumps(record, indent=2) + "\n", "utf-8")


def save_counts(
    counts: Iterator[tuple[str, Any]], catalogue: pd.DataFrame, out: Path, **facts: Any
) -> Corpus:
    """Save each book's counts in order of ebook number, leaving out and recording empty books."""
    ids: list[str] = []
    empty: list[str] = []

    def rows() -> Iterator[Any]:
        for book, row in counts:
            (ids if row else empty).append(book)
            if row:
                yield row

    matrix, words = counting.to_matrix(rows())
    metadata = catalogue.reindex(ids)[["title", "author", "birth", "death", "subjects"]]
    metadata["subjects"] = [s if isinstance(s, list) else [] for s in metadata["subjects"]]
    corpus = from_matrix(matrix, words, ids, metadata, tokenizer="paper")
    corpus = corpus.select(sorted(ids, key=lambda book: (len(book), book)))
    saved = Books(out)
    if saved.has("vectors") and saved.arrays("vectors")[0]["id"].tolist() != corpus.ids:
        raise ValueError(f"{out} holds vectors of other books. Choose another folder with --out.")
    corpus.save(out / "counts.parquet")
    summary = {"books": len(ids), "tokens": int(corpus.lengths.sum()), "empty": sorted(empty)}
    write_record(out / "record.json", ["nltk"], tokenizer="paper", **summary, **facts)
    return corpus


def _by_author(corpus: Corpus, eligible: np.ndarray, seed: int) -> list[list[str]]:
    """Return each author's eligible books, with authors and books in a random order."""
    rng = np.random.default_rng(seed)
    shelves = list(corpus.metadata[eligible].groupby("author").groups.values())
    return [rng.permutation(list(shelves[k])).tolist() for k in rng.permutation(len(shelves))]


def passage(tokens: list[str], n: int, chunk_words: int) -> list[str]:
    """Return ``n`` words from a third of the way in, starting where a chunk starts."""
    start = len(tokens) // 3 // chunk_words * chunk_words
    if start + n > len(tokens):
        raise ValueError(f"A text of {len(tokens):,} words has no passage of {n:,} there.")
    return tokens[start : start + n]


def write_vectors(
    path: Path, ids: list[str], columns: dict[str, np.ndarray], made_by: Embedder
) -> None:
    """Store columns of vectors at half precision, with a note of what made them."""
    halved = {name: vectors.astype(np.float16) for name, vectors in columns.items()}
    made = {"embed": embedder_fields(made_by), "library": version("sentence-transformers")}
    storage.write_arrays(path, {"id": ids, **halved}, **made)


def save_vectors(
    corpus: Corpus, tokens_of: TokensOf, embedder: Embedder, out: Path, scheduler: str | None
) -> None:
    """Embed the books, nested passages of some, and a few whole ones to price the budget."""
    embedder = replace(embedder, as_written=False)  # of these books there are only tokens
    whole = replace(embedder, budget=None)
    jobs = -1 if len(corpus) > 10 * (os.cpu_count() or 1) else 1

    def save(part: str, ids: list[str], made_by: Embedder, cuts: dict[str, Callable]) -> None:
        if ids:
            texts = (cut(tokens) for tokens in map(tokens_of, ids) for cut in cuts.values())
            vectors = embed(texts, embedder, scheduler=scheduler, jobs=jobs)
            columns = {k: vectors[n :: len(cuts)] for n, k in enumerate(cuts)}
            write_vectors(out / f"{part}.parquet", ids, columns, made_by)

    save("vectors", corpus.ids, embedder, {"vector": embedder.chunks})

    ids: list[str] = []
    for shelf in _by_author(corpus, corpus.lengths - corpus.lengths // 3 >= PASSAGE_LENGTHS[-1], 0):
        ids += shelf if len(ids) < PASSAGE_BOOKS else []
    size = embedder.chunk_words
    if ids:
        rows = (Counter(passage(t, n, size)) for t in map(tokens_of, ids) for n in COUNTED_LENGTHS)
        names = [f"{book}:{n}" for book in ids for n in COUNTED_LENGTHS]
        counted = from_matrix(*counting.to_matrix(rows), names, tokenizer="paper")
        counted.save(out / "passage_counts.parquet")
    cuts: dict[str, Callable] = {
        str(n): lambda tokens, n=n: whole.chunks(passage(tokens, n, size)) for n in PASSAGE_LENGTHS
    }
    save("passages", ids, whole, cuts)

    shelves = _by_author(corpus, corpus.lengths > (embedder.budget or 0) * size, 1)
    ids = [book for shelf in shelves if len(shelf) > 1 for book in shelf[:2]][:WHOLE_BOOKS]
    cuts = {str(budget): replace(embedder, budget=budget).chunks for budget in TRIED_BUDGETS}
    save("budget", ids, whole, {**cuts, "whole": whole.chunks})

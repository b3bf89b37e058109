"""A prepared collection of books: its counts, its vectors and its passages."""

import json
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse

from textdiss import storage
from textdiss.corpus.corpus import Corpus
from textdiss.text.embeddings import stored_embedder

COUNTED_LENGTHS = (100, 300, 1000, 2500, 10_000)  # the passages that have counts as well as vectors


@dataclass(frozen=True)
class Books:
    """The files that ``textdiss prepare gutenberg``, ``spgc`` or ``excerpts`` left in a folder."""

    folder: Path

    def has(self, part: str) -> bool:
        """Whether ``vectors``, ``passages`` or ``budget`` was prepared."""
        return (self.folder / f"{part}.parquet").exists()

    @cached_property
    def corpus(self) -> Corpus:
        """The counts, with a vector for each book if there are any."""
        return self.with_vectors(Corpus.load(self.folder / "counts.parquet"))

    def with_vectors(self, corpus: Corpus) -> Corpus:
        """Give the folder's texts their vectors, if any were prepared."""
        if not self.has("vectors"):
            return corpus
        arrays, header = self.arrays("vectors")
        if arrays["id"].tolist() != corpus.ids:
            raise ValueError(
                f"The vectors in {self.folder} are of other books. Prepare them again."
            )
        return replace(corpus, vectors=arrays["vector"], embed=stored_embedder(header["embed"]))

    @cached_property
    def record(self) -> dict[str, Any]:
        """How the counts were made."""
        path = self.folder / "record.json"
        try:
            return json.loads(path.read_text("utf-8"))
        except ValueError as error:
            raise ValueError(f"{path} is damaged. Restore it or prepare it again.") from error

    def arrays(self, part: str) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
        """Return the columns and the header of one part."""
        if not self.has(part):
            raise FileNotFoundError(
                f"{self.folder} has no {part}.parquet: prepare it with --embed."
            )
        return storage.read_arrays(self.folder / f"{part}.parquet")

    def _versions(self, part: str) -> dict[str, Corpus]:
        """Return some of the books once for each column of vectors in a part."""
        arrays, header = self.arrays(part)
        some = replace(self.corpus.select(arrays.pop("id")), embed=stored_embedder(header["embed"]))
        return {key: replace(some, vectors=vectors) for key, vectors in arrays.items()}

    def budgets(self) -> dict[str, Corpus]:
        """Return a few books with vectors from each number of chunks, and from the "whole"."""
        return self._versions("budget")

    def passages(self) -> dict[int, Corpus]:
        """Return a passage of some of the books at each length, under the book's id.

        All have vectors. At a length that is not in `COUNTED_LENGTHS`, the vocabulary is empty.
        """
        embedded = self._versions("passages")
        counted = Corpus.load(self.folder / "passage_counts.parquet")
        found = {}
        for key, books in embedded.items():
            n = int(key)
            counts, vocabulary = sparse.csr_matrix((len(books), 0), dtype=np.int32), []
            if n in COUNTED_LENGTHS:
                rows = counted.rows(f"{book}:{n}" for book in books.ids)
                counts, vocabulary = counted.counts[rows], counted.vocabulary
            lengths = np.full(len(books), n)
            found[n] = replace(books, counts=counts, vocabulary=vocabulary, lengths=lengths)
        return found

"""`Corpus`: ids, metadata, a sparse matrix of counts and, optionally, vectors."""

from __future__ import annotations

import html
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from functools import cached_property, partial
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from scipy import sparse

from textdiss import parallel
from textdiss.io import storage
from textdiss.io.files import RawText, listing
from textdiss.io.markup import literal, without_maths
from textdiss.io.sheets import match_metadata
from textdiss.text import counting, embeddings
from textdiss.text.elastigrams import Elastigrams
from textdiss.text.embeddings import Embedder
from textdiss.text.tokens import Tokenizer, resolve_tokenizer

Features = str | Elastigrams
Embed = bool | storage.PathLike | Embedder | None
_PARALLEL_SIZE = 100 * 10**6  # below this many bytes, starting processes costs more than it saves


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """What the measures need to know about some texts. It keeps no running text.

    Make one with `read_corpus`, `Corpus.from_texts` or `Corpus.from_counts`.

    Attributes
    ----------
    ids
        The texts' names.
    metadata
        A table indexed by them.
    counts
        A CSR matrix of texts by features.
    vocabulary
        The features' names.
    lengths
        Tokens in each text.
    vectors
        An embedding of each text, or ``None``.
    tokenizer
        How the tokens were made; ``features`` and ``embed`` record the other two arguments.
    """

    ids: list[str]
    metadata: pd.DataFrame
    counts: sparse.csr_matrix
    vocabulary: list[str]
    lengths: np.ndarray
    vectors: np.ndarray | None = None
    tokenizer: str = "unicode"
    features: Features = "words"
    embed: Embedder | None = None

    def __post_init__(self) -> None:
        _check_texts(self.ids, self.lengths)
        if self.counts.shape != (len(self.ids), len(self.vocabulary)):
            raise ValueError("counts needs a row for each id and a column for each word.")
        self.counts.sort_indices()

    @classmethod
    def from_texts(
        cls,
        texts: Mapping[str, str],
        metadata: pd.DataFrame | None = None,
        *,
        tokenizer: str | Tokenizer = "unicode",
        features: Features = "words",
        embed: Embed = None,
    ) -> Corpus:
        """Count, and optionally embed, some strings.

        Parameters
        ----------
        texts
            Each text by its id.
        metadata
            A table with the ids as its index or in a column.
        tokenizer
            ``"unicode"``, ``"paper"``, ``"segmented"``, or a function from a string to tokens.
        features
            ``"words"``, or `Elastigrams`.
        embed
            ``True`` for the first paper's model, a model's name or folder, or an `Embedder`.

        Examples
        --------
        >>> Corpus.from_texts({"a": "Some text.", "b": "Another text."}).vocabulary
        ['text', 'another', 'some']
        """
        if not isinstance(texts, Mapping | pd.Series):
            raise TypeError("texts must be a dict from each id to its text.")
        items = list(texts.items())
        if wrong := [text_id for text_id, text in items if not isinstance(text, str)]:
            raise TypeError(f"Not a string: the text of {listing(wrong)}.")
        ids, strings = [str(text_id) for text_id, _ in items], [text for _, text in items]
        table = None if metadata is None else match_metadata(metadata, dict.fromkeys(ids, ()))
        return build(ids, strings, sum(map(len, strings)), table, tokenizer, features, embed)

    @classmethod
    def from_counts(
        cls,
        counts: Mapping[str, Mapping[str, int]],
        metadata: pd.DataFrame | None = None,
        *,
        tokenizer: str | Tokenizer = "unicode",
    ) -> Corpus:
        """Take word counts as they are. ``tokenizer`` records what made them.

        Examples
        --------
        >>> Corpus.from_counts({"a": {"some": 1, "text": 1}, "b": {"text": 2}}).lengths
        array([2, 2])
        """
        for text_id, row in counts.items():
            for word, n in row.items():
                if not (isinstance(n, Real) and 0 <= float(n) <= counting.MAX_COUNT and n % 1 == 0):
                    raise ValueError(
                        f"The count of {word!r} in {text_id!r} is {n!r}, but must be a whole "
                        f"number from 0 to {counting.MAX_COUNT:,}, never negative."
                    )
        ids = [str(text_id) for text_id in counts]
        table = None if metadata is None else match_metadata(metadata, dict.fromkeys(ids, ()))
        matrix, words = counting.to_matrix(counts.values())
        return from_matrix(matrix, words, ids, table, tokenizer=resolve_tokenizer(tokenizer)[0])

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        vectors = f", vectors from {self.embed.model}" if self.embed else ""
        return (
            f"Corpus({len(self):,} texts, {self.lengths.sum():,} tokens, "
            f"{len(self.vocabulary):,} {self.features}, tokenizer {self.tokenizer}{vectors})"
        )

    def _repr_html_(self) -> str:
        """Summarise the corpus, and show its first texts."""
        first = self.metadata.head(5).map(lambda cell: "" if cell is None else str(cell)[:40])
        first.insert(0, "tokens", self.lengths[:5], allow_duplicates=True)
        low, middle, high = np.percentile(self.lengths, [0, 50, 100])
        return without_maths(
            f"<p><b>{html.escape(repr(self))}</b><br>"
            f"Lengths from {low:,.0f} to {high:,.0f} tokens, median {middle:,.0f}.</p>"
            f"{first.to_html(border=0, index_names=False)}"
        )

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {text_id: row for row, text_id in enumerate(self.ids)}

    def rows(self, ids: Iterable[str]) -> np.ndarray:
        """Return the row of ``counts`` that each id has."""
        try:
            return np.array([self._positions[text_id] for text_id in ids], dtype=np.intp)
        except KeyError as error:
            raise KeyError(
                f"Unknown id {error.args[0]!r}. The corpus has {listing(self.ids, 5)}."
            ) from None

    def select(self, ids: Iterable[str]) -> Corpus:
        """Return the corpus of some of the texts, with the same vocabulary.

        Examples
        --------
        >>> Corpus.from_texts({"a": "one", "b": "two"}).select(["b"]).ids
        ['b']
        """
        rows = self.rows(ids)
        return replace(
            self,
            ids=[self.ids[row] for row in rows],
            metadata=self.metadata.iloc[rows],
            counts=self.counts[rows],
            lengths=self.lengths[rows],
            vectors=None if self.vectors is None else self.vectors[rows],
        )

    def save(self, path: storage.PathLike) -> None:
        """Write one Parquet file, with a format version, that `Corpus.load` reads."""
        indptr = self.counts.indptr.astype(np.int64)
        # The vocabulary is dealt out over the rows, so that it is compressed like the rest.
        shares = np.linspace(0, len(self.vocabulary), len(self) + 1).astype(np.int64)
        columns = {
            "id": pa.array(self.ids),
            "length": pa.array(self.lengths),
            "words": pa.LargeListArray.from_arrays(indptr, self.counts.indices.astype(np.int32)),
            "counts": pa.LargeListArray.from_arrays(indptr, self.counts.data),
            "vocabulary": pa.LargeListArray.from_arrays(
                shares, pa.array(self.vocabulary, "string")
            ),
        }
        if self.vectors is not None:
            columns["vector"] = storage.matrix_column(self.vectors)
        for name, values in self.metadata.items():
            try:
                columns[f"metadata:{name}"] = pa.array(values, from_pandas=True)
            except pa.ArrowException:  # Parquet has no column of mixed types
                columns[f"metadata:{name}"] = pa.array(values.astype("string"), from_pandas=True)
        grams = self.features
        header = {
            "kind": "corpus",
            "tokenizer": self.tokenizer,
            "features": grams if isinstance(grams, str) else {**asdict(grams), "vocabulary": None},
            "embed": asdict(self.embed) if self.embed else None,
        }
        storage.write_table(
            pa.table(columns),
            path,
            header,
            use_dictionary=["counts.list.element"],
            column_encoding={"words.list.element": "DELTA_BINARY_PACKED"},
        )

    @classmethod
    def load(cls, path: storage.PathLike) -> Corpus:
        """Read a corpus that `Corpus.save` wrote."""
        table, header = storage.read_table(path, kind="corpus")
        words, counts, vocabulary = (
            table[name].combine_chunks() for name in ("words", "counts", "vocabulary")
        )
        ids, names = table["id"].to_pylist(), vocabulary.flatten().to_pylist()
        parts = (counts.flatten(), words.flatten(), words.offsets)
        matrix = sparse.csr_matrix(tuple(np.array(p) for p in parts), (len(ids), len(names)))
        metadata = {
            name.removeprefix("metadata:"): (
                pd.Series(column.to_pylist())
                if pa.types.is_list(column.type)
                else column.to_pandas()
            )
            for name, column in zip(table.column_names, table.columns, strict=True)
            if name.startswith("metadata:")
        }
        grams = header["features"]
        return from_matrix(
            matrix,
            names,
            ids,
            pd.DataFrame(metadata, index=range(len(ids))),
            lengths=table["length"].to_numpy(),
            vectors=storage.column_matrix(table["vector"]) if header["embed"] else None,
            tokenizer=header["tokenizer"],
            features=grams if isinstance(grams, str) else Elastigrams(**grams),
            embed=Embedder(**header["embed"]) if header["embed"] else None,
        )


def _check_texts(ids: Sequence[str], lengths: np.ndarray) -> None:
    if not ids:
        raise ValueError("The corpus is empty: it needs at least one text.")
    if len(set(ids)) < len(ids):
        raise ValueError(
            f"Duplicate ids: {listing([i for i, n in Counter(ids).items() if n > 1])}."
        )
    if empty := [ids[row] for row in np.flatnonzero(lengths == 0).tolist()]:
        raise ValueError(f"Empty text: {listing(empty)} has no words. Remove it or fill it in.")


def from_matrix(
    counts: sparse.csr_matrix,
    vocabulary: list[str],
    ids: list[str] | None = None,
    metadata: pd.DataFrame | None = None,
    lengths: np.ndarray | None = None,
    **record: Any,
) -> Corpus:
    """Wrap a matrix of counts. Ids default to row numbers, and lengths to row sums."""
    ids = [str(row) for row in range(counts.shape[0])] if ids is None else ids
    index = pd.Index(ids, name="id")
    table = pd.DataFrame(index=index) if metadata is None else metadata.set_axis(index)
    if lengths is None:
        lengths = np.asarray(counts.sum(axis=1, dtype=np.int64)).ravel()
    return Corpus(ids, literal(table, ids), counts, vocabulary, lengths, **record)


def build(
    ids: list[str],
    texts: Iterable[str | RawText],
    size: int,
    metadata: pd.DataFrame | None,
    tokenizer: str | Tokenizer,
    features: Features,
    embed: Embed,
) -> Corpus:
    """Measure texts of ``size`` bytes in all, reading each once."""
    if features != "words" and not isinstance(features, Elastigrams):
        raise ValueError(f"features must be 'words' or td.Elastigrams(n, m), not {features!r}.")
    name, function = resolve_tokenizer(tokenizer)
    embedder = _embedder(embed)
    keep_tokens = embedder is not None or features != "words"
    work: Any = partial(counting.tokenize if keep_tokens else counting.count_words, function)
    work_size = size * (10 if name == "paper" else 1)  # that tokeniser is so much slower
    jobs = -1 if work_size > _PARALLEL_SIZE and not name.startswith("custom:") else 1
    results: Any = parallel.progress(parallel.run(work, texts, jobs=jobs), "Reading", len(ids))
    if not keep_tokens:
        return from_matrix(*counting.to_matrix(results), ids, metadata, tokenizer=name)
    tokens = list(results)
    lengths = np.array([len(text) for text in tokens])
    _check_texts(ids, lengths)
    if isinstance(features, Elastigrams):
        counts, words = counting.count_elastigrams(tokens, features)
    else:
        counts, words = counting.to_matrix(map(Counter, tokens))
    vectors = embeddings.embed(map(embedder.chunks, tokens), embedder) if embedder else None
    record = {"vectors": vectors, "tokenizer": name, "features": features, "embed": embedder}
    return from_matrix(counts, words, ids, metadata, lengths, **record)


def _embedder(embed: Embed) -> Embedder | None:
    if embed is None or isinstance(embed, Embedder):
        return embed
    if isinstance(embed, bool):
        return Embedder() if embed else None
    return Embedder(str(embed))


def check_comparable(corpus: Corpus, other: Corpus) -> None:
    """Refuse two corpora whose counts do not count the same things."""
    if corpus.tokenizer != other.tokenizer:
        raise ValueError(
            f"The corpora were tokenised differently ({corpus.tokenizer!r} and "
            f"{other.tokenizer!r}). Read both with the same tokenizer=."
        )
    if (corpus.features != "words" or other.features != "words") and (
        type(corpus.features) is not type(other.features) or corpus.vocabulary != other.vocabulary
    ):
        raise ValueError(
            "The corpora have different features. Read one with "
            "features=td.Elastigrams(n, m, vocabulary=other.vocabulary)."
        )


def stack(corpus: Corpus, other: Corpus) -> Corpus:
    """Put one corpus under another, over both vocabularies. Clashing ids get a suffix."""
    words = list(dict.fromkeys(corpus.vocabulary + other.vocabulary))
    parts = [counting.columns_for(c.counts, c.vocabulary, words) for c in (corpus, other)]
    taken, suffix = set(corpus.ids), ""
    while not taken.isdisjoint(i + suffix for i in other.ids):
        suffix += " (other)"
    ids = corpus.ids + [i + suffix for i in other.ids]
    both = corpus.vectors is not None and other.vectors is not None and corpus.embed == other.embed
    return from_matrix(
        sparse.vstack(parts, format="csr"),
        words,
        ids,
        lengths=np.concatenate([corpus.lengths, other.lengths]),
        vectors=np.vstack([corpus.vectors, other.vectors]) if both else None,  # type: ignore[list-item]
        tokenizer=corpus.tokenizer,
        features=corpus.features,
        embed=corpus.embed if both else None,
    )

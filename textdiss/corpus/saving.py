"""The layout of a saved corpus: a Parquet table with a row for each text."""

from dataclasses import asdict
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from textdiss import storage
from textdiss.corpus.running_text import RunningText, packed
from textdiss.storage import PathLike
from textdiss.text.embeddings import embedder_fields, stored_embedder
from textdiss.text.features import Characters, Elastigrams
from textdiss.text.tokens import TOKENIZERS


def write(path: PathLike, corpus: Any, text: RunningText | None) -> None:
    """Write a `Corpus`, with its running text if that is given."""
    counts = corpus.counts
    indptr = counts.indptr.astype(np.int64)
    # The vocabulary is spread over the rows, so that it is compressed like the rest.
    shares = np.linspace(0, len(corpus.vocabulary), len(corpus.ids) + 1).astype(np.int64)
    columns = {
        "id": pa.array(corpus.ids),
        "length": pa.array(corpus.lengths),
        "words": pa.LargeListArray.from_arrays(indptr, counts.indices.astype(np.int32)),
        "counts": pa.LargeListArray.from_arrays(indptr, counts.data),
        "vocabulary": pa.LargeListArray.from_arrays(shares, pa.array(corpus.vocabulary, "string")),
    }
    if text:
        columns["text"] = pa.array(map(packed, text.strings()), pa.large_binary())
    if corpus.vectors is not None:
        columns["vector"] = storage.matrix_column(corpus.vectors)
    for name, values in corpus.metadata.items():
        try:
            columns[f"metadata:{name}"] = pa.array(values, from_pandas=True)
        except pa.ArrowException:  # Parquet has no column of mixed types
            columns[f"metadata:{name}"] = pa.array(values.astype("string"), from_pandas=True)
    features = corpus.features
    if isinstance(features, Elastigrams):
        features = {**asdict(features), "vocabulary": None}
    elif isinstance(features, Characters):
        features = {"characters": features.n}
    recorded = ("tokenizer", "relative", "selection", "is_word_list")
    header = {name: getattr(corpus, name) for name in recorded}
    header |= {
        "features": features,
        "embed": embedder_fields(corpus.embed) if corpus.embed else None,
    }
    storage.write_table(
        pa.table(columns),
        path,
        {"kind": "corpus", **header},
        use_dictionary=["counts.list.element"],
        column_encoding={"words.list.element": "DELTA_BINARY_PACKED"},
    )


def read(path: PathLike) -> dict[str, Any]:
    """Undo `write`, and return the arguments of `from_matrix`."""
    table, header = storage.read_table(path, kind="corpus")
    ids, names = table["id"].to_pylist(), pc.list_flatten(table["vocabulary"]).to_pylist()
    indptr = np.append(0, np.cumsum(pc.list_value_length(table["words"]).to_numpy()))
    parts = []
    for name in ("counts", "words"):  # each is given up once it is copied, to save memory
        parts.append(np.concatenate([chunk.flatten() for chunk in table[name].chunks]))
        table = table.drop_columns(name)
        pa.default_memory_pool().release_unused()
    matrix = sparse.csr_matrix((*parts, indptr), (len(ids), len(names)))
    columns = {
        name.removeprefix("metadata:"): (
            pd.Series(column.to_pylist()) if pa.types.is_list(column.type) else column.to_pandas()
        )
        for name, column in zip(table.column_names, table.columns, strict=True)
        if name.startswith("metadata:")
    }
    has_vectors = "vector" in table.column_names
    features, text = header["features"], None
    if "characters" in features:
        features = Characters(features["characters"])
    elif features != "words":
        features = Elastigrams(**features)
    if "text" in table.column_names:
        tokenizer = TOKENIZERS.get(header["tokenizer"])
        text = RunningText.of_whole_texts(table["text"].to_pylist(), tokenizer)
    return {
        "counts": matrix,
        "vocabulary": names,
        "ids": ids,
        "metadata": pd.DataFrame(columns, index=range(len(ids))),
        "lengths": table["length"].to_numpy(),
        "text": text,
        "vectors": storage.column_matrix(table["vector"]) if has_vectors else None,
        "tokenizer": header["tokenizer"],
        "features": features,
        "embed": stored_embedder(header["embed"]) if header["embed"] else None,
        "relative": header.get("relative", False),
        "selection": header.get("selection"),
        "is_word_list": header.get("is_word_list", False),
    }

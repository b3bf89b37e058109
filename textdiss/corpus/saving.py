"""The layout of a saved corpus: a Parquet table with a row for each text."""

from collections.abc import Mapping
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from scipy import sparse

from textdiss import storage
from textdiss.storage import PathLike


class Arrays(NamedTuple):
    """What the table holds. How the texts were measured is in its header."""

    ids: list[str]
    metadata: pd.DataFrame
    counts: sparse.csr_matrix
    vocabulary: list[str]
    lengths: np.ndarray
    vectors: np.ndarray | None


def write(
    path: PathLike, arrays: Arrays, header: Mapping[str, Any], texts: list[bytes] | None
) -> None:
    """Write a corpus, with its ``texts`` in UTF-8 if they are given."""
    counts = arrays.counts
    indptr = counts.indptr.astype(np.int64)
    # The vocabulary is dealt out over the rows, so that it is compressed like the rest.
    shares = np.linspace(0, len(arrays.vocabulary), len(arrays.ids) + 1).astype(np.int64)
    columns = {
        "id": pa.array(arrays.ids),
        "length": pa.array(arrays.lengths),
        "words": pa.LargeListArray.from_arrays(indptr, counts.indices.astype(np.int32)),
        "counts": pa.LargeListArray.from_arrays(indptr, counts.data),
        "vocabulary": pa.LargeListArray.from_arrays(shares, pa.array(arrays.vocabulary, "string")),
    }
    if texts:
        columns["text"] = pa.array(texts, pa.large_binary())
    if arrays.vectors is not None:
        columns["vector"] = storage.matrix_column(arrays.vectors)
    for name, values in arrays.metadata.items():
        try:
            columns[f"metadata:{name}"] = pa.array(values, from_pandas=True)
        except pa.ArrowException:  # Parquet has no column of mixed types
            columns[f"metadata:{name}"] = pa.array(values.astype("string"), from_pandas=True)
    storage.write_table(
        pa.table(columns),
        path,
        {"kind": "corpus", **header},
        use_dictionary=["counts.list.element"],
        column_encoding={"words.list.element": "DELTA_BINARY_PACKED"},
    )


def read(path: PathLike) -> tuple[Arrays, dict[str, Any], list[bytes] | None]:
    """Undo `write`."""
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
    metadata = pd.DataFrame(columns, index=range(len(ids)))
    vectors = storage.column_matrix(table["vector"]) if header["embed"] else None
    texts = table["text"].to_pylist() if "text" in table.column_names else None
    return Arrays(ids, metadata, matrix, names, table["length"].to_numpy(), vectors), header, texts

"""Files that are either whole or absent, and that say which format they are in."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

from textdiss.io.output import PathLike, atomic

# Version 2 added optional entries to a corpus's header, so version 1 needs no migration.
FORMAT_VERSION = 2
CACHE_VERSION = 1  # part of a cache's file name
_ROWS_AT_ONCE = 512


def fingerprint(*parts: str | bytes) -> str:
    """Return the SHA-256 of the parts, for use as a cache key."""
    digest = hashlib.sha256()
    for part in parts:
        digest.update(part.encode() if isinstance(part, str) else part)
        digest.update(b"\0")
    return digest.hexdigest()


def write_table(table: pa.Table, path: PathLike, header: Mapping[str, Any], **options: Any) -> None:
    """Write a Parquet table, with page checksums, the format version and a JSON header."""
    stamp = json.dumps({"format_version": FORMAT_VERSION, **header})
    table = table.replace_schema_metadata({**(table.schema.metadata or {}), b"textdiss": stamp})
    options = {"compression": "zstd", "compression_level": 15, **options}
    with atomic(path) as scratch, scratch.open("wb") as file:
        pq.write_table(table, file, write_page_checksum=True, **options)


def read_table(path: PathLike, kind: str) -> tuple[pa.Table, dict[str, Any]]:
    """Read what `write_table` wrote, or say why the file cannot be trusted."""
    path = Path(path).expanduser()
    if not path.is_file():
        raise FileNotFoundError(f"{path} does not exist.")
    try:
        with path.open("rb") as stream:  # Arrow cannot open a path that is not UTF-8
            file = pq.ParquetFile(stream, page_checksum_verification=True)
            header = json.loads(file.schema_arrow.metadata[b"textdiss"])
            version = header["format_version"]
            # Decoding all the rows at once would take several times the table's memory.
            table = pa.Table.from_batches(file.iter_batches(_ROWS_AT_ONCE), file.schema_arrow)
    except (pa.ArrowException, OSError, KeyError, TypeError, ValueError) as error:
        raise ValueError(
            f"{path} is damaged or was not written by textdiss. Restore it or prepare it again."
        ) from error
    if version > FORMAT_VERSION:
        raise ValueError(
            f"{path} has format version {version}, and this textdiss reads up to "
            f"{FORMAT_VERSION}. Upgrade textdiss."
        )
    if header.get("kind") != kind:
        raise ValueError(f"{path} holds a {header.get('kind')}, not a {kind}.")
    return table, header


def matrix_column(matrix: np.ndarray) -> pa.Array:
    """Make a column that holds one row of a matrix in each cell."""
    return pa.FixedSizeListArray.from_arrays(pa.array(matrix.ravel()), matrix.shape[1])


def column_matrix(column: pa.ChunkedArray) -> np.ndarray:
    """Undo `matrix_column`."""
    return np.array(column.combine_chunks().flatten()).reshape(len(column), -1)


def write_arrays(path: PathLike, columns: Mapping[str, Any], **header: Any) -> None:
    """Write named vectors and matrices that have the same number of rows."""
    arrays = {name: np.asarray(values) for name, values in columns.items()}
    table = pa.table({k: matrix_column(v) if v.ndim == 2 else v for k, v in arrays.items()})
    write_table(table, path, {"kind": "table", **header}, use_dictionary=False)


def read_arrays(
    path: PathLike, kind: str = "table"
) -> tuple[dict[str, np.ndarray], dict[str, Any]]:
    """Undo `write_arrays`."""
    table, header = read_table(path, kind)
    return {
        name: column_matrix(column)
        if pa.types.is_fixed_size_list(column.type)
        else column.to_numpy()
        for name, column in zip(table.column_names, table.columns, strict=True)
    }, header


def cache_folder() -> Path:
    """Return where downloads and unfinished work are kept: ``TEXTDISS_CACHE``, if set."""
    import pooch

    return Path(os.environ.get("TEXTDISS_CACHE") or pooch.os_cache("textdiss")).expanduser()


class Cache:
    """Bytes by key, in SQLite, so that a killed process loses only the entry in hand."""

    def __init__(self, name: str) -> None:
        self.path = cache_folder() / f"{name}-v{CACHE_VERSION}.sqlite"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        with self._connect() as connection:
            connection.execute("CREATE TABLE IF NOT EXISTS cache (key TEXT PRIMARY KEY, value)")

    @contextmanager
    def _connect(self) -> Iterator[sqlite3.Connection]:
        try:
            with closing(sqlite3.connect(self.path, timeout=60)) as connection, connection:
                yield connection
        except sqlite3.Error as error:
            raise OSError(
                f"Cannot use the cache {self.path}: {error}. Free some space, delete that "
                "file if it is damaged, or set TEXTDISS_CACHE to another folder."
            ) from error

    def get_many(self, keys: Iterable[str]) -> dict[str, bytes]:
        """Return the entries that are kept, of those asked for."""
        query = "SELECT key, value FROM cache WHERE key = ?"
        with self._connect() as connection:
            return dict(row for key in keys for row in connection.execute(query, (key,)))

    def update(self, entries: Mapping[str, bytes]) -> None:
        """Keep all of the entries, or none."""
        with self._connect() as connection:
            connection.executemany("INSERT OR REPLACE INTO cache VALUES (?, ?)", entries.items())

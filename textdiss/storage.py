"""Files that are either whole or absent, and that say which format they are in."""

import hashlib
import json
import os
import shutil
import tempfile
import uuid
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
import pyarrow as pa
import pyarrow.parquet as pq

# Version 2 added optional entries to a corpus's header, and version 3 an optional column of its
# texts. So an earlier version needs no migration.
FORMAT_VERSION = 3
_ROWS_AT_ONCE = 512
PathLike = str | os.PathLike[str]
_OPEN_STREAMS = ("/dev/stdout", "/dev/stderr", "/dev/fd/", "/proc/self/fd/")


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


def is_stream(path: PathLike) -> bool:
    """Whether a path is a pipe or a device, which can be written to but not replaced."""
    path = Path(path).expanduser()
    is_special = path.exists() and not (path.is_file() or path.is_dir())
    return is_special or path.as_posix().startswith(_OPEN_STREAMS)


def check_folder(folder: PathLike) -> Path:
    """Return a folder's path, if it is there or can be made, and files can be written in it."""
    folder = Path(folder).expanduser()
    nearest = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not nearest.is_dir():
        raise NotADirectoryError(f"Cannot write in {folder}: {nearest} is a file, not a folder.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise PermissionError(f"Cannot write in {folder}: you have no permission.")
    return folder


def check_output(path: PathLike) -> Path:
    """Return the file that writing to ``path`` would replace, or say why it cannot be written."""
    if os.fspath(path).endswith(("/", os.sep)):
        raise IsADirectoryError(f"Cannot write {path}: it is a folder. Name a file.")
    path = Path(path).expanduser()
    if is_stream(path):
        return path
    target = Path(os.path.realpath(path))
    if target.is_dir():
        raise IsADirectoryError(f"Cannot write {path}: it is a folder. Name a file.")
    if target.exists() and not os.access(target, os.W_OK):
        raise PermissionError(f"Cannot write {path}: it is read-only.")
    check_folder(target.parent)
    return target


@contextmanager
def atomic(path: PathLike) -> Iterator[Path]:
    """Yield a scratch path, whose contents go to ``path`` only if the block succeeds.

    A link stays a link, and a file that is replaced keeps its permissions.
    """
    target = check_output(path)
    streaming = is_stream(target)
    folder = Path(tempfile.gettempdir()) if streaming else target.parent
    scratch = folder / f".{uuid.uuid4().hex[:12]}{Path(path).suffix}"
    try:
        folder.mkdir(parents=True, exist_ok=True)
        scratch.touch(0o600 if target.exists() else 0o666, exist_ok=False)
        yield scratch
        if streaming:
            with scratch.open("rb") as whole, target.open("ab") as stream:
                shutil.copyfileobj(whole, stream)
        else:
            if target.exists():
                shutil.copymode(target, scratch)
            scratch.replace(target)
    except BrokenPipeError:
        raise
    except OSError as error:
        raise OSError(f"Cannot write {path}: {error.strerror or error}") from error
    finally:
        if scratch.exists():
            scratch.unlink()

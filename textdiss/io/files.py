"""A file of input, on disk or in an archive, and what its name says that it holds."""

import bz2
import gzip
import io
import lzma
import os
import sys
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path, PurePath

from textdiss import limits
from textdiss.messages import Unreadable

RECORD_SUFFIXES = {".json", ".jsonl", ".ndjson", ".parquet"}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", *RECORD_SUFFIXES}
_DECOMPRESSORS: dict[str, Callable] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}


@dataclass(frozen=True)
class File:
    """A file that was found.

    Attributes
    ----------
    path
        Its path within the source, which gives its id.
    name
        What a message calls it.
    size, stored
        How many bytes it has, and a function that returns them, compressed as they may be.
    """

    path: PurePath
    name: str
    size: int
    stored: Callable[[], bytes]

    @property
    def is_compressed(self) -> bool:
        return self.path.suffix.lower() in _DECOMPRESSORS

    @property
    def bare_path(self) -> PurePath:
        """Its path without any ending such as ``.gz``."""
        return self.path.with_suffix("") if self.is_compressed else self.path

    @property
    def suffix(self) -> str:
        """The ending that tells its format."""
        return self.bare_path.suffix.lower()

    def read(self) -> bytes:
        """Return its bytes, decompressed, if they are within the limits."""
        limits.check_file_size(self.name, self.size)
        if not self.is_compressed:
            return self.stored()
        most = int(min(limits.MAX_FILE_BYTES, limits.most_unpacked(self.size), sys.maxsize - 1))
        try:
            with _DECOMPRESSORS[self.path.suffix.lower()](io.BytesIO(self.stored())) as stream:
                data = stream.read(most + 1)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise Unreadable(f"{self.name} is damaged: {error}") from error
        limits.check_file_size(self.name, len(data))
        limits.check_expansion(self.name, self.size, len(data))
        return data


def printable(name: object) -> str:
    r"""Spell the bytes of a file name that are not UTF-8 like ``\xe9``, so that it can be saved."""
    return os.fsencode(str(name)).decode("utf-8", "backslashreplace")


def on_disk(path: Path, within: PurePath | None = None) -> File:
    """Describe a file on disk. ``within`` is its path within the source; by default, its name."""
    if not path.is_file():
        raise FileNotFoundError(f"{printable(path)} does not exist, or is not a file.")
    within = within or PurePath(path.name)
    return File(within, printable(path), path.stat().st_size, path.read_bytes)

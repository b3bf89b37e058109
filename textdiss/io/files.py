"""A file of input, on disk or in an archive, and the parts of a zipped format such as docx."""

import bz2
import gzip
import io
import lzma
import os
import posixpath
import shutil
import stat
import sys
import tarfile
import tempfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath
from typing import IO
from urllib.parse import unquote

from textdiss import limits
from textdiss.messages import LeftOutWarning, Unreadable, listing, warn

TEXT_SUFFIXES = {".txt", ".text", ".md", ""}
XML_SUFFIXES, HTML_SUFFIXES = {".xml", ".tei"}, {".html", ".htm", ".xhtml"}
CONLLU_SUFFIXES, VERTICAL_SUFFIXES = {".conllu", ".conll", ".conllup"}, {".vrt", ".vert"}
COLLECTION_SUFFIXES = XML_SUFFIXES | CONLLU_SUFFIXES | VERTICAL_SUFFIXES  # may hold several texts
DOCUMENT_SUFFIXES = {*COLLECTION_SUFFIXES, *HTML_SUFFIXES, ".docx", ".epub", ".pdf"}
RECORD_SUFFIXES = {".json", ".jsonl", ".ndjson", ".parquet"}
TABLE_SUFFIXES = {".csv", ".tsv", ".tab", ".xlsx", *RECORD_SUFFIXES}
_DECOMPRESSORS: dict[str, Callable] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_TAR_ENDINGS = (".tar", ".tgz", ".tbz2", ".txz", ".tar.gz", ".tar.bz2", ".tar.xz")
_UTF8_FLAG = 0x800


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


def is_archive(path: Path) -> bool:
    """Whether a file is named like a zip or a tar archive."""
    return path.name.lower().endswith((".zip", *_TAR_ENDINGS))


def members(path: Path, stack: ExitStack) -> list[File]:
    """List the files of an archive. They can be read until ``stack`` is closed."""
    files, links = (_in_zip if path.suffix.lower() == ".zip" else _in_tar)(path, stack)
    if links:
        warn(f"Skipped, as links inside {printable(path)}: {listing(links)}.", LeftOutWarning)
    return files


def _in_zip(path: Path, stack: ExitStack) -> tuple[list[File], list[str]]:
    where = printable(path)
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except zipfile.BadZipFile as error:
        raise ValueError(f"{where} is damaged or is not a zip file.") from error
    total = sum(member.file_size for member in archive.infolist())
    limits.check_archive_size(where, total)
    limits.check_expansion(where, path.stat().st_size, total)
    files, links = [], []
    for member in archive.infolist():
        name = _zip_name(member)
        if stat.S_ISLNK(member.external_attr >> 16):
            links.append(name)
        elif not name.endswith("/"):
            read = partial(read_member, archive, member.filename)
            files.append(File(PurePosixPath(name), f"{name} in {where}", member.file_size, read))
    return files, links


def _zip_name(member: zipfile.ZipInfo) -> str:
    """A Mac writes names in decomposed UTF-8 without saying so, and Windows may use backslashes."""
    name = member.filename.replace("\\", "/")
    if member.flag_bits & _UTF8_FLAG:
        return name
    try:
        return unicodedata.normalize("NFC", name.encode("cp437").decode("utf-8"))
    except UnicodeError:
        return name


def read_member(archive: zipfile.ZipFile, member: str) -> bytes:
    """Read one file of a zip, and no more bytes than the zip says that it has."""
    try:
        with archive.open(member) as stream:
            return stream.read(archive.getinfo(member).file_size + 1)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError, KeyError) as error:
        raise Unreadable(f"Cannot unpack {member} from {archive.filename}: {error}") from error


def _in_tar(path: Path, stack: ExitStack) -> tuple[list[File], list[str]]:
    """A compressed tar can only be read from its start, so one pass copies it to a scratch file."""
    where, packed_size = printable(path), path.stat().st_size
    scratch = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
    files, links = [], []
    try:
        with tarfile.open(path) as archive:
            for member in archive:
                start, name = scratch.tell(), f"{printable(member.name)} in {where}"
                limits.check_archive_size(where, start + member.size)
                limits.check_expansion(where, packed_size, start + member.size)
                if member.isfile() and (stream := archive.extractfile(member)):
                    shutil.copyfileobj(stream, scratch)
                    read = partial(_read_part, scratch, start, member.size)
                    files.append(File(PurePosixPath(member.name), name, member.size, read))
                elif member.issym() or member.islnk():
                    links.append(member.name)
    except (tarfile.TarError, lzma.LZMAError, zlib.error, EOFError) as error:
        raise ValueError(f"{where} is damaged or is not a tar archive.") from error
    return files, links


def _read_part(file: IO[bytes], start: int, size: int) -> bytes:
    file.seek(start)
    return file.read(size)


def open_package(data: bytes, name: str, kind: str) -> zipfile.ZipFile:
    """Open a docx, xlsx or EPUB file, which is a zip, if its parts are within the limits."""
    try:
        package = zipfile.ZipFile(io.BytesIO(data))
    except zipfile.BadZipFile as error:
        raise Unreadable(f"{name} is damaged, is locked, or is not {kind}.") from error
    package.filename = name
    total = sum(member.file_size for member in package.infolist())
    limits.check_file_size(name, total)
    limits.check_expansion(name, len(data), total)
    return package


def linked_part(part: str, link: str) -> str:
    """Return the path in a package to which a link in one of its parts leads."""
    path = posixpath.join(posixpath.dirname(part), unquote(link))
    return posixpath.normpath(path).lstrip("/")

"""Find the text files in a folder, a zip or a list, and decode them."""

import re
import stat
import warnings
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePath, PurePosixPath

import charset_normalizer

from textdiss import limits
from textdiss.io.boilerplate import strip_boilerplate
from textdiss.io.storage import PathLike

TEXT_SUFFIXES = {".txt", ".text", ".md", ""}
_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "icon\r"}
_SIGNATURES = {
    b"%PDF-": "a PDF",
    b"PK\x03\x04": "a Word file or another zipped format",
    b"\xd0\xcf\x11\xe0": "a Word or Excel 97 file",
    b"{\\rtf": "an RTF file",
}


def listing(names: Sequence[object], most: int = 10) -> str:
    """Name the first few of some things, for a message."""
    more = f" and {len(names) - most} more" if len(names) > most else ""
    return ", ".join(map(repr, map(str, names[:most]))) + more


def decode(data: bytes, name: str, encoding: str | None = None, code_page: str = "cp1252") -> str:
    """Turn a file's bytes into text with plain line ends; errors mention ``name``.

    Without ``encoding``, the file may be in UTF-8, UTF-16 or ``code_page``.
    """
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise ValueError(f"{name} is {kind}, not plain text. Save it as .txt first.")
    if encoding is None:
        match = charset_normalizer.from_bytes(data, cp_isolation=["utf_8", "utf_16", code_page])
        if (best := match.best()) is None:
            raise ValueError(
                f"{name} is not UTF-8, UTF-16 or Windows-1252 text. "
                "Name its encoding with encoding= (--encoding), for example cp1251 or gb18030."
            )
        text = str(best)
    else:
        try:
            text = data.decode(encoding)
        except (UnicodeError, LookupError) as error:
            raise ValueError(f"Cannot read {name} as {encoding}: {error}") from error
    if "\r" in text:
        text = re.sub(r"\r+\n?", _line_ends, text) if "\r\r" in text else text.replace("\r\n", "\n")
    return text.replace("\r", "\n").lstrip("\ufeff")


def _line_ends(match: re.Match[str]) -> str:
    """Read CR CR LF, left by converting a file twice, as one line end."""
    return "\n" if match[0].endswith("\n") else match[0]


def read_bytes(path: Path) -> bytes:
    """Read a file that is within the size limit."""
    _check_size(str(path), path.stat().st_size)
    return path.read_bytes()


def _check_size(name: str, size: int) -> None:
    if size > limits.MAX_FILE_BYTES:
        raise ValueError(
            f"{name} has {size:,} bytes, over the limit of {limits.MAX_FILE_BYTES:,} for one "
            "file. Split it, or raise textdiss.limits.MAX_FILE_BYTES."
        )


@dataclass(frozen=True)
class RawText:
    """A file's bytes, to be decoded by whichever process counts its words."""

    name: str
    data: bytes
    encoding: str | None = None

    def text(self) -> str:
        """Return the text, without Project Gutenberg's boilerplate."""
        return strip_boilerplate(decode(self.data, self.name, self.encoding))


@dataclass(frozen=True)
class TextFile:
    """A file that was found: its path within the source, and how to read it."""

    path: PurePath
    name: str
    size: int
    read: Callable[[], bytes]


@contextmanager
def find_texts(
    source: PathLike | Sequence[PathLike], skip: Path | None = None
) -> Iterator[dict[str, TextFile]]:
    """Yield the text files of a source by id. ``skip`` is a file that is not a text."""
    with ExitStack() as stack:
        if isinstance(source, Sequence) and not isinstance(source, str):
            files, label = [_on_disk(Path(p), Path(p)) for p in source], "The list of files"
        elif (root := Path(source).expanduser()).is_dir():
            visible = [p for p in root.rglob("*") if not _hidden(p.relative_to(root))]
            paths = [p for p in visible if not (p.is_dir() or (skip and p.samefile(skip)))]
            files = _only_texts([_on_disk(p, p.relative_to(root)) for p in paths])
            label = str(root)
        elif root.suffix.lower() == ".zip" and root.exists():
            files, label = _only_texts(_in_zip(root, stack)), str(root)
        else:
            files, label = [_on_disk(root, PurePath(root.name))], str(root)
        if not files:
            raise ValueError(f"{label} holds no plain text files (.txt, .text or .md).")
        for file in files:
            _check_size(file.name, file.size)
        yield _by_id(files)


def _on_disk(path: Path, within: PurePath) -> TextFile:
    if not path.is_file():
        raise FileNotFoundError(f"{path} does not exist, or is not a file.")
    return TextFile(within, str(path), path.stat().st_size, path.read_bytes)


def _hidden(path: PurePath) -> bool:
    return any(p.startswith((".", "~$")) or p.lower() in _SYSTEM_FILES for p in path.parts)


def _in_zip(path: Path, stack: ExitStack) -> list[TextFile]:
    try:
        archive = stack.enter_context(zipfile.ZipFile(path))
    except zipfile.BadZipFile as error:
        raise ValueError(f"{path} is damaged or is not a zip file.") from error
    members = [
        m
        for m in archive.infolist()
        if not (m.is_dir() or stat.S_ISLNK(m.external_attr >> 16))
        and not _hidden(PurePosixPath(m.filename))
    ]
    if (size := sum(m.file_size for m in members)) > limits.MAX_ARCHIVE_BYTES:
        raise ValueError(
            f"{path} unpacks to {size:,} bytes, over the limit of {limits.MAX_ARCHIVE_BYTES:,}. "
            "Unpack it and pass the folder, or raise textdiss.limits.MAX_ARCHIVE_BYTES."
        )
    return [
        TextFile(
            PurePosixPath(m.filename),
            f"{m.filename} in {path}",
            m.file_size,
            partial(read_member, archive, m.filename),
        )
        for m in members
    ]


def read_member(archive: zipfile.ZipFile, member: str) -> bytes:
    """Read one file of a zip."""
    try:
        return archive.read(member)
    except (zipfile.BadZipFile, zlib.error, RuntimeError, EOFError) as error:
        raise ValueError(f"Cannot unpack {member} from {archive.filename}: {error}") from error


def _only_texts(files: list[TextFile]) -> list[TextFile]:
    files = sorted(files, key=lambda file: file.path.with_suffix("").parts)
    if others := [f.path for f in files if f.path.suffix.lower() not in TEXT_SUFFIXES]:
        warnings.warn(
            f"Skipped, as not plain text: {listing(others)}. Save as .txt to include.",
            stacklevel=5,
        )
    return [file for file in files if file.path.suffix.lower() in TEXT_SUFFIXES]


def _by_id(files: list[TextFile]) -> dict[str, TextFile]:
    """Call a file by its stem, with its folders as well if another has the same stem."""
    stems = Counter(file.path.stem for file in files)
    found: dict[str, TextFile] = {}
    for file in files:
        name = (
            file.path.stem if stems[file.path.stem] == 1 else file.path.with_suffix("").as_posix()
        )
        if name in found:
            raise ValueError(f"{found[name].name} and {file.name} would both have the id {name!r}.")
        found[name] = file
    return found

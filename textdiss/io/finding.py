"""Find the files that a source names: folders, archives, patterns and single files."""

import glob
import os
import re
from collections import Counter, deque
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path, PurePath

from textdiss import limits
from textdiss.io.files import (
    DOCUMENT_SUFFIXES,
    TABLE_SUFFIXES,
    TEXT_SUFFIXES,
    File,
    is_archive,
    members,
    on_disk,
    printable,
)
from textdiss.io.frequencies import has_stylo_name
from textdiss.messages import InputWarning, LeftOutWarning, listing, warn
from textdiss.storage import PathLike

_SYSTEM_FILES = {"__macosx", "thumbs.db", "desktop.ini", "$recycle.bin", "icon\r", "_success"}
# A text may be called "Licence to kill" or "Authors", so some names count only in capitals.
_ABOUT_THE_FOLDER = re.compile(
    r"(?i:[\d_ ]*(read[ _-]?me|lisez-?moi|liesmich)([._ -].*)?|licen[cs]es?([._-]cc.*)?|copying"
    r"|changelog|stylo_config|wordlist|features_analyzed_.*)"
    r"|(LICEN[CS]E|COPYING)[._-].*|AUTHORS|CITATION|CODE_OF_CONDUCT|CONTRIBUTING|COPYRIGHT|NOTICE"
)
_FORMATS = "plain text, TEI, HTML, docx, EPUB, PDF, CoNLL-U or the vertical format"
_LONGEST_NAME = 256
_WILDCARD = re.compile(r"[*?\[]")


@dataclass
class Found:
    """The files of a source: those of running text, and tables with a text in each row.

    ``optional`` names the documents that lay beside plain text. The folder may be meant for the
    plain text alone, so one of them that cannot be read is skipped, and stops nothing. A file that
    was ``named``, and not found by a search, is never taken for a mere catalogue.
    """

    texts: list[File] = field(default_factory=list)
    tables: list[File] = field(default_factory=list)
    optional: set[str] = field(default_factory=set)
    named: set[str] = field(default_factory=set)
    apparatus: bool = False  # whether a README is wanted

    def wanted(self, files: list[File]) -> list[File]:
        """Leave out the files that only tell of the others, unless there are no others."""
        notes = [file.path for file in files if _ABOUT_THE_FOLDER.fullmatch(file.bare_path.stem)]
        if self.apparatus or len(notes) in (0, len(files)):
            return files
        warn(
            f"Skipped, as no text: {listing(notes)}. To read it, pass apparatus=True "
            "(--apparatus).",
            LeftOutWarning,
        )
        skipped = set(notes)
        return [file for file in files if file.path not in skipped]


@contextmanager
def find(
    source: PathLike | Sequence[PathLike], skip: Path | None = None, apparatus: bool = False
) -> Iterator[Found]:
    """Yield the files of a source. ``skip`` is a file that is not one of them."""
    is_list = not isinstance(source, str | os.PathLike)
    given = [source] if isinstance(source, str | os.PathLike) else list(source)
    found = Found(apparatus=apparatus)
    with ExitStack() as stack:
        for item in map(os.path.expanduser, given):
            if os.path.exists(item):  # unlike Path.exists, it takes a name of any length
                found.named.add(printable(Path(item)))
                _add(Path(item), Path(item) if is_list else None, skip, found, stack)
            else:
                _add_matches(item, is_list, skip, found, stack)
        if not (found.texts or found.tables):
            raise ValueError("The list of files is empty.")
        for file in found.texts + found.tables:
            limits.check_file_size(file.name, file.size)
        yield found


def _add(
    path: Path, within: Path | None, skip: Path | None, found: Found, stack: ExitStack
) -> None:
    """Add a folder, an archive or a file. Among others, it is known by the path ``within``."""
    if path.is_dir():
        files = _described(_walk(path), path, skip)
    elif is_archive(path):
        files = [file for file in members(path, stack) if not _is_hidden(file.path)]
    else:
        file = on_disk(path, within)
        if not (within and skip and path.samefile(skip)):
            (found.tables if file.suffix in TABLE_SUFFIXES else found.texts).append(file)
        return
    if within:
        files = [replace(file, path=within / file.path) for file in files]
    _choose(files, printable(path), found)


def _described(paths: list[Path], home: Path, skip: Path | None) -> list[File]:
    if broken := [path for path in paths if not path.is_file()]:
        warn(f"Skipped, as a broken link or no ordinary file: {listing(broken)}.", LeftOutWarning)
    wanted = [path for path in paths if path.is_file() and not (skip and path.samefile(skip))]
    if plots := [path for path in wanted if _is_plot(path)]:
        warn(f"Skipped, as a plot that Matplotlib drew: {listing(plots)}.", LeftOutWarning)
    return [on_disk(path, path.relative_to(home)) for path in wanted if path not in plots]


def _add_matches(
    item: str, is_list: bool, skip: Path | None, found: Found, stack: ExitStack
) -> None:
    """Add the matches of a pattern. If it gives their ending, they may have any."""
    pattern = Path(item)
    home = next(filter(os.path.isdir, pattern.parents), Path())
    rest, paths = str(pattern.relative_to(home)), []
    is_pattern = _WILDCARD.search(rest)
    for match in map(Path, glob.glob(rest, root_dir=home, recursive=True) if is_pattern else []):
        if not _is_hidden(match):
            paths += _walk(home / match) if (home / match).is_dir() else [home / match]
    if not paths:
        name = printable(item if len(item) < _LONGEST_NAME else f"{item[:60]}…")
        problem = f"No file matches the pattern {name}" if is_pattern else f"{name} does not exist"
        advice = " For texts in strings, use td.Corpus.from_texts(dict(enumerate(texts)))."
        raise FileNotFoundError(f"{problem}.{advice if is_list or ' ' in item else ''}")
    # A file may match twice: by itself and by its folder, or through a link to its folder.
    deepest_first = sorted(paths, key=lambda path: (-len(path.parts), path))
    paths = sorted({path.parent.resolve() / path.name: path for path in deepest_first}.values())
    if pattern.suffix and not _WILDCARD.search(pattern.suffix):
        matches = Found(optional=found.optional, apparatus=found.apparatus)
        for path in paths:
            _add(path, path if is_list else path.relative_to(home), skip, matches, stack)
        found.texts += found.wanted(matches.texts)
        found.tables += matches.tables
    else:
        _choose(_described(paths, home, skip), printable(pattern), found)


def _is_hidden(path: PurePath) -> bool:
    return any(
        (part.startswith((".", "~$")) and part != "..") or part.lower() in _SYSTEM_FILES
        for part in path.parts
    )


def _walk(root: Path) -> list[Path]:
    """List the visible files under a folder. Links to folders are followed, each folder once."""
    files, repeats = [], []
    seen, waiting = set(root.resolve().parents), deque([root])
    while waiting:
        folder = waiting.popleft()
        if folder.resolve() in seen:
            repeats.append(folder)
            continue
        seen.add(folder.resolve())
        for path in sorted(folder.iterdir()):
            if _is_hidden(PurePath(path.name)):
                continue
            if not path.is_dir():
                files.append(path)
            elif path.is_symlink():
                waiting.append(path)  # last, so that a folder is known by its real name
            else:
                waiting.appendleft(path)
    if repeats:
        warn(
            f"Skipped, as links to a folder that is read already, or above: {listing(repeats)}.",
            LeftOutWarning,
        )
    return files


def _is_plain(file: File) -> bool:
    return file.suffix in TEXT_SUFFIXES and not file.is_compressed


def _choose(files: list[File], where: str, found: Found) -> None:
    """Add to ``found`` the texts among some files or, if there are none, the tables."""
    files = sorted(
        found.wanted(files), key=lambda file: (_without_suffix(file).parts, file.path.name)
    )
    readable = TEXT_SUFFIXES | DOCUMENT_SUFFIXES
    # A browser saves the parts of page.html in page_files.
    pages = (file.path for file in files if file.suffix in (".html", ".htm"))
    parts_of_pages = {page.with_name(f"{page.stem}_files") for page in pages}
    texts = [
        file
        for file in files
        if file.suffix in readable
        and not has_stylo_name(file)
        and file.path.parent not in parts_of_pages
    ]
    tables = [] if texts else [file for file in files if file.suffix in TABLE_SUFFIXES]
    if not (texts or tables):
        others = f" It has {listing([file.path for file in files])}." if files else ""
        raise ValueError(f"{where} holds no tables and no files in {_FORMATS}.{others}")
    chosen = {file.path for file in texts + tables}
    if skipped := [file.path for file in files if file.path not in chosen]:
        warn(
            f"Skipped, as not plain text: {listing(skipped)}. A folder's texts are its files in "
            f"{_FORMATS}.",
            LeftOutWarning,
        )

    plain = {_without_suffix(file) for file in texts if _is_plain(file)}
    others_beside_plain = [file for file in texts if plain and not _is_plain(file)]
    twins = {file.path for file in others_beside_plain if _without_suffix(file) in plain}
    if twins:
        warn(
            f"Skipped, as a plain text file has the same name: {listing(sorted(twins))}.",
            LeftOutWarning,
        )
    found.texts += [file for file in texts if file.path not in twins]
    found.tables += tables
    found.optional.update(file.name for file in others_beside_plain)


def _without_suffix(file: File) -> PurePath:
    return file.bare_path.with_suffix("")


def by_id(files: Sequence[File]) -> dict[str, File]:
    """Call a file by its stem. Namesakes get their folders too and, if need be, their endings."""
    stems = Counter(file.bare_path.stem for file in files)
    paths = Counter(map(_without_suffix, files))
    found: dict[str, File] = {}
    misspelt = []
    for file in files:
        if stems[file.bare_path.stem] == 1:
            name = file.bare_path.stem
        elif paths[_without_suffix(file)] == 1:
            name = _without_suffix(file).as_posix()
        else:
            name = file.path.as_posix()
        text_id = printable(name)
        if text_id in found:
            raise ValueError(
                f"{found[text_id].name} and {file.name} would both have the id {text_id!r}."
            )
        if text_id != name:
            misspelt.append(text_id)
        found[text_id] = file
    if misspelt:
        warn(
            f"A file name is not UTF-8, so its id spells out the odd bytes: {listing(misspelt)}.",
            InputWarning,
        )
    return found


def _is_plot(path: Path) -> bool:
    """Whether a file is a PDF by Matplotlib, which signs one near its end."""
    if path.suffix.lower() != ".pdf":
        return False
    with path.open("rb") as file:
        file.seek(max(path.stat().st_size - 2**20, 0))
        return b"/Producer (Matplotlib" in file.read()

"""Project Gutenberg's books: their tokens, an excerpt of each, and when they were published."""

import lzma
import re
import tarfile
import time
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd

from textdiss import parallel
from textdiss.cache import Cache
from textdiss.datasets import BLOCKS
from textdiss.io.documents import RawText
from textdiss.io.files import on_disk, read_member
from textdiss.io.sources.fetching import download, fetch, local
from textdiss.locations import cache_folder
from textdiss.messages import listing
from textdiss.storage import fingerprint
from textdiss.text.tokens import paper_tokens

MIRROR = "https://gutenberg.pglaf.org"
SHORTEST, LONGEST = 1000, 100_000  # words in an excerpt
_YOUNGEST, _POSTHUMOUS = 15, 2  # years after an author's birth, and after the death
_BOOK = re.compile(r"(?:pg)?(\d+)(?:-[08])?\.txt", re.IGNORECASE)
_PAUSE = 0.1  # seconds between downloads: mirrors are run by volunteers
_READER = "paper"  # part of the cache key: change it when the reader or the tokeniser changes


def _book_id(name: str) -> str | None:
    match = _BOOK.fullmatch(Path(name).name)
    return f"PG{match[1]}" if match else None


def raw_books(paths: Iterable[Path]) -> Iterator[tuple[str, RawText]]:
    """Yield the books, named like pg105.txt, in some folders, tar archives and zips."""
    for path in paths:
        if not path.exists():
            raise FileNotFoundError(f"{path} does not exist.")
        try:
            if path.is_dir():
                yield from raw_books(sorted(p for p in path.iterdir() if p.name[0] != "."))
            elif book := _book_id(path.name):
                yield book, RawText(str(path), on_disk(path).read())
            elif path.suffix == ".zip":
                with zipfile.ZipFile(path) as archive:
                    for name in archive.namelist():
                        if book := _book_id(name):
                            yield book, RawText(f"{name} in {path}", read_member(archive, name))
            elif {".tar", ".tgz"} & set(path.suffixes):
                with tarfile.open(path) as tar:
                    for member in tar:
                        if (book := _book_id(member.name)) and member.isfile():
                            data = tar.extractfile(member).read()  # type: ignore[union-attr]
                            yield book, RawText(f"{member.name} in {path}", data)
        except (tarfile.TarError, zipfile.BadZipFile, lzma.LZMAError, EOFError) as error:
            raise ValueError(f"{path} is damaged: {error}") from error


def _from_mirror(ids: Iterable[str], mirror: str) -> Iterator[tuple[str, RawText]]:
    for book in ids:
        path = cache_folder() / "sources" / "gutenberg" / f"{book.lower()}.txt"
        url = f"{mirror.rstrip('/')}/cache/epub/{book[2:]}/{path.name}"
        if not path.exists():
            try:
                download(url, path, progress=False)
            except OSError as error:
                if getattr(getattr(error.__cause__, "response", None), "status_code", 0) != 404:
                    raise
                continue  # withdrawn since; it is reported as missing
            time.sleep(_PAUSE)
        yield book, RawText(url, on_disk(path).read())


def _tokenize(item: tuple[str, RawText]) -> tuple[str, bytes]:
    key, raw = item
    return key, zlib.compress(" ".join(paper_tokens(raw.text())).encode(), 1)


class TokenisedBooks:
    """Raw books, tokenised into the cache. A finished book is not done again, so a rerun resumes.

    The books are those under ``paths`` or, if there are none, ``ids`` from the mirror.
    """

    def __init__(
        self, paths: Sequence[Path], ids: Collection[str], mirror: str, scheduler: str | None
    ) -> None:
        self._cache = Cache("tokens")
        self.keys: dict[str, str] = {}  # each book's place in the cache
        found = raw_books(paths) if paths else _from_mirror(ids, mirror)
        unfinished = self._unfinished(parallel.progress(found, "Tokenising", len(ids)))
        for key, tokens in parallel.run(_tokenize, unfinished, scheduler=scheduler):
            self._cache.update({key: tokens})
        if not self.keys:
            raise ValueError(f"No book named like pg105.txt is in {listing(paths or [mirror])}.")

    def _unfinished(self, found: Iterable[tuple[str, RawText]]) -> Iterator[tuple[str, RawText]]:
        for book, raw in found:
            key = fingerprint(_READER, raw.data)
            if self.keys.setdefault(book, key) != key:
                raise ValueError(f"{raw.name} is a second, different copy of {book}. Keep one.")
            if not self._cache.get_many([key]):
                yield key, raw

    def tokens_of(self, book: str) -> list[str]:
        """Return one book's tokens."""
        key = self.keys[book]
        return zlib.decompress(self._cache.get_many([key])[key]).decode().split()

    @property
    def checksum(self) -> str:
        """What identifies the raw books."""
        return fingerprint(*(self.keys[book] for book in sorted(self.keys)))


def local_books(paths: Sequence[Path]) -> Sequence[Path]:
    """Return ``paths`` or, if there are none, the books in ``TEXTDISS_DATA``, if it has any."""
    return paths or list(filter(None, [local("gutenberg")]))


def excerpt(book: str, tokens: list[str]) -> list[str]:
    """Return a book's excerpt. Its id is the seed, so the other books play no part."""
    rng = np.random.default_rng(zlib.crc32(book.encode()))
    wanted = int(SHORTEST * (LONGEST / SHORTEST) ** rng.random())
    length = min(wanted, len(tokens)) // max(BLOCKS) * max(BLOCKS)
    start = rng.integers(len(tokens) - length + 1)
    return tokens[start : start + length]


def publication_years(catalogue: pd.DataFrame) -> pd.Series:
    """Return the year of each book that PG-19 or the Gender/Novels project dates credibly.

    A listed year is often that of a later edition. So the earlier of the two is taken, and only if
    it falls in the author's working life, by the catalogue's ``birth`` and ``death``.
    """
    columns = ["gutenberg_id", "date"]
    pg19 = pd.read_csv(fetch("dates/pg19.csv"), header=None, usecols=[0, 2], names=columns)
    listed = pd.concat([pg19, pd.read_csv(fetch("dates/gender_novels.csv"), usecols=columns)])
    years = listed.groupby("gutenberg_id")["date"].min().add_prefix("PG").reindex(catalogue.index)
    first, last = catalogue["birth"] + _YOUNGEST, catalogue["death"] + _POSTHUMOUS
    return years[years.between(first, last)].astype(int)

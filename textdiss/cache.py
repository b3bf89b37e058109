"""Slow results, kept on disk: those of whole functions, and single tokens and vectors."""

import inspect
import os
import pickle
import sqlite3
import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import closing, contextmanager
from functools import cache, wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from textdiss.fingerprints import deep_fingerprint, paths_named
from textdiss.locations import DATA, SOURCE_AS_IMPORTED, build_folder, cache_folder, source_digest
from textdiss.messages import PerformanceWarning, warn

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")
_MOST_BYTES = "2G"  # past this, the results that were used longest ago are dropped
_LIBRARIES = ("numpy", "scipy", "pandas", "numba", "scikit-learn", "joblib")
CACHE_VERSION = 1  # part of a cache's file name


@cache
def _versions() -> list[str]:
    return [sys.version, *map(version, _LIBRARIES)]


def surroundings() -> list[Any]:
    """Return what a result can depend on besides its arguments: code, data and libraries."""
    folders = [DATA, cache_folder() / "prepared"]
    chosen_corpus = os.environ.get("TEXTDISS_CORPUS")
    if chosen_corpus:
        folders.append(Path(chosen_corpus))
    return [SOURCE_AS_IMPORTED, source_digest(), folders, _versions()]


class _Packed:
    """A result that pickles itself. joblib's own pickler takes a second over a vocabulary."""

    def __init__(self, value: Any) -> None:
        self.value = value

    def __reduce__(self) -> tuple[Callable[[bytes], "_Packed"], tuple[bytes]]:
        return _unpacked, (pickle.dumps(self.value, pickle.HIGHEST_PROTOCOL),)


def _unpacked(data: bytes) -> _Packed:
    return _Packed(pickle.loads(data))


def _result(key: str, compute: Callable[[], Any]) -> _Packed:
    """The function that joblib remembers. It files each result under ``key`` alone."""
    return _Packed(compute())


def cached(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Keep a function's results on disk, so that the same call is not computed twice.

    A result is reused only if nothing behind it has changed: the arguments, the function's code,
    the functions, classes and variables that it or a measure refers to, the source of textdiss,
    its data, the versions of the libraries, and any file or folder that one of those values names.
    A path that the function builds from parts is not seen, so pass it in whole. Give every random
    draw a seed.

    The results are in ``results-v1``, in the folder ``TEXTDISS_CACHE`` or else in your user cache.
    It is safe to delete.

    Examples
    --------
    >>> import textdiss as td
    >>> @td.cached
    ... def mean_distance(corpus, measure):
    ...     return float(td.pairwise(corpus, measure).mean(axis=None))
    >>> corpus = td.Corpus.from_texts({"a": "Some text.", "b": "Another text."})
    >>> mean_distance(corpus, "overlap")
    0.25
    """
    signature = inspect.signature(function)

    @wraps(function)
    def remembering(*args: Arguments.args, **kwargs: Arguments.kwargs) -> Result:
        from joblib import Memory

        call = signature.bind(*args, **kwargs)
        call.apply_defaults()
        try:
            files = paths_named(call.arguments.values())
            key = deep_fingerprint([function, dict(call.arguments), files, surroundings()])
        except (TypeError, ValueError, RecursionError, pickle.PicklingError) as error:
            warn(
                f"This result is not cached, since a change in its inputs could not be seen: "
                f"{error}",
                PerformanceWarning,
            )
            return function(*args, **kwargs)

        home = build_folder() or cache_folder()
        memory = Memory(home / f"results-v{CACHE_VERSION}", verbose=0)

        def compute() -> Result:
            memory.reduce_size(bytes_limit=_MOST_BYTES)
            return function(*args, **kwargs)

        return memory.cache(_result, ignore=["compute"])(key, compute).value

    return remembering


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

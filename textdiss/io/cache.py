"""The one cache of slow results, kept by joblib."""

import inspect
import os
import pickle
import sys
import warnings
from collections.abc import Callable
from functools import cache, wraps
from importlib.metadata import version
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

from textdiss.io import storage
from textdiss.io.fingerprints import deep_fingerprint
from textdiss.locations import DATA, SOURCE_AS_IMPORTED, source_digest

Arguments = ParamSpec("Arguments")
Result = TypeVar("Result")

_MOST_BYTES = "2G"  # past this, the results that were used longest ago are dropped
_LIBRARIES = ("numpy", "scipy", "pandas", "numba", "scikit-learn", "joblib")


def build_folder() -> Path | None:
    """Return ``TEXTDISS_RESULTS``, the folder that ``make book`` empties and then fills."""
    name = os.environ.get("TEXTDISS_RESULTS")
    return Path(name) if name else None


@cache
def _versions() -> list[str]:
    return [sys.version, *map(version, _LIBRARIES)]


def _surroundings() -> list[Any]:
    """Return what a result can depend on besides its arguments: code, data and libraries."""
    folders = [DATA, storage.cache_folder() / "prepared"]
    chosen_corpus = os.environ.get("TEXTDISS_CORPUS")
    if chosen_corpus:
        folders.append(Path(chosen_corpus))
    data_files = [
        (str(file), file.stat().st_size, file.stat().st_mtime_ns)
        for folder in folders
        for file in sorted(folder.rglob("*"))
        if file.is_file()
    ]
    return [SOURCE_AS_IMPORTED, source_digest(), chosen_corpus, data_files, _versions()]


def _result(key: str, compute: Callable[[], Any]) -> Any:
    """The function that joblib remembers. It files each result under ``key`` alone."""
    return compute()


def cached(function: Callable[Arguments, Result]) -> Callable[Arguments, Result]:
    """Keep a function's results on disk, so that the same call is not computed twice.

    A result is reused only if nothing behind it has changed: the arguments, the function's code,
    the functions, classes and variables that it or a measure refers to, the source of textdiss,
    its data, and the versions of the libraries. Files that the function itself opens are not
    watched, so read them first and pass in the corpus. Give every random draw a seed.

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
            key = deep_fingerprint([function, dict(call.arguments), _surroundings()])
        except (TypeError, ValueError, RecursionError, pickle.PicklingError) as error:
            warnings.warn(
                f"This result is not cached, since a change in its inputs could not be seen: "
                f"{error}",
                stacklevel=2,
            )
            return function(*args, **kwargs)

        home = build_folder() or storage.cache_folder()
        memory = Memory(home / f"results-v{storage.CACHE_VERSION}", verbose=0)

        def compute() -> Result:
            memory.reduce_size(bytes_limit=_MOST_BYTES)
            return function(*args, **kwargs)

        return memory.cache(_result, ignore=["compute"])(key, compute)

    return remembering

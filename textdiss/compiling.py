"""Compile a loop with numba, and run it in threads."""

import zlib
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numba
import numpy as np
from scipy import sparse

from textdiss.locations import PACKAGE

Array = np.ndarray
# numba compiles a function again if its own file changes, but not if it calls one in a file that
# has changed. So the name under which it keeps the code has a mark of the files that are called.
_CALLED = [Path(__file__), *sorted(PACKAGE.glob("measures/kernels/*.py"))]
_SOURCES = zlib.crc32(b"".join(map(Path.read_bytes, _CALLED)))


def compiled(**options: Any) -> Callable[[Callable], Any]:
    """Like ``numba.njit``, and keeps the machine code on disk if any folder can be written.

    The code releases Python's lock, and divides as NumPy does: a test for zero at each division
    would keep a loop from being vectorised.
    """
    options = {"nogil": True, "error_model": "numpy", **options}

    def compile_(function: Callable) -> Any:
        function.__qualname__ += f"_{_SOURCES:x}"
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # both the package's folder and the user's cache are read-only
            return numba.njit(**options)(function)

    return compile_


def in_threads(task: Callable[[slice], None], total: int, step: int) -> None:
    """Run ``task`` on fixed slices, so that no result depends on the number of threads."""
    slices = [slice(start, start + step) for start in range(0, total, step)]
    if len(slices) == 1:
        return task(slices[0])
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:  # type: ignore[attr-defined]
        list(pool.map(task, slices))


class Texts(NamedTuple):
    """A CSR matrix of counts, in the types that the loops are compiled for."""

    starts: Array
    words: Array
    counts: Array
    vocabulary_size: int


def as_texts(counts: sparse.csr_matrix) -> Texts:
    """Return the parts of a matrix of counts."""
    return Texts(
        counts.indptr.astype(np.int64),
        counts.indices.astype(np.int32, copy=False),
        counts.data.astype(np.int32, copy=False),
        counts.shape[1],
    )

"""Compile a loop with numba."""

from collections.abc import Callable
from typing import Any

import numba


def compiled(**options: Any) -> Callable[[Callable], Any]:
    """Like ``numba.njit``, and keeps the machine code on disk if any folder can be written."""

    def compile_(function: Callable) -> Any:
        try:
            return numba.njit(cache=True, **options)(function)
        except RuntimeError:  # both the package's folder and the user's cache are read-only
            return numba.njit(**options)(function)

    return compile_

"""Measure the dissimilarity of texts.

Examples
--------
>>> import textdiss as td
>>> corpus = td.Corpus.from_texts({"a": "Some text.", "b": "Another text."})
>>> td.paired(corpus, [("a", "b")], "overlap")
array([0.5])
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

# Imported now, so that it sees the source as it was when Python began to read it.
import textdiss.locations  # noqa: F401

if TYPE_CHECKING:
    from textdiss.public import *  # noqa: F403

__version__ = "0.1.0"
_MODULES = ("datasets", "limits", "parallel", "plots", "theory")  # each is loaded alone


def __getattr__(name: str) -> Any:
    """Load the `public` names, and with them NumPy and pandas, when one is first used."""
    if name in _MODULES:
        return import_module(f"textdiss.{name}")
    if name == "__all__" or not name.startswith("_"):
        public = import_module("textdiss.public")
        globals().update({key: getattr(public, key) for key in ["__all__", *public.__all__]})
    if name not in globals():
        raise AttributeError(f"module 'textdiss' has no attribute {name!r}")
    return globals()[name]


def __dir__() -> list[str]:
    return sorted({*__getattr__("__all__"), *globals()})

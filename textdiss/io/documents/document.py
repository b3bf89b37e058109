"""What the reader of every format returns, and what several of them need."""

from dataclasses import dataclass, field
from importlib import import_module
from types import ModuleType

from textdiss.io.messages import Unreadable

_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


@dataclass(frozen=True)
class Document:
    """A file's running text.

    Attributes
    ----------
    facts
        What the file says of itself, such as its author. They become metadata.
    guessed
        Its code page, if that had to be guessed.
    caveat
        Anything else that the user should be told, as the end of a sentence about the file.
    """

    text: str
    facts: dict[str, str] = field(default_factory=dict)
    guessed: str | None = None
    caveat: str | None = None


def raised(text: str) -> str:
    """Write the digits of a superscript as such, so that a footnote mark joins no word."""
    return text.translate(_RAISED_DIGITS)


def from_extra(module: str, name: str) -> ModuleType:
    """Import a library of the documents extra, which the file ``name`` needs."""
    try:
        return import_module(module)
    except ImportError as error:
        raise Unreadable(
            f'{name} needs the documents extra: run pip install ".[documents]" in the clone.'
        ) from error

"""What the reader of every format returns, and what several of them need."""

from html.entities import html5
from importlib import import_module
from types import ModuleType
from typing import Any
from xml.etree.ElementTree import Element, ParseError, TreeBuilder, XMLParser

from textdiss import limits
from textdiss.messages import Unreadable

_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
# Older files take &mdash; and its like from a DTD, which is never fetched.
_USUAL_ENTITIES = {name[:-1]: text for name, text in html5.items() if name.endswith(";")}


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


class _LimitedBuilder(TreeBuilder):
    """Counts the text as it arrives, since entities can make it far longer than the file."""

    def __init__(self, name: str, file_size: int) -> None:
        super().__init__()
        self.name, self.file_size, self.size = name, file_size, 0

    def data(self, text: str) -> None:
        self.size += len(text)
        if self.size > self.file_size:
            limits.check_file_size(self.name, self.size)
            limits.check_expansion(self.name, self.file_size, self.size)
        super().data(text)


def parse_xml(xml: str | bytes, name: str) -> Element:
    """Return the root element."""
    parser = XMLParser(target=_LimitedBuilder(name, len(xml)))
    parser.entity.update(_USUAL_ENTITIES)
    try:
        parser.feed(xml.lstrip())
        return parser.close()
    except ParseError as error:
        if "amplification" in str(error):  # expat's own guard
            raise ValueError(
                f"The entities in {name} expand past the limit, to 100 times the file's size."
            ) from error
        is_entity = "entity" in str(error)
        advice = " Nothing outside the file is read, so write the entity's text in its place."
        raise Unreadable(
            f"{name} is not well-formed XML: {error}.{advice if is_entity else ''}"
        ) from error


def local_name(element: Any) -> str:
    """Return an element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def one_line(element: Element) -> str:
    """Return the text of a field, such as an author whose name is given in parts."""
    parts = (part.strip() for part in element.itertext())
    return " ".join(" ".join(parts).split()).replace(" ,", ",")

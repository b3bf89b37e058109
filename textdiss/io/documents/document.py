"""What the readers of several formats need: XML, superscripts and the documents extra."""

from functools import cache
from html.entities import html5
from importlib import import_module
from types import ModuleType
from typing import Any, TypeAlias

from lxml import etree

from textdiss.messages import Unreadable

Element: TypeAlias = etree._Element
_OUTSIDE = "outside"
_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")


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


class _UsualEntities(etree.Resolver):
    """Stands in for any DTD, from which older files take &mdash; and its like. None is fetched."""

    def resolve(self, url: str, public_id: str, context: Any) -> Any:
        return self.resolve_string(_declarations(), context, base_url=_OUTSIDE)


@cache
def _declarations() -> str:
    coded = {name: "".join(f"&#38;#{ord(c)};" for c in text) for name, text in html5.items()}
    return "".join(f'<!ENTITY {name[:-1]} "{coded[name]}">' for name in coded if name[-1] == ";")


def parse_xml(xml: str | bytes, name: str) -> Element:
    """Return the root element. Bytes are in the encoding that they declare."""
    data, encoding = (xml.encode(), "utf-8") if isinstance(xml, str) else (xml, None)
    parser = etree.XMLParser(
        encoding=encoding, load_dtd=True, resolve_entities=True, remove_comments=True,
        remove_pis=True, collect_ids=False, huge_tree=True,
    )  # fmt: skip
    parser.resolvers.add(_UsualEntities())
    try:
        return etree.fromstring(data.lstrip(), parser)
    except etree.XMLSyntaxError as error:
        if "amplification" in error.msg:  # the parser's own guard
            raise ValueError(f"The entities in {name} expand past the parser's limit.") from error
        is_entity = "ntity" in error.msg or error.filename == _OUTSIDE
        advice = " Nothing outside the file is read, so write the entity's text in its place."
        raise Unreadable(
            f"{name} is not well-formed XML: {error.msg}.{advice if is_entity else ''}"
        ) from error


def local_name(element: Any) -> str:
    """Return an element's name without its namespace."""
    return str(element.tag).rpartition("}")[2]


def one_line(element: Element) -> str:
    """Return the text of a field, such as an author whose name is given in parts."""
    parts = (part.strip() for part in element.itertext())
    return " ".join(" ".join(parts).split()).replace(" ,", ",")

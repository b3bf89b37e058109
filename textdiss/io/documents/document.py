"""What the readers of several formats share: the user's choices, XML and superscripts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import cache
from html.entities import html5
from typing import Any, TypeAlias

from lxml import etree

from textdiss.messages import Unreadable

Element: TypeAlias = etree._Element
_OUTSIDE = "outside"
_RAISED_DIGITS = str.maketrans("0123456789", "⁰¹²³⁴⁵⁶⁷⁸⁹")
XML = "{http://www.w3.org/XML/1998/namespace}"
_VALUES = ("key", "when", "value", "ident", "quantity", "target", "n")  # of an empty element


@dataclass(frozen=True)
class Choices:
    """What to take from a document. ``fields`` has an XPath for each further column."""

    apparatus: bool = False
    tokenizer: str = "unicode"
    fields: Mapping[str, str] = field(default_factory=dict)


def raised(text: str) -> str:
    """Write the digits of a superscript as such, so that a footnote mark joins no word."""
    return text.translate(_RAISED_DIGITS)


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


def without_namespaces(root: Element) -> Element:
    """Let a header be searched by plain names, whatever its version or its project's additions."""
    for element in root.iter("*"):
        element.tag = element.tag.rpartition("}")[2]
    return root


def in_one_language(names: list[Element]) -> list[Element]:
    """Drop the names in another language than the first's, unless they are of someone else."""

    def is_translation(name: Element) -> bool:
        is_another = any(name.get(k) not in (None, names[0].get(k)) for k in ("key", "ref"))
        return name.get(f"{XML}lang") != names[0].get(f"{XML}lang") and not is_another

    return [name for name in names if not is_translation(name)]


def joined(values: Iterable[str]) -> str:
    """Put some values in one cell, each once."""
    return "; ".join(dict.fromkeys(filter(None, values)))


def chosen_fields(header: Element, fields: Mapping[str, str]) -> dict[str, str]:
    """Return the text of what each path finds or, of an element with none, a value like its key."""

    def value(node: Any) -> str:
        if not etree.iselement(node):
            return str(node).strip()
        return one_line(node) or next(filter(None, map(node.get, _VALUES)), "")

    found = {column: header.xpath(path) for column, path in fields.items()}
    return {column: joined(map(value, nodes)) for column, nodes in found.items()}


def as_xpaths(fields: str | Iterable[str] | Mapping[str, str]) -> dict[str, str]:
    """Check the ``fields`` of `read_corpus`. A path may start at any depth."""
    fields = [fields] if isinstance(fields, str) else fields
    paths = dict(fields) if isinstance(fields, Mapping) else {path: path for path in fields}
    for column, path in paths.items():
        paths[column] = path if path.startswith("/") else f"//{path}"
        try:
            if not isinstance(etree.Element("TEI").xpath(paths[column]), list):
                raise etree.XPathError("It selects nothing")
        except etree.XPathError as error:
            raise ValueError(
                f"The field {path!r} is not a path like 'authorGender' or 'person/@sex': {error}."
            ) from error
    return paths

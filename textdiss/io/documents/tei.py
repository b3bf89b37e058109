"""TEI: the body of the text, and its author, title and date from the header."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

from textdiss.io.documents.document import Document, raised
from textdiss.io.documents.xml_tree import local_name, one_line, parse
from textdiss.io.messages import Unreadable

_ROOTS = {"TEI", "TEI.2", "teiCorpus", "teiCorpus.2"}
# An editor's words, and those that the author struck out.
_LEFT_OUT = {"note", "fw", "figDesc", "desc", "del", "surplus", "index", "am", "witDetail"}
# These may start or end inside a word. Any other element parts two words.
_WITHIN_A_WORD = {
    "abbr", "add", "anchor", "app", "c", "choice", "corr", "damage", "distinct", "emph", "ex",
    "expan", "foreign", "g", "hi", "lem", "m", "mentioned", "name", "orgName", "orig", "persName",
    "placeName", "rdg", "ref", "reg", "rs", "seg", "sic", "subst", "supplied", "term", "title",
    "unclear", "del", "surplus", "am", "index",
}  # fmt: skip
_PREFERRED_READINGS = {"corr", "reg", "expan", "lem"}
_JOINT = "\0"  # stands where a word runs on over a line or a page; XML has no such character


def read(xml: str, name: str) -> Document:
    """Read a TEI document, in P4 or P5."""
    root = parse(xml, name)
    if local_name(root) not in _ROOTS:
        raise Unreadable(f"{name} is XML but not TEI: its root is <{local_name(root)}>.")
    try:
        bodies = ["".join(_pieces(body)) for body in _bodies(root)]
    except RecursionError as error:
        raise Unreadable(f"{name} is nested too deeply to be a text.") from error
    if not bodies:
        raise Unreadable(f"{name} is TEI, but has no <body>.")
    text = "\n\n".join(bodies)
    if _JOINT in text:
        *heads, last = text.split(_JOINT)
        text = "".join(head.strip().removesuffix("-") for head in heads) + last.lstrip()
    works = sum(local_name(element) in ("TEI", "TEI.2") for element in root.iter())
    caveat = "holds several TEI documents, and they are read as one text" if works > 1 else None
    return Document(text, _facts(root), caveat=caveat)


def _bodies(element: Element) -> Iterator[Element]:
    for child in element:
        if local_name(child) == "body":
            yield child
        elif local_name(child) not in ("teiHeader", "front", "back"):
            yield from _bodies(child)


def _pieces(element: Element) -> Iterator[str]:
    """Yield the text inside an element."""
    name = local_name(element)
    if element.get("break") == "no" or element.get("type") == "worddiv":
        yield _JOINT
        return
    gap = "" if name in _WITHIN_A_WORD else "\n"
    yield gap
    if name in ("choice", "app") and len(element):
        preferred = (child for child in element if local_name(child) in _PREFERRED_READINGS)
        yield from _pieces(next(preferred, element[0]))
    elif name == "ref" or "sup" in element.get("rend", "") + element.get("rendition", ""):
        yield raised("".join(_contents(element)))
    elif name not in _LEFT_OUT:
        yield from _contents(element)
    yield gap


def _contents(element: Element) -> Iterator[str]:
    yield element.text or ""
    for child in element:
        yield from _pieces(child)
        yield child.tail or ""


def _facts(root: Element) -> dict[str, str]:
    """The date is that of the work or its first edition, if given, and else of the source."""

    def fields(path: str) -> list[str]:
        steps = "/".join(f"{{*}}{step}" if step else "" for step in f"teiHeader/{path}".split("/"))
        found = (one_line(field) or field.get("when") for field in root.iterfind(steps))
        return list(filter(None, found))

    authors = fields("fileDesc/titleStmt/author") or fields("fileDesc/sourceDesc//author")[:1]
    titles = fields("fileDesc/titleStmt/title[@type='main']") or fields("fileDesc/titleStmt/title")
    dates = (
        fields("profileDesc/creation//date")
        or fields("fileDesc/sourceDesc//bibl[@type='firstEdition']//date")
        or fields("fileDesc/sourceDesc//date")
        or fields("fileDesc/publicationStmt/date")
    )
    facts = {"author": "; ".join(authors), "title": "".join(titles[:1]), "date": "".join(dates[:1])}
    return {column: value for column, value in facts.items() if value}

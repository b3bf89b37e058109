"""TEI: the body of the text, and its author, title and date from the header."""

import re
import string
from collections.abc import Iterator

from textdiss.corpus.building import Document
from textdiss.io.documents.document import Element, local_name, one_line, parse_xml, raised
from textdiss.messages import Unreadable
from textdiss.text.hyphens import join_broken_words

_ROOTS = {"TEI", "TEI.2", "teiCorpus", "teiCorpus.2"}
# An editor's words and annotations, and those that the author struck out.
_LEFT_OUT = {
    "am", "ana", "binaryObject", "del", "desc", "figDesc", "fs", "fw", "index", "interp", "note",
    "surplus", "witDetail",
}  # fmt: skip
# These may start or end inside a word. Any other element parts two words.
_WITHIN_A_WORD = {
    "abbr", "add", "anchor", "app", "c", "choice", "corr", "damage", "distinct", "emph", "ex",
    "expan", "foreign", "g", "hi", "lem", "m", "mentioned", "name", "orgName", "orig", "persName",
    "placeName", "rdg", "ref", "reg", "rs", "seg", "sic", "subst", "supplied", "term", "title",
    "unclear", "del", "surplus", "am", "index", "caesura", "rdgGrp", "rhyme",
}  # fmt: skip
_PREFERRED_READINGS = {"corr", "reg", "expan", "lem"}
# Stand-ins, which no XML can hold, for a word that runs on, a line's end and an element's edge.
_JOINT, _LINE_END, _EDGE = "\x00", "\x01", "\x02"
_GAPS = string.whitespace + _LINE_END + _EDGE
_HYPHEN_AT_LINE_END = re.compile(rf"([-\u2010\u00ad¬])\s*{_LINE_END}[\s{_LINE_END}{_EDGE}]*")
_EDGE_BEFORE_POSSESSIVE = re.compile(rf"{_EDGE}(?=['’]s\b)")


def read(xml: str, name: str) -> Document:
    """Read a TEI document, in P4 or P5."""
    root = parse_xml(xml, name)
    if local_name(root) not in _ROOTS:
        raise Unreadable(f"{name} is XML but not TEI: its root is <{local_name(root)}>.")
    try:
        bodies = ["".join(_pieces(body)) for body in _bodies(root)]
    except RecursionError as error:
        raise Unreadable(f"{name} is nested too deeply to be a text.") from error
    if not bodies:
        raise Unreadable(f"{name} is TEI, but has no <body>.")
    return Document(_resolved("\n\n".join(bodies)), _facts(root), caveat=_caveat(root))


def _resolved(text: str) -> str:
    """Replace the stand-ins, joining the words that the source's lines had broken."""
    if _JOINT in text:
        *heads, last = text.split(_JOINT)
        text = "".join(head.strip(_GAPS).rstrip("-¬") for head in heads) + last.lstrip(_GAPS)
    text, broken_words = _HYPHEN_AT_LINE_END.subn("\\1\n", text)
    text = _EDGE_BEFORE_POSSESSIVE.sub("", text).replace(_EDGE, "\n").replace(_LINE_END, "\n")
    return join_broken_words(text) if broken_words else text


def _caveat(root: Element) -> str | None:
    if len(list(root.iter("{*}TEI", "{*}TEI.2"))) > 1:
        return "holds several TEI documents, and they are read as one text"
    if any(body.find(".//{*}include") is not None for body in _bodies(root)):
        return "includes other files, and they are not read"
    return None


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
    if name in ("lb", "pb", "cb"):
        yield _LINE_END
        return
    gap = "" if name in _WITHIN_A_WORD else _EDGE
    yield gap
    if name in ("choice", "app", "rdgGrp") and len(element):
        preferred = (child for child in element if local_name(child) in _PREFERRED_READINGS)
        yield from _pieces(next(preferred, element[0]))
    elif name == "subst":  # the space between its children is only layout
        for child in element:
            yield from _pieces(child)
    elif name == "ref" and element.get("target", "").startswith("#") and len(one_line(element)) < 2:
        yield _EDGE  # the mark of a note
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
    for author in root.iterfind("{*}teiHeader//{*}author"):
        for part in list(
            author.iter("{*}idno", "{*}note", "{*}date", "{*}affiliation", "{*}email")
        ):
            part.clear(keep_tail=True)  # no part of a name, nor the work's

    def fields(path: str) -> list[str]:
        steps = "/".join(f"{{*}}{step}" if step else "" for step in f"teiHeader/{path}".split("/"))
        found = (one_line(field) or field.get("when") for field in root.iterfind(steps))
        return [value.rstrip(", ") for value in found if value]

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

"""TEI: each text of a file, and the words of its body."""

import re
import string
from collections.abc import Iterator

import regex
from lxml import etree

from textdiss.corpus.building import Document
from textdiss.io.documents import tei_header
from textdiss.io.documents.annotated import Token, spelt_out
from textdiss.io.documents.document import (
    XML,
    Choices,
    Element,
    local_name,
    one_line,
    parse_xml,
    raised,
    without_namespaces,
)
from textdiss.messages import Sidecar, Unreadable
from textdiss.text.hyphens import HYPHENS, join_broken_words
from textdiss.text.tokens import ANNOTATIONS, UNSPACED

_ROOTS = {"TEI", "TEI.2", "teiCorpus", "teiCorpus.2"}
# An editor's words and annotations, and those that the author struck out.
_LEFT_OUT = {
    "am", "ana", "binaryObject", "del", "desc", "figDesc", "fs", "fw", "index", "interp", "listApp",
    "note", "surplus", "wit", "witDetail",
}  # fmt: skip
_UNSPOKEN = {"camera", "castList", "move", "set", "sound", "speaker", "stage", "tech", "view"}
_AROUND_SPEECHES = {"argument", "epigraph", "head", "trailer"}
# These may start or end inside a word. Any other element parts two words.
_WITHIN_A_WORD = {
    "abbr", "add", "anchor", "app", "c", "choice", "corr", "damage", "distinct", "emph", "ex",
    "expan", "foreign", "g", "hi", "lem", "m", "mentioned", "name", "orgName", "orig", "persName",
    "placeName", "rdg", "ref", "reg", "rs", "seg", "sic", "subst", "supplied", "term", "title",
    "unclear", "del", "surplus", "am", "index", "caesura", "rhyme",
}  # fmt: skip
_PREFERRED_READINGS = {"corr", "reg", "expan", "lem"}
_BREAKS_IN_A_WORD = {"worddiv", "inWord", "hyphenInWord", "char:EOLhyphen", "char:EOLunhyphen"}
# Stand-ins, which no XML can hold, for a word that runs on, a line's end, an element's edge and
# letters that are lost.
_JOINT, _LINE_END, _EDGE, _LOST = "\x00", "\x01", "\x02", "\x03"
_GAPS = string.whitespace + _LINE_END + _EDGE
_HYPHEN_AT_LINE_END = re.compile(rf"([{HYPHENS}])(?:\s*{_LINE_END}|(?<=[¬⸗]) *\n)[{_GAPS}]*")
_EDGE_BEFORE_POSSESSIVE = re.compile(rf"{_EDGE}(?=['’]s\b)")
_LETTERS = rf"(?:[[\p{{L}}\p{{M}}'’]--{UNSPACED}]|[{HYPHENS}]\n)*+"
_DAMAGED_WORD = regex.compile(rf"{_LETTERS}(*SKIP)(?:{_LOST}{_LETTERS})+", regex.V1)


def read(xml: str, name: str, choices: Choices) -> list[Document]:
    """Read a TEI document, in P4 or P5, or each document of a corpus."""
    root = parse_xml(xml, name)
    if local_name(root) not in _ROOTS:
        raise Sidecar(f"{name} is XML but not TEI: its root is <{local_name(root)}>.")
    try:
        documents = list(_documents(root, {}, name, choices))
    except RecursionError as error:
        raise Unreadable(f"{name} is nested too deeply to be a text.") from error
    if not documents:
        raise Sidecar(f"{name} is TEI, but has no <body>.")
    return documents


def _documents(
    tei: Element, shared: dict[str, str], name: str, choices: Choices
) -> Iterator[Document]:
    """What a corpus's header says holds for each of its texts, unless their own says otherwise."""
    header = etree.Element("TEI", tei.attrib)
    header.extend([part for part in tei if local_name(part) in ("teiHeader", "standOff")])
    own = tei_header.facts(without_namespaces(header), choices.fields)
    facts = shared | {column: value for column, value in own.items() if value}
    if bodies := list(_bodies(tei)):
        text = _Text(choices)
        for body in bodies:
            text.add(body)
            text.pieces.append("\n\n")
        includes = any(body.find(".//{*}include") is not None for body in bodies)
        caveat = "includes other files, and they are not read" if includes else None
        yield Document(text.whole(name), facts, caveat=caveat, id=tei.get(f"{XML}id"))
    shared = {column: value for column, value in facts.items() if column != "title"}
    for member in tei:
        if local_name(member) in _ROOTS:
            yield from _documents(member, shared, name, choices)


def _bodies(element: Element) -> Iterator[Element]:
    for child in element:
        if local_name(child) == "body":
            yield child
        elif local_name(child) not in ("front", "back", *_ROOTS):
            yield from _bodies(child)


class _Text:
    """Gathers the text of some elements, and any words that are marked as tokens."""

    def __init__(self, choices: Choices) -> None:
        self.choices, self.takes_tokens = choices, choices.tokenizer in ANNOTATIONS
        self.pieces: list[str] = []
        self.tokens: list[Token] = []

    def add(self, element: Element) -> None:
        name, pieces = local_name(element), self.pieces
        if self.takes_tokens and name in ("w", "pc") and element.find("{*}w") is None:
            tag = element.get("pos") or element.get("msd") or element.get("ana", "")
            self.tokens.append(Token(one_line(element), element.get("lemma", ""), tag))
        elif (stand_in := _stand_in(element, name)) is not None:
            pieces.append(stand_in)
        else:
            edge = "" if name in _WITHIN_A_WORD else _EDGE
            pieces.append(edge)
            if name in ("choice", "app", "subst") and len(element):
                for reading in _readings(element, name):
                    self.add(reading)
            elif name not in _LEFT_OUT and (self.choices.apparatus or _is_spoken(element, name)):
                self._add_contents(element, name)
            pieces.append(edge)

    def _add_contents(self, element: Element, name: str) -> None:
        start = len(self.pieces)
        self.pieces.append(element.text or "")
        for child in element:
            self.add(child)
            self.pieces.append(child.tail or "")
        if name == "ref" or "sup" in element.get("rend", "") + element.get("rendition", ""):
            self.pieces[start:] = map(raised, self.pieces[start:])

    def whole(self, name: str) -> str:
        """Replace the stand-ins. Join the words that lines had broken, and drop damaged ones."""
        if self.takes_tokens:
            return spelt_out(self.tokens, self.choices.tokenizer, name)
        text = "".join(self.pieces)
        if _JOINT in text:
            *heads, last = text.split(_JOINT)
            text = "".join(head.strip(_GAPS).rstrip(HYPHENS) for head in heads) + last.lstrip(_GAPS)
        text, broken_words = _HYPHEN_AT_LINE_END.subn("\\1\n", text)
        if _LOST in text:
            text = (
                text.replace(_LOST, " ") if self.choices.apparatus else _DAMAGED_WORD.sub(" ", text)
            )
        text = _EDGE_BEFORE_POSSESSIVE.sub("", text).replace(_EDGE, "\n").replace(_LINE_END, "\n")
        return join_broken_words(text) if broken_words else text


def _stand_in(element: Element, name: str) -> str | None:
    """Return what to put for an element that holds no words, but may join or part two."""
    kind = element.get("ref" if name == "g" else "type")
    if element.get("break") == "no" or kind in _BREAKS_IN_A_WORD:
        return _JOINT
    if name in ("lb", "pb", "cb"):
        return _LINE_END
    if name == "gap":
        return _LOST if _is_of_letters(element) else _EDGE
    if name == "pc":
        mark = (element.text or "").strip()
        if element.get("force") == "weak":  # it does not end a word
            return mark if mark in ("'", "’") else _JOINT
        return mark if mark and mark in HYPHENS else None
    is_note_mark = name == "ref" and element.get("target", "").startswith("#")
    return _EDGE if is_note_mark and len(one_line(element)) < 2 else None


def _is_of_letters(gap: Element) -> bool:
    """Whether a gap is of some letters or, if it has no unit, has letters on both sides."""
    if size := gap.get("unit") or gap.get("extent", "").strip("0123456789 "):
        return "letter" in size or "char" in size
    before = "".join(gap.xpath("preceding-sibling::node()[1][self::text()]"))
    return before[-1:].isalpha() and (gap.tail or "")[:1].isalpha()


def _readings(element: Element, name: str) -> list[Element]:
    """Return the children to read. The space between them is only layout."""
    if name == "subst":
        return list(element)
    if element.get("from"):  # it points to words that are in the text already
        return []
    options = list(element)
    if name == "app":
        readings = element.iter("{*}lem", "{*}rdg")
        options = [r for r in readings if next(r.iterancestors("{*}app")) is element]
    preferred = [option for option in options if local_name(option) in _PREFERRED_READINGS]
    return (preferred or options)[:1]


def _is_spoken(element: Element, name: str) -> bool:
    """Whether an element is not a play's label, direction, or heading of an act or a scene."""
    if name == "label":
        return local_name(element.getparent()) not in ("said", "sp", "u")
    if name not in _AROUND_SPEECHES:
        return name not in _UNSPOKEN
    drama = ("{*}sp", "{*}stage")
    nearby = (element.getparent().iter(*drama), element.iterancestors(*drama))
    return all(next(found, None) is None for found in nearby)

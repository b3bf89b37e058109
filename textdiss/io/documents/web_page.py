"""HTML: the text that a reader would see, less navigation, page numbers and marked apparatus."""

import re
from collections.abc import Mapping

from lxml import etree

from textdiss.io.documents.document import raised

_LEFT_OUT = {
    "del", "nav", "noscript", "rp", "rt", "script", "select", "style", "svg", "template", "title",
}  # fmt: skip
# Values of class, role and epub:type. The last is around Project Gutenberg's licence.
_LEFT_OUT_KINDS = {
    "pagenum", "pagebreak", "doc-pagebreak", "noteref", "doc-noteref", "navigation",
    "pg-boilerplate",
}  # fmt: skip
# Values of epub:type and, after "doc-", of role. The last three mark up a play.
APPARATUS = {
    "acknowledgments", "afterword", "annotation", "appendix", "backmatter", "bibliography",
    "colophon", "contributors", "copyright-page", "cover", "credits", "dedication", "endnote",
    "endnotes", "errata", "footnote", "footnotes", "foreword", "frontmatter", "glossary",
    "halftitlepage", "imprint", "index", "landmarks", "loi", "lot", "note", "notes", "page-list",
    "preface", "rearnote", "rearnotes", "seriespage", "titlepage", "toc",
    "z3998:dramatis-personae", "z3998:persona", "z3998:stage-direction",
}  # fmt: skip
_EMPTY = {"embed", "source", "track", "wbr"}  # the parser puts what follows inside them
_STRAY_BREAK = re.compile(r"</(?:br|p)>", re.IGNORECASE)  # the parser drops one that ends nothing
# These may start or end inside a word. Any other element parts two words.
_WITHIN_A_WORD = {
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins",
    "mark", "nobr", "rb", "rp", "rt", "ruby", "s", "small", "span", "strike", "strong", "sub",
    "sup", "tt", "u", "var", "wbr",
}  # fmt: skip


class Text:
    """Takes the parser's events. A tree would stop short in a page of unclosed tags."""

    def __init__(self, apparatus: bool) -> None:
        self.apparatus = apparatus
        self.pieces: list[str] = []
        self.left_out = self.superscripts = 0  # how many of each are open

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.pieces.append("" if tag in _WITHIN_A_WORD else "\n")
        is_unwanted = bool(attributes) and not self.apparatus and _is_apparatus(attributes)
        self.left_out += self.left_out > 0 or is_unwanted or _is_left_out(tag, attributes)
        self.superscripts += tag == "sup"

    def end(self, tag: str) -> None:
        self.pieces.append("" if tag in _WITHIN_A_WORD else "\n")
        self.left_out -= self.left_out > 0
        self.superscripts -= tag == "sup"

    def data(self, text: str) -> None:
        if not self.left_out:
            self.pieces.append(raised(text) if self.superscripts else text)

    def close(self) -> str:
        return "".join(self.pieces)


def _is_apparatus(attributes: Mapping[str, str]) -> bool:
    roles = (role[4:] for role in attributes.get("role", "").split() if role.startswith("doc-"))
    return not APPARATUS.isdisjoint([*attributes.get("epub:type", "").split(), *roles])


def _is_left_out(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag in ("html", "body", *_EMPTY):  # a page is hidden only until a script has run
        return False
    if not attributes:
        return tag in _LEFT_OUT
    kinds = " ".join(attributes.get(name, "") for name in ("class", "role", "epub:type")).split()
    style = attributes.get("style", "").replace(" ", "")
    is_hidden = "hidden" in attributes or "display:none" in style
    return tag in _LEFT_OUT or is_hidden or not _LEFT_OUT_KINDS.isdisjoint(kinds)


def running_text(html: str, text: Text) -> str:
    """Return what ``text`` gathers from a page.

    Examples
    --------
    >>> page = "<style>p {color: red}</style><p>Fish &amp; <b>ch</b>ips<p>Tea"
    >>> running_text(page, Text(apparatus=False)).split()
    ['Fish', '&', 'chips', 'Tea']
    """
    parser = etree.HTMLParser(target=text, encoding="utf-8", huge_tree=True)
    return etree.fromstring(_STRAY_BREAK.sub(r"\g<0>\n", html).encode(), parser)

"""HTML: the text that a reader would see, less navigation and page numbers."""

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
_EMPTY = {"embed", "source", "track", "wbr"}  # the parser puts what follows inside them
_STRAY_BREAK = re.compile(r"</(?:br|p)>", re.IGNORECASE)  # the parser drops one that ends nothing
# These may start or end inside a word. Any other element parts two words.
_WITHIN_A_WORD = {
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins",
    "mark", "nobr", "rb", "rp", "rt", "ruby", "s", "small", "span", "strike", "strong", "sub",
    "sup", "tt", "u", "var", "wbr",
}  # fmt: skip


class _Text:
    """Takes the parser's events. A tree would stop short in a page of unclosed tags."""

    def __init__(self) -> None:
        self.pieces: list[str] = []
        self.left_out = self.superscripts = 0  # how many of each are open

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        self.pieces.append("" if tag in _WITHIN_A_WORD else "\n")
        self.left_out += self.left_out > 0 or _is_left_out(tag, attributes)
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


def _is_left_out(tag: str, attributes: Mapping[str, str]) -> bool:
    if tag in ("html", "body", *_EMPTY):  # a page is hidden only until a script has run
        return False
    kinds = " ".join(attributes.get(name, "") for name in ("class", "role", "epub:type")).split()
    style = attributes.get("style", "").replace(" ", "")
    is_hidden = "hidden" in attributes or "display:none" in style
    return tag in _LEFT_OUT or is_hidden or not _LEFT_OUT_KINDS.isdisjoint(kinds)


def running_text(html: str) -> str:
    """Return the text of a page.

    Examples
    --------
    >>> running_text("<style>p {color: red}</style><p>Fish &amp; <b>ch</b>ips<p>Tea").split()
    ['Fish', '&', 'chips', 'Tea']
    """
    parser = etree.HTMLParser(target=_Text(), encoding="utf-8", huge_tree=True)
    return etree.fromstring(_STRAY_BREAK.sub(r"\g<0>\n", html).encode(), parser)

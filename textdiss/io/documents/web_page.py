"""HTML: the text that a reader would see, less navigation and page numbers."""

from collections import Counter
from html.parser import HTMLParser

from textdiss.io.documents.document import raised

_LEFT_OUT = {
    "del", "nav", "noscript", "rp", "rt", "script", "select", "style", "svg", "template", "title",
}  # fmt: skip
# Values of class, role and epub:type. The last is around Project Gutenberg's licence.
_LEFT_OUT_KINDS = {
    "pagenum", "pagebreak", "doc-pagebreak", "noteref", "doc-noteref", "navigation",
    "pg-boilerplate",
}  # fmt: skip
_NEVER_CLOSED = {
    "area", "base", "br", "col", "embed", "hr", "img", "input", "link", "meta", "source", "track",
    "wbr",
}  # fmt: skip
_CLOSES_A_PARAGRAPH = {
    "article", "blockquote", "dd", "div", "dl", "dt", "h1", "h2", "h3", "h4", "h5", "h6", "hr",
    "li", "main", "ol", "p", "pre", "section", "table", "td", "th", "tr", "ul",
}  # fmt: skip
_CLOSED_BY_THE_NEXT = {"li", "dt", "dd", "tr", "td", "th", "option", "rp", "rt"}
# These may start or end inside a word. Any other element parts two words.
_WITHIN_A_WORD = {
    "a", "abbr", "b", "bdi", "bdo", "big", "cite", "code", "del", "dfn", "em", "font", "i", "ins",
    "mark", "nobr", "rb", "rp", "rt", "ruby", "s", "small", "span", "strike", "strong", "sub",
    "sup", "tt", "u", "var", "wbr",
}  # fmt: skip


class _Reader(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.pieces: list[str] = []
        self.open_tags: list[str] = []
        self.times_open: Counter[str] = Counter()
        self.left_out_from: int | None = None  # the depth of the element that is being left out

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if tag in _CLOSES_A_PARAGRAPH and self.times_open["p"]:
            self.handle_endtag("p")
        if tag in _CLOSED_BY_THE_NEXT and self.open_tags[-1:] == [tag]:
            self.handle_endtag(tag)
        self._part_words(tag)
        if tag in _NEVER_CLOSED:
            return
        if self.left_out_from is None and _is_left_out(tag, dict(attrs)):
            self.left_out_from = len(self.open_tags)
        self.open_tags.append(tag)
        self.times_open[tag] += 1

    def handle_endtag(self, tag: str) -> None:
        self._part_words(tag)
        closed = None
        while self.times_open[tag] and closed != tag:  # closes whatever was left open inside it
            closed = self.open_tags.pop()
            self.times_open[closed] -= 1
        if self.left_out_from is not None and len(self.open_tags) <= self.left_out_from:
            self.left_out_from = None

    def handle_data(self, data: str) -> None:
        if self.left_out_from is None:
            self.pieces.append(raised(data) if self.times_open["sup"] else data)

    def _part_words(self, tag: str) -> None:
        if tag not in _WITHIN_A_WORD:
            self.pieces.append("\n")


def _is_left_out(tag: str, attributes: dict[str, str | None]) -> bool:
    kinds = " ".join(attributes.get(name) or "" for name in ("class", "role", "epub:type")).split()
    is_hidden = "hidden" in attributes or "display:none" in (attributes.get("style") or "").replace(
        " ", ""
    )
    if tag in ("html", "body"):  # hidden only until a script has run
        return False
    return tag in _LEFT_OUT or is_hidden or not _LEFT_OUT_KINDS.isdisjoint(kinds)


def running_text(html: str) -> str:
    """Return the text of a page.

    Examples
    --------
    >>> running_text("<style>p {color: red}</style><p>Fish &amp; <b>ch</b>ips<p>Tea").split()
    ['Fish', '&', 'chips', 'Tea']
    """
    reader = _Reader()
    reader.feed(html)
    reader.close()
    return "".join(reader.pieces)

"""EPUB: the chapters in their reading order, less the apparatus, and the author and title."""

import zipfile
from collections.abc import Iterator, Mapping
from urllib.parse import unquote

from textdiss.corpus.building import Document
from textdiss.io.decoding import decode
from textdiss.io.documents import web_page
from textdiss.io.documents.document import (
    Choices,
    Element,
    chosen_fields,
    in_one_language,
    joined,
    one_line,
    parse_xml,
    without_namespaces,
)
from textdiss.io.files import linked_part, open_package, read_member
from textdiss.messages import Unreadable

_ENCRYPTION = "META-INF/encryption.xml"
_GUIDE_TO_APPARATUS = {*web_page.APPARATUS, "acknowledgements", "epigraph", "title-page"}
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


def read(data: bytes, name: str, choices: Choices) -> Document:
    """Read an EPUB file, of version 2 or 3."""
    with open_package(data, name, "an EPUB file") as book:
        rootfile = _part(book, "META-INF/container.xml").find(".//{*}rootfile")
        if rootfile is None:
            raise Unreadable(f"{name} is damaged: it does not say where its contents are.")
        path = rootfile.get("full-path", "")
        package = without_namespaces(_part(book, path))
        chapters = _chapters(package, path, name)
        if not _encrypted(book).isdisjoint(chapters):
            raise ValueError(f"{name} is locked by DRM, so its text cannot be read.")
        pages = [
            web_page.running_text(decode(read_member(book, own), f"{own} in {name}").text, text)
            for own, text in _as_guided(chapters, package, path, choices.apparatus)
        ]
    creators = [c for c in package.xpath("metadata//creator") if _is_author(c, package)]
    facts = {
        "author": joined(map(one_line, in_one_language(creators))),
        "title": "".join(map(one_line, package.xpath("metadata//title")[:1])),
    } | chosen_fields(package, choices.fields)
    return Document("\n\n".join(pages), {column: value for column, value in facts.items() if value})


def _part(book: zipfile.ZipFile, path: str) -> Element:
    return parse_xml(read_member(book, path), f"{path} in {book.filename}")


def _is_author(creator: Element, package: Element) -> bool:
    """EPUB 2 gives a creator's role in an attribute, and EPUB 3 in an element that refines it."""
    refining = "metadata/meta[@property='role' and @refines=$id]/text()"
    roles = creator.xpath("@*[local-name()='role']")
    roles += package.xpath(refining, id=f"#{creator.get('id')}")
    return not roles or any(role.strip().lower() in ("aut", "author", "cre") for role in roles)


def _chapters(package: Element, path: str, name: str) -> list[str]:
    """Return the paths in the spine, each once, less the navigation and any pop-up pages."""
    items = {item.get("id"): item for item in package.iterfind("manifest/item")}
    paths = []
    for entry in package.iterfind("spine/itemref"):
        item = items.get(entry.get("idref"))
        if item is None:
            raise Unreadable(f"{name} is damaged: it lacks the chapter {entry.get('idref')!r}.")
        is_aside = "nav" in item.get("properties", "").split() or entry.get("linear") == "no"
        if not is_aside and not item.get("media-type", "").startswith("image/"):
            paths.append(linked_part(path, item.get("href", "")))
    return list(dict.fromkeys(paths))


def _as_guided(
    chapters: list[str], package: Element, path: str, apparatus: bool
) -> Iterator[tuple[str, web_page.Text]]:
    """Yield the chapters from where the guide says that the text starts, less its other parts."""
    first, start = "".join(chapters) if len(chapters) == 1 else None, ""
    asides: dict[str, set[str]] = {chapter: set() for chapter in chapters}
    for reference in [] if apparatus else package.iterfind("guide/reference"):
        file, _, place = reference.get("href", "").partition("#")
        chapter, kind = linked_part(path, file), reference.get("type", "").lower()
        if chapter in asides and kind == "text":
            first, start = chapter, unquote(place)
        elif chapter in asides and kind.removeprefix("other.") in _GUIDE_TO_APPARATUS:
            asides[chapter].add(unquote(place))
    for chapter in chapters[chapters.index(first) if first else 0 :]:
        if chapter == first:
            yield chapter, _Guided(apparatus, asides[chapter] - {"", start}, start or None, True)
        elif "" not in asides[chapter]:
            yield chapter, _Guided(apparatus, asides[chapter], None, False)


class _Guided(web_page.Text):
    """Leaves out the elements whose ids are ``asides``, and all that precedes the id ``first``.

    A heading or a bare anchor stands for all up to the next heading. If there is none, it may be a
    title over the work itself, so the rest goes only if it is short, or is a file of its own.
    """

    def __init__(self, apparatus: bool, asides: set[str], first: str | None, has_work: bool):
        super().__init__(apparatus)
        self.asides, self.first, self.has_work = asides, first, has_work
        self.cut: int | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        place = attributes.get("id") or attributes.get("name", "")
        if place == self.first:
            self.pieces, self.cut = [], None
        elif self.cut is not None and tag in _HEADINGS and "".join(self.pieces[self.cut :]).strip():
            self.pieces, self.cut = self.pieces[: self.cut], None
        if place in self.asides and tag not in ("a", "span", *_HEADINGS):
            attributes = {"epub:type": "backmatter"}
        elif place in self.asides and self.cut is None:
            self.cut = len(self.pieces)
        super().start(tag, attributes)

    def close(self) -> str:
        whole, before = "".join(self.pieces), "".join(self.pieces[: self.cut])
        is_own_file = not (self.has_work or before.strip())
        return before if is_own_file or 2 * len(before) > len(whole) else whole


def _encrypted(book: zipfile.ZipFile) -> set[str]:
    """Return the parts that are encrypted. A book that is not locked may still list its fonts."""
    if _ENCRYPTION not in book.namelist():
        return set()
    references = _part(book, _ENCRYPTION).iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}

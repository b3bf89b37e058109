"""EPUB: the chapters in their reading order, and the book's author and title."""

import posixpath
import zipfile
from urllib.parse import unquote

from textdiss.corpus.building import Document
from textdiss.io.decoding import decode
from textdiss.io.documents import web_page
from textdiss.io.documents.document import Element, one_line, parse_xml
from textdiss.io.files import open_package, read_member
from textdiss.messages import Unreadable

_ENCRYPTION = "META-INF/encryption.xml"


def read(data: bytes, name: str) -> Document:
    """Read an EPUB file, of version 2 or 3."""
    with open_package(data, name, "an EPUB file") as book:
        rootfile = _part(book, "META-INF/container.xml").find(".//{*}rootfile")
        if rootfile is None:
            raise Unreadable(f"{name} is damaged: it does not say where its contents are.")
        package_path = rootfile.get("full-path", "")
        package = _part(book, package_path)
        chapters = _chapters(package, posixpath.dirname(package_path), name)
        if not _encrypted(book).isdisjoint(chapters):
            raise ValueError(f"{name} is locked by DRM, so its text cannot be read.")
        pages = [decode(read_member(book, path), f"{path} in {name}").text for path in chapters]
    authors = list(map(one_line, package.iterfind("{*}metadata//{*}creator")))
    titles = list(map(one_line, package.iterfind("{*}metadata//{*}title")))
    facts = {"author": "; ".join(authors), "title": "".join(titles[:1])}
    text = "\n\n".join(map(web_page.running_text, pages))
    return Document(text, {column: value for column, value in facts.items() if value})


def _part(book: zipfile.ZipFile, path: str) -> Element:
    return parse_xml(read_member(book, path), f"{path} in {book.filename}")


def _chapters(package: Element, folder: str, name: str) -> list[str]:
    """Return the paths in the spine, each once, less the table of contents and any asides."""
    items = {item.get("id"): item for item in package.iterfind("{*}manifest/{*}item")}
    contents = {r.get("href") for r in package.iterfind("{*}guide/{*}reference[@type='toc']")}
    paths = []
    for entry in package.iterfind("{*}spine/{*}itemref"):
        item = items.get(entry.get("idref"))
        if item is None:
            raise Unreadable(f"{name} is damaged: it lacks the chapter {entry.get('idref')!r}.")
        is_contents = "nav" in item.get("properties", "").split() or item.get("href") in contents
        is_aside = is_contents or entry.get("linear") == "no"
        if not is_aside and not item.get("media-type", "").startswith("image/"):
            paths.append(posixpath.normpath(posixpath.join(folder, unquote(item.get("href", "")))))
    return list(dict.fromkeys(paths))


def _encrypted(book: zipfile.ZipFile) -> set[str]:
    """Return the parts that are encrypted. A book that is not locked may still list its fonts."""
    if _ENCRYPTION not in book.namelist():
        return set()
    references = _part(book, _ENCRYPTION).iterfind(".//{*}CipherReference")
    return {unquote(reference.get("URI", "")) for reference in references}

"""Word's docx: the main text, with its tables, text boxes and chunks, and changes accepted.

Elements are known by their local names, which are the same in Strict Open XML.
"""

import email.policy
import posixpath
import zipfile
from collections.abc import Iterator
from pathlib import PurePath
from typing import cast

from textdiss import limits
from textdiss.corpus.building import Document
from textdiss.io.decoding import decode
from textdiss.io.documents import web_page
from textdiss.io.documents.document import Choices, Element, local_name, parse_xml, raised
from textdiss.io.files import HTML_SUFFIXES, linked_part, open_package, read_member
from textdiss.messages import Unreadable

# Deleted and moved text, the second copy of a text box for old programs, and phonetic guides.
_LEFT_OUT = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr"}
_CHARACTERS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}


def read(data: bytes, name: str, choices: Choices) -> Document:
    """Read a docx file. Its headers, footers, footnotes and comments are not running text."""
    try:
        return Document("".join(_Reader(name, len(data)).document(data)))
    except RecursionError as error:
        raise Unreadable(f"{name} is nested too deeply to be a text.") from error


class _Reader:
    """Keeps count of what is unpacked, since a chunk may be a docx file, or be used many times."""

    def __init__(self, name: str, size: int) -> None:
        self.name, self.size, self.unpacked = name, size, 0

    def document(self, data: bytes) -> Iterator[str]:
        with open_package(data, self.name, "a Word file") as package:
            main = self._links(package, "").get("officeDocument", "word/document.xml")
            body = parse_xml(self._read(package, main), self.name).find("{*}body")
            if body is None:
                raise Unreadable(f"{self.name} is damaged or is not a Word file: it has no body.")
            links = {} if body.find(".//{*}altChunk") is None else self._links(package, main)
            yield from self._pieces(body, package, links)

    def _read(self, package: zipfile.ZipFile, part: str) -> bytes:
        data = read_member(package, part)
        self.unpacked += len(data)
        limits.check_file_size(self.name, self.unpacked)
        limits.check_expansion(self.name, self.size, self.unpacked)
        return data

    def _links(self, package: zipfile.ZipFile, part: str) -> dict[str, str]:
        """Return where a part's relationships lead, by their ids and by the ends of their types."""
        path = linked_part(part, f"_rels/{posixpath.basename(part)}.rels")
        return {
            key: linked_part(part, link.get("Target", ""))
            for link in parse_xml(self._read(package, path), self.name)
            for key in (link.get("Id"), posixpath.basename(link.get("Type", "")))
        }

    def _pieces(
        self, element: Element, package: zipfile.ZipFile, links: dict[str, str]
    ) -> Iterator[str]:
        for child in element:
            name = local_name(child)
            if name == "t":
                alignments = element.iterfind("{*}rPr/{*}vertAlign")
                is_raised = any("superscript" in own.attrib.values() for own in alignments)
                yield raised(child.text or "") if is_raised else child.text or ""
            elif name == "altChunk":
                path = links.get(child.xpath("string(@*[local-name()='id'])"), "an embedded chunk")
                yield f"\n{self._chunk(self._read(package, path), path)}\n"
            elif name not in _LEFT_OUT and not (name == "r" and _is_hidden(child)):
                yield _CHARACTERS.get(name, "")
                yield from self._pieces(child, package, links)
                if name == "p":
                    yield "\n"

    def _chunk(self, data: bytes, path: str) -> str:
        """Read a file that a program embedded, for Word to convert when it is first opened."""
        name, suffix = f"The embedded chunk {path} in {self.name}", PurePath(path).suffix.lower()
        if data.startswith(b"PK\x03\x04"):
            return "".join(self.document(data))
        if suffix in (".mht", ".mhtml"):
            mail = email.message_from_bytes(data, policy=email.policy.default)
            if page := mail.get_body(("html",)):
                data, suffix = cast(bytes, page.get_payload(decode=True)), ".html"
        if suffix not in (*HTML_SUFFIXES, ".txt"):
            raise Unreadable(f"{name} is not read. Open the file in Word, and save it again.")
        text = decode(data, name).text
        return text if suffix == ".txt" else web_page.running_text(text, web_page.Text(True))


def _is_hidden(run: Element) -> bool:
    switches = run.iterfind("{*}rPr/{*}vanish")
    return any({"0", "false", "off"}.isdisjoint(switch.attrib.values()) for switch in switches)

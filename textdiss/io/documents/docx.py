"""Word's docx: the main text, with its tables and text boxes, and tracked changes accepted."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from typing import Any

from textdiss.corpus.building import Document
from textdiss.io.documents.document import from_extra, local_name, raised
from textdiss.io.files import open_package
from textdiss.messages import Unreadable

# Deleted and moved text, the second copy of a text box for old programs, and phonetic guides.
_LEFT_OUT = {"del", "moveFrom", "Fallback", "rt", "pPr", "rPr"}
_CHARACTERS = {"p": "\n", "br": "\n", "cr": "\n", "tab": "\t", "ptab": "\t", "noBreakHyphen": "-"}


def read(data: bytes, name: str) -> Document:
    """Read a docx file. Its headers, footers, footnotes and comments are not running text."""
    docx = from_extra("docx", name)
    open_package(data, name, "a Word file").close()
    try:
        body = docx.Document(io.BytesIO(data)).element.body
    except (
        zipfile.BadZipFile,
        zlib.error,
        KeyError,
        ValueError,
        AttributeError,
        SyntaxError,
    ) as error:
        raise Unreadable(f"{name} is damaged or is not a Word file: {error}") from error
    return Document("".join(_pieces(body, name)))


def _pieces(element: Any, file: str) -> Iterator[str]:
    """The library's own list of paragraphs would miss tables, insertions and content controls."""
    for child in element:
        name = local_name(child)
        if name == "t":
            if len(child):  # the library leaves an entity unexpanded, as a child
                raise Unreadable(f"{file} holds XML entities, which Word never writes.")
            is_raised = any(
                "superscript" in alignment.attrib.values()
                for alignment in element.iterfind("{*}rPr/{*}vertAlign")
            )
            yield raised(child.text or "") if is_raised else child.text or ""
        elif name not in _LEFT_OUT and not (name == "r" and _is_hidden(child)):
            yield _CHARACTERS.get(name, "")
            yield from _pieces(child, file)
            if name == "p":
                yield "\n"


def _is_hidden(run: Any) -> bool:
    switches = run.iterfind("{*}rPr/{*}vanish")
    return any({"0", "false"}.isdisjoint(switch.attrib.values()) for switch in switches)

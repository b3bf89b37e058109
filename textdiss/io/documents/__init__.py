"""One file to one text, whatever its format."""

import re
from dataclasses import dataclass, replace

from textdiss.corpus.building import Document
from textdiss.io.decoding import decode
from textdiss.io.documents import docx, epub, pdf, tei, web_page
from textdiss.io.documents.boilerplate import strip_boilerplate
from textdiss.io.frequencies import starts_as_stylo_table
from textdiss.messages import Unreadable

_BINARY_READERS = {".docx": docx.read, ".epub": epub.read, ".pdf": pdf.read}
_PROLOGUE = r"\s*(?:(?:<\?[^>]*>|<!--.*?-->)\s*)*+"
_STARTS_AS_HTML = re.compile(rf"{_PROLOGUE}<(?:!doctype\s+)?html[\s>]", re.IGNORECASE | re.DOTALL)
_STARTS_AS_XML = re.compile(
    rf"\s*<\?xml\s|{_PROLOGUE}<(?:!DOCTYPE\s+)?(?:TEI|teiCorpus)\b", re.DOTALL
)
_STARTS_AS_JSON = re.compile(r'\s*(?:\[\s*)?\{\s*"[^"\n]*"\s*:')
# A header of short cells, one of them "text", with no space after a separator.
_STARTS_AS_TABLE = re.compile(
    r'(?=[^\n]{1,200}\n)(?=[^\n]*\w"?[\t,;])(?:"?\w*"?[\t,;])*"?text"?(?:[\t,;]"?\w+"?)*\n',
    re.IGNORECASE,
)


@dataclass(frozen=True)
class RawText:
    """A file's bytes, to be read by whichever process counts its words.

    If ``is_optional``, the corpus can do without it should it prove unreadable.
    """

    name: str
    data: bytes
    encoding: str | None = None
    suffix: str = ".txt"
    is_optional: bool = False

    def read(self) -> Document:
        """Return the running text, without markup and Project Gutenberg's boilerplate."""
        reader = _BINARY_READERS.get(self.suffix)
        document = reader(self.data, self.name) if reader else self._decoded()
        return replace(document, text=strip_boilerplate(document.text))

    def text(self) -> str:
        """Return just the text of `read`."""
        return self.read().text

    def _decoded(self) -> Document:
        """Markup is known by how it starts too, since it is often saved as .txt."""
        text, guessed = decode(self.data, self.name, self.encoding)
        if self.suffix in (".html", ".htm", ".xhtml") or _STARTS_AS_HTML.match(text):
            document = Document(web_page.running_text(text))
        elif self.suffix in (".xml", ".tei") or _STARTS_AS_XML.match(text):
            document = tei.read(text, self.name)
        elif _STARTS_AS_JSON.match(text):
            raise Unreadable(f"{self.name} is JSON, not prose. End its name in .json.")
        elif _STARTS_AS_TABLE.match(text):
            raise Unreadable(f"{self.name} is a table, not prose. End its name in .tsv or .csv.")
        elif starts_as_stylo_table(self.data):
            raise Unreadable(f"{self.name} is a table of frequencies. Read it on its own.")
        else:
            document = Document(text)
        return replace(document, guessed=guessed)

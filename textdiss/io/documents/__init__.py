"""One file to its text, or its several texts, whatever its format."""

import re
from dataclasses import dataclass, field, replace

from textdiss.corpus.building import Document
from textdiss.io import files
from textdiss.io.decoding import decode
from textdiss.io.documents import annotated, docx, epub, pdf, tei, web_page
from textdiss.io.documents.boilerplate import strip_boilerplate
from textdiss.io.documents.document import Choices
from textdiss.io.frequencies import starts_as_stylo_table
from textdiss.messages import Unreadable, Wordless
from textdiss.text.tokens import ANNOTATIONS, unannotated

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
    choices: Choices = field(default_factory=Choices)

    @property
    def is_one_tei(self) -> bool:
        """Whether it is plainly one TEI text, so that nothing is learned by parsing it early."""
        return self.data.count(b"<TEI") == 1 and b"<body" in self.data

    def read(self) -> Document:
        """Return the running text, without markup and Project Gutenberg's boilerplate."""
        first, *others = self.documents()
        if others:
            raise ValueError(
                f"{self.name} holds several texts. End its name in .xml, .conllu or .vrt."
            )
        if not (first.text.strip() or self.choices.apparatus):
            whole = replace(self, choices=replace(self.choices, apparatus=True))
            if whole.text().strip():
                raise Wordless(
                    f"{self.name} has only apparatus, such as notes or front matter. To count it, "
                    "pass apparatus=True (--apparatus), and to skip it, empty='skip'."
                )
        return first

    def text(self) -> str:
        """Return just the text of `read`."""
        return self.read().text

    def documents(self) -> list[Document]:
        """Return each text that the file holds."""
        guessed = None
        if reader := _BINARY_READERS.get(self.suffix):
            found = [self._unannotated(reader(self.data, self.name, self.choices))]
        else:
            text, guessed = decode(self.data, self.name, self.encoding)
            found = self._decoded(text) or [Document("")]
        return [replace(own, text=strip_boilerplate(own.text), guessed=guessed) for own in found]

    def _decoded(self, text: str) -> list[Document]:
        """A format is known by how it starts too, since it is often saved as .txt."""
        name, suffix, choices = self.name, self.suffix, self.choices
        if suffix in files.HTML_SUFFIXES or _STARTS_AS_HTML.match(text):
            page = web_page.running_text(text, web_page.Text(choices.apparatus))
            return [self._unannotated(Document(page))]
        if suffix in files.CONLLU_SUFFIXES or annotated.STARTS_AS_CONLLU.match(text):
            return list(annotated.read_conllu(text, name, choices.tokenizer))
        if suffix not in files.VERTICAL_SUFFIXES and _STARTS_AS_TABLE.match(text):
            raise Unreadable(f"{name} is a table, not prose. End its name in .tsv or .csv.")
        if starts_as_stylo_table(self.data):
            raise Unreadable(f"{name} is a table of frequencies. Read it on its own.")
        if suffix in files.VERTICAL_SUFFIXES or annotated.starts_as_vertical(text):
            return list(annotated.read_vertical(text, name, choices.tokenizer))
        if suffix in files.XML_SUFFIXES or _STARTS_AS_XML.match(text):
            return tei.read(text, name, choices)
        if _STARTS_AS_JSON.match(text):
            raise Unreadable(f"{name} is JSON, not prose. End its name in .json.")
        return [self._unannotated(Document(text))]

    def _unannotated(self, document: Document) -> Document:
        if self.choices.tokenizer in ANNOTATIONS:
            raise Unreadable(unannotated(self.name, self.choices.tokenizer))
        return document


@dataclass(frozen=True)
class ParsedText:
    """A text whose file had to be parsed early, to learn what it holds."""

    name: str
    document: Document
    is_optional: bool = False

    def read(self) -> Document:
        """Return it."""
        return self.document

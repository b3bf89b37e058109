"""PDF: the text that is on the page, less running heads, and with words joined across lines."""

import ctypes
import re
from collections import Counter
from contextlib import closing
from typing import Any

from textdiss.corpus.building import Document
from textdiss.io.documents.document import Choices, raised
from textdiss.messages import Unreadable, Wordless
from textdiss.text.hyphens import join_broken_words

_BREAKING_HYPHEN = re.compile(
    "[\ufffe\x02]"
)  # PDFium's mark for a hyphen and the line end after it
_NUMBER_ON_A_WORD = re.compile(r"\b(?:([^\W\d_]+)(\d{1,3})|(\d{1,3})([^\W\d_]+))(?!\d)")
_DIGIT_AT_A_LETTER = re.compile(r"\d(?:(?<=[^\W\d_].)|[^\W\d_])")  # far quicker to rule out
_PAGE_NUMBER = re.compile(r"[\divx](?:(?<=\d)\d*|(?<!\w.)[ivx]*\b)")
_LEAST_RAISED = 0.15  # of a line's height
_MOST_STAMPED = 100  # characters on a scanned page, such as the name of a library
_EDGE_LINES = 2  # at the top and the bottom of a page, where running heads stand
_LEAST_REPEATS = 3


def read(data: bytes, name: str, choices: Choices) -> Document:
    """Read a PDF that has a text layer."""
    try:
        import pypdfium2 as pdfium
    except ImportError as error:
        raise Unreadable(
            f'{name} needs the documents extra: run pip install ".[documents]" in the clone.'
        ) from error
    texts, scans = [], 0
    try:
        with closing(pdfium.PdfDocument(data)) as document:
            for page in document:
                with closing(page), closing(page.get_textpage()) as layer:
                    texts.append(_page_text(layer, pdfium, choices.apparatus))
                    scans += len(texts[-1].strip()) < _MOST_STAMPED and _is_picture(page, pdfium)
    except pdfium.PdfiumError as error:
        if error.err_code in (pdfium.raw.FPDF_ERR_PASSWORD, pdfium.raw.FPDF_ERR_SECURITY):
            raise ValueError(
                f"{name} is locked: it is encrypted with a password. Save a copy without one."
            ) from error
        raise Unreadable(f"{name} is damaged or is not a PDF.") from error
    if 2 * scans > len(texts) or not any(map(str.strip, texts)):
        raise Wordless(f"{name} has no text layer: its pages seem to be scanned. Run OCR on it.")
    pages = [_BREAKING_HYPHEN.sub("-\n", text).strip().splitlines() for text in texts]
    text = "\n".join(line for page in _without_running_heads(pages) for line in page)
    caveat = "has pages that are only pictures, and any words on them are missed" if scans else None
    return Document(join_broken_words(text), caveat=caveat)


def _page_text(layer: Any, pdfium: Any, apparatus: bool) -> str:
    """Return what is inside a page's crop box, with each footnote's number parted from its word."""
    text = whole = layer.get_text_range()
    # The bounded text can lack a line end, so it is taken only if something is outside.
    if not apparatus and _size(inside := layer.get_text_bounded()) < _size(whole):
        text = inside
    if not _DIGIT_AT_A_LETTER.search(text):
        return text
    marked = {m[0] for m in _NUMBER_ON_A_WORD.finditer(whole) if _is_raised(m, layer, pdfium)}
    if not marked:
        return text
    return _NUMBER_ON_A_WORD.sub(lambda m: raised(m[0]) if m[0] in marked else m[0], text)


def _size(text: str) -> int:
    return len(text) - sum(map(text.count, " \r\n\x02\ufffe"))


def _is_raised(match: re.Match[str], layer: Any, pdfium: Any) -> bool:
    """Whether the number on a word stands above the line, unlike that of B12."""

    def baseline(index: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        pdfium.raw.FPDFText_GetCharOrigin(layer, index, x, y)
        return y.value

    places = (match.start(2), match.start(2) - 1) if match[1] else (match.start(), match.end(3))
    digit, letter = (pdfium.raw.FPDFText_GetCharIndexFromTextIndex(layer, k) for k in places)
    _, bottom, _, top = layer.get_charbox(letter, loose=True)
    return baseline(digit) - baseline(letter) > _LEAST_RAISED * (top - bottom)


def _is_picture(page: Any, pdfium: Any) -> bool:
    """Whether images cover half of a page."""
    width, height = page.get_size()
    images = page.get_objects(filter=[pdfium.raw.FPDF_PAGEOBJ_IMAGE])
    bounds = [image.get_bounds() for image in images]
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return 2 * area > width * height


def _wording(line: str) -> str:
    return " ".join(_PAGE_NUMBER.sub(" ", line).split())


def _without_running_heads(pages: list[list[str]]) -> list[list[str]]:
    """Drop the lines that recur, but for their numbers, at the edges of neighbouring pages.

    A refrain or a speaker's name recurs too, but as often in the middle of a page.
    """
    wordings = [list(map(_wording, page)) for page in pages]
    places = [_edges(len(page)) for page in pages]
    edges = [{page[k] for k in own} for page, own in zip(wordings, places, strict=True)]
    at_edges = Counter(line for own in edges for line in own)
    anywhere = Counter(line for page in wordings for line in page)

    def is_running_head(line: str, number: int) -> bool:
        nearby = edges[max(number - 2, 0) : number] + edges[number + 1 : number + 3]
        is_mostly_at_edges = 2 * at_edges[line] > anywhere[line]
        is_repeated = at_edges[line] >= _LEAST_REPEATS and any(line in own for own in nearby)
        return is_mostly_at_edges and is_repeated

    kept = []
    for number, page in enumerate(pages):
        heads = {k for k in places[number] if is_running_head(wordings[number][k], number)}
        kept.append([line for k, line in enumerate(page) if k not in heads])
    return kept


def _edges(lines: int) -> list[int]:
    """Return where on a page a running head may be. A page of a few lines is all text."""
    if lines <= 2 * _EDGE_LINES:
        return []
    return [*range(_EDGE_LINES), *range(lines - _EDGE_LINES, lines)]

"""Bytes to text."""

import re
from typing import NamedTuple

import chardet

from textdiss.messages import Unreadable

_MARKED = ("utf-8-sig", "utf-16", "utf-32")  # chardet's names for text with a byte-order mark
# Each rare code page that is a candidate wins some short texts from the common ones.
_CANDIDATES = (
    *_MARKED, "ascii", "utf-8", "utf-16-le", "utf-16-be", "utf-32-le", "utf-32-be",
    "cp1250", "cp1251", "cp1252", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp1258",
    "iso8859-2", "iso8859-5", "iso8859-7", "iso8859-15", "koi8-r", "koi8-u", "cp866", "cp874",
    "mac-roman", "mac-cyrillic", "gb18030", "big5", "cp932", "euc-jp", "cp949",
)  # fmt: skip
# XML or HTML may declare any code page. chardet reads the declaration as a browser does. lxml would
# obey a stale one in a file since saved as Unicode, and stop short at GBK that is called GB2312.
_NAMES_A_CODE_PAGE = re.compile(
    rb"""(?=\s*<)(?:[^<]*+<){0,500}?[^<]*+"""
    rb"""(<(?:\?xml|meta)\s[^<>]*(?:encoding|charset)\s*=[\s"']*+(?!utf)[^<>]*>)""",
    re.IGNORECASE | re.DOTALL,
)
_SEEN_BY_CHARDET = 4096  # bytes, in its search for a declaration
# A sentence scores about 0.2. A sheet of names scores under this, and is then often misread.
_LEAST_CONFIDENCE = 0.075
_SIGNATURES = {
    b"%PDF-": "a PDF, not plain text. End its name in .pdf",
    b"PK\x03\x04": "a Word file or another zipped format. Save it as .docx or .txt",
    b"\xd0\xcf\x11\xe0": "a Word or Excel 97 file, or a locked one. Save it as .docx or .xlsx",
    b"{\\rtf": "an RTF file, not plain text. Save it as .docx or .txt",
}


class Decoded(NamedTuple):
    """Some text, and its code page if that had to be guessed."""

    text: str
    guessed: str | None


def decode(data: bytes, name: str, encoding: str | None = None) -> Decoded:
    """Turn a file's bytes into text with plain line ends; errors mention ``name``.

    ``encoding`` replaces a guess, or the declaration in XML or HTML. A byte-order mark outranks
    it, and so does UTF-8, since text in a code page is all but never valid UTF-8.
    """
    for signature, kind in _SIGNATURES.items():
        if data.startswith(signature):
            raise Unreadable(f"{name} is {kind}.")
    declared = _NAMES_A_CODE_PAGE.match(data)
    judged = declared[1] + data if declared and declared.end() > _SEEN_BY_CHARDET else data
    detected = chardet.detect(
        judged, max_bytes=len(judged) or 1, include_encodings=None if declared else _CANDIDATES,
        prefer_superset=True, compat_names=False, no_match_encoding=None,
    )  # fmt: skip
    found, is_declared = detected["encoding"], detected["mime_type"] in ("text/xml", "text/html")
    chosen = found if encoding is None or found in (*_MARKED, "utf-8") else encoding
    if chosen is None:
        raise Unreadable(
            f"{name} does not look like text in any usual encoding. If it is text, name its "
            "encoding with encoding= (--encoding)."
        )
    try:
        text = data.decode(chosen)
    except (UnicodeError, LookupError) as error:
        raise ValueError(f"Cannot read {name} as {chosen}: {error}") from error
    is_guess = not (encoding or is_declared or chosen.startswith("utf") or data.isascii())
    if is_guess and detected["confidence"] < _LEAST_CONFIDENCE:
        raise ValueError(
            f"{name} is not in Unicode, and has too few words to tell its encoding. Save it as "
            "UTF-8, or name it with encoding= (--encoding): 'cp1252' for Western European Windows."
        )
    return Decoded(_plain_line_ends(text).lstrip("\ufeff"), chosen if is_guess else None)


def _plain_line_ends(text: str) -> str:
    if "\r" not in text:
        return text
    if "\r\r" in text:  # CR CR LF, left by converting a file twice, is one line end
        text = re.sub(r"\r+\n?", lambda ends: "\n" if ends[0][-1] == "\n" else ends[0], text)
    return text.replace("\r\n", "\n").replace("\r", "\n")

"""Remove Project Gutenberg's header and footer from a book."""

import re
from itertools import pairwise

_FLAGS = re.IGNORECASE | re.MULTILINE
# A long title wraps the start marker on to a second or third line.
_START = re.compile(
    r"^[ \t]*\*{3} ?START OF (?:THE|THIS) PROJECT GUTENBERG"
    r"(?:(?:[^\n]+\n){0,2}?[^\n]*\*{3}[ \t]*$|[^\n]*)",
    _FLAGS,
)
_SMALL_PRINT_END = re.compile(r"^\*END\*? ?THE SMALL PRINT[^\n]*", _FLAGS)
_SMALL_PRINT_START = re.compile(r"^\*+START\*+THE SMALL PRINT", _FLAGS)
# A line feed is found several times faster than the start of a line.
_END = re.compile(
    r"\n(?:[ \t*]*END OF (?:THE |THIS )?PROJECT GUTENBERG|\*Project Gutenberg E-?text of)", _FLAGS
)
_CREDIT = re.compile(
    r"(?:produced|transcribed|scanned) (?:by|from|with)"
    r"|(?:this )?e-?(?:text|book) (?:was )?(?:prepared|produced|scanned)"
    r"|note: +project gutenberg|\[portions of this header"
    r"|all of the original project gutenberg|this is a retranscription of",
    re.IGNORECASE,
)
_PARAGRAPH = re.compile(r"\s*((?:[ \t]*\S[^\n]*\n?)+)")
_LONGEST_CREDIT = 700  # characters; a longer paragraph may run on into the book
_OLD_HEADER_WORDS = 2500  # the longest header of the 1990s is shorter


def strip_boilerplate(text: str) -> str:
    r"""Return the book between Project Gutenberg's markers.

    The volunteers' credits that follow the header go too. A text with no marker is
    returned whole. Of several books in one file, all are returned, one after another.

    Examples
    --------
    >>> strip_boilerplate(
    ...     "Licence\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\nCall me.\n"
    ...     "*** END OF THE PROJECT GUTENBERG EBOOK X ***\nLicence"
    ... )
    'Call me.'
    """
    # To lower-case a whole book would take a quarter of the time of reading it.
    if "utenberg" not in text and "UTENBERG" not in text:
        return text
    if "\r" in text:
        text = re.sub(r"\r*\n|\r", "\n", text)
    cuts = [0]  # a file is cut before each start marker that follows an end marker
    previous = 0
    for start in _START.finditer(text):
        if previous and _END.search(text, previous, start.start()):
            cuts.append(start.start())
        previous = start.end()
    books = (text[a:b] for a, b in pairwise([*cuts, len(text)]))
    return "\n\n".join(map(_one_book, books))


def _one_book(text: str) -> str:
    start = _START.search(text)
    if start is None and (start := _SMALL_PRINT_END.search(text)):
        opening = _SMALL_PRINT_START.search(text, 0, start.start())
        before = text[: (opening or start).start()]
        if len(before.split()) > _OLD_HEADER_WORDS or not text[start.end() :].strip():
            text, start = before, None  # here the licence follows the book
    body = _skip_credits(text[start.end() :]) if start else text
    end = next((m for m in _END.finditer(body) if body[: m.start()].strip()), None)
    return (body[: end.start()] if end else body).strip()


def _skip_credits(body: str) -> str:
    position = 0
    while paragraph := _PARAGRAPH.match(body, position):
        words = paragraph[1]
        if len(words) > _LONGEST_CREDIT or not _CREDIT.match(words):
            break
        position = paragraph.end()
    return body[position:]

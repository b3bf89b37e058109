"""One spelling for a word that can be typed in several ways."""

import re
import unicodedata

import regex

_APOSTROPHES = dict.fromkeys(map(ord, "\u2018\u2019\u02bc"), "'")
# Soft hyphen, joiners, direction marks and the byte order mark are not part of a spelling.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200c\u200d\u200e\u200f\u2060\ufeff"))
_FOLD = {**_APOSTROPHES, **_INVISIBLE}

_VARIANTS = {
    # An acute accent, a reversed quote, a prime and the Hebrew geresh, typed for an apostrophe.
    **dict.fromkeys(map(ord, "\u00b4\u201b\u2032\u05f3"), "'"),
    # Arabic's tatweel only stretches a word. The others set its direction or a glyph's variant.
    **dict.fromkeys([0x640, 0x61C, *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFE0E, 0xFE0F]),
}
# Unicode's compatibility form would spell ¹, ½ and ™ as digits and letters, on the end of a word.
# Subscripts are left to it, as in CO₂.
_MARKS = regex.compile(r"[[\p{No}\p{So}\p{Sc}]--[₀-₉\p{Alphabetic}\p{Han}]]", regex.V1)
_BACKTICK_IN_A_WORD = re.compile(r"`(?<=[^\W\d_]`)(?=[^\W\d_])")
# In a Hebrew acronym, a quote typed for the gershayim stands before the last letter or a plural.
_QUOTE_IN_AN_ACRONYM = re.compile(r'["”](?<=[א-ת].)(?=[א-ת](?:ים|ות|ית)?(?![א-ת]))')
_HEBREW_LETTERS = "אבגדהוזחטיכלמנסעפצקרשת"


def folded(text: str) -> str:
    """Fold letter case, Unicode forms and curly apostrophes, and drop what is invisible."""
    return unicodedata.normalize("NFKC", text.translate(_FOLD)).lower()


def normalised(text: str) -> str:
    """Do as `folded` does, part a word from any mark on it, and fold rarer variants too.

    Examples
    --------
    >>> normalised("İstanbul´s Acme™ café¹").split()
    ["istanbul's", 'acme', 'café']
    """
    unmarked = _MARKS.sub(_unless_spelt_out, text.translate(_VARIANTS))
    return folded(unmarked).replace("i\u0307", "i")  # the lower case of Turkish İ keeps its dot


def _unless_spelt_out(mark: regex.Match[str]) -> str:
    return mark[0] if unicodedata.is_normalized("NFKC", mark[0]) else " "


def without_stand_ins(text: str) -> str:
    """Mend what was typed in ASCII for something else, and would split a word or make one."""
    text = text.replace("_x000D_", " ")  # a carriage return that has been through Excel
    if "`" in text:
        text = _BACKTICK_IN_A_WORD.sub("'", text)
    may_have_acronym = not text.isascii() and ('"' in text or "”" in text)
    if may_have_acronym and any(letter in text for letter in _HEBREW_LETTERS):
        text = _QUOTE_IN_AN_ACRONYM.sub("\u05f4", text)
    return text

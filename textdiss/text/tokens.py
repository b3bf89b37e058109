"""Strings to lower-case word tokens, with one spelling for a word however it was typed."""

import re
import unicodedata
from collections.abc import Callable, Iterable
from functools import cache, lru_cache
from itertools import chain
from types import SimpleNamespace

import pyarrow as pa
import pyarrow.compute as pc
import regex

_APOSTROPHES = dict.fromkeys(map(ord, "\u2018\u2019\u02bc"), "'")
# Soft hyphen, joiners, direction marks and the byte order mark are not part of a spelling.
_INVISIBLE = dict.fromkeys(map(ord, "\u00ad\u200c\u200d\u200e\u200f\u2060\ufeff"))
_FOLD = {**_APOSTROPHES, **_INVISIBLE}
_VARIANTS = {
    # An acute accent, a reversed quote, a prime, the Hebrew geresh and the Greek koronis and psili,
    # typed for an apostrophe.
    **dict.fromkeys(map(ord, "\u00b4\u201b\u2032\u05f3\u1fbd\u1fbf"), "'"),
    # Arabic's tatweel only stretches a word. The others set its direction or a glyph's variant.
    **dict.fromkeys([0x640, 0x61C, *range(0x202A, 0x202F), *range(0x2066, 0x206A), 0xFE0E, 0xFE0F]),
}
# Unicode's compatibility form would spell ¹, ½ and ™ as digits and letters, on the end of a word.
# Subscripts are left to it, as in CO₂.
_MARKS = regex.compile(r"[[\p{No}\p{So}\p{Sc}]--[₀-₉\p{Alphabetic}\p{Han}]]", regex.V1)
# A smooth breathing where Greek can have none marks an elision: on a consonant, or at a word's end
# on a lone iota or on a rho, with which it may have been composed.
_CONSONANT = "(?i:[βγδζθκλμνξπστφχψ]|ῥ|ρ\u0314)"
_ELISION_AS_BREATHING = regex.compile(
    rf"[\u0313\u0343](?<={_CONSONANT}.)"
    rf"|(?:[\u0313\u0343](?<=ρ.|(?:{_CONSONANT}|ρ)ι.)|ῤ)(?!\w)"
)
_BACKTICK_IN_A_WORD = re.compile(r"`(?<=[^\W\d_]`)(?=[^\W\d_])")
# In a Hebrew acronym, a quote typed for the gershayim stands before the last letter or a plural.
_QUOTE_IN_AN_ACRONYM = re.compile(r'["”](?<=[א-ת].)(?=[א-ת](?:ים|ות|ית)?(?![א-ת]))')
_HEBREW_LETTERS = "אבגדהוזחטיכלמנסעפצקרשת"
Tokenizer = Callable[[str], Iterable[str]]
_TO_ASCII = [
    ("\u2018", "'"), ("\u2019", "'"), ("\u201c", '"'), ("\u201d", '"'),
    ("\u2014", "--"), ("\u2013", "-"),
]  # fmt: skip
UNSPACED = r"[\p{Han}\p{Hiragana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}]"
_LETTER = rf"[[\p{{L}}\p{{M}}]--{UNSPACED}--\p{{Katakana}}]"
# An apostrophe, the gershayim of a Hebrew acronym, and Catalan's raised dot.
_JOINER = r"(?:'|\u05f4|(?<=l)·(?=l))"
WORD = regex.compile(
    rf"[{UNSPACED}&&[\p{{L}}\p{{Nl}}]]\p{{M}}*|\p{{Katakana}}[\p{{Katakana}}\u30fc]*"
    rf"|\d*(?=\p{{L}}){_LETTER}[{_LETTER}\d]*(?:{_JOINER}{_LETTER}+)*",
    regex.V1,
)
# A point or a comma inside a number goes with the number, and underscores are mostly markup.
_WORD_OR_MARK = regex.compile(rf"{WORD.pattern}|\.\.\.|(?!(?<=\d)[.,]\d)[\p{{P}}--_]", regex.V1)
_PLAIN_MARKS = str.maketrans("“”„‟‚\u2010\u2015\u2013", '""""\'-——')
_DASH = re.compile(r"--+")
_UNELIDED = {"aujourd'hui", "presqu'île", "prud'homme", "quelqu'un", "quelqu'une"}
_FULL_STOP = re.compile(r"""\.(?<=[^.]\.)([\])}>"']*)\s*$""")
# Lower-cases ASCII letters, and turns every ASCII character that no word holds into a space.
_ASCII = bytes(
    c if c > 127 or chr(c).isalnum() or chr(c) == "'" else 32 for c in range(256)
).lower()
_ALPHANUMERIC = regex.compile(r"[\p{L}\p{N}]")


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
    return lower_case(normalised_but_for_case(text))


def normalised_but_for_case(text: str) -> str:
    """Do all of `normalised` except the lowering."""
    if any(mark in text for mark in "\u0313\u0343ῤ"):
        text = _ELISION_AS_BREATHING.sub(lambda mark: "ρ'" if mark[0] == "ῤ" else "'", text)
    unmarked = _MARKS.sub(_unless_spelt_out, text.translate(_VARIANTS))
    return unicodedata.normalize("NFKC", unmarked.translate(_FOLD))


def lower_case(text: str) -> str:
    """Lower the letters. Python's lower case of Turkish İ would keep its dot."""
    return text.lower().replace("i\u0307", "i")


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


def simplified(text: str) -> bytes:
    """Return a text in UTF-8, as chunks between spaces that `split_chunk` can take."""
    return without_stand_ins(text).encode(errors="replace").translate(_ASCII)


@lru_cache(maxsize=2**18)
def split_chunk(chunk: str) -> tuple[str, ...]:
    """Return the words in one chunk of a `simplified` text."""
    if chunk.isascii() and chunk.isalnum() and not chunk.isdigit():
        return (chunk,)
    return tuple(WORD.findall(normalised(chunk)))


def unicode_tokens(text: str) -> list[str]:
    """Split text in any script into words: the default tokeniser.

    A word is a run of letters, marks and digits with at least one letter, and may hold an
    apostrophe. Scripts written without spaces give one token for each character.

    Examples
    --------
    >>> unicode_tokens("Don’t re-open the CAFÉ in 1999, 你好")
    ["don't", 're', 'open', 'the', 'café', 'in', '你', '好']
    """
    # By Zipf's law most chunks between spaces recur, so each meets the pattern only once.
    return list(chain.from_iterable(map(split_chunk, simplified(text).decode().split())))


def count_unicode_tokens(text: str) -> dict[str, int]:
    """Count what `unicode_tokens` returns, without listing it."""
    chunks = pc.ascii_split_whitespace(pa.array([simplified(text)], pa.large_string())).flatten()
    tally = pc.value_counts(chunks)
    is_word = pc.ascii_is_alpha(tally.field(0))
    words, others = (
        zip(
            *(
                column.to_numpy(zero_copy_only=False).tolist()
                for column in tally.filter(mask).flatten()
            ),
            strict=True,
        )
        for mask in (is_word, pc.invert(is_word))
    )
    counts = dict(words)
    for chunk, times in others:
        for word in split_chunk(chunk):
            counts[word] = counts.get(word, 0) + times
    return counts


def plain_punctuation(text: str) -> str:
    """Straighten quotes, and spell every dash alike."""
    return _DASH.sub("—", text.translate(_PLAIN_MARKS))


@lru_cache(maxsize=2**18)
def _split_with_marks(chunk: str) -> tuple[str, ...]:
    return tuple(_WORD_OR_MARK.findall(plain_punctuation(normalised(chunk))))


def punctuated_tokens(text: str) -> list[str]:
    """Split text into the words of `unicode_tokens` and the punctuation marks between them.

    Examples
    --------
    >>> punctuated_tokens("“Don’t--wait…” 3.5")
    ['"', "don't", '—', 'wait', '...', '"']
    """
    return list(chain.from_iterable(map(_split_with_marks, without_stand_ins(text).split())))


def _with_elision(tokenizer: Tokenizer, text: str) -> list[str]:
    """End a token at each apostrophe, as French and Italian need: l'homme is l' and homme."""
    return list(chain.from_iterable(map(_split_elisions, tokenizer(text))))


@lru_cache(maxsize=2**16)
def _split_elisions(token: str) -> tuple[str, ...]:
    head, apostrophe, rest = token.partition("'")
    if not rest or token in _UNELIDED:
        return (token,)
    return (head + apostrophe, *_split_elisions(rest))


def unicode_elided_tokens(text: str) -> list[str]:
    """Do as `unicode_tokens` does, for French or Italian.

    Examples
    --------
    >>> unicode_elided_tokens("L’homme d'aujourd'hui")
    ["l'", 'homme', "d'", "aujourd'hui"]
    """
    return _with_elision(unicode_tokens, text)


def punctuated_elided_tokens(text: str) -> list[str]:
    """Do as `punctuated_tokens` does, for French or Italian."""
    return _with_elision(punctuated_tokens, text)


@cache
def _treebank() -> tuple[Tokenizer, Tokenizer]:
    from nltk.tokenize import PunktSentenceTokenizer, TreebankWordTokenizer
    from nltk.tokenize.punkt import PunktLanguageVars

    class MatchFirst(PunktLanguageVars):
        """NLTK's time limit on a search also counts Punkt's work between two matches.

        A long book would exceed it, so all the matches are found before any is used.
        """

        def period_context_re(self) -> SimpleNamespace:
            pattern = super().period_context_re()
            return SimpleNamespace(finditer=lambda text: list(pattern.finditer(text)))

    return PunktSentenceTokenizer(lang_vars=MatchFirst()).tokenize, TreebankWordTokenizer().tokenize


def paper_tokens(text: str) -> list[str]:
    """Tokenise as Shade & Altmann's corpus does: alphabetic Treebank tokens.

    Hyphenated words and the ends of contractions are lost, since they are not alphabetic.

    Examples
    --------
    >>> paper_tokens("Don’t re-open the door—please.")
    ['do', 'the', 'door', 'please']
    """
    sentences, words = _treebank()
    for fancy, plain in _TO_ASCII:
        text = text.replace(fancy, plain)
    # No Treebank rule looks across a space, and only the one for a sentence's full stop needs
    # the sentence. With that applied first, one call tokenises every distinct piece.
    pieces = " ".join(
        _FULL_STOP.sub(r" .\1", sentence)
        for sentence in sentences(unicodedata.normalize("NFC", text.replace("\0", " ")))
    ).split(" ")
    distinct = list(dict.fromkeys(pieces))
    kept = [w.lower() for w in words(" \0 ".join(distinct) + " 0") if w.isalpha() or w == "\0"]
    tokens = dict(zip(distinct, map(str.split, " ".join(kept).split("\0")), strict=True))
    return list(chain.from_iterable(map(tokens.__getitem__, pieces)))


def segmented_tokens(text: str) -> list[str]:
    """Take text whose tokens are already separated by spaces, without its punctuation.

    Examples
    --------
    >>> segmented_tokens("常见 问题 ， 3 Points .")
    ['常见', '问题', '3', 'points']
    """
    return [token for token in folded(text).split() if _ALPHANUMERIC.search(token)]


def lemma_tokens(text: str) -> list[str]:
    """Take the lemmas that were read from an annotated file, without those of punctuation."""
    return segmented_tokens(text)


def tag_tokens(text: str) -> list[str]:
    """Take the part-of-speech tags that were read from an annotated file, punctuation's too."""
    return folded(text).split()


def unannotated(name: str, annotations: str) -> str:
    """Say that something lacks lemmas or tags, and where to get them."""
    return (
        f"{name} has no {annotations}, and textdiss is no tagger. Give read_corpus files that have "
        "them: CoNLL-U, the vertical format, or TEI with <w>."
    )


TOKENIZERS: dict[str, Tokenizer] = {
    "unicode": unicode_tokens,
    "punctuated": punctuated_tokens,
    "unicode+elision": unicode_elided_tokens,
    "punctuated+elision": punctuated_elided_tokens,
    "paper": paper_tokens,
    "segmented": segmented_tokens,
    "lemmas": lemma_tokens,
    "tags": tag_tokens,
}
ANNOTATIONS = ("lemmas", "tags")  # a file must supply these
# These suit any text, and take it piece by piece. The others follow one corpus's conventions.
GENERAL_TOKENIZERS = ("unicode", "punctuated", "unicode+elision", "punctuated+elision")

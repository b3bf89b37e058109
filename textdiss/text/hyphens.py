"""Join the words that a typesetter broke at the end of a line."""

from collections import Counter

import regex

HYPHENS = "-\u2010\u00ad¬⸗"  # the last two are from OCR and from Fraktur
_LETTERS = r"[\p{L}\p{M}]++"
_BREAK = rf"([{HYPHENS}])[ \t\r]*\n[ \t\f]*"
_CONJUNCTIONS = {"and", "or", "und", "oder"}  # as in pre- and post-war
_WORD = regex.compile(_LETTERS)
_COMPOUND = regex.compile(rf"-(?<=\b({_LETTERS})-)(?=({_LETTERS}))")  # a hyphen is quick to find
_BROKEN = regex.compile(rf"\b({_LETTERS}){_BREAK}(?=({_LETTERS}))")
_WHOLE_BROKEN = regex.compile(rf"\b{_LETTERS}(?:{_BREAK}{_LETTERS})+")


def join_broken_words(text: str) -> str:
    r"""Join each word that is hyphenated at a line's end, unless its hyphen seems its own.

    The rest of the text is the dictionary. The hyphen stays if the word is more often written with
    one or, where it occurs neither way, if both halves occur as words.

    Examples
    --------
    >>> join_broken_words("A well-known inter-\nnational and well-\nknown case")
    'A well-known international and well-\nknown case'
    """
    unbroken, broken_words = _WHOLE_BROKEN.subn(" ", text.lower())
    if not broken_words:
        return text
    words = Counter(_WORD.findall(unbroken))
    compounds = Counter(map("-".join, _COMPOUND.findall(unbroken)))

    def mended(match: regex.Match[str]) -> str:
        head, hyphen, tail = match.groups()
        joined, hyphenated = words[(head + tail).lower()], compounds[f"{head}-{tail}".lower()]
        if joined or hyphenated:
            is_compound = hyphenated > joined
        else:
            is_compound = tail in _CONJUNCTIONS or bool(words[head.lower()] and words[tail.lower()])
        starts_a_name = tail[0].isupper() and not head.isupper()
        is_own_hyphen = hyphen in "-\u2010" and (is_compound or starts_a_name)
        return match[0] if is_own_hyphen else head

    return _BROKEN.sub(mended, text)

"""Annotated text with a token on each line: CoNLL-U, and the vertical format of corpus managers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice
from typing import NamedTuple
from xml.sax.saxutils import unescape

from textdiss.corpus.building import Document
from textdiss.messages import Unreadable
from textdiss.text.tokens import ANNOTATIONS, unannotated

STARTS_AS_CONLLU = re.compile(r"(?:#[^\n]*\n|[ \t]*\n)*+1(?:-\d+)?(?:\t[^\t\n]*){9}")
_ROW = re.compile(r"[^\t ]+(?:\t[^\t ]+)+")
_CONLLU_COLUMNS = ("id", "form", "lemma", "upos", "xpos", "feats", "head", "deprel", "deps", "misc")
_NAMED_COLUMNS = re.compile(r"# global.columns =(.*)|<!-- #vrt positional-attributes:(.*)-->")
_NEW_DOCUMENT = re.compile(r"^# ?newdoc(?: id ?= ?(.*\S))?[ \t]*$", re.MULTILINE)
_STRUCTURE = re.compile(r"<[/!?]?[^\W\d][^\t]*>|<!--.*")
_ATTRIBUTE = re.compile(r"""([\w.:-]+) ?= ?(["'])(.*?)\2""")
_QUOTES = {"&quot;": '"', "&apos;": "'"}
_UNKNOWN = ("", "_", "<unknown>", "@card@")
_JUDGED_TOKENS, _JUDGED_CHARACTERS = 1000, 2000


class Token(NamedTuple):
    """A word or a mark, with its annotations. Either may be blank."""

    word: str
    lemma: str
    tag: str


def spelt_out(tokens: Sequence[Token], tokenizer: str, name: str) -> str:
    """Return the tokens' lemmas or tags, or else their words, with spaces between them."""
    place = {"lemmas": 1, "tags": 2}.get(tokenizer, 0)
    if tokenizer in ANNOTATIONS and all(token[place] in _UNKNOWN for token in tokens):
        raise Unreadable(unannotated(name, tokenizer))
    unknown = "_" if tokenizer == "tags" else None
    values = (unknown or t.word if t[place] in _UNKNOWN else t[place] for t in tokens)
    return " ".join(value.replace(" ", "_") for value in values)


def _text(tokens: list[Token], written: list[str], tokenizer: str, name: str) -> str:
    takes_tokens = tokens and tokenizer in (*ANNOTATIONS, "segmented")
    return spelt_out(tokens, tokenizer, name) if takes_tokens else "".join(written)


def starts_as_vertical(text: str) -> bool:
    """Whether nearly all the first lines, but for tags, are equally many words between tabs."""
    lines = text[:_JUDGED_CHARACTERS].split("\n") if "\t" in text[:_JUDGED_CHARACTERS] else []
    rows = [line for line in map(str.strip, lines) if line and not _STRUCTURE.fullmatch(line)]
    widths = Counter(row.count("\t") for row in rows if _ROW.fullmatch(row))
    return len(rows) > 1 and max(widths.values(), default=0) > 0.8 * len(rows)


def _named_columns(text: str) -> list[str]:
    names = _NAMED_COLUMNS.search(text, 0, 10_000)
    return (names[1] or names[2]).lower().replace("/", "").split() if names else []


def read_conllu(text: str, name: str, tokenizer: str) -> Iterator[Document]:
    """Yield each document. Its running text is as it was written, with "don't" and not "do n't"."""
    columns = _named_columns(text) or _CONLLU_COLUMNS
    parts = ["", *_NEW_DOCUMENT.split(text)]
    for document_id, part in zip(parts[::2], parts[1::2], strict=True):
        tokens: list[Token] = []
        written: list[str] = []
        covered = 0  # the last number of a written word that has several parts
        for line in part.split("\n"):
            if not line.strip() or line[0] == "#":
                written.append("\n" if written else "")
                covered = 0
                continue
            cells = dict(zip(columns, line.split("\t"), strict=False))
            first, _, last = cells.get("id", "1").partition("-")
            if "form" not in cells or not (first + last).replace(".", "").isdecimal():
                raise Unreadable(f"{name} is not CoNLL-U: {line[:60]!r} needs a number and tabs.")
            if "." in first:  # an empty node, which stands for an elided word
                continue
            if int(first) > covered:
                space = "" if "SpaceAfter=No" in cells.get("misc", "") else " "
                written += cells["form"], space
            if last:
                covered = int(last)
            else:
                tag = cells.get("upos", "_").strip("_") or cells.get("xpos", "")
                tokens.append(Token(cells["form"], cells.get("lemma", ""), tag))
        if tokens:
            yield Document(_text(tokens, written, tokenizer, name), id=document_id)


def read_vertical(text: str, name: str, tokenizer: str) -> Iterator[Document]:
    """Yield each <doc> or, if there is none, each <text>. Its attributes are its facts."""
    columns = _named_columns(text) or _likely_columns(text)
    element = "doc" if re.search(r"^<doc\b", text, re.MULTILINE) else "text"
    parts = ["", *re.split(rf"(?m)^<{element}( [^\n]*)?>[ \t]*$", text)]
    for attributes, part in zip(parts[::2], parts[1::2], strict=True):
        tokens: list[Token] = []
        written: list[str] = []
        for line in filter(str.strip, part.split("\n")):
            if not _STRUCTURE.fullmatch(line.strip()):
                cells = dict(zip(columns, unescape(line, _QUOTES).split("\t"), strict=False))
                tag = cells.get("upos") or cells.get("pos") or cells.get("tag", "")
                tokens.append(Token(cells.get("word", ""), cells.get("lemma", ""), tag))
                written += tokens[-1].word, " "
            elif written:
                written[-1] = "" if line.startswith(("<g/>", "<g />")) else written[-1] and "\n"
        facts = {key: unescape(v, _QUOTES) for key, _, v in _ATTRIBUTE.findall(attributes or "")}
        if tokens:
            document_id = facts.pop("id", None)
            yield Document(_text(tokens, written, tokenizer, name), facts, id=document_id)


def _likely_columns(text: str) -> list[str]:
    """Tools differ on whether the lemma or the tag comes second. A lemma starts like its word."""
    lines = islice(re.finditer(r"(?m)^\w[^\t\n]*\t.*", text), _JUDGED_TOKENS)
    rows = [line[0].lower().split("\t") for line in lines]
    second, third = (sum(row[k][:2] == row[0][:2] for row in rows if row[k:]) for k in (1, 2))
    has_lemmas = 3 * max(second, third) > len(rows)
    if has_lemmas and second > third:
        return ["word", "lemma", "tag"]
    return ["word", "tag", "lemma"] if has_lemmas else ["word", "tag"]

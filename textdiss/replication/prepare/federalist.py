"""Project Gutenberg's edition of the Federalist essays to the counts that `datasets` loads."""

import re
from pathlib import Path

import pandas as pd

from textdiss.datasets import BLOCK
from textdiss.io.reading import read_corpus
from textdiss.io.sources.fetching import fetch
from textdiss.replication.prepare.books import write_record

# The usual list. This edition's bylines give No. 58 to Madison.
_DISPUTED, _JOINT = {*range(49, 59), 62, 63}, {18, 19, 20}
_ESSAY = re.compile(
    r"^FEDERALIST\.? No\. (?P<number>\d+).*?^(?P<byline>HAMILTON|MADISON|JAY)"
    r".*?To the People of the State of New York[:.](?P<text>.*?)"
    r"(?:PUBLIUS\.|(?=^FEDERALIST))",  # No. 37 has no signature
    re.MULTILINE | re.DOTALL,
)


def federalist_essays() -> pd.DataFrame:
    """Return each essay's ``number``, its ``author``, and its ``text`` up to the signature."""
    edition = fetch("federalist/18.txt").read_text("ascii")
    table = pd.DataFrame(match.groupdict() for match in _ESSAY.finditer(edition))
    table = table.astype({"number": int}).drop_duplicates("number")  # No. 70 is printed twice
    author = table["byline"].str.title()
    author = author.mask(table["number"].isin(_DISPUTED), "disputed")
    author = author.mask(table["number"].isin(_JOINT), "joint")
    table = table.assign(id="No. " + table["number"].astype(str), author=author)
    return table[["id", "number", "author", "text"]]


def prepare_federalist(out: Path) -> None:
    """Count the words and the punctuation marks of each block of each essay."""
    essays = federalist_essays()
    blocks = read_corpus(essays, tokenizer="punctuated", window=BLOCK, remainder="keep")
    blocks.save(out / "blocks.parquet")
    write_record(out / "record.json", tokenizer="punctuated", essays=len(essays), block=BLOCK)

"""Choose the words of a corpus: by a list, by how many texts have them, and by frequency."""

import os
from collections.abc import Container, Iterable
from numbers import Integral
from pathlib import Path

import numpy as np
from scipy import sparse

from textdiss.messages import InputWarning, listing, warn
from textdiss.storage import PathLike, fingerprint
from textdiss.text.matrices import column_of, highest_first
from textdiss.text.tokens import normalised

WordList = Iterable[str] | PathLike


def check_choices(most_frequent: int | None, in_share: float | None) -> None:
    """Refuse numbers that choose no words."""
    if most_frequent is not None and not (
        isinstance(most_frequent, Integral) and most_frequent > 0
    ):
        raise ValueError(f"most_frequent must be a whole number from 1 up, not {most_frequent!r}.")
    if in_share is not None and not 0 <= in_share <= 1:
        raise ValueError(f"in_share is a share of the texts, from 0 to 1, not {in_share!r}.")


def choose_words(
    counts: sparse.csr_matrix,
    vocabulary: list[str],
    most_frequent: int | None,
    in_share: float | None,
    words: WordList | None,
    without: WordList | None,
) -> tuple[np.ndarray, str]:
    """Return the columns that `Corpus.keep` keeps, and a digest of the words that were sought."""
    check_choices(most_frequent, in_share)
    known = {} if words is None and without is None else column_of(vocabulary)
    unwanted = set() if without is None else _spellings(without, known)
    wanted = set() if words is None else _spellings(words, known)
    if absent := sorted(word for word in wanted if word not in known):
        warn(f"In the word list, but in no text: {listing(absent)}.", InputWarning)
    if unwanted and known.keys().isdisjoint(unwanted):
        warn(f"No word of the stop list is in any text: {listing(sorted(unwanted))}.", InputWarning)

    is_sought = np.full(len(vocabulary), words is None)
    is_sought[[known[word] for word in wanted if word in known]] = True
    is_sought[[known[word] for word in unwanted if word in known]] = False
    least_texts = max(1, np.ceil(round((in_share or 0) * counts.shape[0], 9)))
    columns = np.flatnonzero(is_sought & (counts.getnnz(axis=0) >= least_texts))
    if not len(columns):
        raise ValueError("No word is left. Keep more: lower in_share, or check the word lists.")
    totals = np.bincount(counts.indices, counts.data, len(vocabulary))
    columns = highest_first(totals, columns, vocabulary, most_frequent)

    if most_frequent or in_share:
        digest = digest_of(vocabulary[k] for k in columns)
    else:
        digest = f"not {digest_of(unwanted)}" if words is None else digest_of(wanted - unwanted)
    return columns, digest


def digest_of(words: Iterable[str]) -> str:
    """Return a short digest of a set of words."""
    return fingerprint(*sorted(words))[:12]


def _spellings(words: WordList, known: Container[str]) -> set[str]:
    """Spell listed words as the corpus does, so that ``The`` and ``don’t`` are found."""
    if isinstance(words, str | os.PathLike):
        from textdiss.io.frequencies import read_word_list

        words = read_word_list(Path(words).expanduser())
    return {word if word in known else normalised(str(word)).strip() for word in words}

"""Labelled texts as works by authors, each once. A work tested against its copy looks perfect."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from textdiss.corpus.copies import could_not_match_by_chance, hashes
from textdiss.corpus.corpus import Corpus, overlapping
from textdiss.corpus.labels import find_column, group_rows, label_key
from textdiss.corpus.passages import passage_sources, passage_starts
from textdiss.messages import LeakageWarning, listing, warn
from textdiss.stats.design import Design, merged
from textdiss.text.matrices import columns_for, row_sums, words_in_use

_NEARLY_ALL = 0.99


@dataclass(frozen=True)
class Works:
    """Texts, or pieces of them, each with the number of its author and of its work.

    The rows of a work are consecutive, and in the order of the text. ``names`` lists the authors.
    """

    texts: Corpus
    authors: np.ndarray
    works: np.ndarray
    names: list[str]

    def where(self, is_wanted: np.ndarray) -> "Works":
        """Return some of the rows. Authors and works keep their numbers."""
        rows = np.flatnonzero(is_wanted)
        texts = self.texts.select(self.texts.ids[row] for row in rows)
        return Works(texts, self.authors[rows], self.works[rows], self.names)

    @cached_property
    def rows_of_works(self) -> list[np.ndarray]:
        """The rows of each work."""
        return np.split(np.arange(len(self.works)), np.flatnonzero(np.diff(self.works)) + 1)

    @cached_property
    def first_rows(self) -> np.ndarray:
        """The first row of each work."""
        return np.array([rows[0] for rows in self.rows_of_works])

    @cached_property
    def works_of_authors(self) -> np.ndarray:
        """How many works each author has."""
        return np.bincount(self.authors[self.first_rows], minlength=len(self.names))

    @cached_property
    def longest_works(self) -> np.ndarray:
        """The length of each author's longest work."""
        lengths_of_works = np.bincount(self.works, self.texts.lengths).astype(np.int64)
        longest = np.zeros(len(self.names), np.int64)
        np.maximum.at(longest, self.authors, lengths_of_works[self.works])
        return longest


def _in_alphabetical_order(corpus: Corpus) -> Corpus:
    """Sort the vocabulary, so that what a seed draws from a text depends on that text alone."""
    words = sorted(words_in_use(corpus.counts, corpus.vocabulary)[1])
    counts = columns_for(corpus.counts, corpus.vocabulary, words)
    return replace(corpus, counts=counts, vocabulary=words)


def _in_order(corpus: Corpus, by: str, role: str) -> tuple[Works, np.ndarray]:
    """Return the texts that have one author, work by work, and their `Design.copies`."""
    design = Design.of_groups(corpus, by, several=False, role=role)
    corpus = _in_alphabetical_order(design.corpus)
    table = pd.DataFrame({
        "work": design.works,
        "source": design.sources(),
        "start": passage_starts(corpus.ids, corpus.metadata),
        "place": np.argsort(design.order),
    })  # fmt: skip
    table = table[~overlapping(design.corpus, within=design.works.tolist())]
    table = table.sort_values(["work", "source", "start", "place"])
    names = [name for _, name in sorted(design.labels.names.items())]
    design = Design(corpus, by).take(table.index.to_numpy())
    return Works(design.corpus, design.numbered(design.labels), design.works, names), design.copies


def _first_copies(works: Works, keys: list[np.ndarray]) -> Works:
    """Keep the first of the works that agree on some keys."""
    first = pd.Series(works.works).groupby(keys).transform("min").to_numpy()
    return works.where(works.works == first)


def known_works(corpus: Corpus, by: str) -> Works:
    """Keep one copy of each candidate's works, and name any work that two of them claim."""
    works, copies = _in_order(corpus, by, "known")
    claimants = pd.Series(works.authors).groupby(copies).transform("nunique").to_numpy()
    if contested := [works.texts.ids[row] for row in works.first_rows if claimants[row] > 1]:
        warn(
            f"The same text is known under more than one name: {listing(contested)}.",
            LeakageWarning,
        )
    return _first_copies(works, [works.authors, copies])


def _by_others(corpus: Corpus, by: str, candidates: Works) -> Corpus:
    """Leave the candidates' own texts out of a background."""
    find_column(corpus.metadata.columns, by, "The metadata of the background texts")
    design, keys = Design(corpus, by), set(map(label_key, candidates.names))
    is_theirs = np.array([not keys.isdisjoint(own) for own in design.labels.keys])
    if is_theirs.all():
        raise ValueError(
            "The background must be of other writers, but all of it is by a candidate."
        )
    return design.without(is_theirs, "Left out of the background, as texts by a candidate").corpus


def background_works(corpus: Corpus, by: str, candidates: Works) -> Works:
    """Take two names that share a work for one writer, and keep one copy of the work."""
    works, copies = _in_order(_by_others(corpus, by, candidates), by, "background")
    writers = merged(works.authors, group_rows(copies[:, None].tolist()).values())
    names = [works.names[works.authors[row]] for row in np.unique(writers, return_index=True)[1]]
    return _first_copies(replace(works, authors=writers, names=names), [copies])


def _lies_in_namesake(questioned: Corpus, known: Corpus) -> np.ndarray:
    """Whether each text and the known text of the same name are one, or one a part of the other."""
    rows_of_title = group_rows([title] for title in passage_sources(known.ids, known.metadata))
    counts = columns_for(questioned.counts, questioned.vocabulary, known.vocabulary)
    sizes, is_part = row_sums(questioned.counts), np.zeros(len(questioned), bool)
    for row, title in enumerate(passage_sources(questioned.ids, questioned.metadata)):
        if title in rows_of_title:
            namesake = known.counts[rows_of_title[title]].sum(axis=0)
            shared = np.minimum(counts[row].toarray(), namesake).sum()
            is_part[row] = shared >= _NEARLY_ALL * min(sizes[row], namesake.sum())
    return is_part


def warn_if_known(questioned: Corpus, known: Works) -> None:
    """Name the questioned texts that are known works, or passages of them."""
    alone, known_alone = np.arange(len(questioned)), np.arange(len(known.texts))
    of_known = np.concatenate([hashes(known.texts, works) for works in (known_alone, known.works)])
    is_known = np.isin(hashes(questioned, alone), of_known)
    is_known |= _lies_in_namesake(questioned, known.texts)
    is_known &= could_not_match_by_chance(questioned, alone)
    if ids := [questioned.ids[row] for row in np.flatnonzero(is_known)]:
        warn(
            f"The known texts include {listing(ids)}, so the verdict there only repeats a label. "
            "Take a questioned text out of the known ones.",
            LeakageWarning,
        )

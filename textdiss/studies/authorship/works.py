"""Labelled texts as works by authors, in an order that does not depend on how they were listed."""

from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Integral

import numpy as np
import pandas as pd
from scipy import sparse

from textdiss.corpus.corpus import Corpus
from textdiss.corpus.labels import find_column, label_key, optional_column
from textdiss.messages import LeakageWarning, LeftOutWarning, listing, warn
from textdiss.stats.design import group_rows, labels, standard_order
from textdiss.text.features import Characters
from textdiss.text.matrices import columns_for, row_sums, words_in_use

_TOKENS_PER_SPACE = 0.8  # at least: a number or a lone dash may be no token
_TOO_LONG_FOR_CHANCE = 50  # tokens: two such texts are the same only if one is a copy
_NEARLY_ALL = 0.99
_PARTS = 10**9  # a relative frequency is counted in billionths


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


def _keys(corpus: Corpus, name: str) -> list[str]:
    """Return each text's label in a column, folded, or an empty string if it has none."""
    if (column := optional_column(corpus.metadata.columns, name)) is None:
        return [""] * len(corpus)
    return ["" if label is None else label_key(label) for label in labels(corpus, column)]


def passage_starts(corpus: Corpus) -> np.ndarray:
    """Return the ``start`` of each text that ``window=`` has cut, and NaN for any other."""
    starts = corpus.metadata.get("start", [None] * len(corpus))
    places = zip(corpus.ids, starts, strict=True)
    return np.array([
        start if isinstance(start, Integral) and text_id.endswith(f":{start}") else np.nan
        for text_id, start in places
    ], float)  # fmt: skip


def _least_tokens(corpus: Corpus) -> np.ndarray:
    """Return each text's tokens or, if it has only characters, a little less than its spaces."""
    if not isinstance(corpus.features, Characters):
        return corpus.lengths
    return _TOKENS_PER_SPACE * (corpus.counts @ np.char.startswith(corpus.vocabulary, " "))


def _without_overlap(table: pd.DataFrame) -> pd.DataFrame:
    """Drop each passage that starts inside the last one kept, so that no token counts twice."""
    is_kept, last_text, last_end = [], None, 0.0
    for passage in table.itertuples():
        text = passage.work, passage.source
        is_kept.append(text != last_text or not passage.start < last_end)
        if is_kept[-1]:
            last_text, last_end = text, passage.start + passage.length
    return table[is_kept]


def _one_author_each(corpus: Corpus, by: str, role: str) -> pd.Series:
    """Return the labels of the texts that have exactly one, and name the others."""
    find_column(corpus.metadata.columns, by, f"The metadata of the {role} texts")
    authors = labels(corpus, by)
    has_one = authors.map(lambda label: isinstance(label, str)).astype(bool)
    if not has_one.any():
        raise ValueError(f"None of the {role} texts has exactly one {by!r}.")
    if not has_one.all():
        left_out = listing(authors.index[~has_one].tolist())
        warn(
            f"Left out of the {role} texts, as having no {by!r} or several: {left_out}.",
            LeftOutWarning,
        )
    return authors[has_one]


def as_works(corpus: Corpus, by: str, role: str) -> Works:
    """Read a corpus as works. An author's texts that share a ``source`` are one work.

    ``role`` says in messages which corpus this is.
    """
    authors = _one_author_each(corpus, by, role)
    corpus = _in_alphabetical_order(corpus.select(authors.index))
    table = pd.DataFrame({
        "id": corpus.ids,
        "author": authors.map(label_key).tolist(),
        "name": authors.tolist(),
        "source": _keys(corpus, "source"),
        "outer": _keys(corpus, "text_source"),  # the source of a text that was then cut up
        "start": passage_starts(corpus),
        "length": _least_tokens(corpus),
        "place": np.argsort(standard_order(corpus)),
    })  # fmt: skip
    table["title"] = table["outer"].where(table["outer"] != "", table["source"])
    table["own"] = table["place"].where(table["title"] == "", 0)  # a text that is its own work
    table["work"] = table.groupby(["author", "title", "own"]).ngroup()
    table = table.sort_values(["work", "source", "start", "place"])
    table = _without_overlap(table)
    return Works(
        corpus.select(table["id"]),
        pd.factorize(table["author"])[0],
        table["work"].to_numpy(),
        table["name"].unique().tolist(),
    )


def _marks(texts: Corpus) -> np.ndarray:
    """Hash each text's counts. The marks of a work's passages add up to that of the whole."""
    counts = (texts.counts * _PARTS).rint() if texts.relative else texts.counts
    return counts.astype(np.uint64) @ pd.util.hash_array(np.array(texts.vocabulary, object))


def _marks_of_works(works: Works) -> np.ndarray:
    return np.add.reduceat(_marks(works.texts), works.first_rows)


def _is_telling(texts: Corpus, first_rows: np.ndarray) -> np.ndarray:
    """Whether each run of rows has so many counts that it could not match another by chance."""
    counts = np.add.reduceat(row_sums(texts.counts), first_rows)
    return texts.relative | (counts >= _TOO_LONG_FOR_CHANCE)


def _contents(works: Works) -> np.ndarray:
    """Give each row a number, which only the rows of its work and of that work's copies share."""
    numbers, _ = pd.factorize(_marks_of_works(works))
    is_telling = _is_telling(works.texts, works.first_rows)
    numbers = np.where(is_telling, numbers, len(numbers) + np.arange(len(numbers)))
    return np.repeat(numbers, [len(rows) for rows in works.rows_of_works])


def _first_copies(works: Works, keys: list[np.ndarray]) -> Works:
    """Keep the first of the works that agree on some keys."""
    first = pd.Series(works.works).groupby(keys).transform("min").to_numpy()
    return works.where(works.works == first)


def without_copies(works: Works) -> Works:
    """Keep one copy of each author's works, and name any work that two authors claim."""
    contents = _contents(works)
    claimants = pd.Series(works.authors).groupby(contents).transform("nunique").to_numpy()
    if contested := [works.texts.ids[row] for row in works.first_rows if claimants[row] > 1]:
        warn(
            f"The same text is known under more than one name: {listing(contested)}.",
            LeakageWarning,
        )
    return _first_copies(works, [works.authors, contents])


def with_aliases_merged(works: Works) -> Works:
    """Take two names that share a work for one writer, and keep one copy of the work."""
    contents = _contents(works)
    wrote = sparse.csr_matrix((np.ones(len(contents)), (works.authors, contents)))
    _, writers = sparse.csgraph.connected_components(wrote @ wrote.T, directed=False)
    names = [works.names[k] for k in np.unique(writers, return_index=True)[1]]
    return _first_copies(replace(works, authors=writers[works.authors], names=names), [contents])


def _titles(texts: Corpus) -> list[str]:
    """Return each text's id or, for a passage, that of its text."""
    places = zip(texts.ids, passage_starts(texts), strict=True)
    return [name if np.isnan(start) else name.rpartition(":")[0] for name, start in places]


def _lies_in_namesake(questioned: Corpus, known: Corpus) -> np.ndarray:
    """Whether each text and the known text of the same name are one, or one a part of the other."""
    rows_of_title = group_rows([title] for title in _titles(known))
    counts = columns_for(questioned.counts, questioned.vocabulary, known.vocabulary)
    sizes, is_part = row_sums(questioned.counts), np.zeros(len(questioned), bool)
    for row, title in enumerate(_titles(questioned)):
        if title in rows_of_title:
            namesake = known.counts[rows_of_title[title]].sum(axis=0)
            shared = np.minimum(counts[row].toarray(), namesake).sum()
            is_part[row] = shared >= _NEARLY_ALL * min(sizes[row], namesake.sum())
    return is_part


def warn_if_known(questioned: Corpus, known: Works) -> None:
    """Name the questioned texts that are known works, or passages of them."""
    marks = np.concatenate([_marks(known.texts), _marks_of_works(known)])
    is_known = np.isin(_marks(questioned), marks) | _lies_in_namesake(questioned, known.texts)
    is_known &= _is_telling(questioned, np.arange(len(questioned)))
    if ids := [questioned.ids[row] for row in np.flatnonzero(is_known)]:
        warn(
            f"The known texts include {listing(ids)}, so the verdict there only repeats a label. "
            "Take a questioned text out of the known ones.",
            LeakageWarning,
        )

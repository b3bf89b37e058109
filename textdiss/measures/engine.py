"""Apply a `Measure` to listed pairs of rows, or to all pairs, and check what it returns."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from textdiss import limits, parallel
from textdiss.corpus.corpus import Corpus
from textdiss.corpus.joining import (
    check_comparable,
    check_no_dropped_words,
    check_same_features,
    check_same_vectors,
    stack,
)
from textdiss.measures.base import Measure, traits

_BLOCK_ROWS = 64
_FEW_OF_THE_TEXTS = 0.25  # a larger part of a corpus is not worth copying


def _not_finite(measure: Measure, corpus: Corpus, i: int, j: int) -> ValueError:
    a, b = corpus.ids[i], corpus.ids[j]
    return ValueError(f"{measure.name} is not a finite number (NaN or inf) for {a!r} and {b!r}.")


def _distinct(pairs: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Return the distinct pairs' first and second rows, and where each pair is among them."""
    width = int(pairs.max(initial=0)) + 1
    numbers = pairs[..., 0].astype(np.int64) * width + pairs[..., 1]
    distinct_numbers, places = np.unique(numbers, return_inverse=True)
    first, second = np.divmod(distinct_numbers, width)
    return first, second, places.reshape(pairs.shape[:-1])


def narrowed(
    corpus: Corpus, measure: Measure, rows: np.ndarray
) -> tuple[Corpus, Measure, np.ndarray]:
    """Leave out the texts that are not among some rows, if that saves work and changes no value.

    Returns the corpus, the measure and the rows to use instead.
    """
    (used, places), own = np.unique(rows, return_inverse=True), traits(measure)
    is_few = 0 < len(used) <= _FEW_OF_THE_TEXTS * len(corpus)
    if not (is_few and own.is_local) or own.anchors in (len(used), len(corpus)):
        return corpus, measure, rows
    fixed = measure.with_reference(corpus) if own.depends_on_corpus else measure
    return corpus.select(corpus.ids[row] for row in used), fixed, places.reshape(rows.shape)


def on_rows(corpus: Corpus, measure: Measure, pairs: np.ndarray) -> np.ndarray:
    """Compare pairs of row numbers, given along the last axis, computing each pair once."""
    corpus, measure, pairs = narrowed(corpus, measure, pairs)
    data = measure.represent(corpus)
    if pairs.size == 0:
        return np.empty(pairs.shape[:-1])
    i, j, places = _distinct(pairs)
    values = measure.pairs(data, i, j)
    if not np.isfinite(values).all():
        first_bad = np.isfinite(values).argmin()
        raise _not_finite(measure, corpus, i[first_bad], j[first_bad])
    return np.where(i == j, 0.0, values)[places]


def each_on_rows(corpus: Corpus, measures: Sequence[Measure], pairs: np.ndarray) -> list:
    """Return `on_rows` for each measure. Those of one family share their work."""
    families = defaultdict(list)
    for number, measure in enumerate(measures):
        families[traits(measure).family].append(number)
    values: dict[int, np.ndarray] = {}
    for family, numbers in families.items():
        if family is None or len(numbers) == 1:
            values |= {k: on_rows(corpus, measures[k], pairs) for k in numbers}
        else:
            part, _, rows = narrowed(corpus, measures[numbers[0]], pairs)
            i, j, places = _distinct(rows)
            columns = family(part, [measures[k] for k in numbers], i, j).T
            values |= {k: column[places] for k, column in zip(numbers, columns, strict=True)}
    return [values[number] for number in range(len(measures))]


class Sides(NamedTuple):
    """One corpus with the texts of both sides of a comparison, and the rows of each side."""

    corpus: Corpus
    rows: np.ndarray
    columns: np.ndarray


def sides(corpus: Corpus, other: Corpus | None, measure: Measure) -> Sides:
    """Put two corpora together, if the measure can compare them. One is compared with itself."""
    rows = np.arange(len(corpus))
    if other is None:
        return Sides(corpus, rows, rows)
    if measure.reads == "vectors":
        check_same_vectors(corpus, other)
    else:
        check = check_same_features if traits(measure).any_tokenizer else check_comparable
        check(corpus, other)
        if not traits(measure).has_own_words and not corpus.selection:
            check_no_dropped_words(other, corpus)
    return Sides(stack(corpus, other), rows, len(corpus) + np.arange(len(other)))


def across(corpus: Corpus, other: Corpus | None, measure: Measure, pairs: np.ndarray) -> np.ndarray:
    """Like `on_rows`, but the second row of each pair is one of ``other``, if that is given."""
    if other is None:
        return on_rows(corpus, measure, pairs)
    first, second = pairs.T
    if not traits(measure).depends_on_corpus:
        corpus, _, first = narrowed(corpus, measure, first)
        other, _, second = narrowed(other, measure, second)
    both = sides(corpus, other, measure)
    return on_rows(both.corpus, measure, np.column_stack([both.rows[first], both.columns[second]]))


def same_texts(i: np.ndarray, j: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Return the cells of a block in which a text meets itself. The rows ``j`` are consecutive."""
    is_in_both = (j[0] <= i) & (i <= j[-1])
    return np.flatnonzero(is_in_both), i[is_in_both] - j[0]


def blocks(
    both: Sides, measure: Measure, from_diagonal: bool = False
) -> Iterator[tuple[slice, np.ndarray]]:
    """Yield the matrix a few rows at a time, with the place of those rows.

    With ``from_diagonal``, a block leaves out the columns before its first row.
    """
    data = measure.represent(both.corpus)
    for start in parallel.progress(range(0, len(both.rows), _BLOCK_ROWS), "Comparing"):
        place = slice(start, start + _BLOCK_ROWS)
        i = both.rows[place]
        j = both.columns[start:] if from_diagonal else both.columns
        block = np.require(measure.block(data, i, j), float, ["WRITEABLE", "OWNDATA"])
        block[same_texts(i, j)] = 0
        if not np.isfinite(block).all():
            row, column = np.argwhere(~np.isfinite(block))[0]
            raise _not_finite(measure, both.corpus, i[row], j[column])
        yield place, block


def check_matrix_size(rows: int, columns: int) -> None:
    """Refuse a matrix that is over the limit."""
    if rows * columns > limits.MAX_MATRIX_TEXTS**2:
        raise ValueError(
            f"A matrix of {rows:,} by {columns:,} texts is over the limit of "
            f"{limits.MAX_MATRIX_TEXTS:,} texts. Use td.nearest or td.paired, which hold no "
            "matrix, or raise textdiss.limits.MAX_MATRIX_TEXTS."
        )


def matrix(corpus: Corpus, measure: Measure, other: Corpus | None = None) -> np.ndarray:
    """Compare every text with every other or, given ``other``, with every text of that."""
    shape = len(corpus), len(other or corpus)
    check_matrix_size(*shape)
    both, values = sides(corpus, other, measure), np.empty(shape)
    if other is not None:
        for place, block in blocks(both, measure):
            values[place] = block
        return values

    # Only the upper triangle is computed, and the lower one mirrors it.
    for place, block in blocks(both, measure, from_diagonal=True):
        size = len(block)
        above_diagonal = np.triu(block[:, :size])
        values[place, place] = above_diagonal + above_diagonal.T
        to_the_right = block[:, size:]
        values[place, place.stop :] = to_the_right
        values[place.stop :, place] = to_the_right.T
    return values

"""Apply a `Measure` to listed pairs of rows, or to all pairs, and check what it returns."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from textdiss import limits, parallel
from textdiss.corpus import Corpus
from textdiss.measures.base import Measure
from textdiss.measures.jsd import JSD, Sweep, check_orders
from textdiss.measures.stacking import (
    check_comparable,
    check_same_features,
    check_same_vectors,
    stack,
    warn_of_dropped_words,
)

_BLOCK_ROWS = 64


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


def on_rows(corpus: Corpus, measure: Measure, pairs: np.ndarray) -> np.ndarray:
    """Compare pairs of row numbers, given along the last axis, computing each pair once."""
    data = measure.represent(corpus)
    if pairs.size == 0:
        return np.empty(pairs.shape[:-1])
    i, j, places = _distinct(pairs)
    values = measure.pairs(data, i, j)
    if not np.isfinite(values).all():
        first_bad = np.isfinite(values).argmin()
        raise _not_finite(measure, corpus, i[first_bad], j[first_bad])
    return np.where(i == j, 0.0, values)[places]


def sweep_rows(
    corpus: Corpus,
    pairs: np.ndarray,
    alphas: Sequence[float] | np.ndarray,
    weighted: bool = False,
    normalised: bool = False,
) -> np.ndarray:
    """Like `on_rows` for the JSD, with an extra last axis for the orders."""
    checked_counts = JSD(weighted=weighted).represent(corpus).counts
    sweep = Sweep(checked_counts, check_orders(alphas))
    i, j, places = _distinct(pairs)
    return sweep(i, j, weighted, normalised)[places]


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
        check = check_same_features if measure.any_tokenizer else check_comparable
        check(corpus, other)
        if not measure.has_own_words and not corpus.selection:
            warn_of_dropped_words(other, corpus)
    return Sides(stack(corpus, other), rows, len(corpus) + np.arange(len(other)))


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
        is_same_text = i[:, None] == j
        block = np.where(is_same_text, 0.0, measure.block(data, i, j))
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

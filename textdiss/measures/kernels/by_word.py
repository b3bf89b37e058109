"""A block of a matrix, word by word.

Two texts affect each other's part in a measure only through the words that they share. So each word
lists the texts that have it, and then one pass down that list serves all the pairs of one text with
the others. The pass does the same sum on numbers that lie side by side, and so it vectorises. No
time goes on a word that only one text of a pair has, which among short texts is nearly every word.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from textdiss.compiling import Array, compiled, in_threads
from textdiss.measures.kernels.elementary import exp, expm1, log

_ROWS_PER_TASK = 16  # so that their sums stay in the cache, as does a word's list while they use it
_NEAR_ONE = 0.1


class Postings(NamedTuple):
    """For each word, the texts that have it. ``starts`` says where its list begins."""

    counts: sparse.csr_matrix
    tokens_per_unit: Array
    alpha: float
    starts: Array
    texts: Array
    amounts: Array  # the word's count in the text, over that text's `tokens_per_unit`
    terms: Array  # `_entropy_terms` of the amounts


@compiled(forceinline=True, fastmath={"contract"})
def _entropy_terms(amounts: Array, added: float, alpha: float, out: Array) -> None:
    """Give (x**alpha - x)/(1 - alpha), where x is each amount plus ``added``.

    A multiple of x cancels from what a word saves. It is kept only near alpha = 1, where it keeps
    the term finite.
    """
    for k in range(len(amounts)):
        out[k] = log(amounts[k] + added)
    gap = alpha - 1
    if gap == 0:
        for k in range(len(amounts)):
            out[k] *= -(amounts[k] + added)
    elif abs(gap) < _NEAR_ONE:
        for k in range(len(amounts)):
            out[k] = (amounts[k] + added) * expm1(gap * out[k]) * (-1 / gap)
    else:
        for k in range(len(amounts)):
            out[k] = exp(alpha * out[k]) * (-1 / gap)


@compiled(forceinline=True)
def _stretch(starts: Array, texts: Array, word: int, first: int, stop: int) -> tuple[int, int]:
    """Return the part of a word's list that has the texts from ``first`` up to ``stop``."""
    listed = texts[starts[word] : starts[word + 1]]
    low = 0 if listed[0] >= first else np.searchsorted(listed, first)
    high = len(listed) if listed[-1] < stop else np.searchsorted(listed, stop)
    return starts[word] + low, starts[word] + high


@compiled()
def _add_savings(
    words: Array, rows: Array, own_amounts: Array, own_terms: Array,
    starts: Array, texts: Array, amounts: Array, terms: Array,
    alpha: float, first: int, out: Array,
) -> None:  # fmt: skip
    """Take a few rows' entries in order of their words, and pass each down its word's list."""
    mixed = np.empty(out.shape[1])
    low = high = 0
    for entry, word in enumerate(words):
        if entry == 0 or word != words[entry - 1]:
            low, high = _stretch(starts, texts, word, first, first + out.shape[1])
        _entropy_terms(amounts[low:high], own_amounts[entry], alpha, mixed)
        sums, own = out[rows[entry]], own_terms[entry]
        others, their_terms = texts[low:high], terms[low:high]
        for k in range(len(others)):
            sums[np.uint32(others[k] - first)] += (own + their_terms[k]) - mixed[k]


@compiled()
def _drop_rounding_error(sums: Array) -> None:
    """Round off the last 8 bits, by Veltkamp's split, so that the order of words breaks no tie."""
    for k in range(len(sums)):
        widened = sums[k] * (2**8 + 1)
        sums[k] = widened - (widened - sums[k])


@compiled()
def _add_ones(
    words: Array, rows: Array, starts: Array, texts: Array, first: int, out: Array
) -> None:
    """Like `_add_savings`, but just count."""
    low = high = 0
    for entry, word in enumerate(words):
        if entry == 0 or word != words[entry - 1]:
            low, high = _stretch(starts, texts, word, first, first + out.shape[1])
        sums = out[rows[entry]]
        for other in texts[low:high]:
            sums[np.uint32(other - first)] += 1


@compiled()
def _add_products(
    own_columns: Array, own_places: Array, own_values: Array,
    starts: Array, rows: Array, values: Array, first: int, out: Array,
) -> None:  # fmt: skip
    """Take a few rows' entries in order of their columns, and pass each down its column."""
    low = high = 0
    for entry, column in enumerate(own_columns):
        if entry == 0 or column != own_columns[entry - 1]:
            low, high = _stretch(starts, rows, column, first, first + out.shape[1])
        sums, own = out[own_places[entry]], own_values[entry]
        others, their_values = rows[low:high], values[low:high]
        for k in range(len(others)):
            sums[np.uint32(others[k] - first)] += own * their_values[k]


def _in_word_order(counts: sparse.csr_matrix, rows: Array) -> tuple[Array, Array, Array]:
    """Return the word, the place among ``rows`` and the count of each of those rows' entries.

    The last words come first. They are usually the rarest, and small terms are best added first.
    """
    sizes = counts.indptr[rows + 1] - counts.indptr[rows]
    places = np.repeat(np.arange(len(rows)), sizes)
    entries = np.arange(len(places)) + (counts.indptr[rows + 1] - np.cumsum(sizes))[places]
    order = np.argsort(counts.indices[entries], kind="stable")[::-1]
    entries = entries[order]
    return counts.indices[entries].astype(np.int64), places[order], counts.data[entries]


def _span(j: Array) -> tuple[int, int]:
    """Return the least of the rows ``j``, and the width of their range."""
    return int(j.min()), int(np.ptp(j)) + 1


def _columns(of_span: Array, j: Array) -> Array:
    """Pick the columns for the rows ``j`` from those for their whole range."""
    is_whole_range = (np.diff(j) == 1).all()
    return of_span if is_whole_range else of_span[:, j - j.min()]


def _lists(by_word: sparse.csc_matrix) -> tuple[Array, Array]:
    return by_word.indptr.astype(np.int64), by_word.indices.astype(np.int32, copy=False)


def _terms_of(amounts: Array, alpha: float) -> Array:
    terms = np.empty(len(amounts))
    _entropy_terms(amounts, 0.0, alpha, terms)
    return terms


def postings(counts: sparse.csr_matrix, tokens_per_unit: Array, alpha: float) -> Postings:
    """Make the words' lists for `savings`."""
    by_word = counts.tocsc()
    amounts = by_word.data / tokens_per_unit[by_word.indices]
    terms = _terms_of(amounts, alpha)
    return Postings(counts, tokens_per_unit, alpha, *_lists(by_word), amounts, terms)


def savings(lists: Postings, i: Array, j: Array) -> Array:
    """Return, for every row of ``i`` with every row of ``j``, what their shared words save.

    A word of amounts u and v adds f(u + v) to the mixture's entropy, where two different words
    would add f(u) + f(v).
    """
    first, width = _span(j)
    out = np.zeros((len(i), width))

    def task(part: slice) -> None:
        words, places, counts = _in_word_order(lists.counts, i[part])
        amounts = counts / lists.tokens_per_unit[i[part]][places]
        _add_savings(
            words, places, amounts, _terms_of(amounts, lists.alpha),
            lists.starts, lists.texts, lists.amounts, lists.terms,
            lists.alpha, first, out[part],
        )  # fmt: skip
        _drop_rounding_error(out[part].reshape(-1))

    in_threads(task, len(i), _ROWS_PER_TASK)
    return _columns(out, j)


def shared_words(
    counts: sparse.csr_matrix, by_word: sparse.csc_matrix, i: Array, j: Array
) -> Array:
    """Return how many words every row of ``i`` shares with every row of ``j``."""
    first, width = _span(j)
    out, (starts, texts) = np.zeros((len(i), width), np.int32), _lists(by_word)

    def task(part: slice) -> None:
        words, places, _ = _in_word_order(counts, i[part])
        _add_ones(words, places, starts, texts, first, out[part])

    in_threads(task, len(i), _ROWS_PER_TASK)
    return _columns(out, j)


def products(rows: sparse.csr_matrix, by_column: sparse.csc_matrix, i: Array, j: Array) -> Array:
    """Return the inner product of every row of ``i`` with every row of ``j``."""
    first, width = _span(j)
    out, lists = np.zeros((len(i), width)), _lists(by_column)

    def task(part: slice) -> None:
        _add_products(*_in_word_order(rows, i[part]), *lists, by_column.data, first, out[part])

    in_threads(task, len(i), _ROWS_PER_TASK)
    return _columns(out, j)

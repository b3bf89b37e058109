"""Listed pairs of texts, one pair at a time.

The JSD is a sum over words of a function of the word's two counts. Most words are rare, so a few
hundred distinct pairs of counts stand for the ten thousand words of two books. `_tally` counts
those pairs, and the logarithms and powers are taken once for each.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from textdiss.compiling import Array, Texts, as_texts, compiled, in_threads
from textdiss.measures.kernels.elementary import exp, expm1, log
from textdiss.measures.word_terms import LinedUp

PAIRS_PER_TASK = 400
_SMALL = 32  # counts below this are tallied in a table that stays in the first-level cache
_NEAR_ONE = 0.01  # within this of alpha = 1, sums of powers cancel too much to be used


class _Workspace(NamedTuple):
    """Arrays that one thread reuses from pair to pair. The first text of a pair is "held"."""

    scratch: Array  # the held text's count of every word
    spectrum: Array  # how many of its words have each small count
    common: Array  # its other words
    table: Array  # how many words have each pair of small counts
    cells: Array  # the result of `_tally`


def _longest(texts: Texts, rows: Array) -> int:
    return int(np.max(texts.starts[rows + 1] - texts.starts[rows]))


def _workspace(texts: Texts, i: Array, j: Array) -> _Workspace:
    most = _longest(texts, i) + _longest(texts, j)
    return _Workspace(
        scratch=np.zeros(texts.vocabulary_size, np.int32),
        spectrum=np.zeros(_SMALL, np.int32),
        common=np.empty(most, np.uint32),
        table=np.zeros(_SMALL * _SMALL, np.int32),
        cells=np.empty((3, most + 1)),
    )


@compiled()
def _hold(words: Array, x: Array, scratch: Array, spectrum: Array, common: Array) -> None:
    """Spread a text over ``scratch``, and sort its words into ``spectrum`` and ``common``."""
    spectrum[:] = 0
    n = 0
    for k in range(len(x)):
        scratch[np.uint32(words[k])] = x[k]
        if x[k] < _SMALL:
            spectrum[np.uint32(x[k])] += 1
        else:
            common[n] = words[k]
            n += 1


@compiled()
def _cells(
    spectrum: Array, common: Array, words: Array, y: Array, scratch: Array, table: Array, out: Array
) -> int:
    """Fill ``out`` with the rows x, y and how many words have those counts; return the width.

    The text x is the one that `_hold` left in ``scratch``, and it stays there for the next pair.
    """
    n, alone = 0, spectrum.copy()
    for k in range(len(y)):
        word = np.uint32(words[k])
        a, b = scratch[word], y[k]
        if (a | b) < _SMALL:
            table[np.uint32(a * _SMALL + b)] += 1
            continue
        out[0, n], out[1, n], out[2, n] = a, b, 1
        n += 1
        if a < _SMALL:
            alone[np.uint32(a)] -= 1
        else:
            scratch[word] = -a  # marked as shared, until the next loop
    for word in common:
        a = scratch[word]
        if a > 0:
            out[0, n], out[1, n], out[2, n] = a, 0, 1
            n += 1
        scratch[word] = abs(a)
    for a in range(1, _SMALL):
        left = alone[a]
        for b in range(1, _SMALL):
            left -= table[np.uint32(a * _SMALL + b)]
        table[a * _SMALL] = left
    for cell in range(1, _SMALL * _SMALL):
        if table[cell]:
            out[0, n], out[1, n], out[2, n] = cell // _SMALL, cell % _SMALL, table[cell]
            table[cell] = 0
            n += 1
    return n


@compiled()
def _tally(texts: Texts, i: Array, j: Array, k: int, space: _Workspace) -> int:
    """Tally pair ``k`` into ``space.cells``, and return how many cells it fills.

    Pairs must be taken in order, since a run of pairs with one first text reads it only once.
    """
    starts, words, counts, scratch = texts.starts, texts.words, texts.counts, space.scratch
    first = slice(starts[i[k]], starts[i[k] + 1])
    second = slice(starts[j[k]], starts[j[k] + 1])
    if k == 0 or i[k] != i[k - 1]:
        if k > 0:
            for word in words[starts[i[k - 1]] : starts[i[k - 1] + 1]]:
                scratch[np.uint32(word)] = 0
        _hold(words[first], counts[first], scratch, space.spectrum, space.common)
    common = space.common[: len(words[first]) - space.spectrum.sum()]
    return _cells(
        space.spectrum, common, words[second], counts[second], scratch, space.table, space.cells
    )


@compiled(fastmath={"reassoc", "contract"})
def _sum_and_step(powers: Array, factors: Array) -> float:
    """Return the sum of some powers, and raise each by its factor for the next order."""
    total = 0.0
    for k in range(len(powers)):
        total += powers[k]
        powers[k] *= factors[k]
    return total


@compiled(fastmath={"reassoc"})
def _sum(terms: Array) -> float:
    total = 0.0
    for k in range(len(terms)):
        total += terms[k]
    return total


@compiled(fastmath={"contract"})
def _entropy(p: Array, times: Array, logs: Array, alpha: float, terms: Array) -> float:
    gap = alpha - 1
    if gap == 0:
        for k in range(len(p)):
            terms[k] = times[k] * p[k] * logs[k]
    else:
        for k in range(len(p)):
            terms[k] = times[k] * p[k] * expm1(gap * logs[k]) / gap
    return -_sum(terms)


@compiled(fastmath={"contract"})
def _sums(p: Array, times: Array, alphas: Array, work: Array, out: Array) -> None:
    """Give each order's sum of p**alpha or, near alpha = 1, the entropy itself.

    If the orders rise by even steps, one multiplication takes a power to the next order.
    """
    n = len(p)
    logs, powers, factors, terms = work[0, :n], work[1, :n], work[2, :n], work[3, :n]
    for k in range(n):
        logs[k] = log(p[k])
    step = alphas[1] - alphas[0] if len(alphas) > 2 else -1.0
    if step > 0:
        for k in range(n):
            factors[k] = exp(step * logs[k])
    ready = np.nan  # the order that `powers` holds
    for a, alpha in enumerate(alphas):
        is_ready, wants_entropy = abs(alpha - ready) < 4e-15, abs(alpha - 1) < _NEAR_ONE
        if not (is_ready or wants_entropy):
            for k in range(n):
                powers[k] = times[k] * exp(alpha * logs[k])
            is_ready, ready = True, alpha
        if is_ready:
            out[a] = _sum_and_step(powers, factors)
            ready = ready + step if step > 0 else np.nan
        if wants_entropy:
            out[a] = _entropy(p, times, logs, alpha, terms)


@compiled()
def _own_sums(
    texts: Texts, rows: Array, lengths: Array, alphas: Array, work: Array, out: Array
) -> None:
    """Like a pair's tally, a text's own takes together the words that have one small count."""
    spectrum, p, times = np.zeros(_SMALL, np.int32), work[4], work[5]
    for k, row in enumerate(rows):
        n = 0
        for count in texts.counts[texts.starts[row] : texts.starts[row + 1]]:
            if count < _SMALL:
                spectrum[np.uint32(count)] += 1
            else:
                p[n], times[n] = count / lengths[row], 1
                n += 1
        for count in range(1, _SMALL):
            if spectrum[count]:
                p[n], times[n] = count / lengths[row], spectrum[count]
                n += 1
        spectrum[:] = 0
        _sums(p[:n], times[:n], alphas, work, out[k])


@compiled()
def _mixture_sums(
    texts: Texts, i: Array, j: Array, per_token: Array, alphas: Array,
    space: _Workspace, work: Array, out: Array,
) -> None:  # fmt: skip
    cells, mixture = space.cells, work[4]
    for k in range(len(i)):
        n = _tally(texts, i, j, k, space)
        per_x, per_y = per_token[k, 0], per_token[k, 1]
        for c in range(n):
            mixture[c] = per_x * cells[0, c] + per_y * cells[1, c]
        _sums(mixture[:n], cells[2, :n], alphas, work, out[k])


@compiled()
def _tallies(texts: Texts, i: Array, j: Array, space: _Workspace, out: Array, sizes: Array) -> None:
    used = 0
    for k in range(len(i)):
        sizes[k] = _tally(texts, i, j, k, space)
        for part in range(3):
            for c in range(sizes[k]):
                out[part, used + c] = space.cells[part, c]
        used += sizes[k]


@compiled()
def _shared_words(texts: Texts, i: Array, j: Array, last_seen_in: Array, out: Array) -> None:
    """Stamp each word of the first text with that text's number, and count the second's stamps."""
    starts, words = texts.starts, texts.words
    for k in range(len(i)):
        stamp = np.int32(i[k] + 1)
        if k == 0 or i[k] != i[k - 1]:
            for word in words[starts[i[k]] : starts[i[k] + 1]]:
                last_seen_in[np.uint32(word)] = stamp
        shared = 0
        for word in words[starts[j[k]] : starts[j[k] + 1]]:
            shared += last_seen_in[np.uint32(word)] == stamp
        out[k] = shared


def _rows(rows: Array) -> Array:
    return np.ascontiguousarray(rows, np.int64)


def is_near_one(alphas: Array) -> Array:
    """Return the orders at which `own_sums` and `mixture_sums` give entropies."""
    return np.abs(alphas - 1) < _NEAR_ONE


def shared_words(counts: sparse.csr_matrix, i: Array, j: Array) -> Array:
    """Return how many words occur in both texts of each pair."""
    texts, i, j, out = as_texts(counts), _rows(i), _rows(j), np.empty(len(i), np.int64)

    def task(part: slice) -> None:
        last_seen_in = np.zeros(texts.vocabulary_size, np.int32)
        _shared_words(texts, i[part], j[part], last_seen_in, out[part])

    in_threads(task, len(i), PAIRS_PER_TASK)
    return out


def own_sums(counts: sparse.csr_matrix, rows: Array, lengths: Array, alphas: Array) -> Array:
    """Return each text's sum of p**alpha at each order or, near alpha = 1, its entropy."""
    texts, rows, out = as_texts(counts), _rows(rows), np.empty((len(rows), len(alphas)))

    def task(part: slice) -> None:
        work = np.zeros((6, _longest(texts, rows[part])))
        _own_sums(texts, rows[part], lengths, alphas, work, out[part])

    in_threads(task, len(rows), 2 * PAIRS_PER_TASK)
    return out


def mixture_sums(
    counts: sparse.csr_matrix, i: Array, j: Array, per_token: Array, alphas: Array
) -> Array:
    """Return the same for each pair's mixture, given what a token of either text weighs in it."""
    texts, i, j, out = as_texts(counts), _rows(i), _rows(j), np.empty((len(i), len(alphas)))

    def task(part: slice) -> None:
        space = _workspace(texts, i[part], j[part])
        work = np.zeros((5, space.cells.shape[1]))
        _mixture_sums(texts, i[part], j[part], per_token[part], alphas, space, work, out[part])

    in_threads(task, len(i), PAIRS_PER_TASK)
    return out


def tallies(counts: sparse.csr_matrix, i: Array, j: Array) -> LinedUp:
    """Return the distinct pairs of counts in each pair of texts, and how many words have each."""
    texts, i, j = as_texts(counts), _rows(i), _rows(j)
    space, sizes = _workspace(texts, i, j), np.empty(len(i), np.int64)
    room = np.sum(texts.starts[i + 1] - texts.starts[i] + texts.starts[j + 1] - texts.starts[j])
    out = np.empty((3, room))
    _tallies(texts, i, j, space, out, sizes)
    x, y, times = out[:, : sizes.sum()]
    return LinedUp(x, y, times, sizes)


@compiled(fastmath={"reassoc"})
def _products(
    starts: Array, columns: Array, values: Array, i: Array, j: Array, held: Array, out: Array
) -> None:
    """Spread the first row of a pair over ``held``, once for a run of pairs that share it."""
    for k in range(len(i)):
        first = range(starts[i[k]], starts[i[k] + 1])
        if k == 0 or i[k] != i[k - 1]:
            for entry in first:
                held[np.uint32(columns[entry])] = values[entry]
        total = 0.0
        for entry in range(np.uint64(starts[j[k]]), np.uint64(starts[j[k] + 1])):
            total += held[np.uint32(columns[entry])] * values[entry]
        out[k] = total
        if k + 1 == len(i) or i[k + 1] != i[k]:
            for entry in first:
                held[np.uint32(columns[entry])] = 0


def products(rows: sparse.csr_matrix, i: Array, j: Array) -> Array:
    """Return the product of row ``i[k]`` with row ``j[k]``, for each k."""
    starts, columns = rows.indptr.astype(np.int64), rows.indices.astype(np.int32, copy=False)
    i, j, out = i.astype(np.int64), j.astype(np.int64), np.empty(len(i))

    def task(part: slice) -> None:
        _products(starts, columns, rows.data, i[part], j[part], np.zeros(rows.shape[1]), out[part])

    in_threads(task, len(i), PAIRS_PER_TASK)
    return out


@compiled()
def merged(
    x_words: np.ndarray, x_counts: np.ndarray, y_words: np.ndarray, y_counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Line up two texts' counts over the union of their sorted words."""
    room = len(x_words) + len(y_words)
    x, y = np.zeros(room), np.zeros(room)
    a = b = n = 0
    while a < len(x_words) and b < len(y_words):
        # Multiplying is several times faster than branches that cannot be predicted.
        in_x, in_y = x_words[a] <= y_words[b], y_words[b] <= x_words[a]
        x[n], y[n] = x_counts[a] * in_x, y_counts[b] * in_y
        a, b, n = a + in_x, b + in_y, n + 1
    x_left, y_left = len(x_words) - a, len(y_words) - b  # one of these is zero
    x[n : n + x_left] = x_counts[a:]
    y[n : n + y_left] = y_counts[b:]
    return x[: n + x_left + y_left], y[: n + x_left + y_left]

"""The compiled loops behind the word measures.

Any of these measures is a sum over words of a function of the word's two counts. Most words
are rare, so a few hundred distinct pairs of counts stand for the ten thousand words of two
books. `_tally` counts those pairs, and the logarithms and powers are taken once for each.
`union_sizes`, `own_sums` and `divergences` are three short loops over it.
"""

import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numba
import numpy as np
from scipy import sparse

from textdiss.measures.compiling import compiled

Array = np.ndarray
_SMALL = 32  # counts below this are tallied in a table that stays in the first-level cache
NEAR_ONE = 0.01  # within this of alpha = 1, sums of powers cancel too much to be used
_PAIRS_PER_TASK = 512


def in_threads(task: Callable[[slice], None], total: int, step: int) -> None:
    """Run ``task`` on fixed slices, so that no result depends on the number of threads."""
    slices = [slice(start, start + step) for start in range(0, total, step)]
    if len(slices) == 1:
        return task(slices[0])
    with ThreadPoolExecutor(numba.config.NUMBA_NUM_THREADS) as pool:  # type: ignore[attr-defined]
        list(pool.map(task, slices))


class _Texts(NamedTuple):
    """A CSR matrix of counts, in the types that the loops are compiled for."""

    starts: Array
    words: Array
    counts: Array
    vocabulary_size: int


class _Workspace(NamedTuple):
    """Arrays that one thread reuses from pair to pair. The first text of a pair is "held"."""

    scratch: Array  # the held text's count of every word
    spectrum: Array  # how many of its words have each small count
    common: Array  # its other words
    table: Array  # how many words have each pair of small counts
    cells: Array  # the result of `_tally`
    mixture: Array  # the frequency of each cell's words in a mixture of the two texts
    work: Array  # for `_sums`


@compiled(nogil=True)
def _workspace(texts: _Texts, i: Array, j: Array) -> _Workspace:
    starts = texts.starts
    most = 1 + np.max(starts[i + 1] - starts[i]) + np.max(starts[j + 1] - starts[j])
    return _Workspace(
        np.zeros(texts.vocabulary_size, np.int32),
        np.zeros(_SMALL, np.int32),
        np.empty(most, np.uint32),
        np.zeros(_SMALL * _SMALL, np.int32),
        np.empty((3, most)),
        np.empty(most),
        np.zeros((3, most)),
    )


@compiled(nogil=True)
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


@compiled(nogil=True)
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


@compiled(nogil=True, fastmath={"reassoc", "contract"})
def _sum_and_step(powers: Array, factors: Array) -> float:
    total = 0.0
    for k in range(len(powers)):
        total += powers[k]
        powers[k] *= factors[k]
    return total


@compiled(nogil=True, error_model="numpy")
def _sums(p: Array, times: Array, alphas: Array, work: Array, out: Array) -> None:
    """Give each order's sum of p**alpha or, near alpha = 1, the entropy itself."""
    n = len(p)
    logs, powers, factors = work[0, :n], work[1, :n], work[2, :n]
    for k in range(n):
        logs[k] = math.log(p[k])
    step = alphas[1] - alphas[0] if len(alphas) > 2 else -1.0
    if step > 0:
        for k in range(n):
            factors[k] = math.exp(step * logs[k])
    ready = np.nan  # the order that `powers` holds
    for a, alpha in enumerate(alphas):
        if abs(alpha - ready) < 4e-15:
            out[a], ready = _sum_and_step(powers, factors), ready + step
        elif abs(alpha - 1) >= NEAR_ONE:
            for k in range(n):
                powers[k] = times[k] * math.exp(alpha * logs[k]) if alpha else times[k]
            out[a], ready = _sum_and_step(powers, factors), alpha + step if step > 0 else np.nan
        if abs(alpha - 1) < NEAR_ONE:
            total, gap = 0.0, alpha - 1
            for k in range(n):
                total -= times[k] * p[k] * (math.expm1(gap * logs[k]) / gap if gap else logs[k])
            out[a] = total


@compiled(nogil=True, error_model="numpy")
def _excess(u: float, alpha: float) -> float:
    """((1 + u)**alpha - 1 - alpha u)/(alpha - 1), which is never negative."""
    if u <= -1:
        return 1.0
    if abs(u) * max(1.0, alpha) < 0.01:
        total, term = 0.0, alpha * u * u / 2
        for k in range(2, 10):
            total += term
            term *= (alpha - k) * u / (k + 1)
        return total
    gap, log = alpha - 1, math.log1p(u)
    return max(0.0, (1 + u) * (math.expm1(gap * log) / gap if gap else log) - u) if alpha else 0.0


@compiled(nogil=True, error_model="numpy")
def _term(p: float, q: float, a: float, alpha: float) -> float:
    """One word's share of the divergence with weights a and 1 - a, without cancellation."""
    if p == q:
        return 0.0
    b = 1 - a
    m = a * p + b * q
    if alpha > 2 and alpha * abs(p - q) * max(a, b) > m:  # where (1 + u)**alpha could overflow
        return max(0.0, (a * p**alpha + b * q**alpha - m**alpha) / (alpha - 1))
    u, v = b * (p - q) / m if p else -1.0, a * (q - p) / m if q else -1.0
    return m**alpha * (a * _excess(u, alpha) + b * _excess(v, alpha))


@compiled(nogil=True)
def divergence_terms(p: Array, q: Array, a: float, alpha: float) -> Array:
    """Return each word's share of the divergence between two arrays of frequencies."""
    out = np.empty(len(p))
    for k in range(len(p)):
        out[k] = _term(p[k], q[k], a, alpha)
    return out


@compiled(nogil=True)
def _tally(texts: _Texts, i: Array, j: Array, k: int, space: _Workspace) -> int:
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


@compiled(nogil=True)
def _mixture_sums(
    space: _Workspace, n: int, per_x: float, per_y: float, alphas: Array, out: Array
) -> None:
    """Give `_sums` of the tallied pair's mixture, in which a token weighs per_x or per_y."""
    cells, mixture = space.cells, space.mixture
    for c in range(n):
        mixture[c] = per_x * cells[0, c] + per_y * cells[1, c]
    _sums(mixture[:n], cells[2, :n], alphas, space.work, out)


@compiled(nogil=True)
def _union_sizes(texts: _Texts, i: Array, j: Array, out: Array) -> None:
    space = _workspace(texts, i, j)
    for k in range(len(i)):
        n = _tally(texts, i, j, k, space)
        out[k] = space.cells[2, :n].sum()


@compiled(nogil=True, error_model="numpy")
def _own_sums(texts: _Texts, rows: Array, lengths: Array, alphas: Array, out: Array) -> None:
    space = _workspace(texts, rows, rows)
    for k in range(len(rows)):
        n = _tally(texts, rows, rows, k, space)  # a text is its own mixture with itself
        per_token = 0.5 / lengths[rows[k]]
        _mixture_sums(space, n, per_token, per_token, alphas, out[k])


@compiled(nogil=True, error_model="numpy")
def _divergences(
    texts: _Texts, i: Array, j: Array,
    weights: Array, lengths: Array, own: Array, alphas: Array, out: Array,
) -> None:  # fmt: skip
    space = _workspace(texts, i, j)
    cells = space.cells
    for k in range(len(i)):
        s, t, a = i[k], j[k], weights[k]
        n = _tally(texts, i, j, k, space)
        _mixture_sums(space, n, a / lengths[s], (1 - a) / lengths[t], alphas, out[k])
        for m, alpha in enumerate(alphas):
            scale = 1.0 if abs(alpha - 1) < NEAR_ONE else 1 - alpha
            apart = a * own[s, m] + (1 - a) * own[t, m]
            value = (out[k, m] - apart) / scale
            if value * abs(scale) <= 1e-4 * apart:  # four digits have cancelled: go word by word
                value = 0.0
                for c in range(n):
                    p, q = cells[0, c] / lengths[s], cells[1, c] / lengths[t]
                    value += cells[2, c] * _term(p, q, a, alpha)
            out[k, m] = value


def _texts(counts: sparse.csr_matrix) -> _Texts:
    return _Texts(
        counts.indptr.astype(np.int64),
        counts.indices.astype(np.int32, copy=False),
        counts.data.astype(np.int32, copy=False),
        counts.shape[1],
    )


def _rows(rows: Array) -> Array:
    return np.ascontiguousarray(rows, np.int64)


def union_sizes(counts: sparse.csr_matrix, i: Array, j: Array) -> Array:
    """Return how many words occur in either text of each pair."""
    texts, i, j, out = _texts(counts), _rows(i), _rows(j), np.empty(len(i))

    def task(part: slice) -> None:
        _union_sizes(texts, i[part], j[part], out[part])

    in_threads(task, len(i), _PAIRS_PER_TASK)
    return out


def own_sums(counts: sparse.csr_matrix, rows: Array, lengths: Array, alphas: Array) -> Array:
    """Return each text's sum of p**alpha at each order or, near alpha = 1, its entropy."""
    texts, rows, out = _texts(counts), _rows(rows), np.empty((len(rows), len(alphas)))

    def task(part: slice) -> None:
        _own_sums(texts, rows[part], lengths, alphas, out[part])

    in_threads(task, len(rows), _PAIRS_PER_TASK)
    return out


def divergences(
    counts: sparse.csr_matrix, i: Array, j: Array,
    weights: Array, lengths: Array, own: Array, alphas: Array,
) -> Array:  # fmt: skip
    """Return each pair's divergence at each order, given the texts' `own_sums`.

    ``weights`` holds the weight of each pair's first text in the mixture.
    """
    texts, i, j, out = _texts(counts), _rows(i), _rows(j), np.empty((len(i), len(alphas)))

    def task(part: slice) -> None:
        _divergences(texts, i[part], j[part], weights[part], lengths, own, alphas, out[part])

    in_threads(task, len(i), _PAIRS_PER_TASK)
    return out

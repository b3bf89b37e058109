"""The linear algebra behind the fitted measures. Each learner serves any shrinkage."""

from collections.abc import Callable, Sequence

import numpy as np
from scipy import sparse

from textdiss.corpus import Corpus
from textdiss.measures.base import unit_rows
from textdiss.measures.fitted import CENTRED_AT, FLOOR, Projection, Space, frequencies

Learner = Callable[[float], Projection]
_SQUEEZED_AXES, _LABEL_AXES = 100, 60


def learn_space(corpus: Corpus, units: np.ndarray, most: int) -> Space:
    """Choose the words that most units (authors) use, and find their means and spreads."""
    share = 1 / (np.bincount(units)[units] * corpus.lengths)
    by_unit = sparse.csr_matrix((share, (units, np.arange(len(corpus))))) @ corpus.counts
    # Under the root, a word that all use a little outranks a name that one uses a lot.
    ubiquity = np.asarray(by_unit.sqrt().sum(axis=0)).ravel() * (by_unit.getnnz(0) > 1)
    best = np.argsort(-ubiquity, kind="stable")[: min(most, np.count_nonzero(ubiquity))]
    if len(best) < 2:
        raise ValueError("The texts share too few words to fit a measure.")
    words = [corpus.vocabulary[k] for k in best]
    f = frequencies(corpus, words, corpus.tokenizer).astype(np.float32)
    logs = np.log1p(f / FLOOR)
    means = []
    for n in CENTRED_AT.tolist():
        long_enough = np.flatnonzero(corpus.lengths > 2 * n)
        can_thin = n != CENTRED_AT[-1] and len(long_enough) >= len(f) / 2
        means.append(_mean_if_thinned(f, long_enough, n) if can_thin else logs.mean(axis=0))
    spread = np.maximum(logs.std(axis=0), 0.05)
    coverage = float(np.median(f.sum(axis=1)))
    return Space(words, corpus.tokenizer, np.array(means, np.float16), spread, coverage)


def _mean_if_thinned(f: np.ndarray, rows: np.ndarray, n: int) -> np.ndarray:
    """Return the mean log frequencies that some texts would have if they had ``n`` words each."""
    total = np.zeros(f.shape[1], f.dtype)
    for row in rows:
        # Thinned to n words, a text keeps a word with this chance, and then at rate f/chance.
        chance = np.maximum(-np.expm1(-n * f[row]), np.float32(1e-20))
        total += chance * np.log1p(f[row] / chance / FLOOR)
    return total / len(rows)


def whitening(x: np.ndarray, groups: Sequence[np.ndarray]) -> Learner:
    """Find the directions in which texts of one group differ, so as to squeeze them."""
    residuals = np.vstack(
        [(x[g] - x[g].mean(axis=0)) / len(g) ** 0.25 for g in groups if len(g) > 1]
    )
    variances, vectors = np.linalg.eigh(residuals @ residuals.T)
    real = np.flatnonzero(variances > max(1e-5 * variances[-1], 1e-12))
    kept = real[-_SQUEEZED_AXES:]
    if not len(kept):
        raise ValueError("The texts within each group are identical: there is nothing to learn.")
    axes = residuals.T @ vectors[:, kept] / np.sqrt(variances[kept])
    relative = variances[kept] / variances[real].mean()
    return lambda shrinkage: Projection(axes, np.sqrt(shrinkage / (shrinkage + relative)))


def ridge(x: np.ndarray, y: np.ndarray, units: np.ndarray) -> Learner:
    """Regress the columns of ``y`` on ``x``, with less weight on each text of a prolific unit."""
    root = (np.bincount(units)[units, None] ** -0.25).astype(x.dtype)
    x, y = ((a - np.average(a, axis=0, weights=root[:, 0] ** 2)) * root for a in (x, y))
    values, vectors = np.linalg.eigh(x @ x.T)
    rotated = (vectors.T @ y).astype(x.dtype)
    return lambda shrinkage: Projection(x.T @ (vectors @ (rotated / (values[:, None] + shrinkage))))


def label_targets(groups: Sequence[np.ndarray], n: int) -> np.ndarray:
    """Give each of ``n`` texts a short vector of its labels, in which rare ones weigh more."""
    shared = [rows for rows in groups if len(rows) > 1]
    y = np.zeros((n, len(shared)), np.float32)
    for k, rows in enumerate(shared):
        y[rows, k] = len(rows) ** -0.25
    y = unit_rows(y) - unit_rows(y).mean(axis=0)
    return y @ np.linalg.eigh(y.T @ y)[1][:, -_LABEL_AXES:]

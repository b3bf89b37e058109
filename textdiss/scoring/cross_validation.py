"""Does it hold on authors that were not seen? Cross-validation for pairs of texts.

A pair has two authors, and a fair measure has seen neither. So the authors are dealt into folds,
and each choice of two folds is held out in turn.
"""

from collections.abc import Iterator, Mapping
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from textdiss.corpus.corpus import Corpus
from textdiss.measures.engine import on_rows
from textdiss.measures.names import MeasureLike, resolve
from textdiss.messages import listing
from textdiss.scoring.pairs import pair_rows, require_columns, same_group
from textdiss.scoring.scores import aligned, positions_by
from textdiss.scoring.seen import warn_if_seen
from textdiss.stats.auc import auc
from textdiss.stats.design import labels_of, unit_keys, units_of

HeldFolds = tuple[int, int]


def unit_folds(units: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Deal units (authors) into folds at random, and return each text's fold."""
    _, numbers = np.unique(units, return_inverse=True)
    return np.random.default_rng(seed).permutation(numbers.max() + 1)[numbers] % folds


def _deal(corpus: Corpus, unit: str | None, folds: int, seed: int) -> np.ndarray:
    units = units_of(corpus, unit)
    if not 3 <= folds <= units.max() + 1:
        raise ValueError(
            f"folds must be at least 3 and at most the number of units, {units.max() + 1}: "
            "two folds are held out at a time."
        )
    return unit_folds(units, folds, seed)


def _splits(
    text_numbers: np.ndarray, text_folds: np.ndarray, rows: np.ndarray, folds: int
) -> Iterator[tuple[HeldFolds, np.ndarray]]:
    """Yield each two folds, and which pairs are scored while they are held out."""
    first, second = text_folds[rows].T
    # A pair within one fold could go with any other fold. Spreading such pairs evenly keeps
    # same-author pairs and different-author pairs on the same mix of fits.
    steps_on = 1 + text_numbers[rows].sum(axis=1) % (folds - 1)
    second = np.where(first == second, (first + steps_on) % folds, second)
    lower, higher = np.minimum(first, second), np.maximum(first, second)
    for held in combinations(range(folds), 2):
        yield held, (lower == held[0]) & (higher == held[1])


def _check_disjoint(known: Corpus, scored: Corpus, unit: str | None) -> None:
    """Refuse to score on a text or an author that was seen in fitting."""
    shared: set[Any] = set(known.ids) & set(scored.ids)
    if unit:
        known_units = {label for own in labels_of(known, unit) for label in own}
        shared |= {label for own in labels_of(scored, unit) for label in own} & known_units
    if shared:
        raise ValueError(
            f"Both fitted to and scored: {listing(sorted(shared))}. Give each text one {unit!r}, "
            "the same in both corpora."
        )


def cross_validate(
    corpus: Corpus,
    pairs: pd.DataFrame,
    measure: MeasureLike,
    *,
    unit: str | None,
    learn_from: Corpus | None = None,
    folds: int = 5,
    seed: int = 0,
) -> pd.Series:
    """Return each pair's distance, by a measure that has seen neither of its two authors.

    The authors are dealt into folds. For each choice of two folds, the measure takes whatever it
    needs from the other folds, and then compares the pairs that lie in those two. So five folds
    mean ten fits. A measure that needs no corpus is simply applied. Pass the result to
    `score_distances`.

    Parameters
    ----------
    pairs
        A table with the ids ``a`` and ``b``.
    measure
        Any measure. To cross-validate `fit`, or a recipe of your own, use `Learned`.
    unit
        The metadata column of authors, or of whatever must not be on both sides. With ``None``,
        each text is a unit.
    learn_from
        The texts to learn from, if they are not those of ``corpus``: for example whole books,
        when ``corpus`` holds passages. It needs the column ``unit`` too.

    Examples
    --------
    >>> import textdiss as td
    >>> corpus = td.datasets.pentaglossal()
    >>> pairs = td.draw_pairs(corpus, by="type", n=200)
    >>> distances = td.cross_validate(corpus, pairs, "cosine_delta", unit=None)
    >>> td.score_distances(corpus, pairs, {"delta": distances}).loc["delta", "auc"].low > 0.5
    True
    """
    require_columns(pairs, "a", "b")
    measure, rows = resolve(measure), pair_rows(corpus, pairs)
    if not measure.needs_corpus:
        if seen := measure.seen(corpus):
            raise ValueError(
                f"{measure.name} was already fitted to {seen} of these texts. To fit it afresh "
                "in each fold, wrap td.fit in td.Learned."
            )
        warn_if_seen(measure, corpus)
        return pd.Series(on_rows(corpus, measure, rows), pairs.index)

    library = learn_from or corpus
    library_folds = _deal(library, unit, folds, seed)
    library_units, own_units = (unit_keys(c, unit) if unit else c.ids for c in (library, corpus))
    fold_of = dict(zip(library_units, library_folds, strict=True))
    # An author who is not in the library is unseen in any fold.
    text_folds = np.array([fold_of.get(key, 0) for key in own_units])

    distances = np.empty(len(pairs))
    for held, is_scored in _splits(units_of(corpus, None), text_folds, rows, folds):
        if not is_scored.any():
            continue
        known = library.select(np.array(library.ids)[~np.isin(library_folds, held)])
        used_rows, places = np.unique(rows[is_scored], return_inverse=True)
        scored = corpus.select(np.array(corpus.ids)[used_rows])
        _check_disjoint(known, scored, unit)
        distances[is_scored] = on_rows(scored, measure.with_reference(known), places.reshape(-1, 2))
    return pd.Series(distances, pairs.index)


def cross_choose(
    corpus: Corpus,
    pairs: pd.DataFrame,
    distances: pd.DataFrame | Mapping[Any, ArrayLike],
    *,
    unit: str | None,
    folds: int = 5,
    seed: int = 0,
) -> pd.Series:
    """Choose among several settings for each pair, by how they score on other authors' pairs.

    ``distances`` has a column for each setting, such as each order of the JSD. The folds are
    those of `cross_validate`, and each ``task`` gets its own choice. Settings differ in scale, so
    the result is the pair's *rank* under the chosen one. Pass it to `score_distances`.

    Examples
    --------
    >>> import textdiss as td
    >>> corpus = td.datasets.pentaglossal()
    >>> pairs = td.draw_pairs(corpus, by="type", n=200)
    >>> settings = td.pair_distances(corpus, pairs, [td.JSD(0.5), td.JSD(1), td.JSD(2)])
    >>> len(td.cross_choose(corpus, pairs, settings, unit=None))
    400
    """
    is_same, rows = same_group(pairs), pair_rows(corpus, pairs)
    values = np.column_stack(list(aligned(pairs, distances).values()))
    text_numbers, text_folds = units_of(corpus, None), _deal(corpus, unit, folds, seed)
    chosen = np.empty(len(pairs))
    for task in positions_by(pairs, "task", np.arange(len(pairs))).values():
        ranks = scipy.stats.rankdata(values[task], axis=0)
        for held, is_scored in _splits(text_numbers, text_folds, rows[task], folds):
            is_known = ~np.isin(text_folds[rows[task]], held).any(axis=1)
            same, different = ranks[is_known & is_same[task]], ranks[is_known & ~is_same[task]]
            if not (len(same) and len(different)):
                raise ValueError("Too few pairs are left to choose by. Use more pairs or folds.")
            best = np.argmax([auc(x, y) for x, y in zip(same.T, different.T, strict=True)])
            chosen[task[is_scored]] = ranks[is_scored, best]
    return pd.Series(chosen, pairs.index)

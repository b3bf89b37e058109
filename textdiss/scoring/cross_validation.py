"""Does it hold on authors that were not seen? Cross-validation for pairs of texts.

A pair has two authors, and a fair measure has seen neither. So the authors are split into folds,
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
from textdiss.corpus.labels import group_rows
from textdiss.measures.base import traits
from textdiss.measures.engine import on_rows
from textdiss.measures.names import MeasureLike, resolve
from textdiss.messages import listing
from textdiss.scoring.pairs import pair_rows, require_columns, same_group
from textdiss.scoring.scores import aligned, positions_by
from textdiss.scoring.seen import warn_if_seen
from textdiss.stats.auc import auc
from textdiss.stats.design import Design, Unit, merged

HeldFolds = tuple[int, int]


def unit_folds(units: np.ndarray, folds: int, seed: int) -> np.ndarray:
    """Split units (authors) into folds at random, and return each text's fold."""
    _, numbers = np.unique(units, return_inverse=True)
    return np.random.default_rng(seed).permutation(numbers.max() + 1)[numbers] % folds


def _checked_folds(units: np.ndarray, folds: int, seed: int) -> np.ndarray:
    if not 3 <= folds <= units.max() + 1:
        raise ValueError(
            f"folds must be at least 3 and at most the number of units, {units.max() + 1}: "
            "two folds are held out at a time."
        )
    return unit_folds(units, folds, seed)


def _shared_folds(
    library: Design, scored: Design, folds: int, seed: int
) -> tuple[np.ndarray, np.ndarray]:
    """Return the folds of two corpora's texts. No author has texts in two folds."""
    rows_of_key = group_rows(library.unit_keys())
    kin = [
        np.array([rows_of_key[key][0] for key in own if key in rows_of_key], int)
        for own in scored.unit_keys()
    ]
    library_folds = _checked_folds(merged(library.units, kin), folds, seed)
    # An author who is not in the library is unseen in any fold.
    return library_folds, np.array([library_folds[rows[0]] if len(rows) else 0 for rows in kin])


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


def cross_validate(
    corpus: Corpus,
    pairs: pd.DataFrame,
    measure: MeasureLike,
    *,
    unit: Unit,
    learn_from: Corpus | None = None,
    folds: int = 5,
    seed: int = 0,
) -> pd.Series:
    """Return each pair's distance, by a measure that has seen neither of its two authors.

    The authors are split into folds. For each choice of two folds, the measure takes whatever it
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
        The metadata column of authors, or of whatever must not be on both sides. Texts that list a
        co-author in common are one unit. With ``None``, each text is a unit, with its passages.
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
        if seen := traits(measure).seen(corpus):
            raise ValueError(
                f"{measure.name} was already fitted to {seen} of these texts. To fit it afresh "
                "in each fold, wrap td.fit in td.Learned."
            )
        warn_if_seen(measure, corpus)
        return pd.Series(on_rows(corpus, measure, rows), pairs.index)

    library = learn_from or corpus
    design = Design.of_units(corpus, unit)
    library_design = Design.of_units(learn_from, unit) if learn_from else design
    library_folds, text_folds = _shared_folds(library_design, design, folds, seed)

    distances = np.empty(len(pairs))
    for held, is_scored in _splits(Design(corpus, unit=False).units, text_folds, rows, folds):
        if not is_scored.any():
            continue
        known = library.select(np.array(library.ids)[~np.isin(library_folds, held)])
        used_rows, places = np.unique(rows[is_scored], return_inverse=True)
        scored = corpus.select(np.array(corpus.ids)[used_rows])
        if in_both := sorted(set(known.ids) & set(scored.ids)):
            raise ValueError(
                f"Both fitted to and scored: {listing(in_both)}. Give each text one {unit!r}, "
                "the same in both corpora."
            )
        distances[is_scored] = on_rows(scored, measure.with_reference(known), places.reshape(-1, 2))
    return pd.Series(distances, pairs.index)


def cross_choose(
    corpus: Corpus,
    pairs: pd.DataFrame,
    distances: pd.DataFrame | Mapping[Any, ArrayLike],
    *,
    unit: Unit,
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
    text_numbers = Design(corpus, unit=False).units
    text_folds = _checked_folds(Design.of_units(corpus, unit).units, folds, seed)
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

"""How well does each measure tell pairs in one group from pairs in two?"""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from textdiss.corpus.corpus import Corpus
from textdiss.measures.base import Measure
from textdiss.measures.engine import on_rows, sweep_rows
from textdiss.measures.jsd import JSD
from textdiss.measures.names import MeasureLike, Measures, as_measures, resolve
from textdiss.messages import LengthWarning, listing, warn
from textdiss.scoring.compare import pair_distances
from textdiss.scoring.pairs import PAIRS, grouped_rows, pair_rows, same_group
from textdiss.scoring.seen import warn_if_seen
from textdiss.stats.auc import Bootstrap, settle_ties
from textdiss.stats.design import (
    check_categories,
    check_nesting,
    group_rows,
    independent_units,
    labels_of,
    numbered_units,
    unit_column,
    units_of,
)
from textdiss.stats.estimate import unseen_share

_ENOUGH_GROUPS = 10  # to resample groups rather than texts


def positions_by(pairs: pd.DataFrame, column: str, among: np.ndarray) -> dict[Any, np.ndarray]:
    """Split some positions in a table of pairs by a column, if it has that column."""
    if column not in pairs:
        return {None: among}
    codes, values = pd.factorize(pairs[column].iloc[among], use_na_sentinel=False)
    return {value: among[codes == code] for code, value in enumerate(values)}


def aligned(pairs: pd.DataFrame, distances: pd.DataFrame | Mapping[Any, ArrayLike]) -> dict:
    """Return each column of distances as an array in the order of the pairs, with ties settled."""
    columns = {}
    for label, values in distances.items():
        if isinstance(values, pd.Series) and not values.index.equals(pairs.index):
            if not (values.index.is_unique and pairs.index.isin(values.index).all()):
                raise ValueError(f"The distances {label!r} are not indexed like the pairs.")
            values = values.loc[pairs.index]
        column = np.asarray(values, dtype=float)
        if column.shape != (len(pairs),):
            raise ValueError(f"{label!r} needs one distance for each of the {len(pairs):,} pairs.")
        columns[label] = settle_ties(column)
    return columns


def score_distances(
    corpus: Corpus,
    pairs: pd.DataFrame,
    distances: pd.DataFrame | Mapping[Any, ArrayLike],
    *,
    unit: str | None = None,
    resample: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Do what `score_pairs` does, for distances that you have already computed.

    ``distances`` has a column for each measure and a row for each pair, like the result of
    `pair_distances`. To score only some of the pairs, pass those rows of ``pairs``.

    Examples
    --------
    >>> import textdiss as td
    >>> corpus = td.datasets.pentaglossal()
    >>> pairs = td.draw_pairs(corpus, by="type", n=100)
    >>> perfect = {"cheat": 1.0 - pairs["same"]}
    >>> td.score_distances(corpus, pairs, perfect).loc["cheat", "auc"].value
    1.0
    """
    is_same, rows = same_group(pairs), pair_rows(corpus, pairs)
    columns, resampled = aligned(pairs, distances), unit_column(unit, resample)
    units = numbered_units(corpus, unit) if unit else units_of(corpus, resampled)
    scores = {}
    for task, positions in positions_by(pairs, "task", np.arange(len(pairs))).items():
        if unit:
            across = positions[units[rows[positions, 0]] != units[rows[positions, 1]]]
            if is_same[across].any():  # otherwise the units are the groups, as in the author task
                positions = across
        subcorpora = [
            (part[is_same[part]], part[~is_same[part]])
            for part in positions_by(pairs, "subcorpus", positions).values()
        ]
        if not all(len(same) and len(different) for same, different in subcorpora):
            raise ValueError("A score needs pairs of both kinds, in every task and subcorpus.")
        bootstrap = Bootstrap([(rows[x], rows[y]) for x, y in subcorpora], units, seed)
        scores["auc" if task is None else task] = [
            bootstrap.score([(column[x], column[y]) for x, y in subcorpora], "subcorpus" in pairs)
            for column in columns.values()
        ]
    index = pd.Index(list(columns), name="measure", tupleize_cols=False)
    return pd.DataFrame(scores, index, dtype=object)


def score_pairs(
    corpus: Corpus,
    pairs: pd.DataFrame,
    measures: Measures,
    *,
    unit: str | None = None,
    resample: str | None = None,
    seed: int = 0,
) -> pd.DataFrame:
    """Score any measures on any pairs: how often is a same-group pair the closer one?

    Parameters
    ----------
    pairs
        A table with the ids ``a`` and ``b``, and whether they are in the ``same`` group, as from
        `draw_pairs`. If it has a column ``task``, each task is scored apart. If it has a column
        ``subcorpus``, a score is the mean over those.
    measures
        A list, or a dictionary whose keys label the rows.
    unit
        A metadata column of independent units, such as authors. Pairs within a unit are left out,
        and the intervals resample units. A task whose same-group pairs all lie within units, as
        when the groups are the authors, keeps them.
    resample
        The same column, if every pair is to be scored as listed and only the intervals are to
        resample units. With neither, they resample texts.

    Returns
    -------
    pandas.DataFrame
        An `Estimate` of the `auc` for each measure (rows) and task (columns). With no tasks, the
        one column is ``auc``. Subtract two cells, or two rows, for a difference with its paired
        interval. ``.map(float)`` gives the bare values.

    Examples
    --------
    >>> import textdiss as td
    >>> corpus = td.datasets.pentaglossal()
    >>> pairs = td.draw_pairs(corpus, by="type", n=1000)
    >>> scores = td.score_pairs(corpus, pairs, ["length", "cosine_delta"])["auc"]
    >>> lead = scores["cosine_delta"] - scores["length"]
    >>> lead.low < lead.value < lead.high
    True
    """
    same_group(pairs)  # a fault in the table should not wait for the distances
    labelled = as_measures(measures)
    for measure in labelled.values():
        warn_if_seen(measure, corpus)
    distances = pair_distances(corpus, pairs, labelled)
    return score_distances(corpus, pairs, distances, unit=unit, resample=resample, seed=seed)


def evaluate(
    corpus: Corpus,
    by: str,
    measures: Sequence[MeasureLike] | MeasureLike | None = None,
    seed: int = 0,
    *,
    pairs: int = PAIRS,
    unit: str | None = None,
    resample: str | None = None,
) -> pd.DataFrame:
    """Score how well each measure tells pairs in one group from pairs in two.

    Parameters
    ----------
    by
        A metadata column. Letter case and stray spaces do not matter, and a cell may list
        several groups. Its values are unrelated categories, even if they are years.
    measures
        By default Jaccard, the JSD at 0.65 and 1, and Cosine Delta. The baseline ``length``
        is added, unless the corpus has only relative frequencies.
    pairs
        How many pairs of each kind to draw, with replacement.
    unit
        A column of independent units, such as the speakers within parties or the books that
        passages come from. Two texts of one unit are alike whatever their group, so such pairs
        are left out, and the interval resamples units. Texts that list a co-author in common are
        one unit. A blank cell, and a column that plainly nests inside ``by``, get a warning.
    resample
        Another name for ``unit``.

    Returns
    -------
    pandas.DataFrame
        A row for each measure: its ``auc``, and the ``low`` and ``high`` of a 95% interval,
        as `Estimate` describes. Fewer than four units give no interval, and a warning.

    Notes
    -----
    Without ``unit``, the interval also covers other groups like these, such as other authors. If
    ten groups or more have two texts, the groups are resampled. Fewer cannot show how groups vary.
    So the texts are resampled, and the interval is widened for groups not seen, which might score
    anything from one half to one. That never moves an end across one half. For the narrower
    interval that speaks of these very groups, pass `draw_pairs` to `score_pairs`. In simulations
    the intervals err on the wide side.

    Examples
    --------
    >>> import pandas as pd
    >>> import textdiss as td
    >>> texts = {"a": "x y", "b": "x y y", "c": "z w", "d": "z w w"}
    >>> corpus = td.Corpus.from_texts(texts, pd.DataFrame({"id": list("abcd"), "by": list("AABB")}))
    >>> td.evaluate(corpus, "by", ["jaccard"]).round(1).head(1)
       measure  auc  low  high
    0  jaccard  1.0  0.5   1.0
    """
    if measures is None:
        measures = ["jaccard", JSD(0.65), "jsd", "cosine_delta"]
    chosen: list[Measure] = []
    baseline = [] if corpus.relative else [resolve("length")]
    for measure in [*as_measures(measures).values(), *baseline]:
        if measure not in chosen:
            chosen.append(measure)
            warn_if_seen(measure, corpus)
    unit = unit_column(unit, resample)
    drawn = _checked_rows(corpus, by, pairs, seed, unit)
    score = _interval_scorer(corpus, by, drawn, seed, unit)
    rows = [(m.name, *score(on_rows(corpus, m, drawn))) for m in chosen]
    table = pd.DataFrame(rows, columns=["measure", "auc", "low", "high"])
    if baseline:
        _check_baseline(table, by)
    return table


def group_distances(
    corpus: Corpus, by: str, measure: MeasureLike, seed: int = 0, unit: str | None = None
) -> np.ndarray:
    """Return the distances behind a score of `evaluate`: within the groups, then between them."""
    drawn = _checked_rows(corpus, by, PAIRS, seed, unit)
    return settle_ties(on_rows(corpus, resolve(measure), drawn))


def alpha_scores(
    corpus: Corpus, by: str, alphas: np.ndarray, seed: int = 0, unit: str | None = None
) -> pd.DataFrame:
    """Return what `evaluate` would for the JSD at each order, in one pass."""
    drawn = _checked_rows(corpus, by, PAIRS, seed, unit)
    score = _interval_scorer(corpus, by, drawn, seed, unit)
    values = sweep_rows(corpus, drawn, alphas)
    rows = [(alpha, *score(values[..., k])) for k, alpha in enumerate(alphas)]
    return pd.DataFrame(rows, columns=["alpha", "auc", "low", "high"])


def _checked_rows(corpus: Corpus, by: str, n: int, seed: int, unit: str | None) -> np.ndarray:
    check_categories(corpus, by)
    drawn = grouped_rows(corpus, by, n, seed, unit)
    check_nesting(corpus, by, drawn)
    return drawn


def _interval_scorer(
    corpus: Corpus, by: str, drawn: np.ndarray, seed: int, unit: str | None
) -> Callable[[np.ndarray], tuple[float, float, float]]:
    """Return a function from the drawn pairs' distances to their AUC and its interval."""
    groups = sum(len(rows) > 1 for rows in group_rows(labels_of(corpus, by)).values())
    if unit:
        units, unseen_groups = independent_units(corpus, unit), 0.0
    elif groups >= _ENOUGH_GROUPS:
        units, unseen_groups = units_of(corpus, by), 0.0
    else:
        units, unseen_groups = units_of(corpus, None), unseen_share(groups)
    bootstrap = Bootstrap([drawn], units, seed)

    def score(distances: np.ndarray) -> tuple[float, float, float]:
        found = bootstrap.score([settle_ties(distances)])
        low = found.low - unseen_groups * max(found.low - 0.5, 0)
        high = found.high + unseen_groups * (1 - found.high) * (found.high > 0.5)
        return found.value, low, high

    return score


def _check_baseline(table: pd.DataFrame, by: str) -> None:
    is_length = table["measure"] == "length"
    length, others = table[is_length].iloc[0], table[~is_length]
    weak = others["measure"][length["auc"] - 0.5 >= (others["auc"] - 0.5) / 2].tolist()
    if length["low"] > 0.5 and weak:
        has_tried_ness = others["measure"].str.contains("ness|truncated_jsd").any()
        or_ness = "" if has_tried_ness else ", or try ness, which has no bias from sample size"
        warn(
            f"Length alone scores {length['auc']:.3f} on {by!r}. Its gain over chance (0.5) is at "
            f"least half that of {listing(weak)}. Compare passages of one length{or_ness}.",
            LengthWarning,
        )

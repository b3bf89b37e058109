"""How well does a measure tell pairs in one group from pairs in two? Draw pairs, and score them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from textdiss.corpus.corpus import Corpus
from textdiss.corpus.labels import fold, group_rows
from textdiss.measures.base import Measure
from textdiss.measures.jsd import JSD
from textdiss.measures.names import Measures, as_measures, resolve
from textdiss.messages import DependenceWarning, LengthWarning, listing, warn
from textdiss.scoring.compare import pair_distances
from textdiss.scoring.pairs import pair_rows, pair_table, same_group
from textdiss.scoring.seen import warn_if_seen
from textdiss.stats.auc import Bootstrap, settle_ties
from textdiss.stats.design import Design
from textdiss.stats.estimate import unseen_share
from textdiss.stats.pair_sampling import draw_rows

PAIRS = 10_000  # of each kind, by default
_ENOUGH_GROUPS = 10  # to resample groups rather than texts


def grouped_rows(design: Design, n: int, seed: int) -> np.ndarray:
    """Apply `draw_rows` to the groups of a design."""
    groups, by, unit = design.groups, design.by, design.unit
    if n < 1:
        raise ValueError(f"The number of pairs must be at least 1, not {n}.")
    if len(groups) < 2 or max(map(len, groups)) < 2:
        raise ValueError(
            f"Too few groups in the column {by!r}: it has {len(groups)}, and the largest holds "
            f"{max(map(len, groups))}. It takes two groups, one with two texts or more."
        )
    rng = np.random.default_rng(seed)
    if unit and any(len(set(design.units[rows])) > 1 for rows in groups):
        return draw_rows(groups, n, rng, units=design.units)

    # Leaving out the pairs within a unit would leave no same-group pair.
    if unit and design.unit_labels.keys != design.labels.keys:
        warn(
            f"No group of {by!r} has more than one {unit!r}, so the pairs within a {unit!r} "
            f"are kept. What they show may be due to the {unit!r}, and not to the {by!r}.",
            DependenceWarning,
        )
    return draw_rows(groups, n, rng)


def draw_pairs(
    corpus: Corpus, by: str, n: int = PAIRS, seed: int = 0, *, unit: str | None = None
) -> pd.DataFrame:
    """Draw ``n`` pairs of texts from one group, and ``n`` from two, as `evaluate` does.

    The groups are the `labels` in the metadata column ``by``. They are drawn in proportion to
    their size, and the pairs are drawn with replacement. Pairs within one ``unit`` are left out,
    as in `evaluate`.

    Returns
    -------
    pandas.DataFrame
        A row for each pair: the ids ``a`` and ``b``, and whether they are in the ``same`` group.

    Examples
    --------
    >>> import textdiss as td
    >>> td.draw_pairs(td.datasets.pentaglossal(), by="type", n=2)["same"].tolist()
    [True, True, False, False]
    """
    design = Design.of_groups(corpus, by, unit, several=True)
    return pair_table(design.corpus, *grouped_rows(design, n, seed))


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
    if unit and resample and fold(unit) != fold(resample):
        raise ValueError(f"unit= is {unit!r} but resample= is {resample!r}. Give only unit=.")
    units = Design.of_units(corpus, unit or resample).units
    return _scores(corpus, pairs, distances, units, seed, only_across_units=bool(unit))


def _scores(
    corpus: Corpus,
    pairs: pd.DataFrame,
    distances: pd.DataFrame | Mapping[Any, ArrayLike],
    units: np.ndarray,
    seed: int,
    only_across_units: bool = False,
) -> pd.DataFrame:
    """Return `score_distances`, given each text's unit as a number."""
    is_same, rows, columns = same_group(pairs), pair_rows(corpus, pairs), aligned(pairs, distances)
    scores = {}
    for task, positions in positions_by(pairs, "task", np.arange(len(pairs))).items():
        if only_across_units:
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
    measures: Measures | None = None,
    seed: int = 0,
    *,
    pairs: int = PAIRS,
    unit: str | None = None,
) -> pd.DataFrame:
    """Score how well each measure tells pairs in one group from pairs in two.

    Parameters
    ----------
    by
        A metadata column. Letter case and stray spaces do not matter, and a cell may list
        several groups. Its values are unrelated categories, even if they are years.
    measures
        A list, or a dictionary whose keys label the rows. By default Jaccard, the JSD at 0.65 and
        1, and Cosine Delta. The baseline ``length`` is added, unless the corpus has only relative
        frequencies.
    pairs
        How many pairs of each kind to draw, with replacement.
    unit
        A column of independent units, such as the speakers within parties or the books that
        passages come from. Two texts of one unit are alike whatever their group, so such pairs
        are left out, and the interval resamples units. Texts that list a co-author in common are
        one unit. A blank cell, and a column that plainly nests inside ``by``, get a warning.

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
    if not isinstance(measures, Mapping):  # so that "jsd" is labelled with its order
        measures = list(as_measures(measures).values())
    labelled, length = as_measures(measures), resolve("length")
    if not (corpus.relative or length in labelled.values()):
        labelled["length (2)" if "length" in labelled else "length"] = length
    for measure in labelled.values():
        warn_if_seen(measure, corpus)
    table = group_scores(corpus, by, labelled, pairs, seed, unit)
    if not corpus.relative:
        _check_baseline(table, list(labelled.values()), by)
    return table


def group_pairs(corpus: Corpus, by: str, n: int, seed: int, unit: str | None) -> pd.DataFrame:
    """Do as `draw_pairs` does, and warn of a grouping whose score would mislead."""
    design = Design.of_groups(corpus, by, unit, several=True)
    design.check_categories()
    drawn = grouped_rows(design, n, seed)
    if nested := design.nested_column(drawn):
        column, share = nested
        warn(
            f"{column!r} nests inside {by!r}: {share:.0%} of the same-group pairs share "
            f"a {column!r}, which may be all that makes them alike. Pass unit={column!r} to leave "
            "those pairs out.",
            DependenceWarning,
        )
    return pair_table(design.corpus, *drawn)


def group_scores(
    corpus: Corpus, by: str, measures: Measures, n: int, seed: int, unit: str | None
) -> pd.DataFrame:
    """Return the table of `evaluate` for just these measures."""
    pairs, everyone = group_pairs(corpus, by, n, seed, unit), Design(corpus, by, unit)
    groups = sum(len(rows) > 1 for rows in group_rows(everyone.labels.keys).values())
    resamples_groups = not unit and groups >= _ENOUGH_GROUPS
    units = everyone.numbered(everyone.labels) if resamples_groups else everyone.units
    unseen = 0.0 if unit or resamples_groups else unseen_share(groups)
    scores = _scores(corpus, pairs, pair_distances(corpus, pairs, measures), units, seed)["auc"]
    value, low, high = np.array([(score.value, score.low, score.high) for score in scores]).T
    return pd.DataFrame({
        "measure": scores.index.tolist(),
        "auc": value,
        "low": low - unseen * np.maximum(low - 0.5, 0),
        "high": high + unseen * (1 - high) * (high > 0.5),
    })  # fmt: skip


def _check_baseline(table: pd.DataFrame, measures: list[Measure], by: str) -> None:
    names = pd.Series([measure.name for measure in measures])
    is_length = names == "length"
    length, others = table[is_length].iloc[0], table[~is_length]
    weak = others["measure"][length["auc"] - 0.5 >= (others["auc"] - 0.5) / 2].tolist()
    if length["low"] > 0.5 and weak:
        has_tried_ness = names.str.contains("ness|truncated_jsd").any()
        or_ness = "" if has_tried_ness else ", or try ness, which has no bias from sample size"
        warn(
            f"Length alone scores {length['auc']:.3f} on {by!r}. Its gain over chance (0.5) is at "
            f"least half that of {listing(weak)}. Compare passages of one length{or_ness}.",
            LengthWarning,
        )

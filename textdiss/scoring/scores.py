"""How well does a measure tell pairs in one group from pairs in two? Draw pairs, and score them."""

from collections.abc import Mapping
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from textdiss.corpus.corpus import Corpus
from textdiss.corpus.labels import fold
from textdiss.markup import literal
from textdiss.measures.engine import on_rows
from textdiss.measures.jsd import JSD
from textdiss.measures.names import DEFAULT, Measures, as_measures, resolve
from textdiss.measures.sampling import as_counts
from textdiss.messages import AssumptionWarning, warn
from textdiss.scoring.compare import pair_distances
from textdiss.scoring.pairs import pair_rows, pair_table, same_group
from textdiss.scoring.seen import warn_if_seen
from textdiss.stats.auc import Bootstrap, auc, settle_ties
from textdiss.stats.design import Design, Unit
from textdiss.stats.estimate import LEAST_UNITS
from textdiss.stats.lengths import Cap, Matched, possible_caps, shortened
from textdiss.stats.pair_sampling import draw_rows
from textdiss.stats.units import with_units

PAIRS = 10_000  # of each kind, by default
_ENOUGH_GROUPS = 10  # to resample groups rather than texts
_NO_BETTER_THAN_CHANCE = 0.505  # an AUC


def grouped_rows(design: Design, n: int, seed: int) -> np.ndarray:
    """Apply `draw_rows` to the groups of a design."""
    groups, by, unit = design.groups, design.by, design.unit_name
    if n < 1:
        raise ValueError(f"The number of pairs must be at least 1, not {n}.")
    if len(groups) < 2 or max(map(len, groups)) < 2:
        raise ValueError(
            f"Too few groups in the column {by!r}: it has {len(groups)}, and the largest holds "
            f"{max(map(len, groups))}. It takes two groups, one with two texts or more."
        )
    rng = np.random.default_rng(seed)
    if (unit or design.links) and any(len(set(design.units[rows])) > 1 for rows in groups):
        return draw_rows(groups, n, rng, units=design.units)

    # Leaving out the pairs within a unit would leave no same-group pair.
    if unit and fold(unit) != fold(by):
        warn(
            f"No group of {by!r} has more than one {unit!r}, so the score is that of telling one "
            f"{unit!r} from another.",
            AssumptionWarning,
        )
    return draw_rows(groups, n, rng)


def draw_pairs(
    corpus: Corpus, by: str, n: int = PAIRS, seed: int = 0, *, unit: Unit = None
) -> pd.DataFrame:
    """Draw ``n`` pairs of texts from one group, and ``n`` from two, as `evaluate` does.

    The groups are the `labels` in the metadata column ``by``. They are drawn in proportion to
    their size, and the pairs are drawn with replacement. Pairs within one ``unit`` are left out,
    and the unit is found, as in `evaluate`.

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
    design = with_units(Design.of_groups(corpus, by, unit, several=True))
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
    unit: Unit = None,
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
    units = Design.of_units(corpus, resample or unit).units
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
    unit: Unit = None,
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
        resample units. With neither, they resample texts, each with all its passages.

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
    unit: Unit = None,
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
        one unit. By default the unit is found, as in `compare_groups`, and ``False`` says that the
        texts are independent.

    Returns
    -------
    pandas.DataFrame
        A row for each measure: its ``auc``, and the ``low`` and ``high`` of a 95% interval,
        as `Estimate` describes. Fewer than four units give no interval, and a warning. Its
        ``attrs`` hold the ``unit``, ``length`` and ``method``, as for `GroupComparison`.

    Notes
    -----
    The interval is for the groups at hand, and resamples their units. But if each text is a unit
    and ten groups or more have two texts, it resamples the groups, and so covers other groups like
    them. In simulations the intervals err on the wide side.

    If length alone clearly separates the groups, and gains at least half as much over chance as
    Cosine Delta does, the longer texts are cut until it no longer does. To score texts as they are,
    give `draw_pairs` to `score_pairs`.

    Examples
    --------
    >>> import pandas as pd
    >>> import textdiss as td
    >>> texts = {"a": "x y", "b": "x y y", "c": "z w", "d": "z w w"}
    >>> corpus = td.Corpus.from_texts(texts, pd.DataFrame({"id": list("abcd"), "by": list("AABB")}))
    >>> td.evaluate(corpus, "by", ["jaccard"]).round(1).head(1)
       measure  auc  low  high
    0  jaccard  1.0  0.7   1.0
    Each text is a unit (4 in all).
    """
    if measures is None:
        measures = ["jaccard", JSD(0.65), "jsd", DEFAULT]
    if not isinstance(measures, Mapping):  # so that "jsd" is labelled with its order
        measures = list(as_measures(measures).values())
    labelled, length = as_measures(measures), resolve("length")
    if not (corpus.relative or length in labelled.values()):
        labelled["length (2)" if "length" in labelled else "length"] = length
    for measure in labelled.values():
        warn_if_seen(measure, corpus)
    return group_scores(corpus, by, labelled, pairs, seed, unit)


def group_pairs(
    corpus: Corpus, by: str, measures: Measures, n: int, seed: int, unit: Unit
) -> tuple[Matched, pd.DataFrame]:
    """Return the texts as `evaluate` scores them by some measures, and its pairs of them."""
    design = with_units(Design.of_groups(corpus, by, unit, several=True))
    design.check_categories()
    rows = grouped_rows(design, n, seed)
    pairs = pair_table(design.corpus, *rows)
    if (cap := _cap(as_counts(design.corpus), rows, resampled_units(design), seed)) is None:
        return Matched(design), pairs
    needs_vectors = any(measure.reads == "vectors" for measure in as_measures(measures).values())
    because = f"Length alone separated the groups of {by!r}, so"
    if shorter := shortened(design, cap, "vectors" if needs_vectors else "counts", because, seed):
        return shorter, pairs
    raise ValueError(
        f"Length alone separates the groups of {by!r}, and to embed shorter texts it takes the "
        "running text. To score the texts as they are, give td.draw_pairs to td.score_pairs."
    )


def resampled_units(design: Design) -> np.ndarray:
    """Number the texts by what an interval resamples: their units or, if many, their groups."""
    has_many_groups = sum(len(rows) > 1 for rows in design.groups) >= _ENOUGH_GROUPS
    by_group = has_many_groups and not design.unit_name
    return design.numbered(design.labels) if by_group else design.units


def _cap(corpus: Corpus, rows: np.ndarray, units: np.ndarray, seed: int) -> Cap | None:
    """If length could account for much of a score on some pairs, find one at which it cannot."""

    def by_length(most: float) -> np.ndarray:
        first, second = np.log(np.minimum(corpus.lengths, most))[rows].transpose(2, 0, 1)
        return settle_ties(np.abs(first - second))

    same, different = by_length(np.inf)
    gain = auc(same, different) - 0.5
    if gain <= 0 or len(np.unique(units[rows])) < LEAST_UNITS:
        return None
    if Bootstrap([rows], units, seed).score([(same, different)]).low <= 0.5:
        return None
    if corpus.counts.nnz and auc(*on_rows(corpus, resolve(DEFAULT), rows)) - 0.5 > 2 * gain:
        return None
    caps = possible_caps(corpus.lengths)
    harmless = (cap for cap in caps[::-1] if auc(*by_length(cap)) <= _NO_BETTER_THAN_CHANCE)
    return Cap(int(next(harmless, caps[0])), float(np.exp(different.mean() - same.mean())))


def group_scores(
    corpus: Corpus, by: str, measures: Measures, n: int, seed: int, unit: Unit
) -> pd.DataFrame:
    """Return the table of `evaluate` for just these measures."""
    fair, pairs = group_pairs(corpus, by, measures, n, seed, unit)
    texts = fair.design.corpus
    distances = pair_distances(texts, pairs, measures)
    scores = _scores(texts, pairs, distances, resampled_units(fair.design), seed)["auc"]
    rows = [(label, score.value, score.low, score.high) for label, score in scores.items()]
    table = pd.DataFrame(rows, columns=["measure", "auc", "low", "high"])
    return literal(table, [], **fair.record())

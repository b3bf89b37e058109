"""`evaluate`: score measures on any grouping of a user's texts."""

import warnings
from collections.abc import Sequence

import numpy as np
import pandas as pd

from textdiss.analysis.auc import Bootstrap, auc
from textdiss.analysis.estimate import interval
from textdiss.analysis.labels import group_rows, labels_of, units_of
from textdiss.analysis.pairs import grouped_rows
from textdiss.corpus import Corpus
from textdiss.io.files import listing
from textdiss.measures.base import Measure
from textdiss.measures.engine import on_rows, sweep_rows
from textdiss.measures.jsd import JSD
from textdiss.measures.length_check import LengthWarning
from textdiss.measures.names import MeasureLike, as_measures, resolve, warn_if_seen

_ENOUGH_GROUPS = 10  # to resample groups rather than texts


def evaluate(
    corpus: Corpus,
    by: str,
    measures: Sequence[MeasureLike] | MeasureLike | None = None,
    seed: int = 0,
    *,
    pairs: int = 10_000,
    resample: str | None = None,
) -> pd.DataFrame:
    """Score how well each measure tells pairs in one group from pairs in two.

    Parameters
    ----------
    by
        A metadata column. Letter case and stray spaces do not matter, and a cell may list
        several groups.
    measures
        By default Jaccard, the JSD at 0.65 and 1, and Cosine Delta. The baseline ``length``
        is always added.
    pairs
        How many pairs of each kind to draw, with replacement.
    resample
        A column of independent units, such as authors, for the interval to resample. By
        default the groups are resampled if there are ten or more, and otherwise the texts.

    Returns
    -------
    pandas.DataFrame
        A row for each measure: its ``auc``, and the ``low`` and ``high`` of a 95% interval.

    Examples
    --------
    >>> texts = {"a": "x y", "b": "x y y", "c": "z w", "d": "z w w"}
    >>> corpus = Corpus.from_texts(texts, pd.DataFrame({"id": list("abcd"), "by": list("AABB")}))
    >>> evaluate(corpus, "by", ["jaccard"]).round(1).head(1)
       measure  auc  low  high
    0  jaccard  1.0  1.0   1.0
    """
    if measures is None:
        measures = ["jaccard", JSD(0.65), "jsd", "cosine_delta"]
    chosen: list[Measure] = []
    for measure in [*as_measures(measures).values(), resolve("length")]:
        if measure not in chosen:
            chosen.append(measure)
            warn_if_seen(measure, corpus)
    drawn = grouped_rows(corpus, by, pairs, seed)
    units = units_of(corpus, resample) if resample else _default_units(corpus, by)
    bootstrap = Bootstrap([drawn], units, seed)
    rows = [(m.name, *_score(on_rows(corpus, m, drawn), bootstrap)) for m in chosen]
    table = pd.DataFrame(rows, columns=["measure", "auc", "low", "high"])
    _check_baseline(table, by)
    return table


def group_distances(corpus: Corpus, by: str, measure: MeasureLike, seed: int = 0) -> np.ndarray:
    """Return the distances behind a score of `evaluate`: within the groups, then between them."""
    return on_rows(corpus, resolve(measure), grouped_rows(corpus, by, seed=seed))


def alpha_scores(corpus: Corpus, by: str, alphas: np.ndarray, seed: int = 0) -> pd.DataFrame:
    """Return what `evaluate` would for the JSD at each order, in one pass."""
    drawn = grouped_rows(corpus, by, seed=seed)
    bootstrap = Bootstrap([drawn], _default_units(corpus, by), seed)
    values = sweep_rows(corpus, drawn, alphas)
    rows = [(alpha, *_score(values[..., k], bootstrap)) for k, alpha in enumerate(alphas)]
    return pd.DataFrame(rows, columns=["alpha", "auc", "low", "high"])


def _default_units(corpus: Corpus, by: str) -> np.ndarray:
    enough = len(group_rows(labels_of(corpus, by))) >= _ENOUGH_GROUPS
    return units_of(corpus, by) if enough else np.arange(len(corpus))


def _score(values: np.ndarray, bootstrap: Bootstrap) -> tuple[float, ...]:
    return auc(*values), *interval(bootstrap.aucs([values]))


def _check_baseline(table: pd.DataFrame, by: str) -> None:
    is_length = table["measure"] == "length"
    length, others = table[is_length].iloc[0], table[~is_length]
    weak = others["measure"][length["auc"] - 0.5 >= (others["auc"] - 0.5) / 2].tolist()
    if length["low"] > 0.5 and weak:
        warnings.warn(
            f"Length alone scores {length['auc']:.3f} on {by!r}, which is half or more of what "
            f"{listing(weak)} gains over chance. Try rarefied_jsd or rarefied_jaccard.",
            LengthWarning,
            stacklevel=3,
        )

"""How well a measure separates the groups of a metadata column."""

from collections.abc import Sequence

import numpy as np
from matplotlib.axes import Axes
from numpy.typing import ArrayLike

from textdiss.corpus.corpus import Corpus
from textdiss.measures.jsd import JSD
from textdiss.measures.names import DEFAULT, MeasureLike, resolve
from textdiss.plots.colours import COLOURS, new_axes
from textdiss.plots.labels import find_fonts, plain
from textdiss.scoring.compare import pair_distances
from textdiss.scoring.scores import PAIRS, group_pairs, group_scores
from textdiss.stats.auc import auc, settle_ties
from textdiss.stats.design import Unit


def _distances(corpus: Corpus, by: str, measure: MeasureLike, seed: int, unit: Unit) -> np.ndarray:
    """Return the distances behind a score of `evaluate`: within the groups, then between them."""
    fair, pairs = group_pairs(corpus, by, [measure], PAIRS, seed, unit)
    table = pair_distances(fair.design.corpus, pairs, [measure])
    return settle_ties(table.to_numpy().reshape(2, PAIRS))


def distributions(
    corpus: Corpus,
    by: str,
    measure: MeasureLike = DEFAULT,
    seed: int = 0,
    ax: Axes | None = None,
    *,
    unit: Unit = None,
) -> Axes:
    """Draw the dissimilarities within and between the groups of a metadata column.

    Here, and in `roc` and `alpha_curve`, the units and lengths are settled as in `evaluate`.
    """
    values, ax = _distances(corpus, by, measure, seed, unit), new_axes(ax)
    bins = np.histogram_bin_edges(values, 40).tolist()
    for kind, label, colour in zip(values, ("same", "different"), COLOURS, strict=False):
        ax.hist(
            kind, bins, density=True, alpha=0.55, color=colour, label=plain([f"{label} {by}"])[0]
        )
    ax.set(xlabel=plain([resolve(measure).name])[0], ylabel="density")
    ax.legend(frameon=False)
    return find_fonts(ax)


def roc(
    corpus: Corpus,
    by: str,
    measure: MeasureLike = DEFAULT,
    seed: int = 0,
    ax: Axes | None = None,
    *,
    unit: Unit = None,
) -> Axes:
    """Draw the ROC curve of the pairs in `distributions`. Call it again to add a measure."""
    from sklearn.metrics import roc_curve  # slow to import, and no other plot needs it

    values, ax = _distances(corpus, by, measure, seed, unit), new_axes(ax, 4.6, 4.4)
    false, true, _ = roc_curve(np.repeat([1, 0], values.shape[1]), -values.ravel())
    ax.plot(false, true, label=plain([f"{resolve(measure).name}: AUC {auc(*values):.3f}"])[0])
    ax.plot([0, 1], [0, 1], ":", color="0.5")
    ax.set(xlabel="different-group pairs accepted", ylabel="same-group pairs accepted")
    ax.legend(frameon=False, loc="lower right")
    return find_fonts(ax)


def alpha_curve(
    corpus: Corpus,
    by: str,
    alphas: Sequence[float] | ArrayLike | None = None,
    seed: int = 0,
    ax: Axes | None = None,
    *,
    unit: Unit = None,
) -> Axes:
    """Draw the AUC of the JSD against its order, with the 95% band of `evaluate`."""
    orders = np.linspace(0, 2, 21) if alphas is None else np.asarray(alphas, dtype=float)
    measures = dict(enumerate(map(JSD, orders)))
    scores, ax = group_scores(corpus, by, measures, PAIRS, seed, unit), new_axes(ax)
    (line,) = ax.plot(orders, scores["auc"], label=plain([f"by {by}"])[0])
    ax.fill_between(orders, scores["low"], scores["high"], color=line.get_color(), alpha=0.2)
    ax.set(xlabel="order α of the JSD", ylabel="AUC")
    ax.legend(frameon=False)
    return find_fonts(ax)

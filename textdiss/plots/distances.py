"""A table of all distances as a heat map, a tree or a map."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.cluster import hierarchy

from textdiss.analysis.arrange import average_linkage, classical_scaling
from textdiss.corpus import Corpus
from textdiss.plots.marks import column_of, group_styles, new_axes, plain

_MOST_LABELS = 150


def _square(distances: pd.DataFrame) -> np.ndarray:
    if not (isinstance(distances, pd.DataFrame) and distances.index.equals(distances.columns)):
        raise ValueError("This plot needs the square table that td.pairwise returns.")
    if len(distances) < 2:
        raise ValueError("This plot needs at least two texts.")
    return distances.to_numpy(float)


def heatmap(distances: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw a table from `pairwise`, with similar texts next to each other.

    Past 150 texts the labels are left out.
    """
    order = hierarchy.leaves_list(average_linkage(_square(distances)))
    side = float(np.clip(2.5 + 0.11 * len(order), 5, 19))
    ax = new_axes(ax, side + 1, side)
    values = np.ma.masked_array(
        _square(distances)[np.ix_(order, order)], np.eye(len(order), dtype=bool)
    )
    plt.colorbar(ax.imshow(values, cmap="viridis"), ax=ax, label="dissimilarity", shrink=0.7)
    labels = plain(distances.index[order]) if len(order) <= _MOST_LABELS else []
    ax.set_xticks(range(len(labels)), labels, rotation=90, fontsize=7)
    ax.set_yticks(range(len(labels)), labels, fontsize=7)
    return ax


def dendrogram(
    distances: pd.DataFrame,
    corpus: Corpus | None = None,
    by: str | pd.Series | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the average-linkage tree of a table from `pairwise`.

    ``by`` colours the leaves: a metadata column of ``corpus``, or a Series indexed by id.
    Past 150 texts the labels are left out.
    """
    ax = new_axes(ax, 7, float(np.clip(1 + 0.15 * len(distances), 3, 24)))
    leaves = hierarchy.dendrogram(
        average_linkage(_square(distances)),
        orientation="right",
        no_labels=True,
        ax=ax,
        link_color_func=lambda _: "0.45",
    )["leaves"]
    styles = group_styles(ax, distances.index, column_of(corpus, by))
    heights = 5 + 10 * np.arange(len(leaves))
    for height, leaf in zip(heights, leaves, strict=True):
        ax.plot(0, height, markersize=5, clip_on=False, zorder=3, **styles[leaf])
    if len(leaves) <= _MOST_LABELS:
        ax.set_yticks(heights, plain(distances.index[leaves]), fontsize=8)
    ax.tick_params(axis="y", length=0, pad=6)
    ax.set_xlabel("mean dissimilarity between the branches")
    return ax


def text_map(
    distances: pd.DataFrame,
    corpus: Corpus | None = None,
    by: str | pd.Series | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the two principal coordinates of a table from `pairwise`.

    ``by`` is as for `dendrogram`. Up to 30 texts are labelled.
    """
    points = classical_scaling(_square(distances))
    ax = scatter_groups(
        pd.DataFrame(points, distances.index), column_of(corpus, by), new_axes(ax, 7, 4.8)
    )
    ax.set(xlabel="first principal coordinate", ylabel="second principal coordinate")
    return ax


def scatter_groups(points: pd.DataFrame, by: pd.Series | None, ax: Axes) -> Axes:
    """Draw texts at given coordinates."""
    styles = pd.DataFrame(group_styles(ax, points.index, by), points.index)
    for (colour, marker), group in styles.groupby(["color", "marker"]):
        x, y = points.loc[group.index].to_numpy().T
        ax.scatter(x, y, s=28, c=colour, marker=marker, alpha=0.8)
    if len(points) <= 30:
        for label, (x, y) in zip(plain(points.index), points.to_numpy(), strict=True):
            ax.annotate(label, (x, y), (3, 3), textcoords="offset points", fontsize=7)
    ax.set_aspect("equal", "datalim")
    return ax

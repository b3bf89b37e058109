"""A table of all distances as a heat map or a map."""

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from scipy.cluster import hierarchy

from textdiss.corpus.corpus import Corpus
from textdiss.plots.colours import column_of, legend_inches, mark_texts, new_axes
from textdiss.plots.labels import PointLabels, find_fonts, fit_tick_labels, inches, short_if_few
from textdiss.stats.geometry import average_linkage, principal_coordinates

_MOST_MAP_LABELS = 30


def square(distances: pd.DataFrame) -> np.ndarray:
    """Return the values of a table from `pairwise`, or refuse what is not one."""
    if not (isinstance(distances, pd.DataFrame) and distances.index.equals(distances.columns)):
        raise ValueError("This plot needs the square table that td.pairwise returns.")
    if len(distances) < 2:
        raise ValueError("This plot needs at least two texts.")
    return distances.to_numpy(float)


def heatmap(distances: pd.DataFrame, ax: Axes | None = None) -> Axes:
    """Draw a table from `pairwise`, with similar texts next to each other.

    Past 150 texts the labels are left out.
    """
    order = hierarchy.leaves_list(average_linkage(square(distances)))
    labels = short_if_few(distances.index[order])
    side = float(np.clip(2.5 + 0.11 * len(order), 5, 19)) + max(inches(labels, 7) - 1, 0)
    is_given, ax = ax is not None, new_axes(ax, side + 1, side)
    values = np.ma.masked_array(
        square(distances)[np.ix_(order, order)], np.eye(len(order), dtype=bool)
    )
    plt.colorbar(ax.imshow(values, cmap="viridis"), ax=ax, label="dissimilarity", shrink=0.7)
    ax.set_xticks(range(len(labels)), labels, rotation=90, fontsize=7)
    ax.set_yticks(range(len(labels)), labels, fontsize=7)
    find_fonts(ax)
    if is_given:
        fit_tick_labels(ax, ax.xaxis, ax.yaxis)
    return ax


def text_map(
    distances: pd.DataFrame,
    corpus: Corpus | None = None,
    by: str | pd.Series | None = None,
    ax: Axes | None = None,
) -> Axes:
    """Draw the two principal coordinates of a table from `pairwise`.

    ``by`` is as for `dendrogram`. Up to 30 texts are labelled. A negative estimate counts as zero.
    Each axis gives its share of the variance, which is that of all the real coordinates: distances
    that no space can hold also have imaginary ones.
    """
    points, shares = principal_coordinates(square(distances))
    groups = column_of(corpus, by)
    labels = short_if_few(distances.index, _MOST_MAP_LABELS)
    width = max(7, 4.5 + legend_inches(groups), 2.2 * inches(labels, 7) + legend_inches(groups) + 1)
    ax = scatter_groups(pd.DataFrame(points, distances.index), groups, new_axes(ax, width, 4.8))
    ax.set(
        xlabel=f"first principal coordinate ({shares[0]:.0%} of the variance)",
        ylabel=f"second principal coordinate ({shares[1]:.0%} of the variance)",
    )
    return ax


def scatter_groups(points: pd.DataFrame, by: pd.Series | None, ax: Axes) -> Axes:
    """Draw texts at given coordinates."""
    mark_texts(ax, points, by, s=28, alpha=0.8)
    if labels := short_if_few(points.index, _MOST_MAP_LABELS):
        ax.add_artist(PointLabels(ax, points.to_numpy(float), labels))
        ax.margins(0.1)  # room for the labels of the outermost
    ax.set_aspect("equal", "datalim")
    return find_fonts(ax)

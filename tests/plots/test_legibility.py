"""Colours, axes and labels say what they should, and can be read."""

from itertools import combinations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import textdiss as td
from textdiss.plots.colours import numbers_of
from textdiss.studies.trees import Node


@pytest.fixture(autouse=True)
def close_figures():
    yield
    plt.close("all")


def table_of(points):
    ids = [f"text number {k}" for k in range(len(points))]
    return pd.DataFrame(squareform(pdist(points)), ids, ids)


def collisions(ax, labels):
    ax.figure.canvas.draw()
    boxes = [label.get_window_extent() for label in labels]
    return sum(a.overlaps(b) for a, b in combinations(boxes, 2))


@pytest.mark.parametrize(
    ("cells", "expected"),
    [
        ([1790, 1801, 1945], [1790, 1801, 1945]),
        (["1790", " ", "1801", None, "1945.0"], [1790, np.nan, 1801, np.nan, 1945]),
        (pd.array([1790, None, 1801, 1945], "Int64"), [1790, np.nan, 1801, 1945]),
        ([0.1, 0.5, 0.7], [0.1, 0.5, 0.7]),
        (range(8), range(8)),
        (["c. 1790", "1801-01-01", "1940s", "1950", "n.d."], [1790, 1801, 1944.5, 1950, np.nan]),
    ],
)
def test_numbers_are_read(cells, expected):
    np.testing.assert_array_equal(numbers_of(pd.Series(cells)), expected)


@pytest.mark.parametrize(
    "cells",
    [
        [0, 1, 1], [1, 2, 3, 4, 5], [1800, 1900], [True, False], [None, None],
        [[1, 2], [3], [400]],
        ["1790", "1801", "1945", "later"], [0.1, 0.2, np.inf], pd.Categorical([1790, 1801, 1945]),
    ],
)  # fmt: skip
def test_codes_and_names_are_groups(cells):
    assert numbers_of(pd.Series(cells)) is None


@pytest.mark.parametrize("plot", [td.plots.text_map, td.plots.dendrogram])
def test_years_get_an_ordered_scale_and_a_blank_gets_its_own_mark(plot):
    table = table_of(np.arange(80.0)[:, None] ** 2)
    years = pd.Series(1900.0 + np.arange(80), table.index, name="$year")
    ax = plot(table, by=years.mask(years == 1940).iloc[::-1])
    bar = ax.figure.axes[1]
    assert bar.get_ylim() == (1900, 1979) and bar.get_ylabel() == "\\$year"
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["(blank)"]
    blank, marks = ax.collections[-2:]
    assert len(blank.get_offsets()) == 1
    if plot is td.plots.text_map:
        shown = years.drop("text number 40")
    else:
        shown = years[[label.get_text() for label in ax.get_yticklabels()]].drop("text number 40")
    lightness = marks.get_facecolors()[:, :3] @ [0.21, 0.72, 0.07]
    assert (np.diff(lightness[np.argsort(shown.to_numpy())]) > 0).all()


def test_codes_get_a_legend_in_their_order():
    table = table_of(np.arange(4.0)[:, None])
    ax = td.plots.text_map(table, by=pd.Series([10, 2, 1, 2], table.index))
    assert [text.get_text() for text in ax.get_legend().get_texts()] == ["1", "2", "10"]
    assert len(ax.figure.axes) == 1


def test_a_maps_axes_give_their_share_of_the_variance():
    ax = td.plots.text_map(table_of(np.vstack([np.diag([3, 2, 1]), -np.diag([3, 2, 1])])))
    assert f"({9 / 14:.0%} of the variance)" in ax.get_xlabel()
    assert f"({4 / 14:.0%} of the variance)" in ax.get_ylabel()


@pytest.mark.parametrize("spread", [0, 0.02, 1])
@pytest.mark.parametrize("size", [(7, 4.8), (5, 4)])
def test_a_maps_labels_are_apart_and_inside_even_after_resizing(spread, size):
    points = np.repeat([[0, 0], [1, 0], [0, 1]], 10, axis=0)
    noise = spread * np.random.default_rng(0).normal(size=points.shape)
    ax = td.plots.text_map(table_of(points + noise))
    ax.figure.set_size_inches(size)
    assert len(ax.texts) == 30 and collisions(ax, ax.texts) == 0
    for box in (label.get_window_extent() for label in ax.texts):
        assert ax.bbox.contains(*box.min) and ax.bbox.contains(*box.max)


@pytest.mark.parametrize("plot", [td.plots.heatmap, td.plots.dendrogram])
@pytest.mark.parametrize(("texts", "given", "shown"), [(150, 0, 150), (45, 1, 45), (150, 1, 0)])
def test_a_row_of_labels_is_apart_or_left_out(plot, texts, given, shown):
    table = table_of(np.random.default_rng(0).normal(size=(texts, 3)))
    ax = plot(table, ax=plt.subplots()[1] if given else None)
    assert len(ax.get_yticklabels()) == shown
    assert collisions(ax, ax.get_yticklabels()) == collisions(ax, ax.get_xticklabels()) == 0


@pytest.mark.parametrize("first", [0.9, 0])
def test_a_dendrograms_joins_fill_its_axis_even_with_a_copy(first):
    ax = td.plots.dendrogram(pd.DataFrame(squareform([first, 1, 1, 1, 1, 0.9])))
    left, right = ax.get_xlim()
    joins = [bracket[1, 0] for bracket in ax.collections[0].get_segments()]
    assert joins == pytest.approx([first or left, 0.9, 1])
    assert left < 0.9 and right > 1 and 0.1 / (right - left) > 0.8


def test_each_support_is_written_level_with_its_group(addresses):
    tree = td.tree(td.read_corpus(addresses.iloc[:100]), td.CosineDelta(500), draws=20)
    ax = td.plots.tree(tree)
    assert tuple(label.get_text() for label in ax.get_yticklabels()) == tree.ids
    groups, rows = tree.nodes[100:-1], ax.get_yticks()
    assert len(groups) > 30
    for group, label in zip(groups, ax.texts, strict=True):
        assert float(label.get_text()) == group.support
        assert rows[group.leaves[0]] < label.xy[1] < rows[group.leaves[-1]]
    assert collisions(ax, [*ax.texts, *ax.get_yticklabels()]) == 0


def test_a_tree_of_many_leaves_has_its_branches_and_no_lettering():
    nodes = [Node(range(k, k + 1)) for k in range(1500)]
    for k in range(1, 1500):
        nodes.append(Node(range(k + 1), (len(nodes) - 1 if k > 1 else 0, k), k, 0.9))
    ax = td.plots.tree(td.Tree(tuple(map(str, range(1500))), "", "single", 10, tuple(nodes), ()))
    ax.figure.canvas.draw()
    assert len(ax.collections[0].get_segments()) == 3 * 1499
    assert not ax.texts and not ax.get_yticklabels()


def test_a_table_is_sent_to_the_dendrogram():
    with pytest.raises(ValueError, match="use td.plots.dendrogram"):
        td.plots.tree(table_of(np.eye(3)))

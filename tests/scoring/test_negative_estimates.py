"""An unbiased estimate of a distance near zero is often negative. Every later step must cope."""

from dataclasses import replace

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import squareform

import textdiss as td
from textdiss.stats.geometry import average_linkage, principal_coordinates


@pytest.fixture(scope="module")
def distances(sample):
    """Five samples of each of two books."""
    books = sample.select(sample.ids[100:102])
    ids = [f"{book} {k}" for book in "ab" for k in range(5)]
    rows = np.repeat([0, 1], 5)
    copies = replace(
        books,
        ids=ids,
        metadata=pd.DataFrame(index=ids),
        counts=books.counts[rows],
        lengths=books.lengths[rows],
    )
    table = td.pairwise(td.redraw(copies, 5000), td.NESS(500))
    assert (table < 0).any(axis=None)
    return table


@pytest.mark.parametrize("plot", ["dendrogram", "heatmap", "text_map"])
def test_the_plots_draw_them(distances, plot):
    all_negative = pd.DataFrame(squareform([-0.01, -0.02, -0.03]))
    for table in (distances, all_negative):
        assert getattr(td.plots, plot)(table).has_data()
    plt.close("all")


def test_a_tree_averages_them_as_they_are_and_joins_nothing_below_zero():
    tree = average_linkage(squareform([-0.03, -0.01, 0.05]))
    assert sorted(tree[0, :2]) == [0, 1]
    assert tree[:, 2] == pytest.approx([0, 0.02])


def test_a_map_takes_them_as_zero_and_not_as_their_size():
    first, second, third = principal_coordinates(squareform([-0.5, 1.0, 1.0]))[0]
    assert first == pytest.approx(second, abs=1e-7)
    assert np.linalg.norm(first - third) == pytest.approx(1)


def test_sammons_map_keeps_the_two_books_apart(distances):
    points, _ = td.sammon(distances)
    centres = points.groupby(points.index.str[0]).transform("mean")
    gap = np.linalg.norm(centres.iloc[0] - centres.iloc[-1])
    assert np.linalg.norm(points - centres, axis=1).max() < gap / 4
    assert not td.sammon(squareform([-0.01]))[0].any(axis=None)


@pytest.mark.simulation
def test_the_permutation_test_and_its_interval_hold_for_one_source():
    corpus = td.theory.zipf_corpus(1.3, [600, 3000] * 100, seed=0)
    options = {"measure": td.NESS(200), "permute": "words", "draws": 99}
    found = pd.DataFrame([
        vars(td.pair_test(corpus.select([a, b]), a, b, seed=int(a), **options))
        for a, b in zip(corpus.ids[::2], corpus.ids[1::2], strict=True)
    ])  # fmt: skip
    assert 0.3 < (found["value"] < 0).mean() < 0.7
    assert found.eval("low <= value <= high").all()
    assert found.eval("low <= 0 <= high").mean() >= 0.9
    assert (found["p_value"] <= 0.05).mean() <= 0.1 and 0.4 < found["p_value"].mean() < 0.6

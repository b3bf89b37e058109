"""The quick ways to a statistic give what the plain ways do."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import cdist

import textdiss as td
from textdiss.stats import geometry, permutation
from textdiss.stats.design import Design
from textdiss.stats.grouping import Grouping
from textdiss.stats.word_rates import groups_using, rates_on_sides
from textdiss.studies.drift import Timeline
from textdiss.text.matrices import indicator


def test_permutations_stay_in_their_blocks_whatever_the_batches(monkeypatch):
    values, blocks = np.arange(12), np.tile([-1, 7, 2], 4)
    (whole,) = permutation.permutations_within(values, blocks, 50, seed=0)
    assert (blocks[whole] == blocks).all() and (np.sort(whole) == values).all()
    assert len(np.unique(whole, axis=0)) > 45
    monkeypatch.setattr(permutation, "_CELLS_IN_BATCH", 7 * 12)
    assert (np.vstack(list(permutation.permutations_within(values, blocks, 50, 0))) == whole).all()


def test_centres_are_found_in_place_a_strip_at_a_time(monkeypatch):
    monkeypatch.setattr(geometry, "_CELLS_AT_ONCE", 70)
    rng = np.random.default_rng(0)
    points, sets = rng.normal(size=(30, 4)), rng.permutation(30) % 11
    squares, centres = cdist(points, points) ** 2, pd.DataFrame(points).groupby(sets).mean()
    found = geometry.between_centres(indicator(sets), squares)
    assert np.allclose(found, cdist(centres, centres) ** 2) and np.shares_memory(found, squares)


def test_rates_are_those_of_the_dense_table():
    rng = np.random.default_rng(0)
    counts = pd.DataFrame(rng.poisson(0.6, (40, 30)) + np.eye(1, 30, dtype=int)).add_prefix("w")
    about = pd.DataFrame({"id": counts.index, "g": rng.integers(2, size=40)})
    about["u"] = rng.integers(20, size=40)
    corpus = td.Corpus.from_counts(counts, about)
    sides, columns = Grouping.of(Design(corpus, "g", "u")), np.arange(1, 30, 2)
    found = rates_on_sides(sides, corpus.counts, columns)

    dense = pd.DataFrame(corpus.counts.toarray())
    pooled = dense.groupby([sides.text_groups, sides.text_units]).sum()
    rates = pooled.div(pooled.sum(axis=1), axis=0)[columns]
    first, second = rates.loc[0].align(rates.loc[1], join="inner")
    assert 3 < len(first) < 15
    for ours, plain in zip(found, (pooled[columns], rates > 0, rates, rates**2), strict=False):
        assert np.allclose(ours, plain.groupby(level=0).sum())
    assert np.allclose(found.shared_sums, [first.sum(), second.sum()])
    assert np.allclose(found.shared_products, (first * second).sum())
    assert np.allclose(found.gaps.toarray(), first - second)
    assert np.allclose(found.whole.toarray(), rates.droplevel(0).drop(first.index).sort_index())
    users = (dense.groupby(sides.text_units).sum() > 0).sum()
    assert groups_using(corpus.counts, sides.text_units).tolist() == users.tolist()


def test_the_means_around_a_moment_are_those_of_a_list_of_pairs():
    rng = np.random.default_rng(0)
    about = pd.DataFrame({"text": "a", "year": rng.random(30), "u": rng.integers(12, size=30)})
    design, points = Design(td.read_corpus(about), "year", "u"), rng.normal(size=(30, 3))
    table, units, is_after = cdist(points, points), design.units, design.times > 0.5
    timeline = Timeline.of(design, table, seed=0)
    found = timeline.around(np.arange(30), timeline.times > 0.5)

    pairs = np.array([(i, j) for i, j in combinations(range(30), 2) if units[i] != units[j]])
    for kind in range(3):
        own = pairs[is_after[pairs].sum(axis=1) == kind]
        weights, distances = 1 / np.bincount(units)[units[own]].prod(axis=1), table[*own.T]
        weights /= weights.sum()
        excess = weights * (distances - weights @ distances)
        of_texts, shares = (np.bincount(own.ravel(), x.repeat(2), 30) for x in (excess, weights))
        rest = excess - weights * (of_texts[own] / shares[own]).sum(axis=1)
        of_two_units = pd.Series(rest).groupby(list(np.sort(units[own]).T)).sum()
        assert found.values[kind] == pytest.approx(weights @ distances)
        assert found.influences[kind] == pytest.approx(np.bincount(units, of_texts))
        assert found.pair_variances[kind] == pytest.approx((of_two_units**2).sum())

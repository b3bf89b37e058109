"""The measures that weigh words by a corpus, against their definitions."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import optimize, stats
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.metrics.pairwise import cosine_distances

import textdiss as td
from textdiss.measures.residual_cosine import expected_roots

NEW = ["residual_cosine", "tfidf", "eder_delta", "min_max"]


@pytest.fixture(scope="module")
def stories():
    corpus = td.datasets.ntrex("de")
    return corpus.select(corpus.ids[:25]).keep(most_frequent=120)


def expected_root(rate, length):
    x = np.arange(int(rate * length * 2) + 60)
    return stats.poisson.pmf(x, rate * length) @ np.sqrt(x / length)


@given(st.floats(-20, 0), st.integers(1, 20_000))
def test_the_expected_root_is_a_sum_over_poisson_counts(log_rate, length):
    ours = expected_roots(np.array([log_rate]), np.array([length])).item()
    assert ours == pytest.approx(expected_root(np.exp(log_rate), length), rel=1e-5)


def test_the_residual_cosine_follows_its_definition(stories):
    counts, lengths = stories.counts.toarray(), stories.lengths
    x = np.arange(400)

    def residuals(rate, roots):
        return roots - stats.poisson.pmf(x, rate * lengths[:, None]) @ np.sqrt(x) / lengths**0.5

    columns = []
    for roots in np.sqrt(counts / lengths[:, None]).T:
        rate = optimize.brentq(lambda p, r=roots: residuals(p, r).mean(), 1e-7, 0.2, rtol=1e-4)
        own = residuals(rate, roots)
        columns.append(own * (np.log1p(len(own) / (roots > 0).sum()) / own.var()) ** 0.25)
    ours = td.pairwise(stories, "residual_cosine")
    assert np.allclose(ours, cosine_distances(np.transpose(columns)), atol=2e-3)


def test_short_texts_from_one_source_do_not_all_point_one_way():
    short, long = (td.theory.zipf_corpus(1.77, [n] * 40, seed=n) for n in (200, 20_000))
    both = td.concat([short, long])
    among_short = np.triu_indices(40, 1)

    def lean(measure):
        distances = td.pairwise(both, measure).to_numpy()
        return distances[:40, 40:].mean() - distances[40:, 40:][among_short].mean()

    assert abs(lean("residual_cosine")) < 0.03 < lean("cosine_delta")


def test_tfidf_is_scikit_learns(stories):
    theirs = cosine_distances(TfidfTransformer(sublinear_tf=True).fit_transform(stories.counts))
    assert np.allclose(td.pairwise(stories, "tfidf"), theirs)


def test_eders_delta_and_min_max_follow_their_definitions(stories):
    rates = stories.counts.toarray() / stories.lengths[:, None]
    rates = rates[:, np.argsort(-rates.mean(axis=0))]
    x, y = (rates / rates.std(axis=0, ddof=1))[:2]
    weights = (1 + np.arange(len(x), 0, -1)) / len(x)
    ours = td.pair_distances(stories, [stories.ids[:2]], ["eder_delta", "min_max"]).iloc[0]
    assert ours["eder_delta"] == pytest.approx((abs(x - y) * weights).mean())
    assert ours["min_max"] == pytest.approx(1 - np.minimum(x, y).sum() / np.maximum(x, y).sum())


@pytest.mark.parametrize("name", NEW)
def test_a_table_over_the_limit_gives_the_same_values(stories, name, monkeypatch):
    pairs = list(zip(stories.ids[:-1], stories.ids[1:], strict=True))
    listed, whole = td.paired(stories, pairs, name), td.pairwise(stories, name)
    tree = td.tree(stories, name, draws=5)
    monkeypatch.setattr(td.limits, "MAX_DENSE_CELLS", 2000)
    assert np.allclose(td.paired(stories, pairs, name), listed)
    if name in ("residual_cosine", "tfidf"):
        assert np.allclose(td.pairwise(stories, name), whole)
        again = td.tree(stories, name, draws=5)
        assert [node.leaves for node in again.nodes] == [node.leaves for node in tree.nodes]


@pytest.mark.parametrize("name", NEW)
def test_the_words_parts_add_up(stories, name):
    a, b = stories.ids[3:5]
    parts = td.explain(stories, a, b, name)["contribution"]
    assert parts.sum() == pytest.approx(td.pairwise(stories, name).loc[a, b])


def test_a_text_gets_the_same_residuals_as_a_member_and_as_a_stranger(stories):
    few = stories.select(stories.ids[:3])
    asked = td.pairwise(few, "residual_cosine", other=stories)
    assert np.allclose(asked, td.pairwise(stories, "residual_cosine").iloc[:3])


def test_texts_of_one_length_get_one_mean(stories):
    shares = stories.counts.multiply(1 / stories.lengths[:, None]).tocsr()
    table = replace(stories, counts=shares * 500, lengths=np.full(len(stories), 500))
    roots = np.sqrt(shares.toarray())
    weights = (np.log1p(len(roots) / (roots > 0).sum(axis=0)) / roots.var(axis=0)) ** 0.25
    expected = cosine_distances((roots - roots.mean(axis=0)) * weights)
    assert np.allclose(td.pairwise(table, "residual_cosine"), expected)


def test_texts_that_are_all_alike_are_refused():
    copies = td.Corpus.from_texts(dict.fromkeys("abc", "one two two"))
    with pytest.raises(ValueError, match="texts that differ"):
        td.pairwise(copies, "residual_cosine")

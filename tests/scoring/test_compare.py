import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import textdiss as td
from textdiss.measures.names import MEASURES

EXPLAINED = [
    "jaccard",
    "overlap",
    "jsd",
    td.JSD(0.65, True, True),
    td.JSD(0),
    "ness",
    "truncated_jsd",
    td.NESS(1000),
    td.TruncatedJSD(0.65, 1000),
    "burrows_delta",
    "cosine_delta",
    "style",
    "topic",
    "period",
]


@pytest.fixture(scope="module")
def books(sample):
    some = sample.select(sample.ids[100:107])
    used = np.flatnonzero(some.counts.getnnz(0))
    return replace(
        some, counts=some.counts[:, used], vocabulary=[sample.vocabulary[k] for k in used]
    )


@pytest.mark.parametrize("name", MEASURES)
def test_every_measure_gives_one_answer_through_every_call(books, name):
    table = td.pairwise(books, name)
    pairs = [(a, b) for a in books.ids for b in books.ids]
    assert np.allclose(td.paired(books, pairs, name), table.to_numpy().ravel(), atol=1e-9)
    assert (table.to_numpy()[~np.eye(7, dtype=bool)] > 0).all() and not np.diag(table).any()
    found = td.nearest(books, name, k=2)
    assert np.allclose(found["distance"], np.sort(table)[:, 1:3].ravel())
    assert np.allclose(
        found["distance"], [table.loc[s.id, s.neighbour] for s in found.itertuples()]
    )


def test_a_matrix_of_several_blocks_is_put_together_rightly():
    corpus = td.datasets.pentaglossal("en", "1/1")
    counts = corpus.counts.toarray()
    assert np.allclose(td.pairwise(corpus, "city"), np.abs(counts[:, None] - counts).sum(axis=2))


@pytest.mark.parametrize("measure", EXPLAINED, ids=str)
def test_contributions_sum_to_the_total(books, measure):
    a, b = books.ids[:2]
    table = td.explain(books, a, b, measure)
    assert table["contribution"].sum() == pytest.approx(td.paired(books, [(a, b)], measure)[0])
    assert table["contribution"].is_monotonic_decreasing


def test_a_users_function_is_a_measure(books):
    table = td.pairwise(books, lambda x, y: abs(x.sum() - y.sum()))
    assert table.iloc[0, 1] == abs(books.lengths[0] - books.lengths[1])


def test_the_angle_is_accurate_for_nearly_parallel_vectors(books):
    two = replace(books.select(books.ids[:2]), vectors=np.array([[1, 0], [1, 1e-10]]))
    assert td.pairwise(two, "angular").iloc[0, 1] == pytest.approx(1e-10 / np.pi, rel=1e-6, abs=0)


def test_delta_matches_its_definition(books):
    f = books.counts.toarray() / books.lengths[:, None]
    f = f[:, np.argsort(-f.mean(axis=0))[:50]]
    z = (f - f.mean(axis=0)) / f.std(axis=0, ddof=1)
    pair = [books.ids[:2]]
    assert td.paired(books, pair, td.BurrowsDelta(50))[0] == pytest.approx(
        np.abs(z[0] - z[1]).mean()
    )
    cosine = z[0] @ z[1] / np.linalg.norm(z[0]) / np.linalg.norm(z[1])
    assert td.paired(books.select(pair[0]), pair, td.CosineDelta(50, books))[0] == pytest.approx(
        1 - cosine
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda c: td.distance("words", "... 12"), "Empty text: 'second text'"),
        (lambda c: td.paired(c, [("a", "z")]), "Unknown id 'z'"),
        (lambda c: td.pairwise(c, "jacard"), "Unknown measure 'jacard'.*jaccard"),
        (lambda c: td.alpha_sweep(c, [("a", "b")], [1, -1]), "alpha.*negative"),
        (lambda c: td.pairwise(c, "angular"), "embed="),
        (lambda c: td.pairwise(c, lambda x, y: np.nan), "NaN.*'a' and 'b'"),
        (lambda c: td.distance("a", "b", "cosine_delta"), "reference="),
        (lambda c: td.distance("a", "b", "wt+irho"), "reference="),
        (lambda c: td.explain(c, "a", "b", "itet"), "not a sum over words"),
        (lambda c: td.pairwise(c, other=replace(c, tokenizer="paper")), "tokenised differently"),
    ],
)
def test_an_error_names_its_cause(call, message):
    with pytest.raises((ValueError, KeyError), match=message):
        call(td.Corpus.from_texts({"a": "some text", "b": "other text"}))


def test_past_the_limit_a_matrix_is_refused_but_neighbours_are_found(books, monkeypatch):
    monkeypatch.setattr(td.limits, "MAX_MATRIX_TEXTS", 5)
    with pytest.raises(ValueError, match="limit of 5 texts.*td.nearest"):
        td.pairwise(books)
    assert len(td.nearest(books, k=1)) == 7


def test_unequal_lengths_are_warned_of_and_rarefying_removes_their_effect():
    corpus = td.theory.zipf_corpus(1.5, [40_000, 2000, 2000], seed=0)
    with pytest.warns(td.LengthWarning, match="20-fold.*Try ness"):
        unequal, equal = td.paired(corpus, [("0", "1"), ("1", "2")], "jaccard")
    assert unequal > equal + 0.1
    with warnings.catch_warnings(action="error"):
        td.paired(corpus, [("1", "2")], "jaccard")
        rarefied = td.paired(corpus, [("0", "1")], "rarefied_jaccard")[0]
    assert rarefied == pytest.approx(equal, abs=0.04)


@pytest.mark.parametrize("measure", ["cosine_delta", "burrows_delta"])
def test_listed_pairs_need_no_dense_table_of_the_whole_corpus(addresses, monkeypatch, measure):
    corpus = td.read_corpus(addresses.iloc[:40])
    expected = td.evaluate(corpus, "president", measure, pairs=200)
    monkeypatch.setattr(td.limits, "MAX_DENSE_CELLS", 15_000)
    pd.testing.assert_frame_equal(td.evaluate(corpus, "president", measure, pairs=200), expected)
    with pytest.raises(ValueError, match="MAX_DENSE_CELLS"):
        td.pairwise(corpus, "burrows_delta")

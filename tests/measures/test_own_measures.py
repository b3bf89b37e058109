"""A user's measure, in each of its forms, goes wherever a built-in one does."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textdiss as td
from textdiss.measures.names import MEASURES


def own_jaccard(x, y):
    return 1 - np.count_nonzero(x * y) / np.count_nonzero(x + y)


class OwnJaccard(td.DenseMeasure):
    def represent(self, corpus):
        return corpus.counts.toarray() > 0

    def between(self, x, y):
        return 1 - (x & y).sum(axis=1) / (x | y).sum(axis=1)


@pytest.fixture(scope="module")
def corpus():
    texts = td.datasets.pentaglossal()
    return texts.select(texts.ids[::8])


def pair_test(corpus, measure):
    found = td.pair_test(corpus, *corpus.ids[:2], measure, permute="words", draws=39)
    return [found.value, found.low, found.high, found.null_mean, found.p_value]


def cross_validate(corpus, measure):
    pairs = td.draw_pairs(corpus, "type", 20)
    return td.cross_validate(corpus, pairs, td.Anchored(measure), unit=None)


CALLS = {
    "distance": lambda c, m: td.distance("a b c", "a d", m),
    "pairwise": td.pairwise,
    "nearest": lambda c, m: td.nearest(c, m)["distance"],
    "evaluate": lambda c, m: td.evaluate(c, "type", m, pairs=50)["auc"],
    "score_pairs": lambda c, m: td.score_pairs(c, td.draw_pairs(c, "type", 50), m).map(float),
    "cross_validate": cross_validate,
    "pair_test": pair_test,
    "Rarefied": lambda c, m: td.pairwise(c, td.Rarefied(m, draws=2)),
    "Anchored": lambda c, m: td.pairwise(c, td.Anchored(m)),
    "across_languages": lambda c, m: td.across_languages(c, c, c, c, m),
}


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    "measure",
    [own_jaccard, td.Compact(own_jaccard), OwnJaccard()],
    ids=["function", "compact", "class"],
)
def test_an_own_measure_gives_what_the_same_built_in_one_does(corpus, call, measure):
    assert np.allclose(CALLS[call](corpus, measure), CALLS[call](corpus, "jaccard"))


@pytest.mark.parametrize("name", MEASURES)
def test_any_measure_of_counts_can_be_tested_and_rarefied(corpus, name):
    if td.as_measures(name)[name].reads == "vectors":
        with pytest.raises(ValueError, match="reads vectors"):
            pair_test(corpus, name)
        with pytest.raises(ValueError, match="reads vectors"):
            td.Rarefied(name)
        return
    assert np.isfinite(pair_test(corpus, name)).all()
    assert np.isfinite(td.pairwise(corpus, td.Rarefied(name, draws=1))).all(axis=None)


class OwnDelta(td.DenseMeasure):
    """Takes statistics from whatever corpus it is given."""

    def represent(self, corpus):
        frequencies = corpus.counts[:, :20].toarray() / corpus.lengths[:, None]
        return frequencies / frequencies.std(axis=0)

    def between(self, x, y):
        return np.abs(x - y).mean(axis=1)


@pytest.mark.parametrize(
    "measure", ["cosine_delta", "wt+irho", "irho", "kuld", "style", "rarefied_jsd", OwnDelta()]
)
def test_the_tested_value_is_the_pairs_value_in_its_corpus(corpus, measure):
    expected = td.paired(corpus, [corpus.ids[:2]], measure)[0]
    assert pair_test(corpus, measure)[0] == pytest.approx(expected)


def test_a_plain_function_always_gets_the_whole_vocabulary(corpus):
    sizes = set()

    def spy(x, y):
        sizes.update([len(x), len(y)])
        return own_jaccard(x, y)

    for name in ("pairwise", "pair_test", "Rarefied"):
        CALLS[name](corpus, spy)
    assert sizes == {len(corpus.vocabulary)}


counts = st.dictionaries(st.sampled_from("abcdefgh"), st.integers(1, 5), min_size=1)


@given(counts, counts)
def test_compact_gets_the_whole_vectors_less_their_shared_zeros(a, b):
    corpus, given_to = td.Corpus.from_counts({"a": a, "b": b, "c": {"z": 3}}), []

    def spy(x, y):
        given_to.append(np.array([x, y]))
        return 0

    td.pair_distances(corpus, [("a", "b")], [spy, td.Compact(spy)])
    whole, compact = given_to
    assert np.array_equal(compact, whole[:, whole.any(axis=0)])


def test_a_plain_function_on_many_books_is_told_of_the_fast_form(sample):
    pairs = td.draw_pairs(sample, "subjects", 3000)
    with pytest.warns(UserWarning, match=r"td.Compact\(<lambda>\)"):
        td.pair_distances(sample, pairs, lambda x, y: 0)


def test_an_own_function_is_warned_of_unequal_lengths():
    corpus = td.theory.zipf_corpus(1.5, [40_000, 2000], seed=0)
    with pytest.warns(td.LengthWarning, match="own_jaccard"):
        td.pairwise(corpus, own_jaccard)


def test_a_plain_function_on_many_books_is_pointed_once_to_the_compact_form():
    books = td.datasets.gutenberg()
    pairs = list(zip(books.ids[:800], books.ids[1:801], strict=True))

    def first_word(x, y):
        return abs(x[0] - y[0])

    with pytest.warns(UserWarning, match=r"td.Compact\(first_word\) is much faster") as caught:
        td.pair_distances(books, pairs, first_word)
        td.pair_distances(books, pairs, first_word)
    assert len(caught) == 1


def test_a_measure_has_few_members():
    assert len([name for name in dir(td.DenseMeasure) if not name.startswith("_")]) <= 12


@pytest.mark.filterwarnings("ignore::textdiss.TextdissWarning")
@pytest.mark.parametrize(
    "measure",
    [
        td.Anchored("angular"),
        td.Learned(lambda known: "angular"),
        td.Learned(lambda _: td.Anchored("angular")),
    ],
    ids=["anchored", "learned", "both"],
)
def test_a_measure_that_is_built_on_vectors_gets_them(measure):
    texts = td.datasets.pentaglossal()
    questioned = texts.select(texts.ids[:3])
    verdicts = td.attribute(texts.select(texts.ids[3:]), questioned, "type", measure)
    assert verdicts["best"].str.startswith("Bib").all()  # all three are from the Bible


@pytest.mark.parametrize("wrap", [td.Anchored, td.Rarefied])
def test_a_wrapper_says_of_itself_what_its_inner_measure_does(sample, wrap):
    books = sample.select(sample.ids[:8])
    with pytest.warns(td.LeakageWarning, match="fitted to 8 of these texts"):
        td.score_pairs(
            books,
            pd.DataFrame({"a": books.ids[:4], "b": books.ids[4:], "same": [0, 1] * 2}),
            wrap("style"),
        )
    own = td.Corpus.from_texts({"x": "It was the best of times, and the sea was grey."})
    assert np.isfinite(td.pairwise(own, wrap("style"), other=books)).all(axis=None)


def test_a_subclass_of_the_jsd_is_not_swept_with_it(corpus):
    class Root(td.JSD):
        def pairs(self, data, i, j):
            return np.sqrt(super().pairs(data, i, j))

    measures = {"plain": td.JSD(0.5), "other": td.JSD(1), "root": Root(0.5)}
    found = td.pair_distances(corpus, [corpus.ids[:2]], measures).iloc[0]
    assert found["root"] ** 2 == pytest.approx(found["plain"])

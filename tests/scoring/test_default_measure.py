"""Every call that has a corpus takes one measure by default, and says which."""

import numpy as np
import pytest

import textdiss as td

CALLS = {
    "pairwise": td.pairwise,
    "nearest": td.nearest,
    "explain": lambda corpus, *measure: td.explain(corpus, *corpus.ids[:2], *measure),
}


@pytest.fixture(scope="module")
def corpus(addresses):
    return td.read_corpus(addresses.tail(12))


@pytest.mark.parametrize("call", CALLS.values(), ids=CALLS)
def test_it_is_cosine_delta_or_for_two_texts_the_jsd(corpus, call):
    found = call(corpus)
    assert found.equals(call(corpus, "cosine_delta")) and found.attrs["measure"] == "cosine_delta"
    two = corpus.select(corpus.ids[:2])
    with pytest.warns(td.AssumptionWarning, match="The measure is jsd"):
        assert call(two).equals(call(two, "jsd"))


def test_two_strings_keep_the_jsd():
    assert td.distance("a b", "a c") == td.distance("a b", "a c", "jsd")


def test_long_texts_are_not_everybodys_neighbours(sample):
    books = sample.select(sample.ids[::5])
    neighbours = books.rows(td.nearest(books, k=1)["neighbour"])
    assert np.mean(books.lengths[neighbours] > np.quantile(books.lengths, 0.7)) < 0.45


def test_cosine_delta_of_many_short_texts_needs_no_dense_table(corpus, monkeypatch):
    short = corpus.select(corpus.ids[:2]).passages(15)
    pairs = list(zip(short.ids, short.ids[::-1], strict=True))
    matrix, listed = td.pairwise(short), td.paired(short, pairs)
    monkeypatch.setattr(td.limits, "MAX_DENSE_CELLS", 1000)
    assert np.allclose(td.pairwise(short), matrix, atol=1e-10)
    assert np.allclose(td.paired(short, pairs), listed, atol=1e-10)

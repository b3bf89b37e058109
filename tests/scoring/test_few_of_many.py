"""A few pairs out of many texts are compared without the other texts, where that is the same."""

import tracemalloc

import numpy as np
import pytest
from scipy import sparse

import textdiss as td
from textdiss.scoring.compare import _smallest

pytestmark = pytest.mark.filterwarnings("ignore::textdiss.LengthWarning")


@pytest.fixture(scope="module")
def books(sample):
    return sample.select(sample.ids[::50])


@pytest.mark.parametrize(
    "measure",
    [
        "jsd", "jaccard", "length", "angular", "style", "topic", "period", "burrows_delta",
        "cosine_delta", "anchored_cosine_delta", "rf+city", "wt+icos", "fr+icor", "ri+eudi",
    ],
)  # fmt: skip
def test_one_pair_has_its_value_in_the_matrix(books, measure):
    a, b = books.ids[3], books.ids[17]
    expected = td.pairwise(books, measure).loc[a, b]
    assert td.paired(books, [(a, b)], measure)[0] == pytest.approx(expected, rel=1e-10)


@pytest.mark.parametrize("measure", ["jsd", "style", "cosine_delta", "fr+icor"])
def test_so_has_a_pair_from_two_corpora(books, measure):
    first, second = books.select(books.ids[:15]), books.select(books.ids[15:])
    a, b = first.ids[3], second.ids[2]
    expected = td.pairwise(first, measure, other=second).loc[a, b]
    found = td.pair_distances(first, [(a, b)], [measure], other=second)
    assert found.iloc[0, 0] == pytest.approx(expected, rel=1e-10)


def test_a_users_class_is_given_every_text(books):
    class Rank(td.DenseMeasure):
        def represent(self, corpus):
            return corpus.lengths.argsort().argsort()[:, None].astype(float)

        def between(self, x, y):
            return abs(x - y)[:, 0]

    extremes = books.ids[books.lengths.argmin()], books.ids[books.lengths.argmax()]
    assert td.paired(books, [extremes], Rank())[0] == len(books) - 1


@pytest.mark.parametrize("measure", ["jsd", "overlap", "style", "rf+city"])
def test_the_memory_for_one_pair_does_not_grow_with_the_other_texts(measure):
    two = td.Corpus.from_texts({"a": "the sea and the sky", "b": "the tax on the sea"})

    def peak(copies):
        counts = sparse.vstack([two.counts] * copies)
        corpus = td.Corpus.from_counts(counts, vocabulary=two.vocabulary)
        td.paired(corpus, [("0", "1")], measure)
        tracemalloc.start()
        td.paired(corpus, [("0", "1")], measure)
        most = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        return most

    assert peak(10_000) < 1.5 * peak(10)


@pytest.mark.parametrize(("width", "k"), [(1, 1), (7, 7), (100, 3), (5000, 1), (5000, 12)])
def test_the_partial_sort_is_the_start_of_a_stable_one(width, k):
    block = np.random.default_rng(0).integers(0, 300, (5, width)).astype(float)
    assert (_smallest(block, k) == np.argsort(block, kind="stable")[:, :k]).all()

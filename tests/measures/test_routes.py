"""A few pairs, a list of pairs and a matrix are computed in three ways, which must agree."""

from decimal import Decimal, localcontext
from functools import cache
from itertools import combinations

import numba
import numpy as np
import pytest
from scipy import sparse
from threadpoolctl import threadpool_limits

import textdiss as td
from textdiss.measures import word_terms

ORDERS = [0, 0.3, 0.65, 0.9, 0.95, 0.99, 1 - 1e-9, 1, 1 + 1e-6, 1.01, 1.1, 2, 5]


@pytest.fixture(scope="module")
def texts():
    """Zipfian texts of several lengths, and others that differ from one of them by degrees."""
    rng, zipf = np.random.default_rng(0), 1 / np.arange(1, 41)
    rows = [rng.multinomial(n, zipf / zipf.sum()) for n in (1, 50, 3000, 10**8)]
    longest, one_word = rows[-1], np.eye(40, dtype=int)[7]
    rows += [longest + extra * one_word for extra in (0, 1, 10**4, 10**6, 10**7, 3 * 10**7)]
    rows.append(one_word)  # so that the far shorter text comes last too
    words = [f"w{k}" for k in range(40)]
    return td.Corpus.from_counts(sparse.csr_matrix(rows), vocabulary=words)


@cache  # the texts share most of their frequencies, and a power to 60 digits is slow
def entropy_term(f, alpha):
    return -f * f.ln() if alpha == 1 else (f**alpha - f) / (1 - alpha)


def by_definition(x, y, alpha, weighted):
    with localcontext(prec=60):
        n, m, alpha = int(x.sum()), int(y.sum()), Decimal(alpha)
        a = Decimal(n) / (n + m) if weighted else Decimal("0.5")
        p, q = ([Decimal(int(count)) / total for count in c] for c, total in ((x, n), (y, m)))

        def entropy(p):
            return sum(entropy_term(f, alpha) for f in p if f)

        mixture = [a * f + (1 - a) * g for f, g in zip(p, q, strict=True)]
        return float(entropy(mixture) - a * entropy(p) - (1 - a) * entropy(q))


def by_each_route(corpus, measure, monkeypatch):
    pairs = list(combinations(corpus.ids, 2))
    found = {"a few pairs": td.paired(corpus, pairs, measure)}
    monkeypatch.setattr(word_terms, "_FEW_PAIRS", 0)
    found["a list"] = td.paired(corpus, pairs, measure)
    found["a matrix"] = td.pairwise(corpus, measure).to_numpy()[np.triu_indices(len(corpus), 1)]
    return found


@pytest.mark.filterwarnings("ignore::textdiss.LengthWarning")
@pytest.mark.parametrize("weighted", [False, True])
@pytest.mark.parametrize("alpha", ORDERS)
def test_every_route_gives_the_definition_to_ten_digits(texts, alpha, weighted, monkeypatch):
    rows = texts.counts.toarray()
    expected = [by_definition(x, y, alpha, weighted) for x, y in combinations(rows, 2)]
    for route, found in by_each_route(texts, td.JSD(alpha, weighted), monkeypatch).items():
        assert found == pytest.approx(expected, rel=1e-10, abs=1e-45), route


@pytest.mark.filterwarnings("ignore::textdiss.LengthWarning")
@pytest.mark.parametrize(
    "measure",
    ["jaccard", "overlap", td.JSD(0.65, normalised=True), td.JSD(1, True, normalised=True)],
)
def test_the_routes_agree_for_other_measures(texts, measure, monkeypatch):
    plain, *compiled = by_each_route(texts, measure, monkeypatch).values()
    for found in compiled:
        assert found == pytest.approx(plain, rel=1e-10, abs=0)


@pytest.mark.filterwarnings("ignore::textdiss.LengthWarning")
@pytest.mark.parametrize("alpha", [0.65, 0.999, 1, 2])
def test_a_matrix_of_books_is_the_sum_of_the_words_terms(sample, alpha):
    books = sample.select(sample.ids[::60])
    in_matrix = td.pairwise(books, td.JSD(alpha))
    pairs = list(combinations(books.ids, 2))
    alone = [td.paired(books, [pair], td.JSD(alpha))[0] for pair in pairs[::10]]
    assert [in_matrix.loc[pair] for pair in pairs[::10]] == pytest.approx(alone, rel=1e-10, abs=0)
    assert td.paired(books, pairs, td.JSD(alpha))[::10] == pytest.approx(alone, rel=1e-10, abs=0)


@pytest.mark.filterwarnings("ignore::textdiss.LengthWarning")
def test_no_value_depends_on_the_number_of_threads(sample, monkeypatch):
    books = sample.select(sample.ids[:100])
    pairs = list(combinations(books.ids, 2))

    def values(threads):
        monkeypatch.setattr(numba.config, "NUMBA_NUM_THREADS", threads)
        return [
            td.pairwise(books, td.JSD(0.65)).to_numpy().tolist(),
            td.alpha_sweep(books, pairs, [0.5, 1, 1.5]).tolist(),
            td.redraw(books, 500).counts.indices.tolist(),
        ]

    assert values(1) == values(5)


@pytest.mark.filterwarnings("ignore::textdiss.LengthWarning")
def test_orders_that_are_computed_together_are_those_computed_apart(sample):
    pairs = td.draw_pairs(sample, by="author", n=100)
    measures = [td.JSD(0.5), "jaccard", td.JSD(1), td.JSD(0.5, weighted=True), td.JSD(2)]
    together = td.pair_distances(sample, pairs, measures)
    for measure, label in zip(measures, together, strict=True):
        apart = td.pair_distances(sample, pairs, [measure])[label]
        assert together[label].to_numpy() == pytest.approx(apart.to_numpy(), rel=1e-11, abs=0)


@pytest.mark.parametrize("method", ["style", "topic"])
def test_no_fit_depends_on_the_number_of_threads(sample, method):
    known, others = sample.select(sample.ids[:400]), sample.select(sample.ids[-20:])

    def distances(threads):
        with threadpool_limits(threads):
            return td.pairwise(others, td.fit(known, "author", method)).to_numpy()

    assert distances(1) == pytest.approx(distances(4), rel=1e-12)

from itertools import product

import numpy as np
import pytest
from scipy import sparse, stats
from scipy.spatial import distance

import textdiss as td
from textdiss.corpus.corpus import from_matrix
from textdiss.measures.profiles import DISTANCES, TRANSFORMS


def tetrachoric(p, q):
    p, q = p > np.median(p), q > np.median(q)
    a, b, c, d = (1 + np.sum((p == i) & (q == j)) for i, j in ((1, 1), (1, 0), (0, 1), (0, 0)))
    return 1 - np.sin(
        np.pi / 2 * ((a * d) ** 0.5 - (b * c) ** 0.5) / ((a * d) ** 0.5 + (b * c) ** 0.5)
    )


NAIVE = {
    "canb": distance.canberra,
    "city": distance.cityblock,
    "czed": lambda p, q: 1 - 2 * np.minimum(p, q).sum() / (p + q).sum(),
    "eudi": distance.euclidean,
    "icor": distance.correlation,
    "icos": distance.cosine,
    "irho": lambda p, q: 1 - stats.spearmanr(p, q).statistic,
    "itet": tetrachoric,
    "kuld": lambda p, q: stats.entropy(*(v + v[v > 0].min() / 2 for v in (p, q))),
}


@pytest.fixture(scope="module")
def corpus():
    return td.datasets.pentaglossal("en", "1/1")


@pytest.mark.parametrize("name", DISTANCES)
def test_each_distance_matches_its_definition_under_each_transformation(corpus, name):
    counts, rows = corpus.counts.toarray().astype(float), np.argsort(corpus.lengths)[[20, 90]]
    idf = np.log(len(counts) / (counts > 0).sum(axis=0))
    for transform in TRANSFORMS:
        vectors = [
            {
                "fr": f, "bi": np.sign(f), "ra": 100 * f / n, "rf": f**0.5, "wt": f * idf,
                "ri": ((f[:, None] > f).sum(1) + (f[:, None] == f).sum(1) / 2) / len(f),
                "rr": 1 / stats.rankdata(-f), "rx": 1 - 1 / (1 + f**0.5),
            }[transform]
            for f, n in zip(counts[rows], corpus.lengths[rows], strict=True)
        ]  # fmt: skip
        a, b = (corpus.ids[row] for row in rows)
        assert td.paired(corpus, [(a, b), (b, a)], f"{transform}+{name}") == pytest.approx(
            [NAIVE[name](*vectors)] * 2
        )


@pytest.mark.parametrize(
    ("a", "b", "equal"),
    [("fr+irho", "ra+irho", True), ("fr+irho", "ri+icor", True), ("fr+itet", "rx+itet", True),
     ("fr+irho", "rr+icor", False), ("fr+itet", "wt+itet", False)],
)  # fmt: skip
def test_which_identities_hold(corpus, a, b, equal):
    assert np.allclose(td.pairwise(corpus, a), td.pairwise(corpus, b)) == equal


def test_zero_and_constant_vectors_follow_the_policy():
    counts = sparse.csr_matrix([[0, 0, 0], [0, 0, 0], [2, 2, 2], [1, 0, 3]])
    odd = from_matrix(counts, list("xyz"), lengths=np.full(4, 9), features=td.Elastigrams())
    for transform, name in product(TRANSFORMS, DISTANCES):
        assert np.isfinite(td.pairwise(odd, td.Profile(name, transform))).all(axis=None)
    assert td.pairwise(odd, "icor").iloc[0].tolist() == [0, 0, 0, 1]
    assert td.pairwise(odd, "icos").iloc[0].tolist() == [0, 0, 1, 1]

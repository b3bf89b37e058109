from decimal import Decimal, getcontext
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.spatial.distance import jensenshannon

import textdiss as td

count = st.one_of(st.integers(1, 4), st.integers(1, 5000))
text = st.dictionaries(st.sampled_from("abcdefgh"), count, min_size=1)
order = st.one_of(st.sampled_from([0, 0.5, 1, 2]), st.floats(0.01, 4))


def value(x, y, measure):
    return td.paired(td.Corpus.from_counts({"x": x, "y": y}), [("x", "y")], measure)[0]


def naive(x, y, alpha, weighted=False):
    """Eq. 5 and 11 in 60 digits."""
    getcontext().prec, alpha = 60, Decimal(alpha)
    n, m = sum(x.values()), sum(y.values())
    a = Decimal(n) / (n + m) if weighted else Decimal("0.5")
    p, q = ([Decimal(c.get(w, 0)) / total for w in x | y] for c, total in ((x, n), (y, m)))

    def entropy(p):
        terms = (-f * f.ln() if alpha == 1 else (f**alpha - f) / (1 - alpha) for f in p if f)
        return sum(terms)

    mixture = [a * f + (1 - a) * g for f, g in zip(p, q, strict=True)]
    return float(entropy(mixture) - a * entropy(p) - (1 - a) * entropy(q))


@given(text, text, order, st.booleans())
def test_matches_the_definition(x, y, alpha, weighted):
    expected = naive(x, y, alpha, weighted)
    assert value(x, y, td.JSD(alpha, weighted)) == pytest.approx(expected, rel=1e-9, abs=1e-30)


@given(text, text, order, st.booleans())
def test_normalised_is_a_share_of_the_value_for_disjoint_texts(x, y, alpha, weighted):
    disjoint = {word.upper(): n for word, n in y.items()}
    found = value(x, y, td.JSD(alpha, weighted, normalised=True))
    assert 0 <= found <= 1
    assert found == pytest.approx(
        naive(x, y, alpha, weighted) / naive(x, disjoint, alpha, weighted), rel=1e-8
    )


@given(st.lists(text, min_size=3, max_size=5))
def test_a_pair_is_not_affected_by_the_pairs_before_it(texts):
    corpus = td.Corpus.from_counts({str(k): counts for k, counts in enumerate(texts)})
    pairs = list(combinations(corpus.ids, 2))
    alone = [td.paired(corpus, [pair], "jsd")[0] for pair in pairs]
    assert td.paired(corpus, pairs, "jsd").tolist() == alone


@given(text, text)
def test_order_one_is_scipys(x, y):
    expected = jensenshannon(*([c.get(w, 0) for w in x | y] for c in (x, y))) ** 2
    assert value(x, y, "jsd") == pytest.approx(expected, abs=1e-12)


@given(text, text, order)
def test_symmetric_and_never_negative(x, y, alpha):
    assert 0 <= value(x, y, td.JSD(alpha)) == pytest.approx(value(y, x, td.JSD(alpha)), rel=1e-10)


@given(text, text, st.sampled_from([-1e-7, -1e-12, 1e-12, 1e-7]))
def test_continuous_at_order_one(x, y, step):
    assert value(x, y, td.JSD(1 + step)) == pytest.approx(value(x, y, "jsd"), rel=1e-5)


@given(text, text, text, st.floats(0.01, 2))
def test_root_obeys_the_triangle_inequality(x, y, z, alpha):
    xy, yz, xz = (value(a, b, td.JSD(alpha)) ** 0.5 for a, b in ((x, y), (y, z), (x, z)))
    assert xz <= xy + yz + 1e-10


@pytest.mark.parametrize("alpha", [0.3, 0.999, 1, 2])
def test_accurate_for_nearly_identical_texts(alpha):
    x, y = {"a": 10**8, "b": 10**8}, {"a": 10**8 + 1, "b": 10**8}
    assert value(x, y, td.JSD(alpha)) == pytest.approx(naive(x, y, alpha), rel=1e-6, abs=0)


@given(text, text, st.sampled_from([np.arange(41) / 20, [2, 0.3, 1], [0.1, 0.2, 0.7, 0.8]]))
def test_a_sweep_is_each_order_in_turn(x, y, alphas):
    swept = td.alpha_sweep(td.Corpus.from_counts({"x": x, "y": y}), [("x", "y")], alphas)[0]
    assert swept == pytest.approx([naive(x, y, float(a)) for a in alphas], rel=1e-8, abs=1e-30)


@given(text, text)
def test_jaccard_and_overlap_match_sets(x, y):
    shared = len(x.keys() & y.keys())
    assert value(x, y, "jaccard") == pytest.approx(1 - shared / len(x | y))
    assert value(x, y, "overlap") == pytest.approx(1 - shared / min(len(x), len(y)))


def test_agrees_with_the_authors_own_code(source):
    expected = pd.read_csv(source("spgc/expected.csv"))
    cells = {
        b: source(f"spgc/{b}_counts.txt").read_text("utf-8").split()
        for b in {*expected["a"], *expected["b"]}
    }
    corpus = td.Corpus.from_counts(
        {b: dict(zip(c[::2], map(int, c[1::2]), strict=True)) for b, c in cells.items()}
    )
    for a, b, name, alpha, theirs in expected.itertuples(index=False):
        measure = td.JSD(alpha, "weighted" in name, "normalised" in name) if "jsd" in name else name
        assert td.paired(corpus, [(a, b)], measure)[0] == pytest.approx(theirs, rel=1e-9, abs=0)


@pytest.mark.parametrize("alpha", [-0.1, np.nan, np.inf])
def test_a_bad_order_is_named(alpha):
    with pytest.raises(ValueError, match="alpha"):
        td.JSD(alpha)

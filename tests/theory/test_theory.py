from itertools import product

import numpy as np
import pytest
from scipy import special

import textdiss as td
from textdiss import theory
from textdiss.replication.shade_altmann import zipf_pairs


def test_the_sampler_has_zipfs_head_and_heaps_tail():
    corpus = theory.zipf_corpus(1.5, [200_000] * 10, seed=0)
    assert corpus.counts[:, 0].sum() / 2e6 == pytest.approx(1 / special.zeta(1.5), rel=0.005)
    assert corpus.counts.getnnz(1).mean() == pytest.approx(
        theory.heaps_vocabulary(200_000, 1.5), rel=0.01
    )
    assert (corpus.counts != theory.zipf_corpus(1.5, [200_000] * 10, seed=0).counts).nnz == 0


@pytest.mark.parametrize(("gamma", "h"), list(product([1.5, 1.77], [1, 10, 100])))
def test_the_jaccard_limit_meets_simulation_and_exceeds_both_bounds(gamma, h):
    found, beta = td.paired(*zipf_pairs(gamma, 100_000, h, 4), "jaccard"), 1 / gamma
    assert abs(found.mean() - theory.jaccard_limit(h, beta)) < 0.01
    assert (theory.jaccard_lower_bound(h, beta) <= theory.jaccard_sharp_bound(h, beta)).all()
    assert (theory.jaccard_sharp_bound(h, beta) < theory.jaccard_limit(h, beta)).all()


@pytest.mark.parametrize("h", [1, 2, 10])
def test_the_bias_meets_simulation(h):
    found = td.pair_distances(
        *zipf_pairs(1.77, 10_000, h, 300), {a: td.JSD(a) for a in (0.5, 0.65, 1, 2)}
    )
    for alpha, values in found.items():
        assert abs(theory.jsd_bias(alpha, 1.77, 10_000, h) - values.mean()) < max(
            0.05 * values.mean(), 3 * values.sem()
        )


def test_the_papers_optimum_is_a_minimum_of_its_formula_but_not_of_the_bias():
    best = theory.paper_optimal_h(2, 1.77)
    around = best * np.array([0.9, 1, 1.1])
    assert np.argmin([theory.paper_jsd_bias(2, 1.77, 100, h) for h in around]) == 1
    assert np.argmin([theory.jsd_bias(2, 1.77, 100, h) for h in around]) == 2


@pytest.mark.parametrize(
    ("call", "name"),
    [
        (lambda: theory.zipf_corpus(1, [10], 0), "gamma"),
        (lambda: theory.jsd_bias(1, 0.9, 100), "gamma"),
        (lambda: theory.jsd_bias(-1, 2, 100), "alpha"),
        (lambda: theory.jaccard_limit(0.5, 0.5), "h"),
        (lambda: theory.overlap_limit(2, 1), "beta"),
    ],
)
def test_a_parameter_out_of_range_is_named(call, name):
    with pytest.raises(ValueError, match=f"^{name} must"):
        call()

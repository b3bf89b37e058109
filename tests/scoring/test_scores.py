import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textdiss as td
from textdiss.stats.auc import Bootstrap
from textdiss.stats.estimate import resampled_counts

values = st.lists(st.integers(0, 5), min_size=1, max_size=12)


@given(values, values)
def test_auc_counts_a_tie_as_one_half(x, y):
    assert td.auc(x, y) == pytest.approx(np.mean([(a < b) + (a == b) / 2 for a in x for b in y]))


def test_auc_refuses_nan():
    with pytest.raises(ValueError, match="NaN"):
        td.auc([np.nan], [1])


def test_a_resample_repeats_each_pair_as_often_as_its_authors_were_drawn():
    rng = np.random.default_rng(0)
    units, pairs, x = (
        np.arange(40) // 2,
        rng.integers(40, size=(2, 60, 2)),
        rng.integers(9, size=(2, 60)),
    )
    for times, found in zip(
        resampled_counts(20, 0)[:5].astype(int), Bootstrap([pairs], units).aucs([x]), strict=False
    ):
        a, b = units[pairs[..., 0]], units[pairs[..., 1]]
        repeats = np.where(a == b, times[a], times[a] * times[b])
        assert found == pytest.approx(td.auc(*map(np.repeat, x, repeats)), abs=1e-5)


def test_evaluate_adds_the_baseline_and_ignores_case(essays):
    corpus = td.read_corpus(essays, essays.with_suffix(".csv"))
    table = td.evaluate(corpus, "Author ", ["jaccard"]).set_index("measure")
    assert table.index.tolist() == ["jaccard", "length"]
    assert table.loc["jaccard", "auc"] == 1
    assert table.loc["length", "low"] < table.loc["length", "auc"] < table.loc["length", "high"]


@pytest.mark.parametrize("labels", ["AAA", "ABC"])
def test_too_few_groups_is_explained(labels):
    metadata = pd.DataFrame({"id": list("xyz"), "by": list(labels)})
    with pytest.raises(ValueError, match="Too few groups in the column 'by'"):
        td.evaluate(td.Corpus.from_texts(dict.fromkeys("xyz", "text"), metadata), "by")


def test_the_permutation_test_is_calibrated_under_one_source():
    corpus = td.theory.zipf_corpus(1.77, [1500, 300] * 80, seed=0)
    tests = [
        td.pair_test(corpus, str(k), str(k + 1), permute="words", draws=99, seed=k)
        for k in range(0, 160, 2)
    ]
    assert 0.35 < np.mean([test.p_value for test in tests]) < 0.65
    truth = td.theory.jsd_bias(1, 1.77, 300, 5)
    assert np.mean([test.low < truth < test.high for test in tests]) > 0.85

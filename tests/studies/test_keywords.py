from itertools import combinations, product

import numpy as np
import pandas as pd
import pytest
from scipy import sparse, stats

import textdiss as td
from textdiss.stats.saddlepoint import permutation_tails


def exact_tail(values, is_picked, gaps):
    """Go through every permutation."""
    picks = [sum(some) for some in combinations(values, is_picked.sum())]
    tosses = [np.dot(signs, gaps) / 2 for signs in product([1, -1], repeat=len(gaps))]
    sums, observed = np.add.outer(picks, tosses), values[is_picked].sum() + gaps.sum() / 2
    side = np.sign(observed - sums.mean())
    return np.mean(side * (sums - observed) >= -1e-12)


@pytest.mark.parametrize(
    ("whole", "picked", "shared"), [(16, 8, 0), (22, 4, 0), (0, 0, 11), (10, 4, 5)]
)
def test_the_saddlepoint_is_near_the_exact_tail(whole, picked, shared):
    rng, is_picked = np.random.default_rng(0), np.arange(whole) < picked
    boost = np.linspace(0.1, 8, 40)
    values = rng.exponential(size=(whole, 40)) * np.where(is_picked[:, None], boost, 1)
    values[rng.random(values.shape) < 0.1] = 0
    gaps = rng.exponential(size=(shared, 40)) * boost - rng.exponential(size=(shared, 40))
    tails = permutation_tails(sparse.csr_matrix(values), is_picked, sparse.csr_matrix(gaps))
    exact = np.array([exact_tail(v, is_picked, g) for v, g in zip(values.T, gaps.T, strict=True)])
    ratios = (tails / exact)[exact < 0.2]
    assert exact.min() < 0.002 and np.median(ratios) == pytest.approx(1, abs=0.1)
    assert ratios.min() > 0.4 and ratios.max() < 2.5


def test_a_word_that_parts_the_groups_has_the_least_tail():
    is_picked = np.arange(20) < 10
    values = sparse.csr_matrix(np.arange(1.0, 21)[:, None] * is_picked[:, None])
    (tail,) = permutation_tails(values, is_picked, sparse.csr_matrix((0, 1)))
    assert tail <= 2 / 184_756


def test_brown_and_lob_are_marked_by_their_spellings(brown_and_lob):
    table = td.keywords(brown_and_lob, "corpus")
    american = ["color", "center", "labor", "favor", "program", "defense", "toward"]
    british = ["colour", "centre", "labour", "favour", "programme", "defence", "towards"]
    assert set(american + british) <= set(table.index[:150])
    assert (table.loc[american + british, "q_value"] < 0.001).all()
    assert (table.loc[american, "marks"] == "Brown").all() and (table.low[american] > 1).all()
    assert (table.loc[british, "marks"] == "LOB").all() and (table.high[british] < -1).all()
    assert table["q_value"].is_monotonic_increasing
    assert table["q_value"].to_numpy() == pytest.approx(
        stats.false_discovery_control(table.p_value)
    )


def test_the_columns_are_what_they_say(brown_and_lob):
    row = td.keywords(brown_and_lob, "corpus", group="lob").loc["very"]
    counts = brown_and_lob.counts[:, brown_and_lob.vocabulary.index("very")].toarray().ravel()
    (brown, lob), lengths = counts.reshape(2, 500), brown_and_lob.lengths.reshape(2, 500)
    rates = np.array([lob / lengths[1], brown / lengths[0]])
    assert (row.group, row.marks) == ("LOB", "LOB")
    assert [row.rate, row.other_rate] == pytest.approx(1e6 * rates.mean(axis=1))
    assert [row.spread, row.other_spread] == pytest.approx((rates > 0).mean(axis=1))
    assert row.effect == pytest.approx(np.log2(row.rate / row.other_rate), abs=0.01)

    hits = np.array([brown.sum(), lob.sum()])
    two_by_two = [hits, lengths.sum(axis=1) - hits]
    g_test = stats.chi2_contingency(two_by_two, correction=False, lambda_="log-likelihood")
    assert row.log_likelihood == pytest.approx(g_test.statistic)
    resampled = stats.bootstrap(
        rates, lambda x, y, axis: np.log2(x.mean(axis) / y.mean(axis)), method="percentile", rng=0
    )
    assert [row.low, row.high] == pytest.approx(resampled.confidence_interval, abs=0.02)


@pytest.mark.simulation
def test_random_labels_of_presidents_seldom_give_a_keyword(union, random_halves):
    tables = [
        td.keywords(corpus, "half", "president") for corpus in random_halves(union, "president", 60)
    ]
    assert np.mean([table["q_value"].min() < 0.05 for table in tables]) <= 0.1
    everything = pd.concat(tables)
    assert 0.02 < (everything["p_value"] < 0.05).mean() < 0.06
    assert ((everything["low"] < 0) & (everything["high"] > 0)).mean() == pytest.approx(0.95, 0.02)
    assert min((table["log_likelihood"] > 15.13).sum() for table in tables) > 100


@pytest.mark.parametrize("groups", [2, 3])
def test_a_planted_word_is_found_and_one_speakers_habit_is_not(addresses, groups):
    presidents, names = pd.factorize(addresses["president"])
    table = addresses.assign(
        g=(np.random.default_rng(0).permutation(len(names)) % groups)[presidents]
    )
    table.loc[table["g"] == 1, "text"] += " quagga"
    table["text"] += " okapi"
    table.loc[presidents == 5, "text"] += " okapi" * 200
    found = td.keywords(td.read_corpus(table), "g", "president")
    assert found.query("q_value < 0.05")["marks"].to_dict() == {"quagga": "1"}
    assert found.loc["okapi", "log_likelihood"] > found.loc["quagga", "log_likelihood"]


def test_a_word_is_not_a_keyword_for_being_absent_from_short_texts():
    long = {"rare": 10, "common": 99_990}
    counts = {f"long{k}": long for k in range(20)} | {
        f"short{k}": {"common": 100} for k in range(20)
    }
    about = pd.DataFrame({"id": list(counts), "g": np.repeat(["long", "short"], 20)})
    corpus = td.Corpus.from_counts(counts, about)
    row = td.keywords(corpus, "g").loc["rare"]
    assert row.p_value > 0.3 and row.low < 0 < row.high


def test_an_author_in_both_groups_is_compared_with_themselves():
    habit = np.repeat(100 * 2 ** np.linspace(0, 6, 12), 2)
    uses = (habit * np.tile([1.3, 1], 12)).astype(int)
    counts = pd.DataFrame({"word": uses, "other": 100_000 - uses}, [f"t{k}" for k in range(24)])
    about = pd.DataFrame(
        {"genre": ["novel", "play"] * 12, "author": np.arange(24) // 2}, counts.index
    )
    corpus = td.Corpus.from_counts(counts, about)
    paired, unpaired = (td.keywords(corpus, "genre", unit).loc["word"] for unit in ("author", None))
    assert paired.p_value < 0.01 and 0 < paired.low < np.log2(1.3) < paired.high
    assert unpaired.p_value > 0.3 and unpaired.low < 0


def test_relative_frequencies_have_no_log_likelihood(brown_and_lob):
    common = brown_and_lob.keep(most_frequent=300)
    shares = pd.DataFrame(
        common.counts.toarray() / common.lengths[:, None], common.ids, common.vocabulary
    )
    table = td.keywords(td.Corpus.from_counts(shares, common.metadata, relative=1), "corpus")
    assert table["log_likelihood"].isna().all()
    expected = td.keywords(common, "corpus").loc[table.index, "effect"]
    assert table["effect"].tolist() == pytest.approx(expected.tolist(), abs=1e-5)


def test_it_says_when_so_few_units_could_not_give_a_keyword(union, where):
    with pytest.warns(UserWarning, match="none could unless .* parted the groups perfectly"):
        td.keywords(where(union, "year >= 1961"), "party", "president")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"group": "Frown"}, "'Frown' is not among the groups of 'corpus' .*'Brown', 'LOB'"),
        ({"min_units": 0}, "min_units must be a whole number"),
        ({"min_units": 2000}, "No word is used by 2000 units"),
    ],
)
def test_bad_options_are_named(brown_and_lob, options, message):
    with pytest.raises(ValueError, match=message):
        td.keywords(brown_and_lob, "corpus", **options)

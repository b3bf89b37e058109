"""Scoring given pairs, and the tools around it."""

import numpy as np
import pandas as pd
import pytest

import textdiss as td
from textdiss.stats.pair_sampling import draw_rows


@pytest.fixture(scope="module")
def corpus():
    return td.datasets.pentaglossal()


@pytest.fixture(scope="module")
def pairs(corpus):
    return td.draw_pairs(corpus, "type", n=300)


def test_groups_are_drawn_in_proportion_to_their_size():
    groups = [np.arange(2), np.arange(2, 8), np.array([8])]
    same, _ = draw_rows(groups, 20_000, np.random.default_rng(0))
    assert np.mean(same[:, 0] < 2) == pytest.approx(2 / 8, abs=0.01)


def test_scoring_drawn_pairs_is_what_evaluate_does(corpus, pairs):
    score = td.score_pairs(corpus, pairs, ["jaccard"], resample="type").loc["jaccard", "auc"]
    expected = td.evaluate(corpus, "type", "jaccard", pairs=300, unit="type").iloc[0]
    assert [score.value, score.low, score.high] == pytest.approx(expected.iloc[1:].tolist())


def test_tasks_are_scored_apart_and_subcorpora_averaged_in_any_order(corpus, pairs):
    rng = np.random.default_rng(0)
    mixed = pairs.assign(task=rng.choice(["x", "y"], 600), subcorpus=rng.integers(3, size=600))
    mixed = mixed.sample(frac=1, random_state=0)
    scores = td.score_pairs(corpus, mixed, "jsd")
    mixed["jsd"] = td.paired(corpus, mixed, "jsd")
    for task, own in mixed.groupby("task"):
        each = [
            td.auc(p["jsd"][p["same"]], p["jsd"][~p["same"]]) for _, p in own.groupby("subcorpus")
        ]
        assert scores.loc["jsd", task].value == pytest.approx(np.mean(each))
        assert sorted(scores.loc["jsd", task].parts) == pytest.approx(sorted(each))


def test_a_subset_of_the_pairs_finds_its_own_distances(corpus, pairs):
    distances, some = td.pair_distances(corpus, pairs, "jsd"), pairs.iloc[::-7]
    found = td.score_distances(corpus, some, distances).map(float)
    assert found.equals(td.score_pairs(corpus, some, "jsd").map(float))


def test_a_difference_has_a_paired_interval(corpus, pairs):
    near, other = td.score_pairs(corpus, pairs, [td.JSD(1), td.JSD(1.02)])["auc"]
    difference = near - other
    assert difference.value == near.value - other.value
    assert 0 < difference.high - difference.low < (near.high - near.low) / 5


def test_the_interval_of_a_difference_covers_zero_when_the_labels_mean_nothing(corpus):
    """Real texts, given random groups, so that neither measure is the better."""
    matrices = {name: td.pairwise(corpus, name).to_numpy() for name in ("jaccard", "cosine_delta")}
    first, second = np.triu_indices(len(corpus), 1)
    ids, rng, covered = np.array(corpus.ids), np.random.default_rng(0), []
    for _ in range(100):
        groups = rng.permutation(len(corpus)) % 10
        same = groups[first] == groups[second]
        kept = same | (rng.random(len(same)) < 0.1)
        i, j = first[kept], second[kept]
        pairs = pd.DataFrame({"a": ids[i], "b": ids[j], "same": same[kept]})
        distances = {name: matrix[i, j] for name, matrix in matrices.items()}
        one, other = td.score_distances(corpus, pairs, distances)["auc"]
        covered.append((one - other).low < 0 < (one - other).high)
    assert np.mean(covered) >= 0.9


def test_estimates_from_different_resamples_do_not_subtract(corpus, pairs):
    by_text, by_type = (
        td.score_pairs(corpus, pairs, "length", resample=unit).iloc[0, 0] for unit in (None, "type")
    )
    with pytest.raises(ValueError, match="different bootstrap samples"):
        by_text - by_type


def test_rounding_error_breaks_no_tie(corpus, pairs):
    nearly_equal = {"sum": np.where(pairs["same"], 0.3, 0.1 + 0.2)}
    assert td.score_distances(corpus, pairs, nearly_equal).iloc[0, 0].value == 0.5


def test_different_measures_with_one_name_both_appear(corpus, pairs):
    measures = [lambda x, y: abs(x - y).sum(), lambda x, y: abs(x - y).max(), "jsd", "jsd"]
    found = td.pair_distances(corpus, pairs.head(3), measures)
    assert found.columns.tolist() == ["<lambda>", "<lambda> (2)", "jsd"]


def test_the_second_text_may_come_from_another_corpus(corpus):
    short, (a, b) = td.redraw(corpus, 50), corpus.ids[:2]
    found = td.pair_distances(corpus, [(a, a), (a, b)], "jaccard", other=short)["jaccard"]
    assert found.tolist() == td.pairwise(corpus, "jaccard", other=short).loc[a, [a, b]].tolist()


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda p: p.drop(columns="same"), "columns 'a', 'b', 'same'"),
        (lambda p: p.assign(same="False"), "True or False, not 'False'"),
        (lambda p: p[p["same"]], "both kinds"),
        (lambda p: p.assign(b="nobody"), "Unknown id 'nobody'"),
    ],
)
def test_a_faulty_table_of_pairs_is_explained(corpus, pairs, change, message):
    with pytest.raises((ValueError, KeyError), match=message):
        td.score_pairs(corpus, change(pairs), "jaccard")


def test_agreement_is_pearsons_r_and_matches_tables_by_id(corpus):
    ours, theirs = td.pairwise(corpus, "jsd"), td.datasets.pentaglossal_distances()
    upper = np.triu_indices(len(corpus), 1)
    expected = np.corrcoef(ours.to_numpy()[upper], theirs.to_numpy()[upper])[0, 1]
    assert td.agreement(ours.iloc[::-1], theirs).value == pytest.approx(expected)
    with pytest.raises(ValueError, match="same ids"):
        td.agreement(ours.iloc[1:, 1:], theirs)


def test_labels_ignore_case_and_spaces_and_a_blank_is_no_group():
    cells = ["Hamilton", " hamilton", "", None, " ", ["JAY", "hamilton"], "Jay"]
    corpus = td.read_corpus(pd.DataFrame({"text": "x", "author": cells}))
    assert td.labels(corpus, "Author").tolist() == [
        "Hamilton", "Hamilton", None, None, None, ("Hamilton", "JAY"), "JAY",
    ]  # fmt: skip


def test_evaluate_keeps_a_dictionarys_labels_and_tells_namesakes_apart(corpus):
    labelled = td.evaluate(corpus, "type", {"sets": "jaccard", "size": "length"}, pairs=100)
    listed = td.evaluate(corpus, "type", ["jaccard"], pairs=100)
    assert labelled["measure"].tolist() == ["sets", "size"]
    assert labelled["auc"].equals(listed["auc"])
    lambdas = td.evaluate(corpus, "type", [lambda x, y: 0, lambda x, y: 1, "jsd"], pairs=100)
    assert lambdas["measure"].tolist() == ["<lambda>", "<lambda> (2)", "jsd(1)", "length"]

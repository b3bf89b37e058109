"""Do the scores and intervals keep their promises? Seeded simulations on running text."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import textdiss as td

WORDS, PER_PRESIDENT = 500, 30


class LookedUp(td.DenseMeasure):
    """A measure that was computed once for all the texts, so that a trial costs little."""

    def __init__(self, corpus, measure):
        self.rows, self.table = corpus.rows, td.pairwise(corpus, measure).to_numpy()

    def represent(self, corpus):
        return self.rows(corpus.ids)[:, None]

    def between(self, x, y):
        return self.table[x[:, 0], y[:, 0]]


def lightened(corpus):
    """Drop most of the counts, which `LookedUp` does not read."""
    return replace(corpus, counts=corpus.counts[:, :5], vocabulary=corpus.vocabulary[:5])


def in_passages(table):
    words = table["text"].str.split()
    cut = [[" ".join(w[k - WORDS : k]) for k in range(WORDS, len(w) + 1, WORDS)] for w in words]
    return table.assign(text=cut).explode("text", ignore_index=True).dropna(subset="text")


@pytest.fixture(scope="module")
def speeches(addresses):
    corpus = td.read_corpus(addresses)
    return lightened(corpus), LookedUp(corpus, "cosine_delta")


@pytest.fixture(scope="module")
def passages(addresses):
    """Thirty passages by each president who has so many."""
    table = in_passages(addresses)[["president", "text"]]
    table = table[table.groupby("president")["text"].transform("size") >= PER_PRESIDENT]
    corpus = td.read_corpus(table.groupby("president").sample(PER_PRESIDENT, random_state=0))
    return lightened(corpus), LookedUp(corpus, "cosine_delta")


def random_parties(speeches, trials, parties=2, presidents=None, **options):
    """Score a grouping that means nothing, except that it keeps each president's texts together."""
    corpus, measure = speeches
    rng, rows = np.random.default_rng(0), []
    for trial in range(trials):
        names = rng.permutation(corpus.metadata["president"].unique())[:presidents]
        party = corpus.metadata["president"].map({n: k % parties for k, n in enumerate(names)})
        permuted = replace(corpus, metadata=corpus.metadata.assign(party=party))
        permuted = permuted.select(party.dropna().index)
        rows.append(td.evaluate(permuted, "party", measure, trial, pairs=1000, **options).iloc[0])
    table = pd.DataFrame(rows)
    return table["auc"].mean(), ((table["low"] > 0.5) | (table["high"] < 0.5)).mean()


@pytest.mark.parametrize(("parties", "presidents"), [(2, None), (5, None), (2, 10)])
@pytest.mark.simulation
def test_a_meaningless_grouping_scores_one_half(speeches, parties, presidents):
    mean, false_positives = random_parties(speeches, 100, parties, presidents)
    assert mean == pytest.approx(0.5, abs=0.02)
    assert false_positives <= 0.08


@pytest.mark.simulation
def test_it_does_not_if_the_texts_are_said_to_be_independent(speeches):
    mean, false_positives = random_parties(speeches, 30, presidents=10, unit=False)
    assert mean > 0.53 and false_positives > 0.08


@pytest.mark.simulation
def test_the_interval_is_for_the_groups_at_hand(passages):
    corpus, measure = passages
    some = corpus.select(np.random.default_rng(0).choice(corpus.ids, 300, replace=False))
    halves = replace(some, metadata=pd.DataFrame({"g": [0, 1] * 150}, some.metadata.index))
    score = td.evaluate(halves, "g", measure).iloc[0]
    assert 0.45 < score["low"] < 0.5 < score["high"] < 0.55


def auc_of_all_pairs(distances, groups):
    i, j = np.triu_indices(len(groups), 1)
    is_same = groups[i] == groups[j]
    return td.auc(distances[i, j][is_same], distances[i, j][~is_same])


@pytest.mark.parametrize(
    ("groups", "texts"), [(2, 2), (2, 15), (3, 4), (3, 15), (9, 15), (10, 2), (20, 3), (50, 2)]
)
@pytest.mark.simulation
def test_the_interval_covers_a_real_effect(passages, groups, texts):
    """The truth is the score of all the passages, of these presidents or, from ten up, of all."""
    corpus, measure = passages
    president = np.arange(len(corpus)) // PER_PRESIDENT
    truth = auc_of_all_pairs(measure.table, president)
    rng, covered, widths = np.random.default_rng(0), [], []
    for trial in range(100):
        # Fifty groups need some presidents twice, as two groups with different passages.
        halves = rng.permutation(2 * (president.max() + 1))[:groups]
        chosen = halves // 2 if groups > 20 else rng.permutation(president.max() + 1)[:groups]
        order = rng.permutation(PER_PRESIDENT)
        own = [order[half % 2 :: 2][:texts] for half in halves]
        rows = (PER_PRESIDENT * chosen[:, None] + own).ravel()
        some = corpus.select(np.array(corpus.ids)[rows])
        own_group = pd.DataFrame({"group": np.arange(len(rows)) // texts}, some.ids)
        some = replace(some, metadata=own_group)
        score = td.evaluate(some, "group", measure, trial, pairs=500).iloc[0]
        if groups < 10:
            theirs = np.flatnonzero(np.isin(president, chosen))
            truth = auc_of_all_pairs(measure.table[np.ix_(theirs, theirs)], president[theirs])
        covered.append(score["low"] <= truth <= score["high"])
        widths.append(score["high"] - score["low"])
    assert np.mean(covered) >= 0.9
    assert min(widths) > 0.02
    assert np.mean(widths) < 1.5 / np.sqrt(groups)  # an interval from 0 to 1 would cover too


@pytest.mark.parametrize("groups", [2, 3, 9, 10, 50])
@pytest.mark.simulation
def test_the_interval_covers_one_half_when_texts_are_grouped_at_random(passages, groups):
    corpus, measure = passages
    rng, covered = np.random.default_rng(0), []
    for trial in range(100):
        some = corpus.select(rng.choice(corpus.ids, 3 * groups, replace=False))
        permuted = pd.DataFrame({"group": np.arange(len(some)) % groups}, some.metadata.index)
        score = td.evaluate(replace(some, metadata=permuted), "group", measure, trial, pairs=500)
        covered.append(score["low"][0] <= 0.5 <= score["high"][0])
    assert np.mean(covered) >= 0.9


def test_rarefying_leaves_an_effect_of_length_unless_the_words_are_shuffled(addresses):
    """Two addresses seem closer when thinned from 8,000 words each than from 1,000."""
    running = addresses["text"][addresses["text"].str.len() > 55_000].str.split()
    shuffled = running.map(np.random.default_rng(0).permutation)

    def mean_distance(texts, length):
        openings = td.Corpus.from_texts(texts.map(lambda words: " ".join(words[:length])))
        return td.pairwise(openings, td.Rarefied("jsd", length=800)).mean(axis=None)

    in_running_text, by_chance = (
        mean_distance(texts, 1000) - mean_distance(texts, 8000) for texts in (running, shuffled)
    )
    assert in_running_text > 3 * abs(by_chance), (in_running_text, by_chance)

"""Each family's halves are the measure itself, on half of its words."""

from dataclasses import replace

import numpy as np
import pytest
from scipy.spatial.distance import pdist, squareform
from scipy.stats import spearmanr, zscore

import textdiss as td
from textdiss.measures import engine
from textdiss.measures.delta import commonest
from textdiss.measures.halves import Halver
from textdiss.measures.names import Halved, resolve

SEED = 3


@pytest.fixture(scope="module")
def books(sample):
    return sample.select(sample.ids[20:27]).keep(most_frequent=2000)


def on_half(corpus, measure):
    return engine.matrix(corpus, Halved(resolve(measure), SEED))


def half_of(words):
    return [words[k] for k in Halver(words)(SEED)]


def test_a_word_is_kept_half_of_the_time_whatever_happens_to_the_others():
    halver, kept = Halver(f"word{k}" for k in range(200)), np.zeros((2000, 200))
    for seed, row in enumerate(kept):
        row[halver(seed)] = 1
    assert np.abs(kept.mean(axis=0) - 0.5).max() < 0.05
    assert np.abs(np.corrcoef(kept.T) - np.eye(200)).max() < 0.12
    assert kept.sum(axis=1).var() == pytest.approx(200 / 4, rel=0.15)


def test_a_words_fate_does_not_depend_on_its_vocabulary():
    words = [f"word{k}" for k in range(100)]
    assert set(half_of(words[:49:-1])) == set(half_of(words)) - set(words[:50])


@pytest.mark.parametrize(
    "measure",
    ["jsd", "jaccard", td.NESS(100), "pair_ness", "wt+icor", td.Anchored("jsd")],
    ids=str,
)
def test_a_half_is_the_corpus_with_only_those_words(books, measure):
    expected = td.pairwise(books.keep(words=half_of(books.vocabulary)), measure)
    assert on_half(books, measure) == pytest.approx(expected.to_numpy())


@pytest.mark.parametrize("kind", [td.CosineDelta, td.BurrowsDelta])
def test_a_delta_reads_half_of_its_own_words_and_no_others(books, kind):
    columns = [books.vocabulary.index(word) for word in half_of(commonest(books, 100))]
    z = zscore(books.counts[:, columns].toarray() / books.lengths[:, None], ddof=1)
    naive = pdist(z, "cosine") if kind is td.CosineDelta else pdist(z, "cityblock") / len(columns)
    assert on_half(books, kind(100)) == pytest.approx(squareform(naive), abs=1e-5)


def test_a_reference_loses_the_same_words(books):
    columns = [books.vocabulary.index(word) for word in half_of(books.vocabulary)]
    counts = books.counts.toarray()
    expected = 1 - spearmanr(counts[:4, columns], axis=1).statistic
    measure = td.Profile("irho", reference=books)
    assert on_half(books.select(books.ids[:4]), measure) == pytest.approx(expected)


def test_vectors_lose_half_of_their_dimensions(books):
    kept = books.vectors[:, half_of(range(books.vectors.shape[1]))]
    assert on_half(books, "euclidean") == pytest.approx(squareform(pdist(kept)))


def test_a_fitted_measure_takes_a_dropped_word_to_be_used_as_usual(sample):
    books, style = sample.select(sample.ids[20:24]), resolve("style")
    z = style.space(books) * np.isin(style.space.words, half_of(style.space.words))
    expected = squareform(pdist(style.project(z), "sqeuclidean") / 2)
    assert on_half(books, style) == pytest.approx(expected)


def test_a_function_finds_each_word_in_its_usual_place(books):
    is_kept = np.isin(books.vocabulary, half_of(books.vocabulary))
    weights = np.arange(len(is_kept))
    expected = squareform(pdist(books.counts.toarray() * is_kept * weights, "cityblock"))
    assert on_half(books, lambda x, y: abs(x - y) @ weights) == pytest.approx(expected)


def test_texts_are_rarefied_before_they_are_halved(books):
    is_kept = np.isin(books.vocabulary, half_of(books.vocabulary))
    rarefied = td.Rarefied(lambda x, y: abs(x - y).sum(), length=300, draws=2)
    expected = replace(rarefied, measure=lambda x, y: abs(x - y) @ is_kept)
    assert on_half(books, rarefied) == pytest.approx(engine.matrix(books, expected))


def test_a_measure_is_learned_once_from_all_the_words(books):
    seen = []
    halves = td.Learned(lambda known: seen.append(known) or "jsd").halves(books)
    (measure, _), _ = halves(0), halves(1)
    assert seen == [books] and measure == td.JSD()

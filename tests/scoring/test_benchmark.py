"""The benchmark: its tasks, its scores and intervals, and other people's measures and models."""

import shutil
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import textdiss as td
from textdiss.cli import main
from textdiss.corpus.copies import copy_numbers
from textdiss.scoring.tasks import SHIPPED, SHIPPED_MODELS, with_shipped_vectors

FEW = ["lee_readers", "banking_intent", "dutch_author"]


@pytest.fixture(scope="module")
def tasks():
    return td.benchmark_tasks()


@pytest.fixture(scope="module")
def table():
    return td.benchmark(["length", "jaccard", "cosine_delta"], FEW)


def letters(strings):
    return [[text.count(letter) + 0.5 for letter in "etaoinshr"] for text in strings]


def test_the_tasks_span_questions_lengths_and_languages(tasks):
    assert {task.question for task in tasks.values()} >= {"author", "topic", "period", "readers"}
    assert len({task.language for task in tasks.values()}) >= 4
    medians = [np.median(task.corpus.lengths) for task in tasks.values()]
    assert min(medians) < 15 and max(medians) > 50_000
    halves = {(SHIPPED[name].corpus, task.held_out) for name, task in tasks.items()}
    assert len(halves) == len(dict(halves))  # no corpus is in both


def test_every_corpus_has_both_models_vectors_and_no_copies(tasks):
    for name, corpus in {SHIPPED[n].corpus: task.corpus for n, task in tasks.items()}.items():
        assert len(set(copy_numbers(corpus, np.arange(len(corpus))))) == len(corpus)
        first, second = (with_shipped_vectors(name, model).vectors for model in SHIPPED_MODELS)
        assert first.shape == second.shape == (len(corpus), 384) and not np.allclose(first, second)


@pytest.mark.parametrize(
    ("task", "words"),
    [
        ("reuters_author", {"newsdesk", "kazer", "macartney"}),
        ("un_country", {"albania", "cuban", "soviet", "netherlands"}),
        ("books_author", {"dickens", "doyle", "twain"}),
        ("newsgroups_topic", {"nntp", "xref"}),
    ],
)
def test_the_words_that_would_give_a_label_away_are_gone(tasks, task, words):
    assert words.isdisjoint(tasks[task].corpus.vocabulary)


def test_the_scores_are_those_of_the_calls_for_one_corpus(tasks, table):
    lee, banking = tasks["lee_readers"], tasks["banking_intent"]
    r = td.agreement(td.pairwise(lee.corpus, "cosine_delta"), lee.by)
    assert table.loc["cosine_delta", "lee_readers"].value == pytest.approx(r.value)
    alone = td.evaluate(banking.corpus, "intent", "cosine_delta", unit=False).iloc[0]
    ours = table.loc["cosine_delta", "banking_intent"]
    assert [ours.value, ours.low, ours.high] == pytest.approx(alone.iloc[1:].tolist(), abs=0.015)


def test_the_mean_and_the_shortfall_sum_up_a_row(table):
    values = table.map(float)
    assert np.allclose(values["mean"], values[FEW].mean(axis=1))
    assert values.loc["length", "shortfall"] == max(values[FEW].max() - values.loc["length", FEW])
    lead = table.loc["cosine_delta", "mean"] - table.loc["length", "mean"]
    assert 0 < lead.low < lead.value < lead.high


def test_a_score_does_not_depend_on_the_other_measures_or_tasks(table):
    alone = td.benchmark("jaccard", ["Banking_Intent"]).loc["jaccard", "banking_intent"]
    assert np.array_equal(alone.samples, table.loc["jaccard", "banking_intent"].samples)


def test_tasks_on_the_same_texts_share_their_luck_and_others_do_not(tasks):
    corpus = tasks["banking_intent"].corpus
    renamed = td.concat([corpus, corpus]).select(f"1/{name}" for name in corpus.ids)
    three = {k: td.Task(c, "intent", False) for k, c in enumerate([corpus, corpus, renamed])}
    first, same, other = td.benchmark("jaccard", three).loc["jaccard", list(three)]
    assert np.array_equal(first.samples, same.samples)
    assert abs(np.corrcoef(first.samples, other.samples)[0, 1]) < 0.2


@pytest.mark.simulation
def test_the_interval_of_the_mean_holds_chance_when_the_labels_are_shuffled(tasks):
    rng, misses = np.random.default_rng(0), 0
    for trial in range(60):
        shuffled = {}
        for name in ("banking_intent", "dutch_author"):
            corpus, by = tasks[name].corpus, tasks[name].by
            labels = corpus.metadata.assign(**{by: rng.permutation(corpus.metadata[by].tolist())})
            shuffled[name] = td.Task(replace(corpus, metadata=labels), by, False)
        mean = td.benchmark("cosine_delta", shuffled, seed=trial).iloc[0]["mean"]
        misses += not mean.low < 0.5 < mean.high
    assert misses <= 5


def test_a_function_is_scored_like_the_measure_that_it_computes(table):
    def mine(x, y):
        return 1 - ((x > 0) & (y > 0)).sum() / ((x > 0) | (y > 0)).sum()

    ours = td.benchmark([mine], FEW).map(float).loc["mine"]
    assert np.allclose(ours[FEW], table.map(float).loc["jaccard", FEW])


def test_a_task_that_a_measure_knows_or_refuses_is_named_and_leaves_no_mean():
    with pytest.warns(td.LeftOutWarning, match="skipped books_author, dutch_author"):
        table = td.benchmark(["style", "jaccard"], ["books_author", "dutch_author", "lee_readers"])
    assert table.map(float).loc["style"].isna().tolist() == [True, True, True, True, False]
    reasons = table.attrs["skipped"]["style"]
    assert "was fitted to" in reasons["books_author"] and "language" in reasons["dutch_author"]
    assert table.loc["jaccard"].notna().all()


def test_the_shipped_models_need_no_sources(monkeypatch):
    monkeypatch.delenv("TEXTDISS_DATA", raising=False)
    table = td.benchmark("angular", FEW, embed=dict(zip("ab", SHIPPED_MODELS, strict=True)))
    assert table.index.tolist() == ["angular, a", "angular, b"]
    assert float(td.benchmark("angular", FEW).iloc[0]["mean"]) == float(table.iloc[0]["mean"])


def test_a_new_model_is_scored_where_the_sources_are_at_hand(source, tmp_path, monkeypatch):
    shutil.copytree(source("lee"), tmp_path / "some" / "lee")
    texts = source("lee/lee.cor").read_text("latin-1").splitlines()
    monkeypatch.delenv("TEXTDISS_DATA")
    with pytest.warns(td.LeftOutWarning, match="skipped banking_intent, dutch_author"):
        table = td.benchmark([], FEW, embed=letters, sources=tmp_path / "some")
    assert "queries/banking77.csv" in table.attrs["skipped"]["angular"]["banking_intent"]
    lee = td.benchmark_tasks("lee_readers")["lee_readers"]
    distances = td.pairwise(lee.corpus.with_vectors(letters(texts)), "angular")
    expected = td.agreement(distances, lee.by).value
    assert table.loc["angular", "lee_readers"].value == pytest.approx(expected)


def test_a_model_reads_the_text_of_a_users_own_task(essays):
    corpus = td.read_corpus(essays, metadata=essays.parent / "essays.csv")
    table = td.benchmark([], {"mine": td.Task(corpus, "author", False)}, embed=letters)
    given = corpus.with_vectors(letters(corpus.texts.values()))
    again = td.benchmark("angular", {"mine": td.Task(given, "author", False)})
    assert table.loc["angular", "mine"].value == again.loc["angular", "mine"].value


@pytest.mark.parametrize(
    ("arguments", "error", "message"),
    [
        ({"tasks": ["reuters"]}, ValueError, "Unknown task 'reuters'.*reuters_author"),
        ({"tasks": []}, ValueError, "at least one"),
        ({"tasks": {"mine": "author"}}, TypeError, "td.Task"),
        ({"sources": "nowhere"}, FileNotFoundError, "nowhere"),
    ],
)
def test_bad_arguments_are_refused(arguments, error, message):
    with pytest.raises(error, match=message):
        td.benchmark("jsd", **arguments)


def test_the_command_prints_and_saves_the_table(table, tmp_path, capsys):
    options = [word for task in FEW for word in ("--task", task)]
    out = tmp_path / "scores.csv"
    assert main(["benchmark", "--measure", "jaccard", *options, "--out", str(out)]) == 0
    mean = table.loc["jaccard", "mean"]
    assert f"{mean:.3f}" in capsys.readouterr().out
    saved = pd.read_csv(out, index_col="task").loc["mean", ["score", "low", "high"]]
    assert saved.tolist() == pytest.approx([mean.value, mean.low, mean.high])

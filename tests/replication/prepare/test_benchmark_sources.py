"""The benchmark's sources are cleaned, and give the shipped counts."""

import shutil
from functools import partial

import numpy as np
import pandas as pd
import pytest

import textdiss as td
from textdiss.cli import main
from textdiss.io.sources import benchmark
from textdiss.io.sources.fetching import at_hand
from textdiss.replication.prepare import benchmark as prepare
from textdiss.scoring.tasks import (
    COUNTED_ELSEWHERE,
    FOLDER,
    SHIPPED_MODELS,
    shipped_corpus,
    with_shipped_vectors,
)
from textdiss.text.embeddings import PAPER_MODEL, embed

POST = """From: Ann <ann@example.org>
Subject: Re: orbits
Newsgroups: sci.space

In article <1@example.org> bo@example.org (Bo) writes:
> Is it round?
BO> Or flat?
It is round, as sci.space agrees.
--
Ann, of the Rocket Club
"""


@pytest.fixture
def find(tmp_path):
    return partial(at_hand, folder=tmp_path)


def test_a_post_keeps_only_its_own_words(save, find):
    save("newsgroups/20news-bydate-test/sci.space/7", POST)
    (post,) = benchmark.newsgroups(find).itertuples()
    assert (post.group, " ".join(post.text.split())) == ("sci.space", "It is round, as agrees.")


@pytest.mark.parametrize(
    "ending",
    [
        "-- London Newsroom +44 171 542 7717",
        "((Ann Lee, 202-898-8312))",
        "($1 = 8.3 yuan)",
        "Ann Lee",
    ],
)
def test_a_story_loses_its_sign_off(save, find, ending):
    save("c50/C50train/AnnLee/12newsML.txt", f"Shares in A &amp; B rose.\r\n{ending}\r\n")
    assert benchmark.reuters(find).loc["12", "text"].strip() == "Shares in A & B rose."


def test_a_speech_loses_its_country_its_years_and_its_session(save, find):
    save("un/CUB_41_1986.txt", "12. In 1986 Cuba's people greet the forty-first session. " * 400)
    save("un/CUB_42_1987.txt", "A year that the benchmark does not take. " * 400)
    (text,) = benchmark.un(find)["text"]
    assert len(text.split()) == 1000
    assert set(text.split()) == {"12.", "In", "people", "greet", "the", "session."}


def test_problems_that_share_a_text_share_its_author(save, find):
    files = {"A/known01": "p", "A/unknown": "q", "B/known01": "q", "B/known02": "r"}
    for name, text in (files | {"B/unknown": "s", "truth": "A Y\nB N"}).items():
        save(f"pan14/sp_articles/train/{name}.txt", text)
    authors = benchmark.pan("sp_articles", find).groupby("author")["text"].agg(set)
    assert sorted(authors, key=len) == [{"s"}, {"p", "q", "r"}]


def test_a_text_that_repeats_much_of_an_earlier_one_is_dropped():
    first, second = (
        " ".join(f"{a}{b}" for a in own for b in "abcdefgh") for own in ("abcd", "efgh")
    )
    texts = {"story": first, "update": f"{first} {second}", "other": second, "blank": "42"}
    texts |= {"short": "Card lost?", "again": "card lost"}
    assert prepare.without_copies(pd.Series(texts)).tolist() == ["story", "other", "short"]


@pytest.mark.parametrize("name", [n for n in benchmark.READERS if n not in COUNTED_ELSEWHERE])
def test_the_sources_give_the_shipped_counts(source, name):
    ours, shipped = (
        td.Corpus.from_texts(benchmark.running_texts(name, source(""))),
        shipped_corpus(name),
    )
    assert ours.vocabulary == shipped.vocabulary and (ours.counts != shipped.counts).nnz == 0


def test_a_shipped_vector_can_be_recomputed(source):
    embedder, texts = SHIPPED_MODELS[PAPER_MODEL], benchmark.running_texts("lee", source(""))
    (ours,) = embed([embedder.chunks(texts["1"])], embedder)
    kept = with_shipped_vectors("lee", PAPER_MODEL).select(["1"]).vectors[0]
    assert np.linalg.norm(ours - kept) < 0.03 * np.linalg.norm(ours)


def test_the_command_prepares_what_it_can_and_names_the_rest(source, tmp_path, monkeypatch, capsys):
    shutil.copytree(source("lee"), tmp_path / "some" / "lee")
    monkeypatch.delenv("TEXTDISS_DATA")
    monkeypatch.setattr(prepare, "READERS", {k: benchmark.READERS[k] for k in ("lee", "reuters")})
    assert main(["prepare", "benchmark", str(tmp_path / "some"), "--out", str(tmp_path)]) == 0
    assert "Skipped reuters" in capsys.readouterr().err
    ours, kept = (pd.read_parquet(each / "lee-criterion.parquet") for each in (tmp_path, FOLDER))
    assert np.allclose(np.stack(ours["distances"]), np.stack(kept["distances"]))


def test_the_years_are_within_the_authors_lives_and_can_be_made_again(source, sample, tmp_path):
    source("dates")
    assert main(["prepare", "years", "--out", str(tmp_path)]) == 0
    dated = sample.metadata.dropna(subset="year")
    made = pd.read_parquet(tmp_path / "years.parquet").set_index("id")["year"]
    assert made.to_dict() == dated["year"].to_dict()
    assert dated.eval("birth + 15 <= year <= death + 2").all()
    assert dated.loc["PG33", "year"] == 1850  # The Scarlet Letter

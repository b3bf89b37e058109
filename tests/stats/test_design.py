"""Every call reads a column in the same way, since `Design` reads it for all of them."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import textdiss as td
from textdiss.stats.design import Design

pytestmark = pytest.mark.filterwarnings("ignore::textdiss.TextdissWarning")


@pytest.fixture(scope="module")
def corpus(addresses):
    modern = addresses.query("year >= 1961")
    return td.read_corpus(modern.assign(text=modern["text"].str[:2000]))


def with_column(corpus, **columns):
    return replace(corpus, metadata=corpus.metadata.assign(**columns))


def pairs_of(corpus):
    return td.draw_pairs(corpus, "party", 100)


BY_GROUP = {
    "evaluate": lambda c: td.evaluate(c, "g", "jsd", pairs=100),
    "draw_pairs": lambda c: td.draw_pairs(c, "g", 100),
    "fit": lambda c: td.fit(c, "g", words=100),
    "compare_groups": lambda c: td.compare_groups(c, "g", draws=20),
    "keywords": lambda c: td.keywords(c, "g"),
    "attribute": lambda c: td.attribute(c, c.select(c.ids[-1:]), "g", "jsd"),
    "pool": lambda c: c.pool("g"),
}
BY_UNIT = {
    "evaluate": lambda c: td.evaluate(c, "party", "jsd", pairs=100, unit="u").round(9),
    "score_pairs": lambda c: td.score_pairs(c, pairs_of(c), "jsd", resample="u"),
    "cross_validate": lambda c: td.cross_validate(c, pairs_of(c), "cosine_delta", unit="u"),
    "fit": lambda c: td.pairwise(c, td.fit(c, "party", "topic", units="u", words=100)),
    "compare_groups": lambda c: td.compare_groups(c, "party", "u", draws=20),
    "keywords": lambda c: td.keywords(c, "party", "u"),
    "drift": lambda c: td.drift(c, "year", "u", draws=20),
}


@pytest.mark.parametrize("call", BY_GROUP)
@pytest.mark.parametrize("blank", [None, np.nan, " ", []], ids=repr)
def test_a_text_with_no_label_is_left_out_by_name(corpus, call, blank):
    cells = [blank, *corpus.metadata["party"].iloc[1:]]
    with pytest.warns(td.LeftOutWarning, match=f"no 'g'.*: '{corpus.ids[0]}'"):
        BY_GROUP[call](with_column(corpus, g=cells))


@pytest.mark.parametrize("call", BY_UNIT)
def test_a_text_with_no_unit_is_named(corpus, call):
    cells = [None, *corpus.metadata["president"].iloc[1:]]
    with pytest.warns(td.AssumptionWarning, match=f"No 'u' is given for '{corpus.ids[0]}'"):
        BY_UNIT[call](with_column(corpus, u=cells))


@pytest.mark.parametrize("call", BY_UNIT)
def test_texts_that_share_a_co_author_are_one_unit(corpus, call):
    president = corpus.metadata["president"]
    with_ghosts = [[name, f"{name}'s writer {k % 3}"] for k, name in enumerate(president)]
    listed, plain = (BY_UNIT[call](with_column(corpus, u=u)) for u in (with_ghosts, president))
    assert repr(listed) == repr(plain)


@pytest.mark.parametrize("spelling", ["c. {}", "[{}?]", "1 January {}", "AD {}"])
def test_fit_reads_a_date_as_drift_does(corpus, spelling):
    typed = with_column(corpus, year=corpus.metadata["year"].map(spelling.format))
    assert td.drift(typed, draws=20).times.tolist() == corpus.metadata["year"].tolist()
    first, second = (td.fit(c, "year", "period", words=100) for c in (corpus, typed))
    assert np.array_equal(first.represent(corpus), second.represent(corpus))


def test_a_work_and_its_copy_are_found_however_they_were_cut(addresses):
    one, other = addresses["text"].iloc[:2]
    passages = td.Corpus.from_texts({"cut": one}, window=400, remainder="keep")
    wholes = td.Corpus.from_texts({"copy": one, "other": other, "short": "Yes.", "too": "Yes."})
    design = Design(with_column(td.concat([passages, wholes]), author="Al"), "author")
    n = len(passages)
    assert pd.factorize(design.works)[0].tolist() == [0] * n + [1, 2, 3, 4]
    assert pd.factorize(design.copies)[0].tolist() == [0] * n + [0, 1, 2, 3]


def test_a_users_own_source_and_start_make_no_passages(corpus, recwarn):
    own = with_column(corpus, source="a newspaper", start=corpus.metadata["year"])
    own.pool("president")
    td.drift(own, unit="president", draws=20)
    assert not recwarn.list


@pytest.mark.parametrize("blank", ["?", "??", "Unknown", "N/A", "#N/A", "n.a.", "NA", "-", " – "])
def test_what_stands_for_no_label_is_missing(corpus, blank):
    typed = with_column(corpus.select(corpus.ids[:3]), author=["Al", "Bo", blank])
    assert td.labels(typed, "author").tolist() == ["Al", "Bo", None]


@pytest.mark.parametrize("cells", [["EU", "NA", "AS"], ["+", "-", "0"], ["Na", "Li", "none"]])
def test_a_label_that_only_looks_missing_is_kept(corpus, cells):
    assert td.labels(with_column(corpus.select(corpus.ids[:3]), g=cells), "g").tolist() == cells


def test_no_essay_goes_to_a_question_mark():
    essays = td.datasets.federalist()
    authors = essays.metadata["author"].replace({"disputed": "?", "joint": "unknown"})
    verdicts = td.attribute(with_column(essays, author=authors), essays.select(["No. 55"]))
    assert verdicts["best"].tolist() == ["Madison"]

"""How `evaluate` and its relatives read a grouping: units, spellings, years and row order."""

import warnings
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import textdiss as td
from textdiss.stats.pair_sampling import draw_rows


@pytest.fixture(scope="module")
def table(addresses):
    modern = addresses.query("year >= 1961")
    return modern.assign(text=modern["text"].str[:4000])


@pytest.fixture(scope="module")
def corpus(table):
    return td.read_corpus(table)


def relabelled(corpus, **columns):
    return replace(corpus, metadata=pd.DataFrame(columns, corpus.metadata.index))


def test_no_pair_lies_within_a_unit(corpus):
    pairs, president = (
        td.draw_pairs(corpus, "party", unit="president"),
        corpus.metadata["president"],
    )
    assert (pairs["a"].map(president) != pairs["b"].map(president)).all()


def test_leaving_out_a_units_pairs_keeps_the_others_in_proportion():
    groups, units = [np.arange(4), np.arange(4, 9)], np.array([0, 0, 0, 1, 2, 2, 3, 4, 4])
    rng = np.random.default_rng(0)
    direct, _ = draw_rows(groups, 100_000, rng, units=units)
    every, _ = draw_rows(groups, 100_000, rng)
    filtered = every[units[every[:, 0]] != units[every[:, 1]]]
    shares = [np.bincount(p @ [9, 1], minlength=81) / len(p) for p in (direct, filtered)]
    assert shares[0] == pytest.approx(shares[1], abs=0.005)


def test_listed_pairs_lose_those_within_a_unit_unless_the_units_are_the_groups(corpus):
    president = corpus.metadata["president"]
    pairs = td.draw_pairs(corpus, "party", 500, unit=False)
    across = pairs[pairs["a"].map(president) != pairs["b"].map(president)]
    by_president = td.draw_pairs(corpus, "president", 500)
    for given, kept in ((pairs, across), (by_president, by_president)):
        found = td.score_pairs(corpus, given, "jsd", unit="president")
        assert found.map(str).equals(
            td.score_pairs(corpus, kept, "jsd", resample="president").map(str)
        )


def test_one_unit_to_a_group_is_scored_with_a_warning(corpus):
    office = corpus.metadata["president"] + "'s office"
    named = relabelled(corpus, president=corpus.metadata["president"], office=office)
    with pytest.warns(UserWarning, match="No group of 'office' has more than one 'president'"):
        td.evaluate(named, "office", "jsd", unit="president")


@pytest.mark.parametrize(("by", "unit"), [("president", None), ("party", "president")])
def test_a_sound_grouping_gets_no_warning(corpus, by, unit):
    with warnings.catch_warnings(action="error"):
        td.evaluate(corpus, by, "jsd", unit=unit)


def test_a_column_that_describes_the_groups_is_not_nested_even_with_blanks(sample):
    births = sample.metadata["birth"].where(np.arange(len(sample)) % 4 > 0)
    described = relabelled(sample, author=sample.metadata["author"], born=births)
    with warnings.catch_warnings(action="ignore", category=td.LeftOutWarning):
        assert td.evaluate(described, "author", "angular", pairs=200).attrs["unit"] is None


def test_too_fine_a_unit_does_not_hide_the_nesting(corpus):
    with pytest.warns(td.InputWarning, match="'president' ties those units together"):
        td.evaluate(corpus, "party", "jsd", unit="year", pairs=500)


def test_a_blank_unit_is_warned_of(corpus):
    president = corpus.metadata["president"].where(np.arange(len(corpus)) > 0)
    with pytest.warns(UserWarning, match=f"No 'president' is given for '{corpus.ids[0]}'"):
        some_blank = relabelled(corpus, party=corpus.metadata["party"], president=president)
        td.evaluate(some_blank, "party", "jsd", unit="president", pairs=500)


def test_texts_that_share_a_co_author_are_one_unit(corpus):
    president = corpus.metadata["president"]
    with_ghosts = [[name, f"{name}'s writer {k % 3}"] for k, name in enumerate(president)]
    listed = relabelled(corpus, party=corpus.metadata["party"], authors=with_ghosts)
    pairs = td.draw_pairs(listed, "party", 500, unit="authors")
    assert (pairs["a"].map(president) != pairs["b"].map(president)).all()


def test_too_few_units_give_no_interval_and_say_why(corpus):
    three = corpus.metadata.query("president.str.contains('Obama|Clinton|Reagan')").index
    with pytest.warns(UserWarning, match="No interval is given.*these pairs have 3"):
        score = td.evaluate(corpus.select(three), "party", "jsd", unit="president").iloc[0]
    assert 0 < score["auc"] < 1 and np.isnan([score["low"], score["high"]]).all()


@pytest.mark.parametrize("has_ids", [True, False])
@pytest.mark.parametrize(
    ("by", "unit"), [("president", None), ("party", "president"), ("coin", None)]
)
def test_the_order_of_the_rows_does_not_matter(table, has_ids, by, unit):
    table = table.assign(coin=np.arange(len(table)) % 2).drop(columns=[] if has_ids else "id")
    first, second = (
        td.evaluate(
            td.read_corpus(rows), by, ["cosine_delta", "rarefied_jsd"], pairs=500, unit=unit
        )
        for rows in (table, table.sample(frac=1, random_state=0))
    )
    pd.testing.assert_frame_equal(first, second, atol=1e-12, rtol=0)


def test_nor_does_it_for_short_texts_of_one_length_without_ids(addresses):
    openings = addresses["text"].str.findall("[a-z]+").str[50:60].str.join(" ")
    table = addresses[["president"]].assign(text=openings)
    first, second = (
        td.evaluate(td.read_corpus(rows), "president", "jsd", pairs=500)
        for rows in (table, table[::-1])
    )
    assert first.equals(second)


def test_nor_does_it_to_a_fit_or_its_folds(corpus):
    shuffled = corpus.select(np.random.default_rng(0).permutation(corpus.ids))
    pairs = td.draw_pairs(corpus, "president", 100)
    style = td.Learned(lambda known: td.fit(known, "president", words=300))
    first, second = (
        td.cross_validate(c, pairs, style, unit="president") for c in (corpus, shuffled)
    )
    assert np.allclose(first, second)


def test_a_whole_number_is_one_label_however_it_is_written(corpus):
    plain = np.arange(len(corpus)) % 3
    mixed = [[n, float(n), f"{n}.0", f"{n},0", str(n)][k % 5] for k, n in enumerate(plain)]
    scores = [
        td.evaluate(relabelled(corpus, by=pd.Series(cells, corpus.ids, dtype=object)), "by", "jsd")
        for cells in (plain, mixed)
    ]
    assert scores[0].equals(scores[1])


@pytest.mark.parametrize(
    "spelling", ["{}", "{}.0", "{}-01-20", "20/01/{}", "20 January {}", "0.{}", "c. {}"]
)
def test_years_and_dates_are_not_taken_as_categories_in_silence(corpus, spelling):
    when = (corpus.metadata["year"].astype(int) // 4 * 4).map(spelling.format)
    with pytest.warns(UserWarning, match="'when' holds years, dates or numbers"):
        td.evaluate(relabelled(corpus, when=when), "when", "jsd", pairs=100)

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import textdiss as td


def with_years(corpus, years):
    return replace(corpus, metadata=corpus.metadata.assign(year=years))


def on_a_line(years, points, **columns):
    """A corpus of some dates, and the distances between some points."""
    corpus = td.read_corpus(pd.DataFrame({"text": "a b", "year": years, **columns}))
    gaps = np.abs(np.subtract.outer(points, points))
    return corpus, pd.DataFrame(gaps, corpus.ids, corpus.ids)


@pytest.fixture(scope="module")
def between_addresses(union):
    return td.pairwise(union, "cosine_delta")


@pytest.mark.parametrize("moment", [1929.5, 1964.5])
def test_a_planted_break_is_found(brown_and_lob, moment):
    """American texts come before it and British ones after, all of one real year."""
    rng = np.random.default_rng(0)
    years = np.sort(rng.integers(1900, 2000, 500))
    brown, lob = (rng.permutation(ids) for ids in np.reshape(brown_and_lob.ids, (2, 500)))
    result = td.drift(with_years(brown_and_lob.select(np.where(years < moment, brown, lob)), years))
    earliest, latest = result.fastest_interval
    assert result.p_value < 0.01 and abs(result.fastest - moment) <= 2
    assert earliest <= moment <= latest and latest - earliest < 20
    assert result.pace.loc[moment, "low"] > 0
    assert result.fastest == result.pace["change"].idxmax()


@pytest.mark.parametrize("shuffled", ["texts", "presidents"])
@pytest.mark.simulation
def test_shuffled_years_seldom_show_a_change(union, between_addresses, shuffled):
    rng, years = np.random.default_rng(0), union.metadata["year"]
    presidents, _ = pd.factorize(union.metadata["president"])
    starts = years.groupby(presidents).min().to_numpy()
    named = []
    for seed in range(60):
        moved = years + (rng.permutation(starts) - starts)[presidents]
        corpus = with_years(union, rng.permutation(years) if shuffled == "texts" else moved)
        result = td.drift(corpus, "year", "president", between_addresses, draws=99, seed=seed)
        named.append(result.p_value <= 0.05)
        assert named[-1] != ("no clear change" in repr(result))
    assert np.mean(named) <= 0.12


def test_the_addresses_grow_apart_and_never_level_off(union):
    result = td.drift(union)
    assert (result.p_value, result.unit, result.curve_measure) == (
        0.001,
        "president",
        "burrows_delta",
    )
    assert result.curve["high"].iloc[0] < result.curve["low"].iloc[-1]
    assert result.curve["distance"].is_monotonic_increasing
    sizes = union.metadata["president"].value_counts()
    assert result.curve["pairs"].sum() == (len(union) ** 2 - (sizes**2).sum()) / 2


@pytest.mark.parametrize("years", [np.arange(80), np.r_[0:40, 48:88]], ids=["even", "with a gap"])
@pytest.mark.simulation
def test_steady_change_has_no_fastest_moment(brown_and_lob, years):
    """Each text draws its words from a mixture of two genres, which shifts evenly with time."""
    genres = brown_and_lob.keep(most_frequent=2000).pool("genre")
    first, last = (own / own.sum() for own in genres.counts[:2].toarray())
    chances = first + np.outer(years / years.max(), last - first)
    rng, results = np.random.default_rng(0), []
    for _ in range(10):
        counts = pd.DataFrame(rng.multinomial(2000, chances), columns=genres.vocabulary)
        results.append(td.drift(with_years(td.Corpus.from_counts(counts), years), draws=99))
    assert all(result.p_value == 0.01 for result in results)
    assert sum(result.fastest is not None for result in results) <= 1


def test_the_results_are_those_of_a_plain_calculation():
    years = np.arange(40)
    points = np.random.default_rng(0).normal(years / 20)
    corpus, distances = on_a_line(years, points)
    result, table = td.drift(corpus, measure=distances, span=10), distances.to_numpy()
    assert result.effect == pytest.approx(np.corrcoef(years, points)[0, 1] ** 2)
    within = (table[10:20, 10:20].sum() + table[20:30, 20:30].sum()) / (2 * 10 * 9)
    assert result.pace.loc[19.5, "change"] == pytest.approx(table[10:20, 20:30].mean() - within)
    assert result.pace.index[[0, -1]].tolist() == [5.5, 33.5]

    corpus, gaps = on_a_line(years, years)
    curve = td.drift(corpus, measure=gaps).curve
    assert curve["distance"].tolist() == pytest.approx(curve.index.tolist())


def test_writers_whose_careers_overlap_are_compared_with_themselves():
    authors, years = np.repeat(np.arange(6), 10), np.tile(np.arange(1850, 1860), 6)
    corpus, distances = on_a_line(years, 1000 * authors + years, author=authors)
    result = td.drift(corpus, unit="author", measure=distances)
    assert (result.effect, result.p_value) == pytest.approx((1, 0.001))


def test_dates_give_what_their_years_do():
    written = ["c. 1850", "1 Jan 1851", "1852-01-01", " 1853? ", 1854, "1855.0", "[1856]"]
    results = [
        td.drift(c, measure=d)
        for c, d in (on_a_line(y, range(7)) for y in (written, range(1850, 1857)))
    ]
    assert results[0].times.tolist() == list(range(1850, 1857))
    assert repr(results[0]) == repr(results[1])


def test_a_column_of_dates_is_found_if_there_is_none_of_years():
    corpus, distances = on_a_line(range(1850, 1857), range(7), Date=range(1950, 1957))
    assert td.drift(corpus, measure=distances).times.min() == 1850
    dated = td.Corpus.from_texts(corpus.texts, corpus.metadata[["Date"]])
    assert td.drift(dated, measure=distances).times.min() == 1950


@pytest.mark.parametrize(
    ("last", "message"),
    [
        ("n.d.", "Left out for having no year or date in 'year': '7'"),
        (None, "Left out for having no year or date"),
        ("03/04/1860", "whether the day or the month comes first"),
        (9999, "far from all the others for '7', of which the first was read as 9999"),
        (18264, "taken for a spreadsheet's serial numbers"),
        ("Spring 1860", "Only the year could be read in 'year' for '7'"),
    ],
)
def test_a_doubtful_date_is_named(last, message):
    corpus, distances = on_a_line([*range(1850, 1857), last], range(8))
    with pytest.warns(UserWarning, match=message):
        td.drift(corpus, measure=distances)


@pytest.mark.parametrize(
    ("years", "options", "message"),
    [
        ([1850] * 4, {}, "same 'year'"),
        (list("abcd"), {}, "holds no years.*use compare_groups"),
        ([1850, 1851, 1852, "3/4/53"], {}, "Cannot read 'year' .* '3/4/53'"),
        (["3/4/1850", "5/2/1850", "6/7/1850", "9/8/1850"], {}, "day or the month comes first"),
        ([1850, 1851, 1852], {}, "It takes 4 dated texts, and there are 3"),
        (range(4), {"unit": "author"}, "pass unit=False"),
        (range(4), {"span": 0}, "span must be"),
    ],
)
def test_what_cannot_show_a_change_is_refused(years, options, message):
    corpus, distances = on_a_line(list(years), range(len(years)), author="Jay")
    with pytest.raises(ValueError, match=message):
        td.drift(corpus, measure=distances, **options)


def test_it_says_when_no_p_value_could_be_small():
    corpus, distances = on_a_line(range(4), range(4))
    with pytest.warns(UserWarning, match="too few texts"):
        result = td.drift(corpus, measure=distances)
    with pytest.raises(ValueError, match="longer span"):
        td.plots.pace(result)


def test_passages_are_separate_evidence_only_within_one_text(addresses):
    passages = td.read_corpus(addresses.iloc[::30], window=500)
    assert td.drift(passages).unit == "source"
    one = passages.select(passages.metadata.query("year == year.max()").index)
    assert td.drift(one, by="start").unit is None

import tracemalloc
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import cdist

import textdiss as td


def labelled(**columns):
    """A corpus that matters only for its metadata."""
    table = pd.DataFrame({name: list(cells) for name, cells in columns.items()})
    ids = [f"t{k}" for k in range(len(table))]
    return td.read_corpus(table.assign(id=ids, text=[f"a b {i} {i}" for i in ids]))


def table_of(corpus, values):
    return pd.DataFrame(values, corpus.ids, corpus.ids)


@pytest.mark.filterwarnings("ignore::textdiss.PowerWarning")
@pytest.mark.parametrize(
    ("distances", "pseudo_f", "p_value"),
    [
        ([[0, 1, 1, 4], [1, 0, 3, 2], [1, 3, 0, 3], [4, 2, 3, 0]], 2.0, 0.68),
        ([[0, 1, 5, 4], [1, 0, 3, 2], [5, 3, 0, 3], [4, 2, 3, 0]], 4.4, 0.345),
    ],
)
def test_it_gives_the_values_that_scikit_bio_publishes(distances, pseudo_f, p_value):
    """They are in its tests of PERMANOVA, which were checked against vegan's adonis."""
    corpus = labelled(group="AABB")
    result = td.compare_groups(corpus, "group", measure=table_of(corpus, distances))
    assert result.pseudo_f == pytest.approx(pseudo_f)
    assert result.p_value == pytest.approx(p_value, abs=0.05)


def test_on_a_line_it_is_an_analysis_of_variance_and_levenes_test():
    groups = np.repeat(list("ABC"), 30)
    points = np.random.default_rng(0).normal(0.4 * (groups == "A"), 1 + 0.3 * (groups == "B"))
    corpus, parts = labelled(group=groups), points.reshape(3, 30)
    distances = table_of(corpus, np.abs(points[:, None] - points))
    result = td.compare_groups(corpus, "group", measure=distances, draws=9999)
    assert result.pseudo_f == pytest.approx(stats.f_oneway(*parts).statistic)
    assert result.effect == pytest.approx(parts.mean(axis=1).var() / points.var())
    assert result.chance_effect == pytest.approx(2 / 89, rel=0.05)
    assert result.p_value == pytest.approx(stats.f_oneway(*parts).pvalue, abs=0.02)
    levene = stats.levene(*parts, center="mean").pvalue
    assert result.spread_p_value == pytest.approx(levene, abs=0.02)


@pytest.mark.parametrize("sizes", [[3] * 30, [40, 30, 3, 3, 4, 5], [30, 30, 30]])
def test_groups_of_any_sizes_have_the_plain_effect_and_spreads(sizes):
    rng = np.random.default_rng(0)
    groups = rng.permutation(np.repeat([f"g{k:02}" for k in range(len(sizes))], sizes))
    points, corpus = pd.DataFrame(rng.normal(size=(len(groups), 3))), labelled(g=groups)
    result = td.compare_groups(corpus, "g", measure=table_of(corpus, cdist(points, points)))
    squares = np.square(points - points.groupby(groups).transform("mean")).sum(axis=1)
    assert result.effect == pytest.approx(1 - squares.mean() / points.var(ddof=0).sum())
    assert result.chance_effect == pytest.approx((len(sizes) - 1) / (len(groups) - 1), rel=0.06)
    spreads = np.sqrt(squares).groupby(groups).mean() * np.sqrt(sizes / np.subtract(sizes, 1))
    assert result.groups["spread"].tolist() == pytest.approx(spreads.tolist())


@pytest.mark.parametrize(("call", "tables"), [(td.compare_groups, 1.5), (td.drift, 2)])
def test_many_texts_take_little_more_memory_than_their_table(call, tables):
    n = 3000
    corpus = labelled(g=np.arange(n) % 2 if call is td.compare_groups else np.arange(n) % 5)
    call(corpus.select(corpus.ids[:100]), "g", measure="jaccard")  # loads the compiled loops
    tracemalloc.start()
    call(corpus, "g", measure="jaccard", draws=20)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < tables * 8 * n**2


@pytest.mark.parametrize("call", [td.compare_groups, td.drift])
def test_too_many_texts_are_refused_before_the_units_are_sought(call, monkeypatch):
    monkeypatch.setattr(td.limits, "MAX_MATRIX_TEXTS", 10)
    with_one_unit = labelled(g=[0, 1] * 6, u="a" * 12)
    with pytest.raises(ValueError, match="12 texts are over the limit of 10.*corpus.pool"):
        call(with_one_unit, "g", "u")


def test_a_table_of_distances_is_left_as_it_was():
    corpus = labelled(g=[0, 1] * 6)
    table = table_of(corpus, cdist(*[np.arange(12.0)[:, None]] * 2))
    before = table.copy()
    for call in (td.compare_groups, td.drift):
        call(corpus, "g", measure=table)
    assert table.equals(before)


def test_a_unit_counts_once_as_the_centre_of_its_texts():
    units = np.repeat(np.arange(8), [1, 9, 2, 3, 1, 4, 2, 6])
    points = np.random.default_rng(1).normal(size=(len(units), 3)) + 0.5 * (units[:, None] < 4)
    corpus = labelled(group=units < 4, unit=units)
    distances = table_of(corpus, cdist(points, points))
    result = td.compare_groups(corpus, "group", "unit", distances, draws=9999)

    centres = pd.DataFrame(points).groupby(units).mean().to_numpy()
    centres = centres - centres.mean(axis=0)
    effects = np.array([
        8 * (centres[list(half)].mean(axis=0) ** 2).sum() / (centres**2).sum()
        for half in combinations(range(8), 4)
    ])  # fmt: skip
    assert result.effect == pytest.approx(effects[0])
    assert result.p_value == pytest.approx(np.mean(effects >= effects[0] - 1e-12), abs=0.02)
    assert result.least_p_value == pytest.approx(2 / 70)
    assert result.groups[["texts", "units"]].to_numpy().tolist() == [[13, 4], [15, 4]]


def test_a_unit_in_both_groups_is_compared_with_itself():
    corpus = labelled(genre=["play", "novel"] * 8, author=np.repeat(np.arange(8), 2))
    points = 100 * corpus.metadata["author"].to_numpy(float) + np.tile([0, 1], 8)
    distances = table_of(corpus, np.abs(points[:, None] - points))
    assert td.compare_groups(corpus, "genre", "author", distances).p_value < 0.02
    assert td.compare_groups(corpus, "genre", False, distances).p_value > 0.9


def test_brown_and_lob_differ(brown_and_lob):
    assert td.compare_groups(brown_and_lob, "corpus").p_value == 0.001


def test_a_planted_word_is_a_difference(addresses):
    passages = pd.DataFrame({"text": addresses["text"].str[3000:6000]}).query("text != ''")
    is_planted = np.random.default_rng(0).permutation(len(passages)) % 2 == 0
    passages["planted"] = is_planted
    assert td.compare_groups(td.read_corpus(passages), "planted", measure="jsd").p_value > 0.05
    passages.loc[is_planted, "text"] += " quagga" * 10
    assert td.compare_groups(td.read_corpus(passages), "planted", measure="jsd").p_value < 0.01


@pytest.mark.simulation
def test_random_labels_of_presidents_are_rejected_at_the_nominal_rate(union, random_halves):
    passages = union.passages(1000)
    openings = passages.select(passages.metadata.query("start == 0").index).keep(most_frequent=500)
    distances = td.pairwise(openings)

    def rejections(unit, splits):
        results = [
            td.compare_groups(corpus, "half", unit, distances, draws=99, seed=seed)
            for seed, corpus in enumerate(random_halves(openings, "president", splits))
        ]
        return np.mean([[r.p_value <= 0.05, r.spread_p_value <= 0.05] for r in results], axis=0)

    assert rejections(None, 600) == pytest.approx([0.05, 0.05], abs=0.03)
    assert rejections(False, 30)[0] > 0.8


@pytest.mark.parametrize("sizes", [[3] * 20, [3, 40]])
@pytest.mark.simulation
def test_small_random_groups_seldom_differ_in_spread(union, sizes):
    distances, rng = td.pairwise(union, "jsd"), np.random.default_rng(0)
    groups, p_values = np.repeat(np.arange(len(sizes)), sizes), []
    for _ in range(60):
        some = union.select(rng.choice(union.ids, len(groups), replace=False))
        some = replace(some, metadata=some.metadata[[]].assign(g=groups))
        p_values.append(td.compare_groups(some, "g", measure=distances, draws=39).spread_p_value)
    assert np.mean(np.array(p_values) <= 0.05) <= 0.1


@pytest.mark.parametrize(("shift", "scale"), [(20, 1), (0, 1.5), (20, 1.5)])
def test_spread_is_told_from_position(shift, scale):
    first, second = np.random.default_rng(0).normal(size=(2, 15, 50))
    points, corpus = np.vstack([first, shift + scale * second]), labelled(g="A" * 15 + "B" * 15)
    result = td.compare_groups(corpus, "g", measure=table_of(corpus, cdist(points, points)))
    assert (result.spread_p_value < 0.05) == (scale > 1) == ("differ in spread" in repr(result))


def test_passages_test_two_texts(addresses):
    passages = td.read_corpus(addresses.query("year in [1906, 1907]"), window=500)
    assert td.compare_groups(passages, "source").p_value < 0.01


@pytest.mark.parametrize("measure", ["jsd", td.NESS(500), lambda x, y: abs(x - y).sum()])
def test_it_takes_any_measure_and_any_order_of_the_texts(union, where, measure):
    some = where(union, "year >= 1953")
    results = [
        td.compare_groups(corpus, "Party", "President", measure)
        for corpus in (some, some.select(some.ids[::-1]))
    ]
    assert results[0].p_value == results[1].p_value
    assert 0 < results[0].effect == pytest.approx(results[1].effect)


def test_it_says_when_no_p_value_could_be_small():
    with pytest.warns(UserWarning, match="too few texts .* least possible is 0.1"):
        result = td.compare_groups(labelled(group="AAABBB"), "group", measure="jsd")
    assert "could not have been below 0.1" in repr(result)


def test_names_stay_text_in_a_notebook():
    page = td.compare_groups(labelled(g=["<b>", "$x$"] * 5), "g", measure="jsd")._repr_html_()
    assert "&lt;b&gt;" in page and "tex2jax_ignore" in page


def test_a_bad_table_of_distances_is_refused():
    corpus = labelled(group="AAAABBBB")
    good = td.pairwise(corpus)
    for table, message in [
        (good.iloc[1:], "lacks a row or a column for 't0'"),
        (good.assign(t0=np.nan), "full and symmetric"),
        (good * 0, "do not differ"),
    ]:
        with pytest.raises(ValueError, match=message):
            td.compare_groups(corpus, "group", measure=table)
    with pytest.raises(ValueError, match="draws must be a whole number, at least 20"):
        td.compare_groups(corpus, "group", draws=5)


@pytest.mark.parametrize("call", [td.compare_groups, td.keywords])
class TestMessages:
    @pytest.mark.parametrize(
        ("columns", "message"),
        [
            ({"g": ["A", "a ", "A", "A"]}, "Every text that has one 'g' has 'A'"),
            ({"g": "AAAB"}, "a group has only one text: 'B'"),
            ({"g": "AABB", "u": "xyzz"}, "a group has only one 'u': 'B'"),
            ({"h": "AABB"}, "has no column 'g'"),
        ],
    )
    def test_too_few_groups_are_an_error(self, call, columns, message):
        with pytest.raises(ValueError, match=message):
            call(labelled(**columns), "g", "u" if "u" in columns else None)

    @pytest.mark.filterwarnings("ignore::textdiss.PowerWarning")
    @pytest.mark.parametrize(
        ("last", "message"),
        [
            (" ", "having no 'g': 't10'"),
            (["A", "B"], "having more than one 'g': 't10'"),
            ("C", "only one text: 'C'"),
        ],
    )
    def test_what_cannot_take_part_is_named_and_left_out(self, call, last, message):
        corpus = labelled(g=[*"AAAAABBBBB", last])
        with pytest.warns(UserWarning, match=message):
            result = call(corpus, "g")
        assert repr(result) == repr(call(corpus.select(corpus.ids[:-1]), "g"))

    def test_overlapping_passages_are_left_out(self, call, addresses):
        passages = td.read_corpus(addresses.tail(2), window=500, step=250)
        with pytest.warns(td.LeftOutWarning, match="passages that overlap"):
            found = call(passages, "source")
        assert repr(found) == repr(call(td.read_corpus(addresses.tail(2), window=500), "source"))

    def test_a_column_that_is_there_twice_is_refused(self, call):
        corpus = labelled(g="AABB", h="ABAB")
        with pytest.raises(ValueError, match="more than one column called 'g'"):
            call(replace(corpus, metadata=corpus.metadata.set_axis(["g", "g"], axis=1)), "g")

    def test_labels_in_place_of_a_name_are_refused(self, call):
        corpus = labelled(g="AABB")
        with pytest.raises(TypeError, match="name of one metadata column"):
            call(corpus, corpus.metadata["g"])

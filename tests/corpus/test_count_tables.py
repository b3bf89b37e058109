import csv

import numpy as np
import pandas as pd
import pytest
from scipy import sparse

import textdiss as td
from textdiss.measures.names import MEASURES
from textdiss.measures.profiles import DISTANCES, TRANSFORMS

FRAME = pd.DataFrame({"sea": [0, 2], "NA": [1, 0], "the": [3, 1000]}, ["007", "b"])


def as_frame(corpus):
    return pd.DataFrame(corpus.counts.toarray(), corpus.ids, corpus.vocabulary)


def assert_is_the_frame(corpus):
    assert as_frame(corpus).to_dict() == FRAME.to_dict() and not corpus.relative
    assert corpus.vocabulary == ["the", "sea", "NA"] and corpus.lengths.tolist() == [4, 1002]


@pytest.mark.parametrize(
    "frame",
    [
        FRAME,
        FRAME.astype(float),
        FRAME.astype("Int64"),
        FRAME.astype(pd.SparseDtype(int, 0)),
        FRAME.reset_index(names="doc_id"),
        FRAME.T.reset_index(names="word"),
    ],
)
def test_a_frame_is_texts_by_words(frame):
    assert_is_the_frame(td.Corpus.from_counts(frame))


@pytest.mark.parametrize("kind", [sparse.csr_matrix, sparse.coo_array, np.array])
@pytest.mark.parametrize("words", [FRAME.columns, {"the": 2, "sea": 0, "NA": 1}])
def test_a_matrix_takes_a_vocabulary_and_is_left_as_it_was(kind, words):
    matrix = kind(FRAME.to_numpy())
    assert_is_the_frame(td.Corpus.from_counts(matrix, vocabulary=words, ids=FRAME.index))
    assert np.array_equal(sparse.csr_matrix(matrix).toarray(), FRAME)


@pytest.mark.parametrize(
    "content",
    [
        FRAME.to_csv(),
        "Word counts\n\n" + FRAME.to_csv(sep=";", index_label="text"),
        FRAME.to_csv(sep="\t", index_label=False),
        FRAME.replace(0, np.nan).to_csv(),
        FRAME.reset_index(names="doc_id").to_csv(),
        FRAME.T.to_csv(index_label="Word"),
    ],
)
def test_so_is_a_file(save, content):
    assert_is_the_frame(td.Corpus.from_counts(save("t.csv", content)))


@pytest.mark.parametrize("cell", ['"1,000"', "1.000", "many"])
def test_a_cell_that_could_be_misread_is_named(save, cell):
    with pytest.raises(ValueError, match="t.csv has .* for 'b' under 'the'"):
        td.Corpus.from_counts(save("t.csv", FRAME.to_csv().replace("1000", cell)))


def test_ids_are_not_taken_for_words(save):
    numbered = FRAME.set_axis([101, 102]).reset_index(names="id")
    for counts in (numbered, numbered.set_axis(range(500, 502)), save("t.csv", numbered.to_csv())):
        assert td.Corpus.from_counts(counts).lengths.tolist() == [4, 1002]
    assert td.Corpus.from_counts(save("t.csv", "the,file\n3,a\n4,b\n")).ids == ["a", "b"]
    with pytest.raises(ValueError, match="first column of .*t.csv, 'sea', holds numbers"):
        td.Corpus.from_counts(save("t.csv", FRAME.to_csv(index=False)))


@pytest.mark.parametrize("heading", ["document", "Doc", "text", "text_id"])
def test_numbers_after_rs_row_numbers_may_be_ids(save, heading):
    path = save("t.csv", f'"","{heading}","the","sea"\n"1",1801,4,2\n"7",1805,3,1\n')
    for counts in (path, pd.read_csv(path), pd.read_csv(path, index_col=0)):
        corpus = td.Corpus.from_counts(counts)
        assert (corpus.ids, corpus.vocabulary) == (["1801", "1805"], ["the", "sea"])


def test_a_heading_for_ids_may_be_a_word(save):
    for first, rows in [("", "a,1,4\nb,2,3"), ("", "1,2,4\n2,2,3"), ("id", "1,1,4\n2,2,3")]:
        corpus = td.Corpus.from_counts(save("t.csv", f"{first},document,the\n{rows}\n"))
        assert corpus.vocabulary == ["the", "document"]


WIDE = pd.DataFrame({"the": [5, 3, 9], "total": [2, 4, 1], "a": [1, 1, 7]}, list("xyz"))


@pytest.mark.parametrize(
    "table",
    [
        WIDE.assign(Razem=WIDE.sum(axis=1))[["the", "Razem", "total", "a"]],
        WIDE.assign(Tokens=[100, 200, 300]),
        WIDE.T.assign(All=WIDE.sum()).T.pipe(lambda rows: rows.assign(All=rows.sum(axis=1))),
        WIDE.assign(Sum=WIDE.sum(axis=1)).T.rename_axis("word"),
    ],
)
def test_a_total_is_no_word_and_no_text(save, table):
    for counts in (table, save("t.csv", table.to_csv())):
        with pytest.warns(td.LeftOutWarning, match="as a total"):
            assert as_frame(td.Corpus.from_counts(counts)).to_dict() == WIDE.to_dict()


def test_a_few_counts_may_add_up_by_chance():
    table = pd.DataFrame({"the": [2, 4], "of": [1, 3], "a": [1, 1]}, ["x", "y"])
    assert td.Corpus.from_counts(table).lengths.tolist() == [4, 8]
    assert "all" in td.Corpus.from_counts(table.assign(all=[9, 20])).vocabulary


def test_distances_are_not_frequencies(save, tmp_path):
    table = '"X1.a" "b" "c"\n"1-a" 0 1.2 0.8\n"b" 1.2 0 1.1\n"c" 0.8 1.1 0\n'
    for name in ("distance_table_100mfw_0c.txt", "renamed.txt"):
        with pytest.raises(ValueError, match=f"{name}.*distances"):
            td.read_corpus(save(name, table))


@pytest.mark.parametrize(
    ("counts", "options", "cause"),
    [
        (FRAME / 8, {}, "'NA' in '007' is 0.125.*relative=True"),
        (FRAME.replace(0, np.nan), {}, "'sea' in '007' is nan"),
        (FRAME.assign(author="Al"), {}, "'author' does not hold numbers"),
        (FRAME.set_axis(["a", "b", "a"], axis=1), {}, "Duplicate words: 'a'"),
        (FRAME.to_numpy(), {}, "needs vocabulary="),
        (FRAME.to_numpy().T, {"vocabulary": FRAME.columns}, "Texts go in rows"),
    ],
)
def test_bad_counts_are_named(counts, options, cause):
    with pytest.raises(ValueError, match=cause):
        td.Corpus.from_counts(counts, **options)


@pytest.fixture(scope="module")
def counted(addresses):
    return td.read_corpus(addresses.iloc[:12])


@pytest.fixture(scope="module")
def percentages(counted):
    return 100 * as_frame(counted).div(counted.lengths, axis=0)


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("table_with_frequencies.txt", {"sep": " ", "index_label": False}),
        ("renamed.txt", {"sep": "\t", "index_label": False}),
        ("table_with_frequencies.csv", {"sep": ";", "decimal": ",", "quoting": csv.QUOTE_MINIMAL}),
    ],
)
def test_stylos_table_gives_the_delta_of_its_texts(counted, percentages, save, name, options):
    table = percentages.iloc[:, :800].T.to_csv(**{"quoting": csv.QUOTE_NONNUMERIC, **options})
    corpus = td.read_corpus(save(name, table), name_pattern="{year}-{}")
    assert corpus.relative and corpus.metadata.columns.tolist() == ["year"]
    delta = td.BurrowsDelta(100)
    assert np.allclose(td.pairwise(corpus, delta), td.pairwise(counted, delta), atol=1e-10)
    assert np.allclose(td.pairwise(counted, delta, other=corpus), td.pairwise(counted, delta))


def test_a_few_rates_do_not_show_what_they_are_out_of():
    per_thousand = pd.DataFrame({"upon": [3.3, 0.2], "to": [40.0, 35.0]})
    assert td.Corpus.from_counts(per_thousand, relative=1000).counts[0, 0] == pytest.approx(0.04)
    with pytest.warns(UserWarning, match="taken to be out of 100"):
        td.Corpus.from_counts(per_thousand, relative=True)
    with pytest.raises(ValueError, match="add up to 43.3, over 1"):
        td.Corpus.from_counts(per_thousand, relative=1)


def test_a_measure_gives_its_value_on_the_counts_or_says_that_it_needs_them(counted, percentages):
    corpus, refused = td.Corpus.from_counts(percentages, relative=True), set()
    profiles = [f"{transform}+{distance}" for transform in TRANSFORMS for distance in DISTANCES]
    for name in {*MEASURES, *profiles} - {"euclidean", "manhattan", "angular"}:
        try:
            found = td.pairwise(corpus, name)
        except ValueError as error:
            assert "needs counts" in str(error)
            refused.add(name)
        else:
            # Rounding can part two counts that were tied, which moves their ranks a little.
            assert np.allclose(found, td.pairwise(counted, name), rtol=1e-3), name
    assert refused >= {"length", "weighted_jsd", "rarefied_jsd", "style", "city", "rx+icos"}
    assert refused.isdisjoint({"jsd", "jaccard", "cosine_delta", "ra+city", "icos"})


def test_so_do_the_other_calls(counted, percentages, tmp_path):
    td.Corpus.from_counts(percentages, counted.metadata, relative=True).save(tmp_path / "c")
    corpus, pair = td.Corpus.load(tmp_path / "c"), counted.ids[:2]
    for measure in ("jsd", "jaccard", "cosine_delta"):
        found, expected = (td.explain(c, *pair, measure).sort_index() for c in (corpus, counted))
        pd.testing.assert_frame_equal(found, expected, atol=1e-6)
    assert "length" not in td.evaluate(corpus, "president", pairs=50)["measure"].tolist()
    for call in (
        lambda: td.redraw(corpus, 10),
        lambda: td.pair_test(corpus, *pair),
        lambda: td.fit(corpus, "president"),
        lambda: td.alpha_sweep(corpus, [pair], [1], weighted=True),
        lambda: corpus.pool("president"),
    ):
        with pytest.raises(ValueError, match="needs counts"):
            call()


def test_rarefying_takes_no_length_from_relative_frequencies(counted, percentages):
    reference = td.Corpus.from_counts(percentages, relative=True)
    with pytest.raises(ValueError, match="needs counts"):
        td.pairwise(counted, td.Rarefied("jsd", reference=reference))

"""A corpus keeps its text: through cutting, taking, pooling, joining and saving."""

import pickle
import re
import tracemalloc
from dataclasses import replace

import numpy as np
import pandas as pd
import pyarrow.parquet as pq
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textdiss as td

pytestmark = pytest.mark.filterwarnings("error::UserWarning")
TEXTS = {
    "a": "The sea, the well-known sea—and the sky!",
    "b": "A tax on “the” sea.",
    "c": "No tax.",
}
AUTHORS = pd.DataFrame({"author": ["Jay", "Eve", "jay"]}, list(TEXTS))


@pytest.fixture
def corpus():
    return td.Corpus.from_texts(TEXTS, AUTHORS)


def assert_same(one, other):
    assert (one.ids, one.vocabulary) == (other.ids, other.vocabulary)
    assert (one.counts != other.counts).nnz == 0 and np.array_equal(one.lengths, other.lengths)
    assert one.metadata.to_dict() == other.metadata.to_dict()
    assert one.texts == other.texts


@pytest.mark.parametrize("options", [{}, {"tokenizer": "paper"}, {"features": td.Characters(2)}])
def test_the_text_is_kept_as_written_unless_that_is_turned_off(options):
    assert td.Corpus.from_texts(TEXTS, **options).texts == TEXTS
    assert td.Corpus.from_texts(TEXTS, keep_text=False, **options).texts is None


def test_files_and_rows_keep_the_text_that_was_counted(save):
    page, rows = save("page.html", "<p>Fish &amp; chips"), save("t.csv", "id,text\nx,\ny,Tea ☕\n")
    with pytest.warns(td.LeftOutWarning):
        corpus = td.read_corpus([page, rows], empty="skip")
    assert {k: text.strip() for k, text in corpus.texts.items()} == {
        "page": "Fish & chips",
        "y": "Tea ☕",
    }
    assert td.read_corpus(page, keep_text=False).texts is None


@pytest.mark.parametrize(
    "cut", [{"window": 300}, {"window": 300, "step": 170, "remainder": "keep"}]
)
@pytest.mark.parametrize(
    "reading",
    [
        {},
        {"tokenizer": "punctuated"},
        {"tokenizer": str.split},
        {"features": td.Characters(3)},
        {"features": td.Elastigrams(2, 3)},
    ],
)
def test_passages_are_what_a_window_gives(addresses, reading, cut):
    two = addresses.iloc[:2]
    assert_same(
        td.read_corpus(two, **reading).passages(**cut), td.read_corpus(two, **reading, **cut)
    )


def test_passages_are_embedded_as_their_texts_were():
    later = td.Corpus.from_texts(TEXTS, embed=True).passages(2)
    assert np.allclose(later.vectors, td.Corpus.from_texts(TEXTS, embed=True, window=2).vectors)


@given(
    st.lists(st.sampled_from(["Sea,", "well-known", "你好", "1999", "“no”"]), min_size=1).filter(
        lambda words: set(words) != {"1999"}
    ),
    st.integers(1, 3),
    st.integers(1, 3),
    st.sampled_from(["unicode", "punctuated"]),
)
def test_passages_of_passages_are_those_of_the_text(words, window, times, tokenizer):
    whole = td.Corpus.from_texts({"t": " ".join(words)}, tokenizer=tokenizer)
    longer = whole.passages(window * times, remainder="keep")
    expected = whole.passages(window, remainder="keep")
    assert_same(longer.passages(window, remainder="keep"), expected)
    assert longer.pool("source").texts == whole.texts
    assert_same(longer.pool("source").passages(window, remainder="keep"), expected)


def test_select_pool_and_keep_carry_the_text(corpus):
    assert list(corpus.select(["c", "a"]).texts.items()) == [("c", TEXTS["c"]), ("a", TEXTS["a"])]
    assert corpus.pool("author").texts == {"Jay": f"{TEXTS['a']}\n\nNo tax.", "Eve": TEXTS["b"]}
    apart = corpus.passages(2).select(["a:0", "a:2", "a:6"]).pool("source")
    assert apart.texts == {"a": "The sea, the well-known\n\nsea—and the"}

    few = corpus.keep(words=["tax", "sea"])
    assert few.texts == TEXTS
    assert_same(few.passages(2), corpus.passages(2).keep(words=few.vocabulary))


def test_the_text_outlasts_new_metadata_but_not_new_counts(corpus):
    assert replace(corpus, metadata=corpus.metadata.assign(year=1800)).texts == TEXTS
    assert replace(corpus, counts=2 * corpus.counts).texts is None
    assert td.redraw(corpus, 5).texts is None


def test_what_cannot_be_cut_says_why(corpus):
    with pytest.raises(ValueError, match="has only counts"):
        td.datasets.ntrex().passages(100)
    with pytest.raises(ValueError, match="overlap"):
        corpus.passages(2, step=1).passages(1)
    for window in (0, 2.5, None):
        with pytest.raises(ValueError, match="window must be"):
            corpus.passages(window)


def test_a_file_has_no_text_unless_asked_and_then_only_its_own(corpus, tmp_path):
    path, part = tmp_path / "c.parquet", corpus.passages(2).select(["a:0", "b:0"])
    part.save(path)
    assert td.Corpus.load(path).texts is None and "text" not in pq.read_schema(path).names
    with pytest.raises(ValueError, match="no text to keep"):
        td.Corpus.load(path).save(path, keep_text=True)

    part.save(path, keep_text=True)
    assert pq.read_table(path)["text"].to_pylist() == [b"The sea,", b"A tax"]
    assert_same(td.Corpus.load(path), part)
    assert_same(td.Corpus.load(path).passages(1), part.passages(1))


def test_a_tokeniser_of_ones_own_does_not_keep_a_corpus_out_of_a_cache():
    words = re.compile(r"\w+")
    corpus = td.Corpus.from_texts(TEXTS, tokenizer=lambda text: words.findall(text))
    assert td.cached(lambda texts: len(texts))(corpus) == 3
    stored = pickle.loads(pickle.dumps(corpus))
    assert stored.texts == TEXTS
    with pytest.raises(ValueError, match="tokeniser of your own"):
        stored.passages(2)


def test_a_cache_tells_two_orders_of_the_same_words_apart():
    first_passage = td.cached(lambda corpus: corpus.passages(1).texts["t:0"])
    found = [first_passage(td.Corpus.from_texts({"t": text})) for text in ("a b", "b a")]
    assert found == ["a", "b"]


@pytest.mark.parametrize("cut", [{}, {"window": 1000, "step": 250}])
def test_the_text_takes_about_its_own_size(addresses, cut):
    texts = {str(k): f"“{text}”" for k, text in enumerate(addresses["text"].tail(5))}

    def held(**options):
        tracemalloc.start()
        corpus = td.Corpus.from_texts(texts, **cut, **options)
        size = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
        del corpus
        return size

    held()  # fills the tokeniser's cache
    assert held() - held(keep_text=False) < 1.2 * sum(map(len, texts.values()))


def test_a_concatenation_is_the_texts_read_together(addresses):
    parts = [td.read_corpus(addresses.iloc[rows]) for rows in ([0], [1, 2], [3])]
    assert_same(td.concat(parts), td.read_corpus(addresses.iloc[:4]))
    both = td.concat({"early": parts[0], "late": parts[1]}, name="when")
    assert both.metadata["when"].tolist() == ["early", "late", "late"]
    assert_same(both.passages(500), td.concat([both.select([i]).passages(500) for i in both.ids]))


def test_clashing_ids_and_sources_are_told_apart(corpus):
    other = td.Corpus.from_texts({"a": "Other words"}, pd.DataFrame({"Author": "Al"}, ["a"]))
    both = td.concat({"x": corpus.select(["c", "a"]), "y": other})
    assert both.metadata.to_dict("index") == {
        "x/c": {"author": "jay", "corpus": "x"},
        "x/a": {"author": "Jay", "corpus": "x"},
        "y/a": {"author": "Al", "corpus": "y"},
    }
    assert both.texts["y/a"] == "Other words"
    cut = td.concat([corpus.passages(2), other.passages(2)])
    assert cut.pool("source").ids == ["0/a", "0/b", "0/c", "1/a"]


def test_what_only_some_corpora_have_is_left_out_aloud(corpus):
    counted = td.Corpus.from_counts({"z": {"sea": 2}})
    with pytest.warns(td.LeftOutWarning, match="running text"):
        assert td.concat([corpus, counted]).texts is None
    stories = td.datasets.ntrex()
    halves = [stories.select(stories.ids[:60]), stories.select(stories.ids[60:])]
    assert np.array_equal(td.concat(halves).vectors, stories.vectors)
    with pytest.warns(td.LeftOutWarning, match="vectors"):
        assert td.concat([stories, counted]).vectors is None


def test_corpora_that_were_counted_differently_are_not_joined(corpus):
    for other, cause in [
        (td.Corpus.from_texts(TEXTS, tokenizer="paper"), "tokenised differently"),
        (td.Corpus.from_texts(TEXTS, features=td.Characters(3)), "different features"),
        (td.Corpus.from_counts({"z": {"sea": 1.0}}, relative=1), "relative frequencies"),
        (corpus.keep(2), "cut down to different words"),
    ]:
        with pytest.raises(ValueError, match=cause):
            td.concat([corpus, other])
    with pytest.raises(ValueError, match="already has a column 'Author'"):
        td.concat({"x": corpus}, name="Author")
    for wrong in ([], corpus, ["text"]):
        with pytest.raises(TypeError, match="list or a dictionary"):
            td.concat(wrong)

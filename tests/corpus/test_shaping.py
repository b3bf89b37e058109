"""Passages, pools, word lists and character n-grams."""

from collections import Counter
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textdiss as td
from textdiss.text.passages import as_written
from textdiss.text.tokens import punctuated_tokens, unicode_tokens

pytestmark = pytest.mark.filterwarnings("error::UserWarning", "ignore::textdiss.LengthWarning")
TABLE = pd.DataFrame({
    "id": ["a", "b", "c"],
    "text": ["The sea, the grey sea, the sky.", "The tax on the sea.", "A tax, don’t."],
    "author": ["Jay", "Eve", " jay"],
    "born": [1745, 1900, 1745],
    "year": [1787, 1950, 1788],
})  # fmt: skip


@pytest.mark.parametrize(("window", "step"), [(500, None), (500, 200), (100, 700)])
def test_passages_are_the_tokens_from_their_start(addresses, bag, window, step):
    two = addresses.iloc[:2]
    corpus = td.read_corpus(two, window=window, step=step)
    expected = [
        (text_id, start, Counter(tokens[start : start + window]))
        for text_id, tokens in zip(two["id"], map(unicode_tokens, two["text"]), strict=True)
        for start in range(0, len(tokens), step or window)
        if start + window <= len(tokens)
    ]
    origins = corpus.metadata[["source", "start"]].to_numpy()
    assert [(*origin, bag(corpus, row)) for row, origin in enumerate(origins)] == expected
    assert set(corpus.lengths) == {window} and corpus.metadata["president"].notna().all()


def test_a_text_shorter_than_the_window_is_named():
    with pytest.warns(UserWarning, match="shorter than the window of 5 tokens: 'c'"):
        assert td.read_corpus(TABLE, window=5, step=2).ids == ["a:0", "a:2", "b:0"]
    with pytest.raises(ValueError, match="Every text is shorter"):
        td.read_corpus(TABLE, window=50)


def test_a_users_own_source_column_is_not_lost():
    with pytest.warns(UserWarning, match="'source' now begins with 'text_'"):
        corpus = td.read_corpus(TABLE.assign(source="a newspaper"), window=3)
    assert corpus.metadata.loc["b:0", ["text_source", "source"]].tolist() == ["a newspaper", "b"]


@pytest.mark.parametrize(
    "options", [{"window": 0}, {"window": 2.5}, {"step": 5}, {"window": 5, "step": 0}, {"empty": 1}]
)
def test_a_bad_option_is_refused_before_any_file_is_sought(options):
    with pytest.raises(ValueError, match=list(options)[-1]):
        td.read_corpus("nowhere", **options)


def test_too_many_passages_are_refused(monkeypatch):
    monkeypatch.setattr(td.limits, "MAX_ARCHIVE_BYTES", 100)
    with pytest.raises(ValueError, match="over the limit of 100. Take a longer step"):
        td.read_corpus(TABLE, window=3, step=1)


@given(
    st.lists(st.sampled_from(["Sea", "don’t", "你好", "1999", "ทะเล"]), min_size=1),
    st.integers(1, 4),
)
def test_a_passage_as_written_has_the_passages_tokens(words, window):
    text = "\n".join(words)
    tokens = unicode_tokens(text)
    starts = range(len(tokens) - window + 1)
    if starts:
        written = as_written(text, unicode_tokens, len(tokens), starts, window)
        assert list(map(unicode_tokens, written)) == [tokens[k : k + window] for k in starts]


def test_a_pool_is_its_texts_joined(bag):
    corpus = replace(td.read_corpus(TABLE), vectors=np.eye(3), embed=td.Embedder())
    pooled = corpus.pool("Author")
    assert pooled.metadata.to_dict("index") == {
        "Jay": {"author": "Jay", "born": 1745},
        "Eve": {"author": "Eve", "born": 1900},
    }
    assert bag(pooled) == bag(" ".join(TABLE["text"][[0, 2]])) and pooled.lengths[0] == 10
    assert pooled.vectors.tolist() == [[0.7, 0, 0.3], [0, 1, 0]]


def test_pooling_names_what_it_leaves_out():
    with pytest.warns(UserWarning, match="texts with no 'author': 'b'"):
        assert td.read_corpus(TABLE.replace("Eve", None)).pool("author").ids == ["Jay"]
    assert td.read_corpus(TABLE, window=2).pool("source").lengths.tolist() == [6, 4, 2]


@pytest.mark.parametrize("keep_text", [True, False])
@pytest.mark.parametrize("features", ["words", td.Characters(3)])
def test_no_pool_counts_a_word_twice(addresses, features, keep_text):
    reading = {"features": features, "keep_text": keep_text, "window": 100}
    assert len(td.read_corpus(addresses.head(2), **reading).pool("source")) == 2
    overlapping = td.read_corpus(addresses.head(2), step=50, **reading)
    with pytest.raises(ValueError, match="passages overlap"):
        overlapping.pool("source")
    assert overlapping.pool("start").lengths.sum() == overlapping.lengths.sum()


@pytest.mark.parametrize("kind", [td.BurrowsDelta, td.CosineDelta])
def test_a_delta_reads_all_the_words_that_were_chosen(addresses, tmp_path, kind):
    some = td.read_corpus(addresses.iloc[100:110])
    some.keep(most_frequent=6000).save(tmp_path / "c.parquet")
    chosen = td.Corpus.load(tmp_path / "c.parquet")
    assert td.pairwise(chosen, kind()).equals(td.pairwise(chosen, kind(6000)))
    assert not td.pairwise(chosen, kind(500)).equals(td.pairwise(chosen, kind(6000)))
    culled = some.keep(without=["the"])
    assert not td.pairwise(culled, kind()).equals(td.pairwise(culled, kind(10**6)))


@pytest.mark.parametrize(
    ("options", "kept"),
    [
        ({"most_frequent": 4}, "the sea tax a"),
        ({"in_share": 2 / 3}, "the sea tax"),
        ({"words": ["Sky", "DON’T", "the"]}, "the don't sky"),
        ({"without": {"The", "absent"}, "most_frequent": 2}, "sea tax"),
    ],
)
def test_keep_chooses_words_and_leaves_the_lengths(bag, options, kept):
    corpus = td.read_corpus(TABLE)
    cut = corpus.keep(**options)
    assert cut.vocabulary == kept.split() and cut.lengths.tolist() == corpus.lengths.tolist()
    assert bag(cut) == {word: n for word, n in bag(corpus).items() if word in kept.split()}


def test_a_word_list_may_be_a_file_and_its_misses_are_named(save):
    words = save("wordlist.txt", "# From stylo\r\n\r\nsea \r\nwhale\r\n", "utf-16")
    with pytest.warns(UserWarning, match="in no text: 'whale'"):
        assert td.read_corpus(TABLE).keep(words=words).vocabulary == ["sea"]


@pytest.mark.parametrize(
    "options", [{"in_share": 50}, {"in_share": 1}, {"most_frequent": 0}, {"words": "the"}]
)
def test_a_choice_of_no_words_is_refused(options):
    with pytest.raises((ValueError, FileNotFoundError), match="in_share|most_frequent|word list"):
        td.read_corpus(TABLE).keep(**options)


def test_corpora_that_were_cut_apart_do_not_pass_as_alike(addresses, tmp_path):
    known, questioned = td.read_corpus(addresses.iloc[:5]), td.read_corpus(addresses.iloc[5:7])
    known.keep(50).save(tmp_path / "c.parquet")
    cut = td.Corpus.load(tmp_path / "c.parquet")
    for one, other in ((questioned, cut), (cut, questioned), (questioned.keep(50), cut)):
        with pytest.raises(ValueError, match="cut down to different words"):
            td.pairwise(one, "jsd", other=other)
    with pytest.raises(ValueError, match="cut down to different words"):
        td.pairwise(questioned, "style", other=cut)
    with pytest.raises(ValueError, match="has its own list of words"):
        td.pairwise(cut, "style")
    alike = td.pairwise(questioned.keep(words=cut.vocabulary), "cosine_delta", other=cut)
    assert np.allclose(alike, td.pairwise(questioned, "cosine_delta", other=cut))


def test_redrawing_a_cut_corpus_keeps_its_frequencies(addresses):
    cut = td.read_corpus(addresses.iloc[:3]).keep(10)
    rates = [c.counts.toarray() / c.lengths[:, None] for c in (cut, td.redraw(cut, 10**6))]
    assert np.allclose(*rates, rtol=0.05)


def test_a_stop_list_may_have_comments_but_must_match(save):
    corpus = td.read_corpus(TABLE)
    assert "the" not in corpus.keep(without=save("stop", "| Stop\nthe  | article\n")).vocabulary
    with pytest.warns(UserWarning, match="No word of the stop list"):
        corpus.keep(without=["the, a"])


def test_characters_are_counted_in_the_text_as_written(bag, tmp_path):
    corpus = td.Corpus.from_texts({"a": "No,\n NO", "b": "你好吗"}, features=td.Characters(2))
    assert bag(corpus) == {"no": 2, "o,": 1, ", ": 1, " n": 1}
    assert bag(corpus, 1) == {"你好": 1, "好吗": 1} and corpus.lengths.tolist() == [5, 2]
    corpus.save(tmp_path / "c.parquet")
    other = td.Corpus.from_texts({"c": "no go"}, features=td.Characters(2), window=1)
    found = td.pairwise(other, "overlap", other=td.Corpus.load(tmp_path / "c.parquet"))
    assert found["a"].tolist() == [0, 1]
    with pytest.raises(ValueError, match="different features"):
        td.pairwise(
            corpus, "jsd", other=td.Corpus.from_texts({"c": "none"}, features=td.Characters(3))
        )


def test_punctuation_does_not_move_a_measure_that_was_fitted_to_words(addresses):
    three = addresses.iloc[:3]
    words, punctuated = (td.read_corpus(three, tokenizer=t) for t in ("unicode", punctuated_tokens))
    assert punctuated.tokenizer == "punctuated" and "," in punctuated.vocabulary[:3]
    assert np.allclose(td.pairwise(punctuated, "style"), td.pairwise(words, "style"), atol=0.01)
    for one, other in ((words, punctuated), (punctuated, words)):
        assert np.diag(td.pairwise(one, "style", other=other)).max() < 0.01


@pytest.mark.parametrize(
    ("window", "step", "spans"),
    [
        (3, None, [(0, 3), (3, 3), (6, 1)]),
        (7, None, [(0, 7)]),
        (9, None, [(0, 7)]),
        (4, 2, [(0, 4), (2, 4), (4, 3)]),
        (3, 2, [(0, 3), (2, 3), (4, 3)]),
        (2, 7, [(0, 2)]),
    ],
)
def test_a_remainder_can_be_kept(window, step, spans):
    cut = td.Corpus.from_texts({"t": "a b c d e f g"}, window=window, step=step, remainder="keep")
    assert list(zip(cut.metadata["start"], cut.lengths, strict=True)) == spans


def test_a_kept_remainder_has_its_own_characters(bag):
    options = {"features": td.Characters(3), "window": 2}
    cut = td.Corpus.from_texts({"t": "one two three"}, remainder="keep", **options)
    assert bag(cut, 1) == {"thr": 1, "hre": 1, "ree": 1}
    with pytest.raises(ValueError, match="remainder must be"):
        td.Corpus.from_texts({"t": "one two three"}, remainder="yes", **options)

import warnings
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import textdiss as td
from textdiss.corpus import building
from textdiss.text import counting
from textdiss.text.counting import count_batch, in_batches
from textdiss.text.tokens import unicode_tokens

AWKWARD = [
    *"abl1É'’`´\"”·,-_$™¹ \n\t\0\x1f\x85\u00a0\u3000😀ΣİЖצה",
    *"你好一鿿䀀㐀䷀𠀀の゙カーｶﾞ，。ก",
    *"\u0301\u00ad\u200d\ufe0f\ud800",
    "_x000D_",
    "b-\nb",
]
TEXT = st.lists(st.sampled_from(AWKWARD) | st.characters(), max_size=12).map("".join)
TEXTS = st.lists(TEXT, min_size=1, max_size=8)


def one_at_a_time(text):
    """Tokenise as the default does, in a function that is not known to allow batches."""
    return unicode_tokens(text)


def outcome(source, **options):
    """Return all that a user sees of reading a source."""
    with warnings.catch_warnings(record=True, action="always") as warned:
        try:
            if isinstance(source, dict):
                corpus = td.Corpus.from_texts(source, **options)
            else:
                corpus = td.read_corpus(source, **options)
        except ValueError as error:
            return str(error)
    counts = corpus.counts
    arrays = [counts.data, counts.indices, counts.indptr, corpus.lengths]
    return (
        corpus.ids,
        corpus.vocabulary,
        corpus.metadata.to_csv(),
        [(array.dtype, array.tolist()) for array in arrays],
        [str(warning.message) for warning in warned],
    )


@given(TEXTS)
def test_a_batch_has_the_counts_of_each_texts_tokens(texts):
    counts, words = count_batch(texts)
    rows = [{words[k]: row[k] for k in np.flatnonzero(row)} for row in counts.toarray()]
    assert rows == [Counter(unicode_tokens(text)) for text in texts]


def test_only_short_strings_are_gathered_and_all_keep_their_turn(monkeypatch):
    monkeypatch.setattr(counting, "_LONG_TEXT", 4)
    monkeypatch.setattr(counting, "_BATCH_SIZE", 5)
    items = [None, "one", "", "two", "six", "three", "seven", "ten"]
    assert list(in_batches(items)) == [None, ["one", "", "two"], ["six"], "three", "seven", ["ten"]]


@given(TEXTS, st.sampled_from(["error", "skip"]), st.booleans())
def test_batches_give_the_same_corpus_warnings_and_errors(texts, empty, dehyphenate):
    named = {f"text {k}": text for k, text in enumerate(texts)}
    metadata = pd.DataFrame({"number": range(len(named))}, list(named))
    options = {"metadata": metadata, "empty": empty, "dehyphenate": dehyphenate}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(counting, "_LONG_TEXT", 10)
        patch.setattr(counting, "_BATCH_SIZE", 8)
        assert outcome(named, **options) == outcome(named, tokenizer=one_at_a_time, **options)


@pytest.mark.parametrize("parallel_size", [10**9, 0])
def test_rows_follow_files_in_any_number_of_processes(tmp_path, monkeypatch, parallel_size):
    monkeypatch.setattr(building, "_PARALLEL_SIZE", parallel_size)
    monkeypatch.setattr(counting, "_BATCH_SIZE", 8)
    (tmp_path / "book.txt").write_text("The book.", "utf-8")
    rows = "id,text,by\na,The café,Ann\nb,,Bo\nc,你好 the 😀,Cy\nd,1999,Di\n"
    (tmp_path / "posts.csv").write_text(rows, "utf-8")
    source = [tmp_path / "book.txt", tmp_path / "posts.csv"]
    batched = outcome(source, empty="skip")
    assert batched[0] == ["book", "a", "c"]
    assert batched == outcome(source, empty="skip", tokenizer=one_at_a_time)

import subprocess
import sys
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import textdiss as td
from textdiss import storage

TESTS = Path(__file__).parents[1]


@pytest.mark.parametrize("features", ["words", td.Elastigrams(2, 3, ordered=False)])
def test_saving_keeps_everything(tmp_path, features):
    metadata = pd.DataFrame({"id": ["007", "NA"], "year": [1999, 2001], "tags": [["x", "y"], []]})
    corpus = td.Corpus.from_texts(
        {"007": "null nan and null", "NA": "你好 and"}, metadata, features=features
    )
    corpus.save(tmp_path / "c.parquet")
    again = td.Corpus.load(tmp_path / "c.parquet")
    assert (again.ids, again.vocabulary, again.features) == (
        corpus.ids,
        corpus.vocabulary,
        features,
    )
    assert (again.counts != corpus.counts).nnz == 0 and np.array_equal(
        again.lengths, corpus.lengths
    )
    assert again.metadata.to_dict() == corpus.metadata.to_dict()


def test_a_corpus_saved_in_format_1_still_opens():
    corpus = td.Corpus.load(TESTS / "format_1.parquet")
    assert (corpus.ids, corpus.vocabulary) == (["a", "b"], ["text", "another", "some"])
    assert corpus.counts.toarray().tolist() == [[1, 0, 1], [1, 1, 0]]
    assert corpus.metadata["by"].tolist() == ["x", "y"]
    assert corpus.vectors.tolist() == [[1, 0], [0, 1]] and corpus.embed == td.Embedder()
    new = td.Corpus.from_texts({"c": "Some text."})
    assert td.pairwise(new, "overlap", other=corpus).to_numpy().tolist() == [[0, 0.5]]


def test_a_corpus_saved_in_format_2_still_opens():
    corpus = td.Corpus.load(TESTS / "format_2.parquet")
    assert (corpus.ids, corpus.vocabulary) == (["a:0", "a:2", "b:0", "b:2"], ["two", "three"])
    assert corpus.counts.toarray().tolist() == [[1, 0], [1, 1], [1, 1], [0, 0]]
    assert corpus.metadata.loc["b:2"].tolist() == ["y", "b", 2] and set(corpus.lengths) == {2}
    assert corpus.texts is None
    new = td.Corpus.from_texts({"c": "two three"}, tokenizer=str.split).keep(words=["two", "three"])
    assert (new.tokenizer, new.selection) == (corpus.tokenizer, corpus.selection)


@pytest.mark.parametrize(
    "damage", [lambda b: b[: len(b) // 2], lambda b: b"", lambda b: b[:9000] + b"xx" + b[9002:]]
)
def test_a_damaged_file_is_named(tmp_path, damage):
    path = tmp_path / "c.parquet"
    td.datasets.ntrex().save(path)
    path.write_bytes(damage(path.read_bytes()))
    with pytest.raises(ValueError, match="c.parquet is damaged"):
        td.Corpus.load(path)


def test_a_later_format_asks_for_an_upgrade(tmp_path, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(storage, "FORMAT_VERSION", 99)
        td.Corpus.from_texts({"a": "text"}).save(tmp_path / "c.parquet")
    with pytest.raises(ValueError, match="format version 99.*Upgrade"):
        td.Corpus.load(tmp_path / "c.parquet")


@pytest.mark.parametrize("count", [-1, 0.5, np.nan, "3"])
def test_a_bad_count_is_named(count):
    with pytest.raises(ValueError, match="count of 'x' in 'a'"):
        td.Corpus.from_counts({"a": {"x": count}})


def test_importing_loads_neither_torch_nor_matplotlib():
    code = "import sys, textdiss; print({'torch', 'matplotlib'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"

"""A function as a model, and vectors that were made elsewhere."""

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer

import textdiss as td

TEXTS = {"a": "Aa bb, aa!", "b": "Bb bb cc aa", "c": "cc"}


def letters(strings):
    return [[text.count(letter) for letter in "abc"] for text in strings]


def test_a_function_reads_the_text_as_written():
    corpus = td.Corpus.from_texts(TEXTS, embed=letters)
    assert corpus.vectors.tolist() == letters(TEXTS.values())
    assert "vectors from the function letters" in repr(corpus)
    assert td.distance("a", "b", "angular", embed=letters) == pytest.approx(0.5)


def test_a_long_text_is_the_mean_of_its_chunks_by_their_words():
    embedder = td.Embedder(letters, chunk_words=2)
    corpus = td.Corpus.from_texts({"x": "a a b"}, embed=embedder)
    assert corpus.vectors[0] == pytest.approx([4 / 3, 1 / 3, 0])


def test_a_function_that_learns_is_called_once_and_may_return_a_sparse_matrix():
    texts = {str(k): f"word{k} shared" for k in range(200)}
    corpus = td.Corpus.from_texts(texts, embed=CountVectorizer().fit_transform)
    assert corpus.vectors.shape == (200, 201)


def test_a_model_is_used_through_its_method_encode():
    class Model:
        encode = staticmethod(letters)

    assert td.Corpus.from_texts(TEXTS, embed=Model()).vectors.tolist() == letters(TEXTS.values())


@pytest.mark.parametrize(
    ("result", "message"),
    [([1, 2, 3], "shape"), ([[1]], "3 texts"), ([[1], [np.nan], [1]], "row 2"), ("abc", "numbers")],
)
def test_a_wrong_result_is_refused(result, message):
    with pytest.raises(ValueError, match=message):
        td.Corpus.from_texts(TEXTS, embed=lambda _: result)


def test_an_array_is_not_taken_for_a_model():
    with pytest.raises(TypeError, match="with_vectors"):
        td.Corpus.from_texts(TEXTS, embed=np.eye(3))


def test_passages_are_embedded_by_the_function_until_the_corpus_is_stored(tmp_path):
    corpus = td.Corpus.from_texts(TEXTS, embed=letters)
    cut = corpus.passages(2, remainder="keep")
    assert cut.vectors.tolist() == letters(cut.texts.values())

    corpus.save(tmp_path / "c.parquet", keep_text=True)
    loaded = td.Corpus.load(tmp_path / "c.parquet")
    assert np.allclose(td.pairwise(corpus, "angular", other=loaded), td.pairwise(corpus, "angular"))
    with pytest.raises(ValueError, match="function letters that embedded it was not"):
        loaded.passages(2, remainder="keep")


def test_vectors_from_two_functions_of_one_name_are_not_compared():
    first = td.Corpus.from_texts(TEXTS, embed=lambda strings: letters(strings))
    second = td.Corpus.from_texts(TEXTS, embed=lambda strings: np.fliplr(letters(strings)))
    with pytest.raises(ValueError, match="embedded differently"):
        td.pairwise(first, "angular", other=second)


def test_given_vectors_are_matched_by_id_and_are_saved(tmp_path):
    table = pd.DataFrame([[0, 3.5], [9, 9], [1, 0], [2, 2]], list("czab"))
    corpus = td.Corpus.from_texts(TEXTS).with_vectors(table)
    corpus.save(tmp_path / "c.parquet")
    assert td.Corpus.load(tmp_path / "c.parquet").vectors.tolist() == [[1, 0], [2, 2], [0, 3.5]]
    assert corpus.texts == TEXTS and corpus.select(["c"]).vectors.tolist() == [[0, 3.5]]


def test_given_vectors_must_fit_the_texts_and_each_other():
    corpus = td.Corpus.from_texts(TEXTS)
    with pytest.raises(ValueError, match="each of 3 texts"):
        corpus.with_vectors(np.eye(2))
    with pytest.raises(ValueError, match="no row named 'a'"):
        corpus.with_vectors(pd.DataFrame(np.eye(3)))
    narrow, wide = corpus.with_vectors(np.ones((3, 2))), corpus.with_vectors(np.eye(3))
    with pytest.raises(ValueError, match="2 and 3 numbers"):
        td.pairwise(narrow, "angular", other=wide)
    assert td.pairwise(narrow, "jaccard", other=wide).shape == (3, 3)


def test_a_test_of_given_vectors_allows_for_length_without_cutting_the_texts():
    rng = np.random.default_rng(0)
    words = [" ".join(rng.choice(list("abcdefgh"), n)) for n in [50] * 10 + [500] * 10]
    corpus = td.read_corpus(pd.DataFrame({"text": words, "half": ["x"] * 10 + ["y"] * 10}))
    corpus = corpus.with_vectors(rng.normal(size=(20, 4)))
    result = td.compare_groups(corpus, "half", measure="angular", unit=False)
    assert result.length is None and "taken out of the test" in result.method

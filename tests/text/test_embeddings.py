import sys

import numpy as np
import pytest

import textdiss as td
from textdiss.text import embeddings
from textdiss.text.embeddings import PAPER_MODEL, embed, load_model

library = pytest.importorskip("sentence_transformers")
TEXT = "the ship left the quay at dawn and a grey gull followed it out to sea"


def test_a_text_is_the_mean_of_its_chunks_by_a_direct_call():
    corpus = td.Corpus.from_texts({"a": TEXT.upper() + "."}, embed=td.Embedder(chunk_words=8))
    words = TEXT.split()
    direct = load_model(PAPER_MODEL, "float32").encode([" ".join(words[:8]), " ".join(words[8:])])
    assert np.allclose(corpus.vectors[0], direct.mean(axis=0), atol=1e-6)
    assert np.linalg.norm(corpus.vectors[0]) < 0.99


def test_the_end_of_an_overflowing_chunk_still_counts():
    start = "antidisestablishmentarianism " * 100
    a, b = embed([[start + "sea " * 50], [start + "tax " * 50]], td.Embedder())
    assert np.linalg.norm(a - b) > 0.01


def test_a_killed_run_resumes_without_repeating_work(monkeypatch):
    real, done = embeddings._embed_job, []

    def dying(embedder, job):
        if len(done) == 64 and not resumed:
            raise KeyboardInterrupt
        done.extend(job)
        return real(embedder, job)

    monkeypatch.setattr(embeddings, "_embed_job", dying)
    texts, resumed = [[f"word {k}"] for k in range(100)], False
    with pytest.raises(KeyboardInterrupt):
        embed(texts, td.Embedder())
    resumed = True
    assert embed(texts, td.Embedder()).shape == (100, 384)
    assert len(done) == 100


def test_bfloat16_gives_nearly_the_same_vector():
    a, b = (embed([[TEXT]], td.Embedder(precision=p))[0] for p in ("float32", "bfloat16"))
    assert a @ b / np.linalg.norm(b) > 0.999 and not np.array_equal(a, b)


def test_a_folder_that_is_no_model_says_what_to_do(tmp_path):
    with pytest.raises(OSError, match="Cannot load the model.*pass its folder"):
        td.Corpus.from_texts({"a": TEXT}, embed=tmp_path)


def test_a_missing_extra_says_what_to_install(monkeypatch):
    monkeypatch.setitem(sys.modules, "sentence_transformers", None)
    with pytest.raises(ImportError, match="embed extra"):
        td.Corpus.from_texts({"a": TEXT}, embed="a model that was never loaded")


def saved(model, folder):
    model.save(str(folder))
    return folder


def vector(text, embed, **options):
    return td.Corpus.from_texts({"a": text}, embed=embed, **options).vectors[0]


@pytest.fixture
def model():
    return library.SentenceTransformer(PAPER_MODEL)


@pytest.mark.parametrize("text", ["“Call me Ishmael,” he said in 1851.", "ทะเลสีเทา", "灰色的海。"])
def test_a_users_model_reads_the_text_as_written(model, tmp_path, text):
    folder = saved(model, tmp_path / "model")
    assert np.allclose(vector(text, folder), model.encode(text), atol=1e-6)
    as_tokens = vector(text, td.Embedder(folder, as_written=False))
    assert np.allclose(as_tokens, vector(text, True)) and not np.allclose(
        as_tokens, vector(text, folder)
    )


def test_a_last_mark_is_no_chunk_of_its_own():
    assert td.Embedder(chunk_words=5).chunks("a b c d e f g h i j *") == [
        "a b c d e",
        "f g h i j *",
    ]


def test_a_folder_that_changes_is_loaded_again(model, tmp_path):
    before = vector(TEXT, saved(model, tmp_path / "model"))
    model.prompts, model.default_prompt_name = {"query": "about taxes: "}, "query"
    after = vector(TEXT, saved(model, tmp_path / "model"))
    assert np.allclose(after, model.encode(TEXT), atol=1e-6) and not np.allclose(after, before)


def test_a_passage_is_embedded_as_written(model):
    corpus = td.Corpus.from_texts(
        {"a": "Yes, sir. “No, madam!”"}, embed=td.Embedder(as_written=True), window=2
    )
    assert np.allclose(corpus.vectors, model.encode(["Yes, sir.", "“No, madam!”"]), atol=1e-6)


@pytest.mark.parametrize(("default", "used"), [("query", "query: "), (None, "passage: ")])
def test_the_declared_prompt_is_used_unless_another_is_given(model, tmp_path, default, used):
    model.prompts = {"query": "query: ", "document": "passage: "}
    model.default_prompt_name = default
    folder = saved(model, tmp_path / "model")
    for prompt, expected in ((None, used), ("", ""), ("style: ", "style: ")):
        found = vector(TEXT, td.Embedder(folder, prompt=prompt))
        assert np.allclose(found, model.encode(TEXT, prompt=expected), atol=1e-6)


def test_the_prompt_does_not_push_the_end_of_a_chunk_out():
    embedder = td.Embedder(prompt="read this " * 50)
    a, b = (vector("sea " * 180 + end * 20, embedder) for end in ("sea ", "tax "))
    assert np.linalg.norm(a - b) > 0.01
    with pytest.raises(ValueError, match="no room"):
        vector(TEXT, td.Embedder(prompt="read this " * 200))


@pytest.mark.filterwarnings("ignore:Importing from 'sentence_transformers.models'")
def test_a_static_model_reads_a_whole_chunk(model, tmp_path):
    from sentence_transformers.models import StaticEmbedding

    layer = StaticEmbedding(model.tokenizer, embedding_dim=8)
    layer.tokenizer.no_truncation()
    static = library.SentenceTransformer(modules=[layer])
    whole = static.encode(TEXT)
    layer.tokenizer.enable_truncation(4)
    assert np.allclose(vector(TEXT, saved(static, tmp_path / "model")), whole, atol=1e-6)


def test_vectors_of_tokens_and_of_written_text_are_not_compared(tmp_path):
    td.Corpus.from_texts({"a": TEXT}, embed=td.Embedder(as_written=True)).save(tmp_path / "c")
    tokens = td.Corpus.from_texts({"b": TEXT}, embed=True)
    with pytest.raises(ValueError, match="as written and the other as tokens"):
        td.pairwise(tokens, "angular", other=td.Corpus.load(tmp_path / "c"))


def test_one_more_word_moves_a_vector_little_unless_chunks_weigh_alike(addresses):
    words = addresses["text"].str.findall("[a-z]+").iloc[-1][:206]
    texts = " ".join(words), " ".join([*words, "tax"])
    assert td.distance(*texts, "angular") < 0.01
    assert td.distance(*texts, "angular", embed=td.Embedder(weighted=False)) > 0.1

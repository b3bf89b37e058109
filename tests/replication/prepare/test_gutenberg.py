import os
import pickle
import tarfile
import time
from collections import Counter
from pathlib import Path

import numpy as np
import pytest

import textdiss as td
from textdiss import datasets
from textdiss.cli import main
from textdiss.datasets import Books
from textdiss.io.sources import forsyth_sharoff
from textdiss.io.sources import gutenberg as raw_source
from textdiss.locations import DATA
from textdiss.replication.prepare import books, gutenberg, published
from textdiss.text.embeddings import embed
from textdiss.text.tokens import paper_tokens

HEADER = "id,title,author,authoryearofbirth,authoryearofdeath,subjects\n"


@pytest.fixture
def shelf(tmp_path):
    (folder := tmp_path / "raw").mkdir()
    for n in range(1, 25):
        text = f"Licence\n*** START OF THE PROJECT GUTENBERG EBOOK X ***\nA book. {'Sea ' * n}"
        (folder / f"pg{n}.txt").write_text(text)
    (folder / "metadata.csv").write_text(
        HEADER + "".join(f"PG{n},T,A,1800,1880,{{'Sea'}}\n" for n in range(1, 25))
    )
    return folder


def counts(out):
    corpus = td.Corpus.load(out / "counts.parquet")
    return corpus.ids, corpus.vocabulary, corpus.counts.toarray().tolist()


EXPECTED = [f"PG{n}" for n in range(1, 25)], ["sea", "a", "book"], [[n, 1, 1] for n in range(1, 25)]


def test_an_interrupted_run_writes_nothing_and_resumes(shelf, tmp_path, monkeypatch):
    done, out = [], tmp_path / "out"

    def run(work, items, scheduler):
        for item in items:
            if len(done) == 10 and not resumed:
                raise KeyboardInterrupt
            done.append(item)
            yield work(item)

    monkeypatch.setattr("textdiss.parallel.run", run)
    command, resumed = ["prepare", "gutenberg", str(shelf), "--out", str(out)], False
    assert main(command) == 130 and not out.exists()
    resumed = True
    assert main(command) == 0 and len(done) == 24
    assert counts(out) == EXPECTED


def test_books_come_from_an_archive_or_a_mirror(shelf, tmp_path, server, monkeypatch):
    monkeypatch.delenv("TEXTDISS_DATA", raising=False)
    monkeypatch.setattr(raw_source, "_PAUSE", 0)
    with tarfile.open(tmp_path / "books.tar.xz", "w:xz") as tar:
        tar.add(shelf, "books")
    gutenberg.prepare_gutenberg(tmp_path / "a", [tmp_path / "books.tar.xz"], shelf / "metadata.csv")
    assert counts(tmp_path / "a") == EXPECTED
    server.files = {
        path.name: path.read_bytes() for path in shelf.glob("pg*") if path.stem != "pg7"
    }
    gutenberg.prepare_gutenberg(tmp_path / "b", metadata=shelf / "metadata.csv", mirror=server.url)
    assert server.agents == {f"textdiss/{td.__version__}"}
    record = Books(tmp_path / "b").record
    assert (record["books"], record["missing"]) == (23, ["PG7"])


def test_a_cluster_that_loses_a_worker_gives_the_same_counts(shelf, tmp_path, monkeypatch):
    distributed = pytest.importorskip("distributed")
    real, marker = raw_source._tokenize, tmp_path / "killed"

    def deadly(item):
        if item[1].name.endswith("pg20.txt") and not marker.exists():
            marker.touch()
            os._exit(1)
        time.sleep(0.02)
        return real(item)

    monkeypatch.setattr(raw_source, "_tokenize", lambda item: deadly(item))
    options = {
        "n_workers": 2,
        "threads_per_worker": 1,
        "host": "127.0.0.1",
        "dashboard_address": None,
    }
    with distributed.LocalCluster(**options) as cluster:
        address = cluster.scheduler_address
        assert (
            main(
                [
                    "prepare",
                    "gutenberg",
                    str(shelf),
                    "--out",
                    str(tmp_path / "out"),
                    "--scheduler",
                    address,
                ]
            )
            == 0
        )
    assert marker.exists() and counts(tmp_path / "out") == EXPECTED


def test_a_shipped_book_and_its_vectors_can_be_recomputed(source, sample):
    pytest.importorskip("sentence_transformers")
    passages = datasets.books().passages()[300]
    book, raw = next(
        b
        for b in raw_source.raw_books([source("gutenberg/books-1.tar.xz")])
        if b[0] in passages.ids
    )
    tokens, row = paper_tokens(raw.text()), sample.select([book])
    assert Counter(tokens) == {
        sample.vocabulary[k]: n for k, n in zip(row.counts.indices, row.counts.data, strict=True)
    }
    embedder = td.Embedder(budget=32, weighted=False)
    ours = embed(
        [embedder.chunks(tokens), embedder.chunks(books.passage(tokens, 300, 206))], embedder
    )
    for vector, kept in zip(
        ours, (row.vectors[0], passages.select([book]).vectors[0]), strict=True
    ):
        assert np.linalg.norm(vector - kept) < 0.02 * np.linalg.norm(vector)


def test_the_shipped_counts_of_part_two_can_be_recomputed(source):
    source("sharoff/en.ol.xz")
    texts, kept = forsyth_sharoff.pentaglossal_texts()["ru"], td.datasets.pentaglossal("ru", "2/3")
    again = td.Corpus.from_texts(texts, tokenizer="segmented", features=td.Elastigrams(2, 3))
    assert again.vocabulary == kept.vocabulary and (again.counts != kept.counts).nnz == 0
    assert np.allclose(
        td.rating_distances(forsyth_sharoff.pentaglossal_ratings()),
        td.datasets.pentaglossal_distances(),
    )


def test_a_passage_is_never_shorter_than_it_claims():
    with pytest.raises(ValueError, match="no passage of 90"):
        books.passage(["word"] * 100, 90, 10)


def test_a_pickle_that_names_a_class_is_refused(tmp_path):
    (tmp_path / "pairs.pickle").write_bytes(pickle.dumps([Path("x")]))
    with pytest.raises(ValueError, match="pairs.pickle.*pathlib"):
        published.read_plain_pickle(tmp_path / "pairs.pickle")


def test_the_data_stay_within_their_budget():
    assert sum(path.stat().st_size for path in DATA.rglob("*")) < 50e6

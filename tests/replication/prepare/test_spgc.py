"""The full-scale path, on a mock release made from the counts of real books."""

import hashlib
import io
import subprocess
import sys
import zipfile
from functools import partial

import numpy as np
import pandas as pd
import pytest

import textdiss as td
from textdiss import datasets
from textdiss.cli import main
from textdiss.replication.prepare import books, spgc
from textdiss.replication.prepare.published import published_pairs
from textdiss.replication.shade_altmann import draw_pairs, replicate

NAMES = {part: name for part, (name, _) in spgc.FILES.items()}
FILTERED = {
    "language": "['fr']",
    "downloads": 19,
    "authoryearofbirth": None,
    "authoryearofdeath": 1790,
    "subjects": "set()",
}


def release(corpus, tokens=False):
    """Add a missing book, an empty one, and one that each filter must drop."""
    shelf = corpus.metadata
    table = pd.DataFrame(
        {
            "id": corpus.ids,
            "title": shelf["title"],
            "author": shelf["author"],
            "authoryearofbirth": shelf["birth"],
            "authoryearofdeath": shelf["death"],
            "language": "['en']",
            "downloads": 20,
            "subjects": shelf["subjects"].map(set).map(repr),
        }
    )
    extra = [{}, {}, *({column: value} for column, value in FILTERED.items())]
    rows = [
        table.iloc[0].to_dict() | {"id": f"PG9000{k}"} | change for k, change in enumerate(extra)
    ]
    counts = {"PG90001": {}} | {row["id"]: {"word": 1} for row in rows[2:]}
    for book, row in zip(corpus.ids, corpus.counts, strict=True):
        counts[book] = {
            corpus.vocabulary[k]: n for k, n in zip(row.indices, row.data.tolist(), strict=True)
        }
    files = {
        NAMES["metadata"]: pd.DataFrame(table.to_dict("records") + rows)
        .to_csv(index=False)
        .encode()
    }
    for part in ("counts", "tokens")[: 1 + tokens]:
        with zipfile.ZipFile(data := io.BytesIO(), "w") as archive:
            for book, words in counts.items():
                lines = (
                    f"{w}\t{n}\n" if part == "counts" else f"{w}\n" * n for w, n in words.items()
                )
                archive.writestr(f"{NAMES[part][:-4]}/{book}_{part}.txt", "".join(lines))
        files[NAMES[part]] = data.getvalue()
    return files


@pytest.fixture
def serve(server, monkeypatch):
    def publish(corpus, **options):
        server.files = release(corpus, **options)
        for part, name in NAMES.items():
            checksum = hashlib.md5(server.files.get(name, b"")).hexdigest()
            monkeypatch.setitem(spgc.FILES, part, (name, f"md5:{checksum}"))
        return ["prepare", "spgc", "--release", server.url]

    monkeypatch.setattr("time.sleep", lambda seconds: None)
    return publish


@pytest.fixture(scope="module")
def few(sample):
    return sample.select(np.array(sample.ids)[np.argsort(sample.lengths, kind="stable")[:4]])


def downloads(tmp_path):
    return sorted(path.name for path in (tmp_path / "cache/sources/spgc").iterdir())


def test_a_dropped_connection_is_retried_and_odd_books_are_reported(serve, server, few, capsys):
    command, server.drops[NAMES["counts"]] = serve(few), 1
    assert main(command) == 0
    error = capsys.readouterr().err
    assert (
        "1 missing, as record.json lists: 'PG90000'" in error
        and "1 empty, as record.json lists: 'PG90001'" in error
    )
    prepared = td.datasets.spgc()
    assert sorted(prepared.ids) == sorted(few.ids)
    assert np.allclose(td.pairwise(prepared.select(few.ids)), td.pairwise(few))
    assert (
        prepared.select(few.ids).metadata.to_dict() == few.metadata.drop(columns="year").to_dict()
    )
    asked = len(server.requests)
    assert main(command) == 0 and len(server.requests) == asked == 3


@pytest.mark.parametrize(
    ("fault", "message"), [("drops", "Cannot download"), ("files", "wrong checksum")]
)
def test_a_failed_download_leaves_no_file(serve, server, few, tmp_path, capsys, fault, message):
    command = serve(few)
    getattr(server, fault)[NAMES["counts"]] = {"drops": 9, "files": b"something else"}[fault]
    assert main(command) == 1
    assert message in capsys.readouterr().err
    assert (
        downloads(tmp_path) == [NAMES["metadata"]] and not datasets.prepared_folder("spgc").exists()
    )


@pytest.mark.parametrize("stage", ["download", "write"])
def test_a_full_disk_leaves_nothing_half_written(serve, server, few, tmp_path, stage):
    pytest.importorskip("resource")
    command = [*serve(few), "--no-checksums"]
    if stage == "write":
        assert main(command) == 0
    before = {path: path.read_bytes() for path in tmp_path.rglob("*") if path.is_file()}
    code = (
        "import resource, sys, time; from textdiss.cli import main; time.sleep = lambda s: None;"
        "resource.setrlimit(resource.RLIMIT_FSIZE, (4000, 4000)); sys.exit(main(sys.argv[1:]))"
    )
    result = subprocess.run([sys.executable, "-c", code, *command], capture_output=True, text=True)
    assert result.returncode == 1 and f"error: Cannot {stage}" in result.stderr
    after = {
        p: p.read_bytes()
        for p in tmp_path.rglob("*")
        if p.is_file() and (p in before or p.name != NAMES["metadata"])
    }
    assert after == before


def test_files_already_there_are_embedded_without_a_download(serve, server, few, tmp_path):
    pytest.importorskip("sentence_transformers")
    command = serve(few, tokens=True)
    for name, data in server.files.items():
        (tmp_path / name).write_bytes(data)
    assert main([*command, str(tmp_path), "--embed", "--budget", "1"]) == 0
    assert td.datasets.spgc().vectors.shape == (4, 384) and not server.requests


@pytest.mark.parametrize("pairs", ["drawn", "published"])
def test_replicate_runs_on_the_prepared_corpus(
    serve, sample, source, tmp_path, monkeypatch, capsys, pairs
):
    ids = sample.ids[::12]
    if pairs == "published":
        source("published/author_corpora_new.pickle")
        firsts = published_pairs(sample).groupby(["task", "subcorpus", "same"]).head(1)
        ids = sorted({*firsts["a"], *firsts["b"]})
    assert main(serve(sample.select(ids))) == 0
    monkeypatch.setattr("textdiss.cli.papers.draw_pairs", partial(draw_pairs, n=20))
    monkeypatch.setattr(replicate, "REDRAWN_PAIRS", 2)
    assert main(["replicate", "--corpus", "spgc", "--pairs", pairs, "--out", str(tmp_path)]) == 0
    printed = capsys.readouterr().out
    assert f"Corpus: spgc, {len(ids)} books" in printed and "0.796 ± 0.004" in printed
    scores = pd.read_csv(tmp_path / "scores.csv")
    assert ",".join(scores.columns) == "experiment,controlled,task,measure,alpha,N,h,subcorpus,auc"
    assert set(scores["experiment"]) == {"whole_books", "alpha_sweep", "length", "unequal_length"}
    assert scores["auc"].between(0, 1).all()
    monkeypatch.setenv("TEXTDISS_CORPUS", "spgc")
    assert datasets.books().record["name"] == "spgc"


def test_the_filters_keep_every_book_of_the_sample(source):
    catalogue = books.read_catalogue(source("gutenberg/metadata.csv")).assign(downloads=20)
    assert len(spgc.paper_filter(catalogue)) == 1500

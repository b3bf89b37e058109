import io
import os
import subprocess
import sys

import numpy as np
import openpyxl
import pandas as pd
import pytest

import textdiss as td
from textdiss.cli import main


def run(*args):
    return main([str(arg) for arg in args])


def test_compare_prints_the_matrix(essays, capsys):
    assert run("compare", essays, "--alpha", 0.65) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col=0, converters={0: str})
    assert table.columns.tolist() == ["007", "1e3", "NA", "d", "e", "f"]
    assert np.allclose(table, td.pairwise(td.read_corpus(essays), td.JSD(0.65)))


@pytest.mark.parametrize(
    ("options", "measure"),
    [
        (["--measure", "ness", "--m", 10], td.NESS(10)),
        (["--measure", "truncated_jsd", "--m", 10, "--alpha", 0.5], td.TruncatedJSD(0.5, 10)),
    ],
)
def test_compare_takes_a_sample_size(essays, capsys, options, measure):
    assert run("compare", essays, *options) == 0
    table = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col=0)
    assert np.allclose(table, td.pairwise(td.read_corpus(essays), measure))


def test_a_sample_size_is_reported_or_refused(essays, capsys):
    assert run("compare", essays, "--measure", "ness") == 0
    assert capsys.readouterr().err.count("this is ness(7)") == 1
    assert run("compare", essays, "--measure", "ness", "--m", 1000) == 1
    assert "largest m that would do is 15" in capsys.readouterr().err
    assert run("compare", essays, "--measure", "jsd", "--m", 10) == 1
    assert "--m is the sample size" in capsys.readouterr().err


@pytest.mark.parametrize("kind", ["dendrogram", "heatmap", "map"])
def test_compare_draws(essays, tmp_path, kind):
    options = "--metadata", essays.with_suffix(".csv"), "--by", "author", "--kind", kind
    assert run("compare", essays, *options, "--plot", tmp_path / "p.png") == 0
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("next_name", ["tree.pdf", "other.PDF"])
def test_a_plot_saved_among_the_texts_is_no_text(essays, capsys, next_name):
    assert run("compare", essays, "--plot", essays / "tree.pdf") == 0
    first_matrix = capsys.readouterr().out
    assert run("compare", essays, "--plot", essays / next_name) == 0
    assert capsys.readouterr().out == first_matrix


def test_a_formula_stays_text_in_a_spreadsheet(essays, tmp_path):
    (essays / "=SUM(A1).txt").write_text("some words")
    for suffix in ("csv", "xlsx"):
        assert run("compare", essays, "--out", tmp_path / f"out.{suffix}") == 0
    assert (tmp_path / "out.csv").read_text().count("'=SUM(A1)") == 2
    cells = [c for row in openpyxl.load_workbook(tmp_path / "out.xlsx").active for c in row]
    assert [c.data_type for c in cells if c.value in ("=SUM(A1)", "007")] == ["s"] * 4


def test_evaluate_prints_each_order_and_the_baseline(essays, capsys):
    assert (
        run(
            "evaluate",
            essays,
            "--metadata",
            essays.with_suffix(".csv"),
            "--by",
            "author",
            "--alpha",
            0.5,
            "--alpha",
            2,
        )
        == 0
    )
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()[:-1]] == [
        "measure",
        "jsd(0.5)",
        "jsd(2)",
        "length",
    ]


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("compare nowhere", "nowhere does not exist"),
        ("compare essays --measure nope", "Unknown measure"),
        ("compare essays --alpha -1", "negative"),
        ("compare essays --measure jaccard --alpha 1", "does not apply"),
        ("compare essays --plot p.doc", "p.doc must end"),
        ("compare essays --metadata essays.csv --out essays.csv", "overwrite"),
        ("compare essays --out essays/d.txt", "overwrite"),
        ("compare essays/*.txt --out essays/d.txt", "overwrite"),
        ("compare essays --step 5", "needs window"),
        ("compare essays --in-share 50", "from 0 to 1"),
        ("compare essays --without nothing.txt", "nothing.txt does not exist"),
        ("evaluate essays --metadata essays.csv --by genre", "no column 'genre'"),
        ("replicate --corpus spgc", "textdiss prepare spgc"),
    ],
)
def test_an_error_is_one_line_and_a_failing_status(essays, monkeypatch, capsys, args, cause):
    monkeypatch.chdir(essays.parent)
    assert run(*args.split()) == 1
    out, error = capsys.readouterr()
    assert not out and cause in error and error.count("\n") == 1


@pytest.mark.parametrize(
    ("args", "cause"),
    [
        ("compare essays", "6 by 6 texts is over the limit of 5"),
        ("compare rows.csv", "7 by 7 texts is over the limit of 5"),
        ("compare essays --out out.json", "as .json"),
        ("compare essays --plot essays.csv/p.png", "is a file, not a folder"),
        ("evaluate essays --by author --out essays", "it is a folder"),
        ("compare essays --out results/", "it is a folder"),
        ("compare essays --plot p.png/", "it is a folder"),
        ("compare essays --out=", "it is a folder"),
        ("compare essays --plot=", "must end in"),
        ("replicate --out essays.csv", "is a file, not a folder"),
        ("prepare ntrex --out essays.csv", "is a file, not a folder"),
    ],
)
def test_a_job_that_must_fail_is_refused_before_the_work(
    essays, save, monkeypatch, capsys, args, cause
):
    monkeypatch.chdir(save("rows.csv", "text\n" + "words\n" * 7).parent)
    monkeypatch.setattr(td.limits, "MAX_MATRIX_TEXTS", 5)
    monkeypatch.setattr(td, "read_corpus", None)  # if deleted, it would be loaded again
    monkeypatch.delattr(td.datasets, "books")
    assert run(*args.split()) == 1
    assert cause in capsys.readouterr().err


def printed_matrix(capsys):
    return pd.read_csv(io.StringIO(capsys.readouterr().out), index_col=0, converters={0: str})


@pytest.mark.parametrize(
    ("args", "expected"),
    [
        (
            "--window 5 --step 3 --tokenizer punctuated",
            lambda read: read(window=5, step=3, tokenizer="punctuated"),
        ),
        (
            "--characters 3 --in-share 0.5",
            lambda read: read(features=td.Characters(3)).keep(None, 0.5),
        ),
        (
            "--metadata essays.csv --pool author --without stop.txt --most-frequent 9",
            lambda read: read("essays.csv").pool("author").keep(9, without=["the"]),
        ),
    ],
)
def test_the_options_do_what_the_calls_do(essays, save, monkeypatch, capsys, args, expected):
    monkeypatch.chdir(save("stop.txt", "The\n").parent)
    assert run("compare", "essays", *args.split()) == 0
    table = td.pairwise(expected(lambda *sheet, **how: td.read_corpus(essays, *sheet, **how)))
    found = printed_matrix(capsys)
    assert found.columns.tolist() == table.columns.tolist() and np.allclose(found, table)


@pytest.mark.parametrize(
    ("option", "rows"), [("--counts", "1,1,0\nB_y,2,0,2"), ("--relative", ".5,.5,0\nB_y,.5,0,.5")]
)
def test_a_table_of_frequencies_is_compared(save, capsys, option, rows):
    path = save("t.csv", f"id,the,sea,tax\nA_x,{rows}\n")
    assert run("compare", path, option, "--name-pattern", "{author}_{title}") == 0
    assert printed_matrix(capsys).iloc[0, 1] == pytest.approx(np.log(2) / 2)


@pytest.mark.parametrize("out", [[], ["--out", "/dev/stdout"]])
def test_any_id_is_added_to_a_file_whatever_the_console(essays, save, out):
    save("essays/Толстой.txt", "Some words.")
    with save("log", "before\n").open("a") as log:
        command = [sys.executable, "-m", "textdiss", "compare", essays, *out]
        subprocess.run(
            command, stdout=log, env=os.environ | {"PYTHONIOENCODING": "ascii"}, check=True
        )
    assert (
        (essays.parent / "log").read_text("utf-8").startswith("before\nid,007,1e3,NA,d,e,f,Толстой")
    )


def test_stylos_table_needs_no_option(save, capsys):
    path = save("table_with_frequencies.csv", ",A_x,B_y\nthe,49.5,49.5\nsea,49.5,0\ntax,0,49.5\n")
    assert run("compare", path) == 0
    assert printed_matrix(capsys).loc["A_x", "B_y"] == pytest.approx(np.log(2) / 2)


@pytest.mark.parametrize(
    ("options", "measure"),
    [
        ([], "cosine_delta"),
        (["--alpha", 0.5], td.JSD(0.5)),
        (["--measure", "burrows_delta", "--most-frequent", 2000], td.BurrowsDelta(2000)),
    ],
)
def test_compare_uses_the_measure_that_its_options_imply(
    addresses, tmp_path, capsys, options, measure
):
    addresses.tail(5).to_csv(tmp_path / "t.csv", index=False)
    assert run("compare", tmp_path / "t.csv", *options) == 0
    corpus = td.read_corpus(addresses.tail(5)).keep(2000 if 2000 in options else None)
    table = pd.read_csv(io.StringIO(capsys.readouterr().out), index_col=0)
    assert np.allclose(table, td.pairwise(corpus, measure))

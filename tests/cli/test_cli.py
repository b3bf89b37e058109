import io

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


@pytest.mark.parametrize("kind", ["dendrogram", "heatmap", "map"])
def test_compare_draws(essays, tmp_path, kind):
    options = "--metadata", essays.with_suffix(".csv"), "--by", "author", "--kind", kind
    assert run("compare", essays, *options, "--plot", tmp_path / "p.png") == 0
    assert (tmp_path / "p.png").read_bytes().startswith(b"\x89PNG")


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
    assert [line.split()[0] for line in capsys.readouterr().out.splitlines()] == [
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
        ("evaluate essays --metadata essays.csv --by genre", "no column 'genre'"),
        ("replicate --corpus spgc", "textdiss prepare spgc"),
    ],
)
def test_an_error_is_one_line_and_a_failing_status(essays, monkeypatch, capsys, args, cause):
    monkeypatch.chdir(essays.parent)
    assert run(*args.split()) == 1
    out, error = capsys.readouterr()
    assert not out and cause in error and error.count("\n") == 1


def test_too_many_files_are_refused_before_any_is_read(essays, monkeypatch, capsys):
    monkeypatch.setattr(td.limits, "MAX_MATRIX_TEXTS", 5)
    monkeypatch.delattr(td, "read_corpus")
    assert run("compare", essays) == 1
    assert "6 by 6 texts is over the limit of 5" in capsys.readouterr().err

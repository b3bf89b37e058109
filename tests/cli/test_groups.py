import openpyxl
import pandas as pd
import pytest

import textdiss as td
from textdiss.cli import main


def run(*args):
    return main(list(map(str, args)))


@pytest.fixture
def table(addresses, tmp_path):
    """The openings of the addresses since 1901. One party has a name that looks like a formula."""
    recent = addresses.query("year >= 1901").replace("Democratic", "=Left")
    recent["text"] = recent["text"].str[:4000] + recent["party"].map({"=Left": " quagga"}).fillna(
        ""
    )
    recent.to_csv(tmp_path / "speeches.csv", index=False)
    return tmp_path / "speeches.csv"


def test_groups_prints_and_saves_what_the_call_gives(table, tmp_path, capsys):
    options = "--by", "Party", "--unit", "president", "--measure", "jsd", "--alpha", 0.5
    assert run("groups", table, *options, "--seed", 3, "--out", tmp_path / "out.csv") == 0
    expected = td.compare_groups(td.read_corpus(table), "Party", "president", td.JSD(0.5), seed=3)
    assert capsys.readouterr() == (f"{expected!r}\n", "")
    saved = pd.read_csv(tmp_path / "out.csv", index_col=0)
    assert saved["units"].to_dict() == {"'=Left": 9, "Republican": 12}
    assert saved["p_value"].tolist() == [expected.p_value] * 2


def test_keywords_prints_saves_and_draws(table, tmp_path, capsys):
    outputs = "--out", tmp_path / "out.xlsx", "--plot", tmp_path / "out.svg"
    assert run("keywords", table, "--by", "party", "--unit", "president", "--top", 3, *outputs) == 0
    printed = capsys.readouterr()
    count, _, _, _, *rows = printed.out.splitlines()
    assert count.startswith("1 of ") and printed.err == ""
    assert len(rows) == 3 and rows[0].split()[:2] == ["quagga", "=Left"]
    first = openpyxl.load_workbook(tmp_path / "out.xlsx").active[2][:2]
    assert [(cell.value, cell.data_type) for cell in first] == [("quagga", "s"), ("=Left", "s")]
    assert "quagga" in (tmp_path / "out.svg").read_text()


@pytest.mark.parametrize("command", ["groups", "keywords"])
def test_a_failure_is_one_line_and_writes_nothing(command, table, tmp_path, capsys):
    assert run(command, table, "--by", "colour", "--out", tmp_path / "out.csv") == 1
    assert run(command, table, "--by", "party", "--out", table) == 1
    missing, overwriting = capsys.readouterr().err.splitlines()
    assert "has no column 'colour'" in missing and "would overwrite an input" in overwriting
    assert not (tmp_path / "out.csv").exists()


@pytest.mark.parametrize("command", ["groups", "keywords", "evaluate"])
def test_the_unit_is_found_and_named_unless_it_is_declined(table, capsys, command):
    assert run(command, table, "--by", "party") == 0
    assert "The unit is 'president'" in capsys.readouterr().out
    assert run(command, table, "--by", "party", "--no-unit") == 0
    assert "Each text is a unit" in capsys.readouterr().out


@pytest.mark.parametrize("command", ["groups", "keywords", "evaluate"])
def test_longer_texts_are_cut_as_in_python(addresses, tmp_path, capsys, command):
    words = addresses["text"].tail(20).str.findall("[a-z]+")
    texts = [" ".join(own[: 1000 if k % 2 else 100]) for k, own in enumerate(words)]
    pd.DataFrame({"text": texts, "g": [*"AB"] * 10}).to_csv(tmp_path / "t.csv", index=False)
    assert run(command, tmp_path / "t.csv", "--by", "g") == 0
    assert "cut to their first 100 tokens" in capsys.readouterr().out

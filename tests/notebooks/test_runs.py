"""A build runs a chapter again when something behind it has changed, and only then."""

import nbformat
import pytest
from nbformat.v4 import new_code_cell, new_markdown_cell, new_notebook
from textdiss_runs import ChapterError, run_chapters, with_outputs

from textdiss import cache, locations
from textdiss.replication.book import whole_ledger
from textdiss.replication.book.build import pages_folder

CODE = "x = int(open('../number.txt').read())\nprint(x)"
PROSE = "It is {eval}`x`, and twice that is {eval}`2 *\nx`."


@pytest.fixture
def write(save):
    def chapter(code=CODE, prose=PROSE, name="chapter"):
        cells = [new_code_cell(code), new_markdown_cell(prose), new_code_cell("x = None")]
        return save(f"notebooks/{name}.ipynb", nbformat.writes(new_notebook(cells=cells)))

    save("number.txt", "3")
    return chapter


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.setenv("TEXTDISS_RESULTS", str(tmp_path / "results"))
    return lambda *chapters: list(run_chapters(list(chapters), pages_folder()).values())


def test_a_role_is_evaluated_in_its_place_and_new_prose_needs_no_run(write, build):
    (first,) = build(write())
    assert [value["text/plain"] for value in first["values"]] == ["3", "6"]
    edited = write(prose=f"New words. {PROSE}")
    assert build(edited) == [first]
    code, prose, _ = with_outputs(edited.read_text("utf-8"), first).cells
    assert code.outputs[0].text.startswith("3") and prose.source.startswith("New words.")


def test_any_other_change_is_a_new_run(write, build, save, monkeypatch):
    monkeypatch.setattr(locations, "PACKAGE", save("package/jsd.py", "old").parent)
    monkeypatch.setattr(cache, "DATA", save("data/counts.parquet", "old").parent)
    edits = {
        "nothing yet": lambda: None,
        "package": lambda: save("package/jsd.py", "new"),
        "data": lambda: save("data/counts.parquet", "newer"),
        "a module beside it": lambda: save("notebooks/mine.py", ""),
        "a file that it names": lambda: save("number.txt", "40"),
        "a role": lambda: write(prose="{eval}`x + 1`"),
        "code": lambda: write("x = 7", "{eval}`x + 1`"),
    }
    chapter, runs = write(), {}
    for name, edit in edits.items():
        edit()
        (runs[name],) = build(chapter)
    assert len({run["finished"] for run in runs.values()}) == len(edits)
    assert [run["values"][0]["text/plain"] for run in runs.values()][-3:] == ["40", "41", "8"]


def test_a_failure_is_named_each_time_and_the_other_chapters_are_kept(write, build, capsys):
    chapters = write(), write("assert False, 'No longer true'", name="a"), write("pass", name="b")
    for _ in range(2):
        with pytest.raises(ChapterError) as failure:
            build(*chapters)
        for part in ("a.ipynb failed", "No longer true", "b.ipynb failed: {eval}`x`: NameError"):
            assert part in str(failure.value)
    assert capsys.readouterr().out.count("Ran chapter.ipynb") == 1


def test_the_ledger_has_only_what_the_chapters_now_say(write, build):
    keeps = """
from textdiss.replication.book import Ledger
ledger = Ledger("{}")
ledger.untestable("§1", "a claim", "1", "The texts are lost.")
ledger.summary()
"""
    kept, *others = (write(keeps.format(name), "", name) for name in ("kept", "edited", "removed"))
    build(kept, *others)
    assert whole_ledger()["chapter"].tolist() == ["edited", "kept", "removed"]
    build(kept, write(name="edited"))
    assert whole_ledger()["chapter"].tolist() == ["kept"]

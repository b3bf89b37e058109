"""Change a chapter's parameters as a reader would, run it, and read what it then says."""

import re
from pathlib import Path

import nbformat
import pytest
from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError

import textdiss as td

NOTEBOOKS = Path(__file__).parents[2] / "notebooks"
QUICK = {"length": 10_000, "ratios": [1, 2], "extreme_gammas": [2.0, 2.5]}  # for chapter 4


def changed(name, **values):
    """Read a chapter, with other values in its `parameters` cell."""
    notebook = nbformat.read(NOTEBOOKS / f"{name}.ipynb", 4)
    (cell,) = (c for c in notebook.cells if "parameters" in c.metadata.get("tags", []))
    for parameter, value in values.items():
        cell.source, found = re.subn(
            rf"^{parameter} = .*$",
            lambda _, p=parameter, v=value: f"{p} = {v!r}",
            cell.source,
            flags=re.M,
        )
        assert found == 1
    return notebook


def page(notebook):
    """Run a chapter, and return its text: the prose with its numbers, the tables and captions."""
    for k, cell in enumerate(notebook.cells):
        if cell.cell_type == "markdown":
            pieces = re.split(r"\{eval\}`(.*?)`", cell.source)  # text, expression, text, ...
            arguments = [piece if n % 2 else repr(piece) for n, piece in enumerate(pieces)]
            notebook.cells[k] = nbformat.v4.new_code_cell(f"print({', '.join(arguments)}, sep='')")
    # A busy kernel may send one printed line in several pieces.
    NotebookClient(notebook, coalesce_streams=True).execute(cwd=NOTEBOOKS)
    outputs = [output for cell in notebook.cells for output in cell.outputs]
    assert [o.text for o in outputs if o.get("name") == "stderr"] == []
    return "\n".join(o.get("text") or o.data.get("text/html", "") for o in outputs)


@pytest.fixture(autouse=True)
def quiet_kernel(monkeypatch):
    monkeypatch.setenv("TQDM_DISABLE", "1")


@pytest.mark.parametrize("gamma", [1.3, 2.5])
def test_chapter_4_follows_gamma(gamma):
    text = page(changed("04_jaccard_bound", gamma=gamma, **QUICK))
    assert f"For γ = {gamma} these are {2 - 2 ** (1 - 1 / gamma):.3f} and" in text
    assert re.search(rf"<i>Two texts from one source [^<]* γ = {gamma}", text)
    assert "1.77" not in text


def test_a_false_claim_is_reported_to_a_reader_but_fails_a_build(tmp_path, monkeypatch):
    too_short_for_the_limit = QUICK | {"length": 3}
    claim = "both simulated measures are within 0.01 of their limits"
    text = page(changed("04_jaccard_bound", **too_short_for_the_limit))
    assert f"no longer holds: {claim}" in text and "Show the solution" in text

    monkeypatch.setenv("TEXTDISS_RESULTS", str(tmp_path / "results"))
    with pytest.raises(CellExecutionError, match=f"No longer true: {claim}"):
        page(changed("04_jaccard_bound", **too_short_for_the_limit))


def test_chapter_16_reads_a_folder_with_an_untidy_sheet_beside_it(tmp_path):
    """Fourteen pairs of twins. Two have blank labels, and six are split between the groups."""
    (folder := tmp_path / "essays").mkdir()
    stories, rows = td.datasets.ntrex("de"), ["file,shelf,Author"]
    twins = [("Hamilton", "hamilton"), ("JAY", " Jay ")] * 3 + [("", "")] * 2
    twins += [("Hamilton", "Jay")] * 6
    for k, labels in enumerate(twins):
        counts = stories.counts[k]
        words = [
            stories.vocabulary[n]
            for n, times in zip(counts.indices, counts.data, strict=True)
            for _ in range(times)
        ]
        for side, label in zip("ab", labels, strict=True):
            (folder / f"{k}{side}.txt").write_text(" ".join([*words, side]), "utf-8")
            rows.append(f"{k}{side}.txt,{k}{side},{label}")
    (tmp_path / "sheet.csv").write_text("\n".join(rows), "utf-8")

    chapter = changed(
        "16_your_own_texts", folder=str(folder), sheet=str(tmp_path / "sheet.csv"), group="author"
    )
    text = page(chapter)
    assert (
        "28 texts from your folder. They fall into 2 groups by Author, and 24 of the texts" in text
    )
    assert "For 50% of those 24 texts" in text
    exceptions = re.search(r"another group: 12 in all\..*?</table>", text, re.S)[0]
    assert exceptions.count("<tr>") == 12
    assert not re.search("State of the Union|president|speech", text)

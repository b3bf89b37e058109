"""What the site offers to download: each chapter as an executed notebook, and the project."""

import re
import subprocess
from zipfile import ZipFile

import nbformat
import pytest
from built_site import CHAPTERS, ROOT, SITE, parsed_page


def offered(chapter):
    return nbformat.read(SITE / "_sources" / f"{chapter}.ipynb", 4)


def plain_quotes(text):
    return re.sub("[‘’]", "'", text)


def prose(notebook):
    return "\n".join(cell.source for cell in notebook.cells if cell.cell_type == "markdown")


def code(notebook):
    return [cell for cell in notebook.cells if cell.cell_type == "code"]


@pytest.mark.parametrize("from_disk", [False, True], ids=["served", "from disk"])
def test_the_button_saves_the_notebook(visit, errors, from_disk):
    chapter = "notebooks/04_jaccard_bound"
    page = visit(chapter, from_disk)
    page.get_by_label("Download this page").click()
    with page.expect_download() as download:
        page.locator("a.btn-download-source-button").click()
    saved = nbformat.read(download.value.path(), 4)
    assert download.value.suggested_filename == "04_jaccard_bound.ipynb"
    assert saved == offered(chapter) and errors == []


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_notebooks_prose_has_the_numbers_of_its_page(chapter):
    page = parsed_page(chapter)
    numbers = [plain_quotes(span.get_text()) for span in page.select("article span.output")]
    unread = plain_quotes(prose(offered(chapter)).replace("\\", ""))
    assert len(numbers) == prose(nbformat.read(ROOT / f"{chapter}.ipynb", 4)).count("{eval}")
    for number in numbers:
        _, found, unread = unread.partition(number)
        assert found == number


@pytest.mark.parametrize("chapter", CHAPTERS)
def test_a_notebook_has_been_run_and_reads_in_plain_jupyter(chapter):
    notebook, source = offered(chapter), nbformat.read(ROOT / f"{chapter}.ipynb", 4)
    nbformat.validate(notebook)
    assert [cell.source for cell in code(notebook)] == [cell.source for cell in code(source)]
    assert re.findall(r"\{[\w:]+\}`|^:::|^```\{|\]\((?!#|https?:)", prose(notebook), re.M) == []
    for cell in code(notebook):
        kinds = [kind for output in cell.outputs for kind in output.get("data", {})]
        assert cell.execution_count and "text/markdown" not in kinds
        assert "image/png" in kinds or "figure" not in cell.metadata.get("tags", [])
        assert "text/html" in kinds or "solution" not in cell.metadata.get("tags", [])


@pytest.mark.parametrize("from_disk", [False, True], ids=["served", "from disk"])
def test_the_install_page_offers_the_project(visit, from_disk):
    page = visit("book/install", from_disk)
    with page.expect_download() as download:
        page.get_by_role("link", name="textdiss.zip").click()
    with ZipFile(download.value.path()) as archive:
        assert archive.read("textdiss/pyproject.toml") == (ROOT / "pyproject.toml").read_bytes()


def test_the_archive_lacks_no_file_of_the_project():
    if not (ROOT / ".git").exists():
        pytest.skip("needs git's list of the project's files")
    tracked = subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines()
    with ZipFile(SITE / "textdiss.zip") as archive:
        assert {f"textdiss/{name}" for name in tracked} - set(archive.namelist()) == set()

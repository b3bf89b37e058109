"""``make book`` in a copy of the project: from clean, and again after an edit."""

import re
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import nbformat

ROOT = Path(__file__).resolve().parents[2]
CHAPTER = "notebooks/19_do_groups_differ.ipynb"


def build(project, what):
    """Yield the time of one build, and how many chapters it ran."""
    command = ["make", "book", f"VENV={sys.prefix}", "INSTALLED=", f"PYTHONPATH={project}"]
    start = time.perf_counter()
    done = subprocess.run(command, cwd=project, text=True, capture_output=True)
    if done.returncode:
        raise RuntimeError(f"The build failed:\n{done.stderr}")
    yield what, time.perf_counter() - start, "s"
    yield f"{what}: chapters run", len(re.findall(r"Ran \S+\.ipynb", done.stdout)), ""


def add_to(chapter, kind, line):
    notebook = nbformat.read(chapter, 4)
    next(cell for cell in notebook.cells if cell.cell_type == kind).source += f"\n\n{line}"
    nbformat.write(notebook, chapter)


def measure():
    with tempfile.TemporaryDirectory() as folder:
        project = Path(folder, "textdiss")
        shutil.copytree(ROOT, project, ignore=shutil.ignore_patterns(".*", "_build"))
        yield from build(project, "from clean")
        add_to(project / CHAPTER, "markdown", "One more sentence.")
        yield from build(project, "after an edit to the prose of chapter 19")
        add_to(project / CHAPTER, "code", "# One more comment.")
        yield from build(project, "after an edit to its code")

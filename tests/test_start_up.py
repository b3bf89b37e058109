"""The libraries that take long to import, or to compile with, wait until they are needed."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest

import textdiss as td

SLOW = {"numba", "scipy.stats", "sklearn", "sympy", "matplotlib", "torch", "nltk"}


def loaded_by(script):
    script = f"import atexit, sys\natexit.register(lambda: print(*sys.modules))\n{script}"
    output = subprocess.check_output([sys.executable, "-c", script], text=True)
    return set(output.splitlines()[-1].split())


@pytest.mark.parametrize(
    "script", ["import textdiss", "from textdiss.cli import main; main(['--help'])"]
)
def test_importing_and_help_load_no_library(script):
    assert not loaded_by(script) & {"numpy", "pandas", *SLOW}


@pytest.mark.parametrize("measure", ["jsd", "jaccard", "cosine_delta", "ness", "truncated_jsd"])
def test_a_few_short_texts_need_no_slow_library(tmp_path, measure):
    texts = {"a": "the sea, the sea", "b": "the grey, grey sea", "c": "the tax on the sea"}
    for name, text in texts.items():
        (tmp_path / f"{name}.txt").write_text(text)
    arguments = ["compare", str(tmp_path), "--measure", measure]
    loaded = loaded_by(f"from textdiss.cli import main; main({arguments!r})")
    assert "pandas" in loaded
    assert not loaded & SLOW


def test_a_distance_loads_only_part_of_the_core():
    loaded = loaded_by("import textdiss; textdiss.distance('some words', 'other words')")
    parts = {name.split(".")[1] for name in loaded if name.startswith("textdiss.")}
    assert parts.isdisjoint({"io", "studies", "plots", "replication", "cli", "theory", "datasets"})
    assert "lxml" not in loaded


def test_the_replication_needs_no_study_and_no_document_reader():
    """Load all that chapters 1 to 14 import from the package, and every name that they use."""
    lines = ["import textdiss as td"]
    for path in sorted((Path(__file__).parents[1] / "notebooks").glob("*.ipynb"))[:14]:
        for cell in json.loads(path.read_text("utf-8"))["cells"]:
            if cell["cell_type"] == "code":
                code = re.sub("#.*", "", "".join(cell["source"]))
                lines += re.findall(r"from textdiss\S* import (?:\([^)]*\)|.*)", code)
                lines += re.findall(r"\btd\.(?:plots\.)?\w+", code)
    assert {"td.pairwise", "td.plots.scatter_groups"} <= set(lines)
    loaded = loaded_by("\n".join(lines))
    assert not {name for name in loaded if name.startswith(("textdiss.studies", "textdiss.io"))}


def test_every_public_name_loads():
    for module in (td, td.plots):
        assert all(getattr(module, name) is not None for name in module.__all__)
        assert set(module.__all__) <= set(dir(module))

"""Names that a release made public stay where they were, and using them changes nothing global."""

import csv
import os
import subprocess
import sys
from importlib import import_module

import pandas as pd
import pytest

import textdiss as td

RELEASED = {
    "textdiss": """JSD Anchored BurrowsDelta Corpus CosineDelta Elastigrams Embedder Fitted
        LengthWarning PairTest Profile Rarefied across_languages alpha_sweep auc datasets distance
        evaluate explain fit krippendorff_alpha limits nearest pair_test paired pairwise plots
        rating_distances read_corpus sammon sum_ratings theory""",
    "textdiss.plots": "alpha_curve dendrogram distributions heatmap roc text_map word_shift",
    "textdiss.datasets": "gutenberg ntrex pentaglossal pentaglossal_distances spgc",
    "textdiss.measures.base": "DenseMeasure Measure",
    "textdiss.measures.names": "MEASURES",
    "textdiss.cli": "main",
}


@pytest.mark.parametrize("module", RELEASED)
def test_a_released_name_is_still_there(module):
    found = import_module(module)
    assert [name for name in RELEASED[module].split() if not hasattr(found, name)] == []


def test_importing_loads_neither_the_replication_nor_the_heavy_libraries():
    script = "import sys, textdiss; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True).split()
    assert {"textdiss.replication", "torch", "matplotlib"}.isdisjoint(loaded)


def test_reading_changes_no_setting_of_the_process(tmp_path):
    def settings():
        return csv.field_size_limit(), pd.get_option("display.html.use_mathjax"), dict(os.environ)

    before = settings()
    (tmp_path / "texts.csv").write_text(f"id,text\n$x$,{'long ' * 50_000}\ny,short\n")
    assert td.read_corpus(tmp_path / "texts.csv").lengths.tolist() == [50_000, 1]
    assert settings() == before and before[1]


def test_the_package_works_where_numba_cannot_keep_its_cache():
    script = """
from numba.core import caching
caching.CacheImpl._locator_classes = []  # as when no folder can be written
import textdiss as td
corpus = td.Corpus.from_texts({"x": "a b", "y": "a c"})
print(td.redraw(corpus, 5).lengths[0])  # which is always compiled
"""
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == "5"

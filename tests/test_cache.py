"""A result is reused when nothing behind it has changed, and only then."""

import importlib
import shutil
import subprocess
import sys
import threading
from dataclasses import replace

import pytest

import textdiss as td
from textdiss import cache, locations


@pytest.fixture
def corpus(essays):
    return td.read_corpus(essays, essays.with_suffix(".csv"))


@pytest.fixture
def computed(capsys):
    """Call a cached function, and say whether it really ran."""

    @td.cached
    def experiment(corpus, measure=None):
        print("computing")
        return td.pairwise(corpus, measure)

    def call(*args, **kwargs):
        result = experiment(*args, **kwargs)
        assert result.equals(td.pairwise(*args, **kwargs))
        return "computing" in capsys.readouterr().out

    return call


def cell(source, **names):
    """Run some code as a notebook would, and return its variables."""
    names = {"__name__": "__main__", "td": td, **names}
    exec(source, names)
    return names


def test_the_same_call_is_computed_once_however_it_is_written(corpus, computed, essays):
    assert computed(corpus)
    corpus.rows(["d"])  # what a corpus remembers for speed is no change
    assert not computed(corpus, measure=None)
    assert not computed(td.read_corpus(essays, essays.with_suffix(".csv")))


def test_a_changed_corpus_is_computed_again(corpus, computed):
    computed(corpus)
    assert computed(corpus.select(corpus.ids[1:]))
    assert computed(replace(corpus, vocabulary=corpus.vocabulary[::-1]))
    corpus.counts.data[0] += 1
    assert computed(corpus)
    corpus.metadata.loc["d", "author"] = "Someone"
    assert computed(corpus)


def test_one_word_of_a_long_vocabulary_is_a_change():
    words, last = [f"w{k}" for k in range(20_000)], td.cached(lambda words: words[-1])
    assert last(words) == "w19999"
    for other in ("other", 1, True):
        words[-1] = other
        assert repr(last(words)) == repr(other)


def test_a_changed_parameter_or_reference_is_computed_again(corpus, computed):
    measures = [td.JSD(1), td.JSD(1.35), td.CosineDelta(reference=corpus)]
    measures.append(td.CosineDelta(reference=corpus.select(corpus.ids[1:])))
    assert [computed(corpus, m) for m in measures * 2] == [True] * 4 + [False] * 4


DENSE = """
from dataclasses import dataclass
@dataclass(frozen=True)
class Mine(td.DenseMeasure):
    def represent(self, corpus):
        return corpus.counts.toarray()
    def between(self, x, y):
        return POWER * abs(x - y).sum(axis=1)
measure = Mine()
"""
VARIANTS = {
    "body": "def measure(x, y): return POWER * abs(x - y).sum()",
    "variable": "p = POWER\ndef measure(x, y): return p * abs(x - y).sum()",
    "array": "import numpy\np = numpy.array([POWER])\ndef measure(x, y): return p[0] * x @ y",
    "helper": "def p(): return POWER\ndef measure(x, y): return sum(p() * v for v in abs(x - y))",
    "default": "def measure(x, y, p=POWER): return p * abs(x - y).sum()",
    "closure": "measure = (lambda p: lambda x, y: p * abs(x - y).sum())(POWER)",
    "partial": "import functools\nmeasure = functools.partial(lambda x, y, p: p * x @ y, p=POWER)",
    "remembered helper": (
        "import functools\n@functools.cache\ndef p(): return POWER\n"
        "def measure(x, y): return p() * abs(x - y).sum()"
    ),
    "compiled": "import numba\n@numba.njit\ndef measure(x, y): return POWER * (x * y).sum()",
    "recursion": "def measure(x, y, n=1): return POWER * (measure(x, y, 0) if n else x @ y)",
    "wrapped": "measure = td.Rarefied(td.Compact(lambda x, y: POWER * abs(x - y).sum()))",
    "learned": "measure = td.Learned(lambda known: td.JSD(POWER))",
    "class": DENSE,
}


@pytest.mark.parametrize("variant", VARIANTS)
def test_an_edited_measure_is_computed_again_but_a_rerun_cell_is_not(corpus, computed, variant):
    measures = [cell(VARIANTS[variant].replace("POWER", power))["measure"] for power in "223"]
    assert [computed(corpus, measure) for measure in measures] == [True, False, True]


@pytest.mark.parametrize(
    "source",
    [
        "import mine\ndef measure(x, y): return mine.scale() * abs(x - y).sum()",
        "def measure(x, y):\n from mine import scale\n return scale() * abs(x - y).sum()",
    ],
)
def test_an_edit_to_the_users_own_module_is_seen(corpus, computed, tmp_path, monkeypatch, source):
    monkeypatch.syspath_prepend(tmp_path)
    for factor in (2, 30):
        (tmp_path / "mine.py").write_text(f"def scale(): return {factor}")
        importlib.invalidate_caches()
        measure = cell(source)["measure"]
        assert [computed(corpus, measure), computed(corpus, measure)] == [True, False]
        del sys.modules["mine"]


def test_a_variable_that_the_cached_function_reads_is_part_of_the_key():
    names = cell("@td.cached\ndef experiment(): return gamma", gamma=1.3)
    assert names["experiment"]() == 1.3
    names["gamma"] = 2.5
    assert names["experiment"]() == 2.5


@pytest.mark.parametrize(("folder", "file"), [("PACKAGE", "jsd.py"), ("DATA", "style.parquet")])
def test_an_edit_to_the_package_or_its_data_is_seen(
    corpus, computed, tmp_path, monkeypatch, folder, file
):
    (copy := tmp_path / "copy").mkdir()
    monkeypatch.setattr(locations if folder == "PACKAGE" else cache, folder, copy)
    for content in ("old", "newer"):
        (copy / file).write_text(content)
        assert [computed(corpus), computed(corpus)] == [True, False]


def test_a_build_uses_its_own_folder(corpus, computed, tmp_path, monkeypatch):
    computed(corpus)
    monkeypatch.setenv("TEXTDISS_RESULTS", str(tmp_path / "build"))
    assert [computed(corpus), computed(corpus)] == [True, False]
    shutil.rmtree(tmp_path / "build")
    assert computed(corpus)


def test_a_damaged_entry_is_computed_again(corpus, computed, tmp_path):
    computed(corpus)
    (entry,) = (tmp_path / "cache/results-v1").rglob("output.pkl")
    entry.write_bytes(b"damaged")
    assert computed(corpus)


def test_what_cannot_be_fingerprinted_is_never_cached(corpus, computed):
    measure = cell("def measure(x, y): return lock.locked()", lock=threading.Lock())["measure"]
    with pytest.warns(UserWarning, match="not cached"):
        assert computed(corpus, measure) and computed(corpus, measure)


def test_a_new_process_finds_the_result():
    script = (
        "import textdiss as td\n"
        "def measure(x, y): return float(x[0] in {1.0, 'a', 'b', 'c'})\n"
        "@td.cached\n"
        "def experiment(corpus, measures): print('computing')\n"
        "experiment(td.datasets.pentaglossal(), [measure, 'jsd', td.Profile(shortlist=True)])"
    )
    printed = [subprocess.check_output([sys.executable, "-c", script], text=True) for _ in "12"]
    assert printed == ["computing\n", ""]


@pytest.mark.parametrize(
    "name",
    [lambda f: f, str, lambda f: f.parent, lambda f: [str(f)], lambda f: str(f.with_stem("*"))],
    ids=["path", "string", "folder", "list", "pattern"],
)
@pytest.mark.parametrize("call", ["words(texts)", "words()"])
def test_a_file_that_changed_is_read_again(save, capsys, name, call):
    texts = name(save("texts/a.txt", "old"))
    code = f"""
@td.cached
def {call}:
    print("computing")
    return td.read_corpus(texts).vocabulary
found = {call}
"""
    assert [cell(code, texts=texts)["found"] for _ in range(2)] == [["old"], ["old"]]
    assert capsys.readouterr().out.count("computing") == 1
    save("texts/a.txt", "new")
    assert cell(code, texts=texts)["found"] == ["new"]

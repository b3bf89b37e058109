"""Run the same work on today's code and on an earlier commit, each in a process of its own."""

import io
import json
import os
import subprocess
import sys
import tarfile
import tempfile
import time
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

BASELINE = "8cefa3a"
HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]


@dataclass(frozen=True)
class Version:
    """A copy of the project, with a scratch folder for its compiled code and its results."""

    root: Path
    scratch: Path

    def run(self, *arguments, **variables):
        """Run Python with these arguments. Return the seconds that it took, and what it printed."""
        environment = os.environ | {
            "PYTHONPATH": os.pathsep.join(map(str, [self.root, HERE])),
            "NUMBA_CACHE_DIR": str(self.scratch / "numba"),
            "TEXTDISS_RESULTS": str(self.scratch / "results"),
            **variables,
        }
        command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
        done = subprocess.run(
            command, cwd=self.scratch, env=environment, capture_output=True, text=True
        )
        if done.returncode:
            raise RuntimeError(f"{command} failed in {self.root}:\n{done.stderr}")
        return time.perf_counter() - start, done.stdout

    def call(self, function, *arguments):
        """Call a benchmark's function, whose module must use only what both versions have.

        Return the seconds that the whole process took, and the result.
        """
        module, name = function.__module__, function.__name__
        script = f"import json, {module}; print(json.dumps({module}.{name}(*{arguments!r})))"
        taken, printed = self.run("-c", script)
        return taken, json.loads(printed.splitlines()[-1])


@contextmanager
def both_versions():
    """Yield today's code, and that of the `BASELINE`."""
    archive = subprocess.run(["git", "archive", BASELINE], cwd=ROOT, capture_output=True)
    if archive.returncode:
        raise RuntimeError(f"This benchmark needs a clone whose history has commit {BASELINE}.")
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        with tarfile.open(fileobj=io.BytesIO(archive.stdout)) as files:
            files.extractall(folder / "source", filter="data")
        versions = Version(ROOT, folder / "now"), Version(folder / "source", folder / "then")
        for version in versions:
            version.scratch.mkdir()
        yield versions


def beside_baseline(what, now, then, unit="s"):
    """Yield the rows for one measurement of both versions."""
    yield what, now, unit
    yield f"the same at commit {BASELINE}", then, unit
    if unit == "s":
        yield "speed-up", then / now, "times"


def compile_kernels():
    """Use each compiled loop once, so that its machine code is on disk."""
    import numpy as np
    import pandas as pd

    import textdiss as td

    texts = {str(k): " ".join(f"w{word}" for word in range(k, k + 30)) for k in range(40)}
    groups = pd.DataFrame({"group": np.arange(40) // 2}, list(texts))
    corpus = td.Corpus.from_texts(texts | {"1": texts["0"]}, groups)
    td.evaluate(corpus, "group", ["jsd", "jaccard"])
    for measure in ("jsd", td.JSD(0.65), "jaccard"):
        td.pairwise(corpus, measure)
        td.paired(corpus, [(a, b) for a in texts for b in texts], measure)
    if hasattr(td, "redraw"):
        td.redraw(corpus, 10)
    else:
        from textdiss.measures.redraw import redraw

        redraw(corpus.counts, np.arange(40), 10, [0])

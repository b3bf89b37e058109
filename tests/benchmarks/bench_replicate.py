"""``textdiss replicate`` on the shipped sample."""

import os
import tempfile
from contextlib import chdir, redirect_stdout
from io import StringIO

from timing import compile_kernels, in_new_process, peak_gigabytes, seconds

from textdiss.cli import main


def replicate(corpus):
    def command():
        if main(["replicate", "--corpus", corpus]):
            raise RuntimeError("textdiss replicate failed.")

    with tempfile.TemporaryDirectory() as empty, chdir(empty), redirect_stdout(StringIO()):
        os.environ["TEXTDISS_RESULTS"] = empty
        return seconds(command), peak_gigabytes()


def time_and_memory(corpus):
    """Yield the rows for one run on a corpus."""
    compile_kernels()
    taken, memory = in_new_process(replicate, corpus)
    yield "textdiss replicate", taken, "s"
    yield "peak memory", memory, "GB"


def measure():
    yield from time_and_memory("gutenberg")

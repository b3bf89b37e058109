import tempfile
from itertools import cycle
from pathlib import Path

from joblib.externals.loky import get_reusable_executor
from timing import compile_kernels, in_new_process, peak_gigabytes, seconds, speeches

import textdiss as td
from textdiss.io.sources.fetching import local
from textdiss.io.sources.gutenberg import raw_books


def read(folder):
    compile_kernels()
    idle, found = peak_gigabytes(), []
    reading = seconds(lambda: found.append(td.read_corpus(folder)))
    get_reusable_executor().shutdown()
    memory = peak_gigabytes() - idle
    job = len(found[0]) * found[0].counts.nnz
    return reading, memory, job, seconds(lambda: td.nearest(found[0], "jsd"))


def at_size(texts, megabytes):
    with tempfile.TemporaryDirectory() as folder:
        size = 0
        for k, data in enumerate(texts):
            size += Path(folder, f"{k}.txt").write_bytes(data)
            if size >= megabytes * 1e6:
                break
        return size / 1e6, *in_new_process(read, folder)


def measure():
    if books := local("gutenberg"):
        kind, texts = "books", (raw.data for _, raw in raw_books([books]))
    else:
        kind, texts = "repeated speeches", cycle(text.encode() for text in speeches())
    small, large = at_size(texts, 40), at_size(texts, 400)
    for size, reading, *_ in (small, large):
        yield f"reading and counting {size:.0f} MB of {kind}", size / reading, "MB/s"
    yield "growth of the time, at ten times the size", large[1] / small[1], "times"
    yield "growth of the main process's added memory", large[2] / small[2], "times"
    yield "growth of nearest's job: pairs × vocabulary", large[3] / small[3], "times"
    yield "growth of its time", large[4] / small[4], "times"

"""How reading each format grows, from one file of a megabyte to one of ten."""

import multiprocessing
import sys
import tarfile
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import pandas as pd
from timing import peak_gigabytes, seconds, speeches

import textdiss as td

sys.path.append(str(Path(__file__).parents[1]))
from document_writers import WRITERS  # noqa: E402

ROW_PARAGRAPHS = 20  # in a row of a table, or a file of an archive


def write(path, paragraphs):
    suffix = path.name.partition(".")[2]
    starts = range(0, len(paragraphs), ROW_PARAGRAPHS)
    texts = ["\n".join(paragraphs[k : k + ROW_PARAGRAPHS]) for k in starts]
    if suffix in WRITERS:
        path.write_bytes(WRITERS[suffix](paragraphs))
    elif suffix == "txt":
        path.write_text("\n".join(paragraphs), "utf-8")
    elif suffix == "csv":
        pd.DataFrame({"text": texts}).to_csv(path)
    else:
        with tarfile.open(path, "w:gz") as archive:
            for k, text in enumerate(texts):
                member = path.with_name("member")
                member.write_text(text, "utf-8")
                archive.add(member, f"{k}.txt")


def cost(tiny, path):
    td.read_corpus(tiny)  # loads the libraries
    idle = peak_gigabytes()
    td.read_corpus(path)
    added = peak_gigabytes() - idle
    return seconds(lambda: td.read_corpus(path), repeats=3), added


def measure():
    words = " ".join(speeches()).split()
    paragraphs = [" ".join(words[k : k + 100]) for k in range(0, len(words), 100)]
    per_megabyte = round(len(paragraphs) * 1e6 / sum(map(len, paragraphs)))
    spawn = multiprocessing.get_context("spawn")
    for suffix in ("txt", *WRITERS, "csv", "tar.gz"):
        with tempfile.TemporaryDirectory() as folder:
            tiny, small, large = (Path(folder, f"{name}.{suffix}") for name in "abc")
            for path, size in ((tiny, 2), (small, per_megabyte), (large, 10 * per_megabyte)):
                write(path, paragraphs[:size])
            with ProcessPoolExecutor(1, spawn, max_tasks_per_child=1) as pool:
                (short, little), (long, much) = pool.map(cost, [tiny] * 2, [small, large])
        yield f"{suffix}: reading 10 MB of text", long, "s"
        yield f"{suffix}: growth of the time, from 1 MB to 10", long / short, "times"
        yield f"{suffix}: growth of the added memory", much / little, "times"

import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

import numpy as np
from scipy import sparse
from timing import peak_gigabytes, seconds

import textdiss as td
from textdiss.corpus import from_matrix
from textdiss.datasets.books import Books
from textdiss.replication.shade_altmann import draw_pairs
from textdiss.replication.shade_altmann.replicate import replicate


def make(folder):
    """Nine redrawn copies of each book, for timing only. Every word is kept at least once."""
    sample, rng = td.datasets.gutenberg(), np.random.default_rng(0)
    counts = sparse.vstack([sample.counts] * 9, format="csr")
    counts.data = np.maximum(rng.poisson(counts.data), 1).astype(np.int32)
    metadata = sample.metadata.iloc[np.tile(np.arange(1500), 9)]
    metadata = metadata.assign(author=metadata["author"] + np.repeat(list("123456789"), 1500))
    from_matrix(counts, sample.vocabulary, metadata=metadata).save(folder / "counts.parquet")
    td.distance("compile", "the kernels")


def study(books):
    return replicate(books, draw_pairs(books.corpus), draw_pairs(books.corpus, controlled=True))


def measure():
    with tempfile.TemporaryDirectory() as folder:
        with ProcessPoolExecutor(1) as pool:  # so that making the corpus is not in the peak
            pool.submit(make, Path(folder)).result()
        taken = seconds(lambda: study(Books(Path(folder))))
    yield "loading, the word-based tables, and Figures 1, 3 and 4", taken, "s"
    yield "peak memory", peak_gigabytes(), "GB"

"""``textdiss replicate`` on as many books as the paper has, without vectors or passages."""

import json
import tempfile
from dataclasses import replace
from pathlib import Path

import numpy as np
from bench_replicate import time_and_memory
from scipy import sparse

import textdiss as td


def make(folder):
    """Nine redrawn copies of each book, for timing only. Every word is kept at least once."""
    sample, rng = td.datasets.gutenberg(), np.random.default_rng(0)
    counts = sparse.vstack([sample.counts] * 9, format="csr")
    counts.data = np.maximum(rng.poisson(counts.data), 1).astype(np.int32)
    metadata = sample.metadata.iloc[np.tile(np.arange(1500), 9)]
    metadata = metadata.assign(author=metadata["author"] + np.repeat(list("123456789"), 1500))
    ids, lengths = list(map(str, range(len(metadata)))), counts.sum(axis=1).A1
    fields = {"ids": ids, "metadata": metadata.set_axis(ids), "counts": counts, "lengths": lengths}
    replace(sample, **fields, vectors=None, embed=None).save(Path(folder, "counts.parquet"))
    Path(folder, "record.json").write_text(json.dumps({"name": "nine copies"}))


def measure():
    with tempfile.TemporaryDirectory() as folder:
        make(folder)
        yield from time_and_memory(folder)

"""A user's function on the books: given whole vectors, and given the pair's own words."""

import warnings

import numpy as np
from timing import seconds

import textdiss as td
from textdiss.replication.shade_altmann import draw_pairs


def hellinger(x, y):
    return np.linalg.norm(np.sqrt(x / x.sum()) - np.sqrt(y / y.sum())) / np.sqrt(2)


def measure():
    corpus = td.datasets.gutenberg()
    pairs = draw_pairs(corpus, "subject").drop_duplicates(["a", "b"]).head(3000)
    td.distance("compile", "the kernel", td.Compact(hellinger))
    with warnings.catch_warnings(action="ignore"):
        whole = seconds(lambda: td.pair_distances(corpus, pairs, hellinger))
    compact = seconds(lambda: td.pair_distances(corpus, pairs, td.Compact(hellinger)), 3)
    yield "Hellinger on 3,000 pairs of books, as a plain function", whole, "s"
    yield "the same with td.Compact", compact, "s"
    yield "speed-up", whole / compact, "times"

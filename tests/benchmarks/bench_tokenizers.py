"""Not speed: whether the fitted measures lose anything on the default tokeniser's counts."""

from functools import partial

import textdiss as td
from textdiss.io.sources.fetching import local
from textdiss.io.sources.gutenberg import raw_books
from textdiss.replication.prepare.measures import fit_to_books
from textdiss.replication.shade_altmann import TASKS, draw_pairs


def measure():
    if not (folder := local("gutenberg")):
        print("\ntokenizers needs the raw books: set TEXTDISS_DATA.")
        return
    paper, raw = td.datasets.gutenberg(), dict(raw_books([folder]))
    default = td.Corpus.from_texts({i: raw.pop(i).text() for i in paper.ids}, paper.metadata)
    for method, task in zip(("style", "topic", "period"), TASKS, strict=True):
        pairs = draw_pairs(paper, task)
        learned = td.Learned(partial(td.cached(fit_to_books), method=method))
        for label, corpus in (("the paper's", paper), ("default", default)):
            distances = td.cross_validate(corpus, pairs, learned, unit="author", learn_from=paper)
            score = td.score_distances(corpus, pairs, {method: distances}).loc[method, task]
            yield f"{method} on the {task} task, {label} tokens", score.value, "AUC"

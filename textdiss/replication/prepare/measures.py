"""Fit the shipped measures, style, topic and period, by the recipe that chapter 15 scores."""

from dataclasses import replace
from pathlib import Path

from textdiss.corpus.corpus import Corpus
from textdiss.datasets import gutenberg
from textdiss.measures.fitted import Fitted
from textdiss.replication.prepare.books import write_record
from textdiss.replication.shade_altmann.library import common_words, labelled_books
from textdiss.scoring.fit import fit

LABEL_COLUMNS = {"style": "author", "topic": "topic", "period": "period"}


def fit_to_books(corpus: Corpus, method: str) -> Fitted:
    """Fit one of the three to books that have the sample's metadata."""
    labelled = labelled_books(common_words(corpus))
    return replace(fit(labelled, LABEL_COLUMNS[method], method, units="author"), label=method)


def prepare_measures(out: Path) -> None:
    """Fit the three measures to the whole sample, and save them."""
    corpus = gutenberg()
    measures = {method: fit_to_books(corpus, method) for method in LABEL_COLUMNS}
    for name, measure in measures.items():
        measure.save(out / f"{name}.parquet")
    shrinkage = {name: measure.shrinkage for name, measure in measures.items()}
    write_record(out / "record.json", name="measures", books=len(corpus), shrinkage=shrinkage)

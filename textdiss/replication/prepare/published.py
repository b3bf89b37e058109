"""The first paper's released files: its own pairs, and a summary of its own scores."""

import pickle
from pathlib import Path
from typing import Any, NoReturn

import numpy as np
import pandas as pd
import scipy

from textdiss.corpus.corpus import Corpus
from textdiss.io.sources.fetching import fetch
from textdiss.measures.jsd import JSD
from textdiss.replication.shade_altmann.protocol import BEST_ORDER, TASKS, task_table
from textdiss.replication.shade_altmann.replicate import VECTOR_MEASURES
from textdiss.scoring.scores import score_pairs
from textdiss.storage import atomic

_PAIR_FILES = {"author": "author", "subject": "subject", "period": "time"}
_SETTING = ["experiment", "controlled", "task", "measure", "alpha", "N", "h"]


class _PlainUnpickler(pickle.Unpickler):
    def find_class(self, module: str, name: str) -> NoReturn:
        raise pickle.UnpicklingError(f"it holds a {module}.{name}, not just lists and strings")


def read_plain_pickle(path: Path) -> Any:
    """Read a pickle of built-in values, which can run no code."""
    try:
        with path.open("rb") as file:
            return _PlainUnpickler(file).load()
    except (pickle.UnpicklingError, EOFError) as error:
        raise ValueError(f"Cannot read {path}: {error}") from error


def _present(corpus: Corpus, task: str, controlled: bool) -> dict[int, list[np.ndarray]]:
    """Return, by subcorpus and kind, the rows of the published pairs whose books are both here."""
    suffix = "_controlled" if controlled else ""
    file = fetch(f"published/{_PAIR_FILES[task]}_corpora_new{suffix}.pickle")
    known = set(corpus.ids)

    def rows(pairs: list) -> np.ndarray:
        books = [book for pair in pairs if known.issuperset(pair) for book in pair]
        return corpus.rows(books).reshape(-1, 2)

    return {
        number: [rows(subcorpus["same"]), rows(subcorpus["different"])]
        for number, subcorpus in enumerate(read_plain_pickle(file), 1)
    }


def published_pairs(corpus: Corpus, controlled: bool = False) -> pd.DataFrame:
    """Return the authors' subcorpora, less any pair with a book that the corpus lacks.

    Every subcorpus of a task is cut to the size of its smallest, and one with no pairs left
    is dropped.
    """
    subcorpora = {}
    for task in TASKS:
        present = _present(corpus, task, controlled)
        kept = {number: kinds for number, kinds in present.items() if min(map(len, kinds))}
        if not kept and not controlled:
            raise ValueError(f"The corpus has none of the published pairs of the {task} task.")
        size = min((len(rows) for kinds in kept.values() for rows in kinds), default=0)
        for number, (same, different) in kept.items():
            subcorpora[task, number] = same[:size], different[:size]
    return task_table(corpus, subcorpora)


def pooled_scores(corpus: Corpus) -> pd.DataFrame:
    """Score all the published pairs that are present, as one subcorpus for each task."""
    names = ["length", "jaccard", "overlap", "jsd", *(VECTOR_MEASURES if corpus.embed else [])]
    rows = []
    for task in TASKS:
        present = _present(corpus, task, controlled=False)
        pairs = task_table(corpus, {(task, number): kinds for number, kinds in present.items()})
        measures = {name: name for name in names} | {"best_jsd": JSD(BEST_ORDER[task])}
        scores = score_pairs(corpus, pairs.drop(columns="subcorpus"), measures, resample="author")
        same, different = pairs["same"].sum(), (~pairs["same"]).sum()
        for name, score in scores[task].items():
            rows.append((task, name, same, different, score.value, score.low, score.high))
    columns = ["task", "measure", "same", "different", "auc", "low", "high"]
    return pd.DataFrame(rows, columns=columns)


def _means(scores: pd.DataFrame) -> pd.DataFrame:
    """Return the mean over subcorpora, with the paper's standard deviation and error (ddof 0)."""
    grouped = scores.groupby(_SETTING, dropna=False, sort=False)["auc"]
    sd = grouped.std(ddof=0)
    means = pd.DataFrame({"auc": grouped.mean(), "sd": sd, "se": sd / grouped.size() ** 0.5})
    return means.reset_index().astype({"N": "Int64", "h": "Int64"})


def _table_3_tests(scores: pd.DataFrame) -> pd.DataFrame:
    """Redo the t-tests of Jaccard against overlap."""
    whole_books = scores.query("experiment == 'whole_books' and controlled == 0")
    rows = []
    for task in TASKS:
        own = whole_books[whole_books["task"] == task]
        by_subcorpus = own.pivot(index="subcorpus", columns="measure", values="auc")
        rows.append(
            (task, scipy.stats.ttest_rel(by_subcorpus["jaccard"], by_subcorpus["overlap"]).pvalue)
        )
    return pd.DataFrame(rows, columns=["task", "p"])


def prepare_published(out: Path, corpus: Corpus, scores: Path | None = None) -> None:
    """Save our scores on the published pairs and, given the authors' scores, their summary."""
    tables = {
        "sample_pairs": ("Computed by textdiss on the published pairs.", pooled_scores(corpus))
    }
    if scores:
        theirs = pd.read_csv(scores)
        credit = (
            "Computed from the scores released by Shade & Altmann (2023), in which a tie counts 0."
        )
        tables["means"] = credit, _means(theirs)
        tables["table_3_tests"] = credit, _table_3_tests(theirs)
    for name, (note, table) in tables.items():
        with atomic(out / f"{name}.csv") as scratch:
            cells = table.to_csv(index=False, float_format="%.5g")
            scratch.write_text(f"# {note}\n{cells}", "utf-8")

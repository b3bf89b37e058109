"""The three tasks of Shade & Altmann, and the subcorpora of pairs that score them."""

from collections.abc import Hashable, Iterable, Iterator, Mapping

import numpy as np
import pandas as pd

from textdiss.corpus.corpus import Corpus
from textdiss.corpus.labels import group_rows
from textdiss.datasets import gutenberg
from textdiss.scoring.pairs import pair_table
from textdiss.stats.pair_sampling import draw_rows

TASKS = ("author", "subject", "period")
# The paper's choices for its Figures 2 to 4, kept so that curves can be set side by side.
BEST_ORDER = {"author": 0.65, "subject": 0.6, "period": 0.8}
BEST_VECTOR_MEASURE = {"author": "angular", "subject": "angular", "period": "manhattan"}
SUBCORPORA, PAIRS = 10, 1000
WINDOWS = range(1800, 2000, 20)
_WINDOWS_APART = 4  # 80 years
_LEAST_PAIRS = 20  # distinct pairs of each kind, for a controlled cell to be kept

# Each controlled subcorpus is confined to a subject, to the 50 years from a date, or to both.
_AUTHOR_CELLS = [
    ("Science fiction", 1950), ("Detective and mystery stories", 1900), ("Western stories", 1925),
    ("Historical fiction", 1825), ("Sea stories", 1850), ("Fairy tales", 1850),
    ("Love stories", 1875), ("Adventure and adventurers -- Juvenile fiction", 1875),
    ("Adventure stories", 1900), ("England -- Fiction", 1850),
]  # fmt: skip
_PERIOD_SUBJECTS = [
    "Love stories", "Historical fiction", "Adventure stories", "Psychological fiction",
    "Science fiction", "Fantasy fiction", "England -- Fiction", "War stories",
    "Detective and mystery stories", "Bildungsromans",
]  # fmt: skip
CELLS: dict[str, list] = {
    "author": _AUTHOR_CELLS,
    "subject": [(None, y) for y in (1800, 1825, 1850, 1850, 1875, 1875, 1900, 1900, 1925, 1950)],
    "period": [(subject, None) for subject in _PERIOD_SUBJECTS],
}


def task_number(task: str) -> int:
    """Return a task's place in `TASKS`, which is part of the seed of its random streams."""
    if task not in TASKS:
        raise ValueError(f"Unknown task {task!r}: choose from {', '.join(TASKS)}.")
    return TASKS.index(task)


def _group_rows(corpus: Corpus, task: str) -> dict[Hashable, np.ndarray]:
    task_number(task)
    books = corpus.metadata
    needed = {"author": {"author"}, "subject": {"subjects"}, "period": {"birth", "death"}}[task]
    if missing := sorted(needed - set(books.columns)):
        raise ValueError(
            f"The {task} task needs the metadata column {missing[0]!r}, as in the shipped sample. "
            "For another grouping, use td.draw_pairs."
        )
    if task == "author":
        return group_rows([] if pd.isna(name) else [name] for name in books["author"])
    if task == "subject":
        least = 20 if len(corpus) >= 10_000 else 3
        subjects = group_rows(books["subjects"])
        return {subject: rows for subject, rows in subjects.items() if len(rows) >= least}
    return {y: np.flatnonzero((books["birth"] <= y) & (books["death"] > y)) for y in WINDOWS}


def groups(corpus: Corpus, task: str) -> dict[Hashable, list[str]]:
    """Return the ids of the books of each author, subject or 20-year window.

    A subject needs the paper's 20 books or, in a corpus of under 10,000, three.
    """
    rows_by_group = _group_rows(corpus, task)
    return {group: [corpus.ids[row] for row in rows] for group, rows in rows_by_group.items()}


def _in_cell(corpus: Corpus, subject: str | None, year: int | None) -> np.ndarray:
    books, inside = corpus.metadata, np.ones(len(corpus), bool)
    if subject:
        inside &= [subject in own for own in books["subjects"]]
    if year:
        inside &= ((books["birth"] <= year + 30) & (books["death"] > year)).to_numpy()
    return inside


def _subcorpora(
    corpus: Corpus, task: str, controlled: bool, n: int, seed: int, allowed: np.ndarray
) -> Iterator[tuple[np.ndarray, np.ndarray | None]]:
    """Yield which books each subcorpus may use, and the rows of its pairs if any can be drawn."""
    everyone = _group_rows(corpus, task).values()
    apart = _WINDOWS_APART if task == "period" else 1
    for number in range(SUBCORPORA):
        inside = allowed & _in_cell(corpus, *CELLS[task][number]) if controlled else allowed
        rng = np.random.default_rng([seed, task_number(task), controlled, number])
        try:
            drawn = draw_rows([rows[inside[rows]] for rows in everyone], n, rng, apart)
        except ValueError:
            drawn = None
        yield inside, drawn


def _distinct(rows: np.ndarray | None) -> list[int]:
    """Count the distinct pairs of each kind."""
    return [0, 0] if rows is None else [len(np.unique(np.sort(kind), axis=0)) for kind in rows]


def task_table(corpus: Corpus, subcorpora: Mapping[tuple[str, int], Iterable]) -> pd.DataFrame:
    """Make a table of pairs, given the rows of both kinds for each task and subcorpus."""
    columns = ["task", "subcorpus", "same", "a", "b"]
    tables = [
        pair_table(corpus, *kinds).assign(task=task, subcorpus=number)[columns]
        for (task, number), kinds in subcorpora.items()
    ]
    if not tables:
        return pd.DataFrame(columns=columns).astype({"subcorpus": int, "same": bool})
    return pd.concat(tables, ignore_index=True)


def draw_pairs(
    corpus: Corpus,
    tasks: str | Iterable[str] = TASKS,
    *,
    controlled: bool = False,
    among: Iterable[str] | None = None,
    n: int = PAIRS,
    seed: int = 0,
) -> pd.DataFrame:
    """Draw the pairs of one task, or of several: ten subcorpora with ``n`` pairs of each kind.

    Parameters
    ----------
    tasks
        ``"author"``, ``"subject"`` or ``"period"``; by default all three.
    controlled
        Confine each subcorpus to one of the paper's `controlled_cells`, and drop any that is too
        small.
    among
        The ids of the books that may be drawn, if not all.

    Returns
    -------
    pandas.DataFrame
        The columns ``task``, ``subcorpus``, ``same``, ``a`` and ``b``, ready for
        `textdiss.score_pairs`.

    Examples
    --------
    >>> import textdiss as td
    >>> from textdiss.replication import shade_altmann as paper
    >>> paper.draw_pairs(td.datasets.gutenberg(), "subject").shape
    (20000, 5)
    """
    allowed = np.ones(len(corpus), bool) if among is None else np.isin(corpus.ids, list(among))
    least = _LEAST_PAIRS if controlled else 1
    kept = {}
    for task in [tasks] if isinstance(tasks, str) else tasks:
        subcorpora = _subcorpora(corpus, task, controlled, n, seed, allowed)
        for number, (_, rows) in enumerate(subcorpora, 1):
            if rows is not None and min(_distinct(rows)) >= least:
                kept[task, number] = rows
            elif not controlled:
                raise ValueError(f"The corpus has too few groups for the {task} task.")
    return task_table(corpus, kept)


def draw_passage_pairs(
    corpus: Corpus, passages: Mapping[int, Corpus], *, seed: int = 0
) -> pd.DataFrame:
    """Draw the pairs of all three tasks among the books of ``corpus`` that have `passages`.

    If it has none of them, they are drawn from the shipped sample.
    """
    with_passages = next(iter(passages.values())).ids
    if set(corpus.ids).isdisjoint(with_passages):
        corpus = gutenberg()
    return draw_pairs(corpus, among=with_passages, seed=seed)


def controlled_cells(corpus: Corpus, seed: int = 0) -> pd.DataFrame:
    """Describe each controlled subcorpus: its books, its distinct pairs, and whether it is kept.

    A cell is a subject, the fifty years from a date, or both. It is kept if it yields 20 distinct
    pairs of each kind.
    """
    everyone, rows = np.ones(len(corpus), bool), []
    for task in TASKS:
        subcorpora = _subcorpora(corpus, task, True, PAIRS, seed, everyone)
        for cell, (inside, drawn) in zip(CELLS[task], subcorpora, strict=True):
            name = " from ".join(str(part) for part in cell if part)
            rows.append((task, name, inside.sum(), *_distinct(drawn)))
    table = pd.DataFrame(rows, columns=["task", "cell", "books", "same", "different"])
    return table.assign(kept=table[["same", "different"]].min(axis=1) >= _LEAST_PAIRS)

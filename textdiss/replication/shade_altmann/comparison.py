"""The scores that the authors released, and ours set beside them."""

from collections.abc import Iterable

import pandas as pd

from textdiss.replication import published
from textdiss.replication.shade_altmann.protocol import BEST_ORDER, TASKS

_WHOLE_BOOK_MEASURES = (
    "length", "jaccard", "overlap", "jsd", "best_jsd", "euclidean", "manhattan", "angular",
)  # fmt: skip


def published_curve(
    experiment: str, task: str, measure: str, *, controlled: bool = False, **where: float
) -> pd.DataFrame:
    """Return the authors' mean scores along one curve, or no rows if they have none.

    Parameters
    ----------
    experiment
        ``"alpha_sweep"`` (their Figure 1), ``"length"`` (3) or ``"unequal_length"`` (4).
    measure
        Unless the order is swept, ``"jsd"`` has order 1, and ``"best_jsd"`` the task's best.
    where
        Keeps the rows with these values of ``alpha``, ``N`` or ``h``.

    Returns
    -------
    pandas.DataFrame
        Those three columns, and the ``auc`` with its ``sd`` and ``se`` over subcorpora.
    """
    if measure in ("jsd", "best_jsd") and experiment != "alpha_sweep":
        where["alpha"] = 1 if measure == "jsd" else BEST_ORDER[task]
    name = "jsd" if measure == "best_jsd" else measure
    keys = {"experiment": experiment, "controlled": controlled, "task": task, "measure": name}
    means = published.table("means")
    for column, value in (keys | where).items():
        means = means[means[column] == value]
    return means[["alpha", "N", "h", "auc", "sd", "se"]]


def published_scores(statistic: str = "auc") -> pd.DataFrame:
    """Return the authors' whole-book scores by measure and task, or their ``"sd"`` or ``"se"``."""

    def score(task: str, measure: str) -> float:
        if measure.endswith("jsd"):
            alpha = 1 if measure == "jsd" else BEST_ORDER[task]
            return published_curve("alpha_sweep", task, "jsd", alpha=alpha)[statistic].item()
        return published_curve("whole_books", task, measure)[statistic].item()

    columns = {task: [score(task, name) for name in _WHOLE_BOOK_MEASURES] for task in TASKS}
    return pd.DataFrame(columns, pd.Index(_WHOLE_BOOK_MEASURES, name="measure"))


def beside_published(scores: pd.DataFrame) -> pd.DataFrame:
    """Lay out some rows of `textdiss.score_pairs` as the paper does, beside its own values.

    A measure that the paper did not try gets a blank.
    """
    means, errors = published_scores(), published_scores("se")
    rows = []
    for task in scores.columns:
        for name, score in scores[task].items():
            theirs = ""
            if name in means.index:
                theirs = f"{means.loc[name, task]:.3f} ± {errors.loc[name, task]:.3f}"
            rows.append({
                "task": task,
                "measure": name,
                "published": theirs,
                "ours": f"{score.value:.3f} ± {score.parts_error:.3f}",
                "95% over authors": f"[{score.low:.3f}, {score.high:.3f}]",
            })  # fmt: skip
    return pd.DataFrame(rows)


def t_tests(scores: pd.DataFrame, comparisons: Iterable[tuple[str, str]]) -> pd.DataFrame:
    """For each two measures, give the paper's t-test, ours, and the difference's interval."""
    printed, comparisons = published.printed(), list(comparisons)
    rows = []
    for task in scores.columns:
        for first, second in comparisons:
            difference = scores.loc[first, task] - scores.loc[second, task]
            rows.append({
                "task": task,
                "measure": first,
                "minus": second,
                "published p": printed.get(f"p.{task}.{first}.{second}", ""),
                "our p": f"{difference.parts_p_value:.3g}",
                "difference [95%]": f"{difference:+.3f}",
            })  # fmt: skip
    return pd.DataFrame(rows)

"""The look of the book's figures: one style, one colour for each measure, and a caption."""

import base64
import html
import io
import json
import os
from collections.abc import Iterable, Mapping, Sequence
from itertools import cycle
from pathlib import Path
from typing import Any, NamedTuple

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from textdiss.markup import without_maths
from textdiss.plots.colours import COLOURS
from textdiss.plots.labels import plain
from textdiss.replication.book.build import page_folder
from textdiss.replication.book.tables import as_markdown, directive_options, measure_name
from textdiss.stats.estimate import Estimate
from textdiss.storage import atomic, fingerprint

__all__ = [
    "Style", "add_legend", "band", "curve", "intervals", "panels", "ranking", "show", "styles",
    "use_style",
]  # fmt: skip


class Style(NamedTuple):
    """How a measure is drawn."""

    label: str
    colour: str
    marker: str


BLUE, RED, GREEN, PINK, ORANGE, SKY, BLACK = COLOURS
GREY = "#777777"
_COLOURS_AND_MARKERS = {
    "length": (GREY, "x"),
    "jaccard": (ORANGE, "s"),
    "overlap": ("#8C6D31", "v"),
    "jsd": (SKY, "D"),
    "best_jsd": (BLUE, "o"),
    "weighted_jsd": ("#882255", "<"),
    "rarefied_jaccard": ("#DDAA33", "H"),
    "rarefied_jsd": ("#6699CC", "8"),
    "ness": ("#7B2CBF", "p"),
    "pair_ness": ("#661100", "p"),
    "truncated_jsd": ("#B39DDB", "d"),
    "angular": (GREEN, "^"),
    "manhattan": (GREEN, "^"),
    "euclidean": ("#005A41", "^"),
    "fr+itet": ("#999933", ">"),
    "cosine_delta": (PINK, "P"),
    "residual_cosine": ("#8B0A50", "o"),
    "tfidf": ("#B8A000", "<"),
    "style": (RED, "*"),
    "topic": ("#332288", "X"),
    "period": (BLACK, "h"),
}
STYLES = {
    label: Style(measure_name(label), colour, marker)
    for label, (colour, marker) in _COLOURS_AND_MARKERS.items()
}
# A figure draws the paper's best distance between vectors for each task, as one line.
for _best in ("angular", "manhattan"):
    STYLES[_best] = STYLES[_best]._replace(label="embeddings")
_SPARE_COLOURS = ("#AA4499", "#EE3377", "#44AA99", "#117733", "#CC6677", "#555555")
_SPARE_MARKERS = "8H><"


def styles(measures: Iterable[str]) -> dict[str, Style]:
    """Return the `Style` of each measure, by label. One that the book lacks gets a spare colour."""
    spare = zip(cycle(_SPARE_COLOURS), cycle(_SPARE_MARKERS), strict=False)
    return {
        name: STYLES.get(name) or Style(plain([measure_name(name)])[0], *next(spare))
        for name in measures
    }


def _style(measure: str | Style) -> Style:
    return measure if isinstance(measure, Style) else styles([measure])[measure]


def use_style() -> None:
    """Draw on white, so that a figure reads the same on a dark page."""
    plt.rcParams.update({
        "axes.prop_cycle": plt.cycler(color=COLOURS),
        "axes.spines.right": False,
        "axes.spines.top": False,
        "axes.titlesize": 11,
        "figure.constrained_layout.use": True,
        "figure.dpi": 130,
        "figure.facecolor": "white",
        "figure.figsize": (6.4, 3.9),
        "font.size": 10,
        "legend.frameon": False,
        "legend.fontsize": 9,
        "lines.markersize": 4,
    })  # fmt: skip


def panels(
    titles: Sequence[str], x: str, y: str, columns: int = 0, **options: Any
) -> dict[str, Axes]:
    """Return labelled axes by title. The options go to ``plt.subplots``."""
    columns = columns or len(titles)
    rows = int(np.ceil(len(titles) / columns))
    options = {"figsize": (7.6, 1 + 2.6 * rows), **options}
    _, axes = plt.subplots(rows, columns, squeeze=False, **options)
    for k, (ax, title) in enumerate(zip(axes.flat, titles, strict=False)):
        ax.set_title(title)
        if k >= len(titles) - columns:  # nothing is below it
            ax.set_xlabel(x)
        if k % columns == 0:
            ax.set_ylabel(y)
    return dict(zip(titles, axes.flat, strict=False))


def curve(
    ax: Axes,
    table: pd.DataFrame,
    x: str,
    measure: str | Style,
    published: bool = False,
    **options: Any,
) -> None:
    """Draw the column ``auc`` against ``x``: dashed if published, else with a band of ``se``."""
    label, colour, _ = _style(measure)
    table = table.sort_values(x)
    at, score, error = (table[column].to_numpy(float) for column in (x, "auc", "se"))
    line = {"linestyle": "--", "linewidth": 1.1} if published else {"label": label}
    style: dict[str, Any] = {"color": colour, **line, **options}
    ax.plot(at, score, **style)
    if not published:
        ax.fill_between(
            at, score - error, score + error, color=style["color"], alpha=0.25, linewidth=0
        )


def band(ax: Axes, scores: Mapping[Any, Estimate], measure: str | Style, **options: Any) -> None:
    """Draw estimates, given by their place on the x axis, with their error over subcorpora."""
    rows = [(x, score.value, score.parts_error) for x, score in scores.items()]
    curve(ax, pd.DataFrame(rows, columns=["x", "auc", "se"]), "x", measure, **options)


def intervals(
    ax: Axes, scores: Mapping[Any, Estimate], measure: str | Style, **options: Any
) -> None:
    """Draw estimates, given by their place on the x axis, with their 95% intervals."""
    label, colour, marker = _style(measure)
    at, value, low, high = zip(
        *[(x, s.value, s.low, s.high) for x, s in scores.items()], strict=True
    )
    errors = np.abs([np.subtract(value, low), np.subtract(high, value)])
    style: dict[str, Any] = {"label": label, "color": colour, "marker": marker, **options}
    ax.errorbar(at, value, errors, elinewidth=0.8, **style)


def ranking(axes: Mapping[str, Axes], scores: pd.DataFrame, chance: float = 0.5) -> None:
    """Draw a table of estimates, with a row for each measure and a panel for each task."""
    looks = styles(scores.index)
    labels = [look.label for look in looks.values()]
    # The paper's two best distances between vectors share a label, so name them if both are here.
    labels = [
        measure_name(name) if labels.count(label) > 1 else label
        for name, label in zip(looks, labels, strict=True)
    ]
    for task, ax in axes.items():
        for y, (name, score) in enumerate(scores[task].items()):
            _, colour, marker = looks[name]
            ax.plot([score.low, score.high], [y, y], color=colour)
            ax.plot(score.value, y, marker, color=colour, markersize=6)
        ax.set_yticks(range(len(scores)), labels)
        ax.set_ylim(len(scores) - 0.5, -0.5)
        ax.axvline(chance, color=GREY, linestyle=":")
        ax.grid(axis="x", alpha=0.3)


def add_legend(axes: Mapping[str, Axes], published: bool = False, columns: int = 4) -> None:
    """Put one legend under all the panels."""
    handles = {
        label: handle
        for ax in axes.values()
        for handle, label in zip(*ax.get_legend_handles_labels(), strict=True)
    }
    if published:
        handles["published"] = Line2D([], [], color=BLACK, linestyle="--", linewidth=1.1)
    plt.gcf().legend(handles.values(), handles.keys(), loc="outside lower center", ncols=columns)


def show(caption: str, alt: str, name: str = "") -> None:
    """Show the current figure with its caption, and with ``alt`` for those who cannot see it.

    Both are plain text, and can name the chapter's parameters. The book numbers the figure. One
    with a ``name``, which must be the only one in the book, can be linked to from the `Ledger`.
    """
    from IPython.display import display

    caption, alt = " ".join(caption.split()), " ".join(alt.split())
    saved = io.BytesIO()
    plt.savefig(saved, format="png", bbox_inches="tight")
    plt.close()
    picture = {"image/png": base64.b64encode(saved.getvalue()).decode(), "text/plain": alt}
    underneath = {"text/html": without_maths(f"<p><i>{html.escape(caption)}</i></p>")}

    # The book shows an output's Markdown, and the notebook that it offers shows the rest.
    if folder := page_folder():
        file = folder / "figures" / f"{fingerprint(saved.getvalue())[:16]}.png"
        with atomic(file) as scratch:
            scratch.write_bytes(saved.getvalue())
        address = Path(os.path.relpath(file)).as_posix()  # a page runs in its own folder
        quoted_alt = json.dumps(alt, ensure_ascii=False)
        options = directive_options({"alt": quoted_alt, "width": "100%", "name": name})
        lines = [f":::{{figure}} {address}", *options, as_markdown(caption), ":::"]
        picture["text/markdown"] = "\n".join(lines)
        underneath["text/markdown"] = "% The figure above has its caption."  # a MyST comment
    display(picture, metadata={"image/png": {"alt": alt}}, raw=True)
    display(underneath, raw=True)

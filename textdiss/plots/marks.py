"""What the plots share: colours, and markers for groups."""

from typing import Any

import matplotlib.pyplot as plt
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.lines import Line2D

from textdiss.corpus import Corpus
from textdiss.io.cells import find_column, fold, label_key
from textdiss.plots.lettering import inches, plain, short

# Okabe and Ito's colours, which stay distinct in the common kinds of colour blindness.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
_MARKERS = "os^DvP*X"
_MOST_GROUPS = len(COLOURS) * len(_MARKERS)


def new_axes(ax: Axes | None, width: float = 6.4, height: float = 4.4) -> Axes:
    return ax or plt.subplots(figsize=(width, height), layout="constrained")[1]


def _marker(k: int) -> str:
    """Give groups that share a colour markers that look unlike."""
    turn, colour = divmod(k, len(COLOURS))
    return _MARKERS[(colour + 3 * turn) % len(_MARKERS)]


def group_styles(ax: Axes, ids: pd.Index, by: pd.Series | None) -> list[dict[str, Any]]:
    """Return a colour and a marker for each text, and draw their legend."""
    if by is None:
        return [{"color": COLOURS[0], "marker": "o"}] * len(ids)
    cells = [
        "(blank)" if pd.isna(cell) is True or not fold(cell) else cell for cell in by.reindex(ids)
    ]
    names = {label_key(cell): " ".join(str(cell).split()) for cell in reversed(cells)}
    if len(names) > _MOST_GROUPS:
        raise ValueError(
            f"{by.name!r} has {len(names)} values, and a plot can tell {_MOST_GROUPS} apart. "
            "Colour by a coarser column."
        )
    styles: dict[str, dict[str, Any]] = {
        key: {"color": COLOURS[k % len(COLOURS)], "marker": _marker(k)}
        for k, key in enumerate(sorted(names))
    }
    handles = [Line2D([], [], linestyle="", **style) for style in styles.values()]
    legend = ax.legend(
        handles, ["."] * len(handles), title=plain([by.name or ""])[0], loc="upper left",
        bbox_to_anchor=(1.01, 1), frameon=False, fontsize="small",
        ncols=_legend_columns(len(handles)),
    )  # fmt: skip
    for text, name in zip(legend.get_texts(), short(names[key] for key in styles), strict=True):
        text.set_text(name)  # set afterwards, or a name that starts with _ would be dropped
    return [styles[label_key(cell)] for cell in cells]


def legend_inches(by: pd.Series | None) -> float:
    """Estimate the width of the legend that `group_styles` draws."""
    if by is None:
        return 0
    names = set(short(by))
    return (inches(names, 8) + 0.5) * _legend_columns(min(len(names), _MOST_GROUPS))


def _legend_columns(groups: int) -> int:
    return 1 + groups // 21


def column_of(corpus: Corpus | None, by: str | pd.Series | None) -> pd.Series | None:
    if not isinstance(by, str):
        return by
    if corpus is None:
        raise ValueError(f"To colour by the column {by!r}, pass the corpus too.")
    return corpus.metadata[find_column(corpus.metadata.columns, by)]

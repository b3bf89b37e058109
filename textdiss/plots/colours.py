"""What the plots share: colours and markers for groups, and a scale for numbers."""

from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize, to_hex
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator

from textdiss.corpus.corpus import Corpus
from textdiss.corpus.dates import read_times
from textdiss.corpus.labels import Column
from textdiss.plots.labels import find_fonts, inches, plain, short

# Okabe and Ito's colours, which stay distinct in the common kinds of colour blindness.
COLOURS = ["#0072B2", "#D55E00", "#009E73", "#CC79A7", "#E69F00", "#56B4E9", "#000000"]
_MARKERS = "os^DvP*X"
_MOST_GROUPS = len(COLOURS) * len(_MARKERS)
_LARGEST_CODE = 99
_MOSTLY = 0.8  # of a column of dates; the rest may say "unknown"
_SCALE = ListedColormap(plt.get_cmap("viridis")(np.linspace(0, 0.92, 256)))  # less its palest end
_BAR_INCHES = 3
_NO_NUMBER: dict[str, Any] = {"color": "0.6", "marker": "X"}


def new_axes(ax: Axes | None, width: float = 6.4, height: float = 4.4) -> Axes:
    return ax or plt.subplots(figsize=(width, height), layout="constrained")[1]


def _marker(k: int) -> str:
    """Give groups that share a colour markers that look unlike."""
    turn, colour = divmod(k, len(COLOURS))
    return _MARKERS[(colour + 3 * turn) % len(_MARKERS)]


def numbers_of(column: pd.Series) -> pd.Series | None:
    """Return a column's numbers or dates, with NaN for none, or None if it rather names groups.

    Two values, or a few small whole numbers, are codes for groups.

    Examples
    --------
    >>> numbers_of(pd.Series(["1790", "", "1801", "1945"])).tolist()
    [1790.0, nan, 1801.0, 1945.0]
    >>> numbers_of(pd.Series([1, 2, 3, 1])) is None
    True
    """
    if isinstance(column.dtype, pd.CategoricalDtype):
        return None
    read = read_times({str(row): cell for row, cell in enumerate(column)}, column.name)
    numbers = pd.Series(read.values, column.index, name=column.name)
    filled = np.count_nonzero(~Column(column).is_blank)
    if read.unreadable or numbers.count() - len(read.only_the_year) < _MOSTLY * filled:
        return None
    values = numbers.dropna().unique()
    are_small_and_whole = ((values == values.round()) & (abs(values) <= _LARGEST_CODE)).all()
    are_codes = len(values) <= (len(COLOURS) if are_small_and_whole else 2)
    return None if are_codes else numbers


def mark_texts(ax: Axes, points: pd.DataFrame, by: pd.Series | None, **look: Any) -> None:
    """Draw a mark at each text's two coordinates, with a legend or a colour bar for ``by``."""
    styles = pd.DataFrame(group_styles(ax, points.index, by), columns=["color", "marker"])
    for marker, group in styles.groupby("marker"):
        x, y = points.to_numpy(float)[group.index].T
        ax.scatter(x, y, c=group["color"].tolist(), marker=marker, **look)


def _scale_styles(ax: Axes, numbers: pd.Series) -> list[dict[str, Any]]:
    """Return a colour for each number, and draw the colour bar."""
    scale = ScalarMappable(Normalize(numbers.min(), numbers.max()), _SCALE)
    are_whole = bool((numbers.dropna() % 1 == 0).all())
    bar = ax.figure.colorbar(
        scale, ax=ax, label=plain([numbers.name or ""])[0], anchor=(0, 1), panchor=False,
        shrink=min(1, _BAR_INCHES * ax.figure.dpi / ax.bbox.height), pad=0.02,
        ticks=MaxNLocator(6, integer=are_whole, steps=[1, 2, 5, 10]),
    )  # fmt: skip
    bar.ax.ticklabel_format(useOffset=False)  # or 2001 would be 1, with +2e3 in a corner
    find_fonts(bar.ax)
    if numbers.isna().any():
        ax.legend(
            [Line2D([], [], linestyle="", **_NO_NUMBER)], ["(blank)"], loc="lower right",
            bbox_to_anchor=(1, 1), borderaxespad=0, frameon=False, fontsize="small",
        )  # fmt: skip
    return [
        _NO_NUMBER if np.isnan(number) else {"color": to_hex(rgba), "marker": "o"}
        for number, rgba in zip(numbers, scale.to_rgba(numbers.to_numpy()), strict=True)
    ]


def group_styles(ax: Axes, ids: pd.Index, by: pd.Series | None) -> list[dict[str, Any]]:
    """Return a colour and a marker for each text, and draw their legend or colour bar."""
    if by is None:
        return [{"color": COLOURS[0], "marker": "o"}] * len(ids)
    if (numbers := numbers_of(by)) is not None and numbers.reindex(ids).notna().any():
        return _scale_styles(ax, numbers.reindex(ids))
    column = Column(by.reindex(ids))
    keys = ["; ".join(own) or "(blank)" for own in column.keys]
    names = dict(zip(keys, ("; ".join(own) or "(blank)" for own in column.shown), strict=True))
    if len(names) > _MOST_GROUPS:
        raise ValueError(
            f"{by.name!r} has {len(names)} values, and a plot can tell {_MOST_GROUPS} apart. "
            "Colour by a coarser column."
        )
    styles: dict[str, dict[str, Any]] = {
        key: {"color": COLOURS[k % len(COLOURS)], "marker": _marker(k)}
        for k, key in enumerate(sorted(names, key=_codes_in_order))
    }
    handles = [Line2D([], [], linestyle="", **style) for style in styles.values()]
    legend = ax.legend(
        handles, ["."] * len(handles), title=plain([by.name or ""])[0], loc="upper left",
        bbox_to_anchor=(1.01, 1), frameon=False, fontsize="small",
        ncols=_legend_columns(len(handles)),
    )  # fmt: skip
    for text, name in zip(legend.get_texts(), short(names[key] for key in styles), strict=True):
        text.set_text(name)  # set afterwards, or a name that starts with _ would be dropped
    return [styles[key] for key in keys]


def _codes_in_order(key: str) -> tuple[float, str]:
    """Put 2 before 10, and both before any word."""
    return (float(key) if key.isdecimal() else np.inf), key


def legend_inches(by: pd.Series | None) -> float:
    """Estimate the width of the legend that `group_styles` draws."""
    if by is None:
        return 0
    if numbers_of(by) is not None:
        return 1
    names = set(short(by))
    return (inches(names, 8) + 0.5) * _legend_columns(min(len(names), _MOST_GROUPS))


def _legend_columns(groups: int) -> int:
    return 1 + groups // 21


def column_of(corpus: Corpus | None, by: str | pd.Series | None) -> pd.Series | None:
    if not isinstance(by, str):
        return by
    if corpus is None:
        raise ValueError(f"To colour by the column {by!r}, pass the corpus too.")
    return Column.of(corpus.metadata, by).cells

"""Change over time: how distance grows with the gap, and how fast texts change at each moment."""

import pandas as pd
from matplotlib.axes import Axes

from textdiss.plots.colours import COLOURS, new_axes
from textdiss.plots.labels import find_fonts, short
from textdiss.studies.drift import Drift, in_figures


def _with_band(ax: Axes, table: pd.DataFrame, column: str, size: float) -> None:
    ax.plot(table[column], "o-", color=COLOURS[0], markersize=size)
    ax.fill_between(table.index, table["low"], table["high"], color=COLOURS[0], alpha=0.2, lw=0)


def drift(result: Drift, ax: Axes | None = None) -> Axes:
    """Draw the mean distance against the time between two texts, with its 95% interval.

    ``result`` comes from `textdiss.drift`. To see when the change happened, use `pace`.
    """
    ax = new_axes(ax)
    _with_band(ax, result.curve, "distance", size=4)
    ax.set(xlabel=f"difference in {short([result.times.name])[0]}", ylabel="mean distance")
    ax.set_xlim(left=0)
    return find_fonts(ax)


def pace(result: Drift, ax: Axes | None = None) -> Axes:
    """Draw the change across each moment, with its 95% interval, and a tick for each text.

    If `textdiss.drift` named a fastest moment, it is marked above the curve, with its interval.
    """
    if result.pace.empty:
        raise ValueError(
            f"No moment has three units within {in_figures(result.span)} on both sides, so there "
            "is no pace to draw. Give td.drift a longer span=."
        )
    ax = new_axes(ax)
    _with_band(ax, result.pace, "change", size=2)
    ax.axhline(0, color="0.5", linewidth=0.8)
    ax.margins(y=0.12)
    along_the_axis = {"transform": ax.get_xaxis_transform(), "scaley": False}
    ax.plot(result.times, [0.015] * len(result.times), "|", color="0.4", **along_the_axis)  # type: ignore[arg-type]
    if result.fastest is not None and result.fastest_interval is not None:
        ax.plot(result.fastest_interval, [0.96] * 2, "|-", color=COLOURS[1], **along_the_axis)  # type: ignore[arg-type]
        ax.axvline(result.fastest, color=COLOURS[1], linestyle=":")
        ax.set_title("fastest, with its interval", color=COLOURS[1], fontsize="small")
    ax.ticklabel_format(axis="x", useOffset=False)  # or 2020.3 would be 0.3, with +2.02e3 beside it
    ax.set_xlabel(short([result.times.name])[0])
    ax.set_ylabel(f"change, looking {in_figures(result.span)} to each side")
    return find_fonts(ax)

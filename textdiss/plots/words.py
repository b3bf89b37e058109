"""The words behind one distance."""

import numpy as np
import pandas as pd
from matplotlib.axes import Axes

from textdiss.plots.lettering import find_fonts, inches, short
from textdiss.plots.marks import COLOURS, new_axes


def word_shift(explanation: pd.DataFrame, top: int = 20, ax: Axes | None = None) -> Axes:
    """Draw the largest contributions in a table from `explain`.

    A bar points towards the text that uses the word more.
    """
    a, b = short(explanation.attrs.get("ids", ("the first text", "the second text")))
    shown = explanation.head(top).iloc[::-1]
    in_a = (shown["frequency_a"] > shown["frequency_b"]).to_numpy()
    titles = f"more in {a}", f"more in {b}"
    labels = short(shown.index)
    width = max(6.4, inches(["   ".join(titles)], 10) + inches(labels, 10))
    ax = new_axes(ax, width, 1.2 + 0.2 * len(shown))
    widths = 100 * shown["share"].abs() * np.where(in_a, -1, 1)
    ax.barh(range(len(shown)), widths, color=np.where(in_a, *COLOURS[:2]))
    ax.set_yticks(range(len(shown)), labels)
    reach = 1.05 * (widths.abs().max() or 1)
    ax.set(xlim=(-reach, reach), xlabel="share of the dissimilarity (%)")
    ax.xaxis.set_major_formatter(lambda x, _: f"{abs(x):g}")
    ax.axvline(0, color="0.3", linewidth=0.8)
    ax.set_title(titles[0], loc="left", color=COLOURS[0], fontsize="medium")
    ax.set_title(titles[1], loc="right", color=COLOURS[1], fontsize="medium")
    return find_fonts(ax)

"""The figure helpers at their first address. They live in `textdiss.replication.book`."""

from collections.abc import Mapping

import matplotlib.pyplot as plt
from matplotlib.axes import Axes

from textdiss.plots import COLOURS
from textdiss.replication.book import Equation
from textdiss.replication.book.figures import (
    BLACK,
    BLUE,
    GREEN,
    GREY,
    ORANGE,
    PINK,
    RED,
    SKY,
    STYLES,
    add_legend,
    curve,
    intervals,
    panels,
    ranking,
    use_style,
)

__all__ = [
    "BLACK", "BLUE", "COLOURS", "GREEN", "GREY", "ORANGE", "PINK", "RED", "SKY", "STYLES",
    "Equation", "curve", "intervals", "legend", "panels", "ranking", "use_style",
]  # fmt: skip


def legend(axes: Mapping[str, Axes], published: bool = False, columns: int = 4) -> None:
    """Put one legend under all the panels, and show the figure."""
    add_legend(axes, published, columns)
    plt.show()

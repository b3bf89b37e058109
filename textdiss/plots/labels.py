"""Labels that stay text, have a font for their script, and keep clear of each other."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from unicodedata import east_asian_width

import matplotlib
import numpy as np
from matplotlib import font_manager
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.axis import Axis
from matplotlib.backend_bases import RendererBase
from matplotlib.collections import LineCollection
from matplotlib.ft2font import FT2Font
from matplotlib.text import Text
from matplotlib.transforms import IdentityTransform

from textdiss.messages import InputWarning, warn

_LONGEST_LABEL = 60  # characters
_CONTROL = re.compile(r"[\x00-\x1f]")  # an SVG file cannot hold one
_POINTS_PER_INCH = 72
MOST_LABELS = 150
# In points.
_MARK_RADIUS = 3
_PADDING = 1
_GAPS = (3.5, *range(9, 160, 6))  # between a mark and its label, from the best to the worst
_SMALLEST_FONT = 4
_LINE_HEIGHT = 1.1  # of the font's size
_ANGLES = np.radians([45, 135, -45, -135, 0, 180, 90, -90, 22, 158, -22, -158, 68, 112, -68, -112])
_DIRECTIONS = np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES)])


def plain(labels: Iterable[object]) -> list[str]:
    """Keep matplotlib from reading a dollar sign as the start of a formula."""
    return [str(label).replace("$", r"\$") for label in labels]


def short(labels: Iterable[object]) -> list[str]:
    """Do as `plain` does, and put an ellipsis in the middle of a very long label.

    Labels that would then look alike stay whole.
    """
    whole = [" ".join(_CONTROL.sub(" ", str(label)).split()) for label in labels]
    half = _LONGEST_LABEL // 2
    cut = {w: f"{w[:half]}…{w[1 - half :]}" if len(w) > _LONGEST_LABEL else w for w in whole}
    times = Counter(cut.values())
    return plain(cut[label] if times[cut[label]] == 1 else label for label in whole)


def short_if_few(labels: Collection[object], most: int = MOST_LABELS) -> list[str]:
    """Do as `short` does, or return no labels if there are too many to read."""
    return short(labels) if len(labels) <= most else []


def inches(labels: Iterable[str], font_size: float) -> float:
    """Estimate the longest label's width. A Chinese character is square, and a letter narrower."""
    widths = (sum(1 if east_asian_width(c) in "WF" else 0.6 for c in label) for label in labels)
    return max(widths, default=0) * font_size / _POINTS_PER_INCH


def find_fonts(ax: Axes) -> Axes:
    """Give the labels any installed fonts that they need, or say how to get one."""
    labels = [label for label in ax.findobj(Text) if not label.get_text().isascii()]
    if not labels:
        return ax
    families = list(labels[0].get_fontfamily())
    missing = {c for label in labels for c in label.get_text() if c.isprintable()}
    for family in families:
        font_file = font_manager.findfont(font_manager.FontProperties(family=[family]))
        missing -= _drawn_by(font_file, missing)
    added = []
    for font in sorted(font_manager.fontManager.ttflist, key=lambda font: font.name):
        if not missing:
            break
        is_upright = font.style == "normal" and not font.name.startswith("Last Resort")
        if is_upright and (drawn := _drawn_by(font.fname, missing)):
            added.append(font.name)
            missing -= drawn
    for label in labels if added else []:
        label.set_fontfamily([*label.get_fontfamily(), *added])
    if missing:
        warn(
            f"No font that matplotlib knows has {''.join(sorted(missing)[:8])!r}, so they will be "
            "drawn as boxes. Install one for that script, such as Noto Sans CJK for Chinese, and "
            f"delete fontlist*.json in {matplotlib.get_cachedir()} so that it is found.",
            InputWarning,
        )
    return ax


def _drawn_by(font_file: str, characters: set[str]) -> set[str]:
    try:
        font = FT2Font(font_file)
    except (OSError, RuntimeError):  # it was removed since matplotlib listed it
        return set()
    return {character for character in characters if font.get_char_index(ord(character))}


class PointLabels(Artist):
    """A label beside each point, clear of the marks and of the other labels where there is room.

    They are placed each time the figure is drawn, since only then is the size of the axes known. A
    label that had to move away gets a line to its point.
    """

    zorder = 2  # so that it is drawn before the labels that it moves

    def __init__(self, ax: Axes, points: np.ndarray, labels: Sequence[str]) -> None:
        super().__init__()
        self._ax, self._points = ax, points
        self._labels = [
            ax.annotate(
                label, point, (0, 0), textcoords="offset points", fontsize=7, ha="center",
                va="center", in_layout=False,
            )
            for label, point in zip(labels, points, strict=True)
        ]  # fmt: skip
        self.set_in_layout(False)

    def draw(self, renderer: RendererBase) -> None:
        scale = renderer.points_to_pixels(1.0)
        points = self._ax.transData.transform(self._points) / scale
        sizes = np.array([label.get_window_extent(renderer).size for label in self._labels]) / scale
        centres = _free_places(points, sizes + 2 * _PADDING, self._ax.bbox.get_points() / scale)
        for label, offset in zip(self._labels, centres - points, strict=True):
            label.set_position(offset)
        nearest = np.clip(points, centres - sizes / 2, centres + sizes / 2)
        is_away = np.linalg.norm(nearest - points, axis=1) > _GAPS[1]
        leaders = list(scale * np.stack([points, nearest], axis=1)[is_away])
        lines = LineCollection(leaders, colors="0.6", linewidths=0.5, transform=IdentityTransform())
        lines.set_figure(self._ax.figure)
        lines.draw(renderer)


def _overlaps(boxes: np.ndarray, others: np.ndarray) -> np.ndarray:
    """Return the area that each box shares with the others. A box is two opposite corners."""
    low = np.maximum(boxes[:, None, 0], others[:, 0])
    high = np.minimum(boxes[:, None, 1], others[:, 1])
    return np.maximum(high - low, 0).prod(axis=2).sum(axis=1)


def _free_places(points: np.ndarray, sizes: np.ndarray, frame: np.ndarray) -> np.ndarray:
    """Return each label's centre: the nearest to its point of those that cover the least."""
    taken = np.stack([points - _MARK_RADIUS, points + _MARK_RADIUS], axis=1)
    crowding = (np.linalg.norm(points[:, None] - points, axis=2) < 30).sum(axis=1)
    centres = np.empty_like(points)
    for k in np.argsort(-crowding, kind="stable"):  # those with the fewest places choose first
        half = sizes[k] / 2
        side = np.sign(_DIRECTIONS.round(9)) * half
        tried = np.concatenate([points[k] + gap * _DIRECTIONS + side for gap in _GAPS])
        tried = np.clip(tried, frame[0] + half, frame[1] - half)
        boxes = np.stack([tried - half, tried + half], axis=1)
        best = _overlaps(boxes, taken).argmin()
        centres[k], taken = tried[best], np.concatenate([taken, boxes[[best]]])
    return centres


def fit_tick_labels(ax: Axes, *axes: Axis) -> None:
    """Shrink evenly spaced labels until they are apart, or drop them if they would be illegible.

    This is for axes that the user made: our own figures grow with their labels.
    """
    ax.figure.canvas.draw()  # which settles the layout
    for axis in axes:
        labels = axis.get_ticklabels()
        pixels = ax.bbox.height if axis is ax.yaxis else ax.bbox.width
        room = pixels * 72 / ax.figure.dpi / max(len(labels), 1) / _LINE_HEIGHT
        if room < _SMALLEST_FONT:
            axis.set_ticks([])
        elif labels and room < float(labels[0].get_fontsize()):
            axis.set_tick_params(labelsize=room)

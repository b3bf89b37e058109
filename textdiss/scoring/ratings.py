"""Do readers agree with a measure? From judges' sheets to distances, and their correlation."""

from collections.abc import Sequence
from pathlib import Path
from typing import TypeAlias

import numpy as np
import pandas as pd
import scipy
from numpy.typing import ArrayLike

from textdiss.corpus.labels import fold
from textdiss.markup import literal
from textdiss.messages import listing
from textdiss.stats.estimate import Estimate, resampled_counts
from textdiss.storage import PathLike

Sheet: TypeAlias = PathLike | pd.DataFrame


def _name(sheet: Sheet, number: int) -> str:
    return f"Sheet {number}" if isinstance(sheet, pd.DataFrame) else f"Sheet {number} ({sheet})"


def _positions(own: pd.Index, wanted: pd.Index, sheet_name: str, kind: str) -> np.ndarray:
    """Find the first sheet's texts or attributes in another sheet, whatever their letter case."""
    own, wanted = own.map(fold), wanted.map(fold)
    if own.has_duplicates:
        raise ValueError(f"{sheet_name} repeats the {kind} {listing(own[own.duplicated()])}.")
    if odd := sorted(set(own) ^ set(wanted)):
        raise ValueError(f"{sheet_name} and the first sheet differ in the {kind} {listing(odd)}.")
    return own.get_indexer(wanted)


def _opened(sheet: Sheet) -> pd.DataFrame:
    if isinstance(sheet, pd.DataFrame):
        return sheet
    from textdiss.io.frequencies import read_ratings

    return read_ratings(Path(sheet))


def _aligned(sheets: Sequence[Sheet]) -> list[pd.DataFrame]:
    """Read the judges' sheets, and give all the first one's texts and attributes."""
    if not len(sheets):
        raise ValueError("Pass at least one judge's sheet.")
    tables = [*map(_opened, sheets)]
    first, aligned = tables[0], []
    for number, (sheet, table) in enumerate(zip(sheets, tables, strict=True), 1):
        rows = _positions(table.index, first.index, _name(sheet, number), "texts")
        columns = _positions(table.columns, first.columns, _name(sheet, number), "attributes")
        values = table.iloc[rows, columns].astype(float).to_numpy()
        aligned.append(pd.DataFrame(values, first.index, first.columns))
    return aligned


def sum_ratings(sheets: Sequence[Sheet]) -> pd.DataFrame:
    """Add up several judges' sheets: files or DataFrames of texts by attributes.

    Examples
    --------
    >>> import pandas as pd
    >>> import textdiss as td
    >>> sheets = [pd.DataFrame({"A1": [1, 0]}), pd.DataFrame({"a1": [2, 0.5]})]
    >>> td.sum_ratings(sheets)["A1"].tolist()
    [3.0, 0.5]
    """
    tables = _aligned(sheets)
    for number, (sheet, table) in enumerate(zip(sheets, tables, strict=True), 1):
        blanks = np.argwhere(table.isna().to_numpy())
        if len(blanks):
            row, column = blanks[0]
            raise ValueError(
                f"{_name(sheet, number)} has no rating of {table.index[row]!r} for "
                f"{table.columns[column]!r}. A sum needs them all."
            )
    return sum(tables[1:], tables[0])


def krippendorff_alpha(ratings: Sequence[Sheet] | ArrayLike) -> float:
    """Return Krippendorff's alpha for interval data.

    ``ratings`` is a list of sheets, as for `sum_ratings`, or an array of judges by units.
    A missing rating is blank or NaN.

    Examples
    --------
    >>> import textdiss as td
    >>> round(td.krippendorff_alpha([[0, 1, 2], [0, 2, 2]]), 3)
    0.828
    """
    if isinstance(ratings, Sequence) and all(
        isinstance(r, str | Path | pd.DataFrame) for r in ratings
    ):
        ratings = [table.to_numpy().ravel() for table in _aligned(ratings)]  # type: ignore[arg-type]
    values = np.atleast_2d(np.asarray(ratings, dtype=float))
    judges = np.isfinite(values).sum(axis=0)
    values, judges = values[:, judges > 1], judges[judges > 1]
    if not values.size or np.nanmin(values) == np.nanmax(values):
        raise ValueError("Alpha needs units that two judges rated, and ratings that vary.")
    within = np.average(np.nanvar(values, axis=0, ddof=1), weights=judges)
    return float(1 - within / np.nanvar(values, ddof=1))


def rating_distances(ratings: pd.DataFrame) -> pd.DataFrame:
    """Return the Euclidean distances between the rows of a table of ratings.

    Examples
    --------
    >>> import pandas as pd
    >>> import textdiss as td
    >>> float(td.rating_distances(pd.DataFrame({"A1": [0, 3], "A2": [0, 4]})).iloc[0, 1])
    5.0
    """
    if ratings.isna().any(axis=None):
        raise ValueError(
            f"Ratings are missing for {listing(ratings.index[ratings.isna().any(axis=1)])}."
        )
    points = ratings.to_numpy(float)
    distances = scipy.spatial.distance.cdist(points, points)
    return literal(pd.DataFrame(distances, ratings.index, ratings.index), map(str, ratings.index))


def correlation(x: np.ndarray, y: np.ndarray, times: np.ndarray) -> np.ndarray:
    """Return Pearson's r between two square matrices, off their diagonals.

    Each row of ``times`` says how often each text counts, and gives one r. A pair of texts counts
    as often as the product of its two.
    """
    times = times.astype(float)
    is_off_diagonal = ~np.eye(len(x), dtype=bool)
    pairs = times.sum(axis=1) ** 2 - (times**2).sum(axis=1)

    def mean(values: np.ndarray) -> np.ndarray:
        return ((times @ (values * is_off_diagonal)) * times).sum(axis=1) / pairs

    # Centring first keeps the variances below from cancelling.
    x, y = x - x[is_off_diagonal].mean(), y - y[is_off_diagonal].mean()
    mean_x, mean_y = mean(x), mean(y)
    variance_x, variance_y = mean(x * x) - mean_x**2, mean(y * y) - mean_y**2
    if not (variance_x * variance_y > 0).all():
        raise ValueError("A constant matrix has no correlation. Are there too few texts?")
    return (mean(x * y) - mean_x * mean_y) / np.sqrt(variance_x * variance_y)


def agreement(x: ArrayLike, y: ArrayLike, seed: int = 0) -> Estimate:
    """Return Pearson's r between two square tables of distances, over all pairs of texts.

    The interval resamples texts, since pairs that share a text are not independent. Two labelled
    tables are matched by id.

    Examples
    --------
    >>> import textdiss as td
    >>> distances = td.pairwise(td.datasets.pentaglossal(), "cosine_delta")
    >>> td.agreement(distances, td.datasets.pentaglossal_distances()).low > 0.5
    True
    """
    if isinstance(x, pd.DataFrame) and isinstance(y, pd.DataFrame):
        if not set(x.index) == set(x.columns) == set(y.index) == set(y.columns):
            raise ValueError("agreement needs two square tables with the same ids.")
        x, y = x.loc[y.index, y.index], y.loc[:, y.index]
    first, second = np.asarray(x, float), np.asarray(y, float)
    n = len(first)
    if not first.shape == second.shape == (n, n):
        raise ValueError("agreement needs two square tables of one size.")
    if not (np.isfinite(first).all() and np.isfinite(second).all()):
        raise ValueError("agreement cannot correlate NaN or infinite values.")
    value = correlation(first, second, np.ones((1, n)))[0]
    samples = correlation(first, second, resampled_counts(n, seed))
    return Estimate(float(value), samples, resampling=("texts", n, seed), units=n)

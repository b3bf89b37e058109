import numpy as np
import pandas as pd
import pytest
from scipy.spatial.distance import pdist, squareform

import textdiss as td
from textdiss.scoring.ratings import correlation


def test_alpha_matches_krippendorffs_worked_example():
    """From "Computing Krippendorff's Alpha-Reliability" (2011): four observers, with gaps."""
    rows = ["123321412...", "1233224125.3", ".3332342251.", "12332441251."]
    ratings = [[np.nan if c == "." else int(c) for c in row] for row in rows]
    assert td.krippendorff_alpha(ratings) == pytest.approx(0.849, abs=5e-4)


def test_sheets_are_summed_by_name_however_they_were_saved(tmp_path):
    (tmp_path / "a.csv").write_text("text,A1,A2\nx,1,0.5\ny,0,2\n")
    (tmp_path / "b.csv").write_text("My ratings\n\nText;a2;a1\nY;0,5;1\n\nX;0;2\n")
    total = td.sum_ratings([tmp_path / "a.csv", tmp_path / "b.csv"])
    assert total.to_dict("index") == {"x": {"A1": 3, "A2": 0.5}, "y": {"A1": 1, "A2": 2.5}}
    (tmp_path / "b.csv").write_text("text,A1,A2\nx,1,high\ny,0,2\n")
    with pytest.raises(ValueError, match="b.csv has 'high'"):
        td.sum_ratings([tmp_path / "a.csv", tmp_path / "b.csv"])


def test_sammon_reports_the_stress_of_its_map_and_survives_identical_rows():
    ratings = pd.DataFrame(np.random.default_rng(0).integers(2, size=(30, 4)))
    points, stress = td.sammon(td.rating_distances(ratings))
    d, e = pdist(ratings), pdist(points)
    assert (d == 0).any() and not e[d == 0].any()
    assert stress == pytest.approx(((d - e)[d > 0] ** 2 / d[d > 0]).sum() / d.sum())
    assert td.sammon(squareform(e))[1] < 1e-9


def test_a_resampled_correlation_repeats_texts_but_pairs_none_with_itself():
    x, y = (squareform(v) for v in np.random.default_rng(0).random((2, 15)))
    times = np.array([2, 0, 1, 1, 3, 1])
    rows = np.repeat(np.arange(6), times)
    a, b = (m[np.ix_(rows, rows)][rows[:, None] != rows] for m in (x, y))
    assert correlation(x, y, times[None])[0] == pytest.approx(np.corrcoef(a, b)[0, 1])

import datetime

import numpy as np
import pandas as pd
import pytest

from textdiss.corpus.dates import read_times

THIRD_OF_APRIL = 1850 + 92 / 365
SPELLINGS = {
    1850: [1850, 1850.0, "1850", " 1850 ", "1850,0", "1,850", "c. 1850", "ca.1850", "Circa 1850",
           "[1850]", "1850?", "~1850", "AD 1850", "1850 CE", "January 1850", "1850-01"],
    THIRD_OF_APRIL: ["1850-04-03", "1850/4/3", "18500403", "3 April 1850", "april 3rd, 1850",
                     "3-Apr-1850", "1850-04-03T10:00:00Z", datetime.date(1850, 4, 3),
                     pd.Timestamp("1850-04-03")],
    1854.5: ["1850s", "1850's", "1850-59", "1850–1859", "1850 to 1859", "185?", "[185-?]"],
    1905.5: ["1905/06", "1905–06"],
    -44: ["44 BC", "44 b.c.e.", -44, "\N{MINUS SIGN}44"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("time", "cell"), [(t, c) for t, cells in SPELLINGS.items() for c in cells]
)
def test_a_date_as_people_write_it(time, cell):
    read = read_times({"a": cell})
    assert read.values.tolist() == pytest.approx([time], abs=1e-6)
    assert not (read.unreadable or read.only_the_year or read.order_is_a_guess)


@pytest.mark.parametrize("cell", ["", None, np.nan, pd.NaT, "n.d.", "unknown"])
def test_no_date_is_missing_and_no_error(cell):
    read = read_times({"a": cell})
    assert np.isnan(read.values[0]) and not read.unreadable


@pytest.mark.parametrize("cell", ["3/4/50", "19th century", "1850 or 1900", "18??", "[18--]"])
def test_a_date_without_one_full_year_is_unreadable(cell):
    assert read_times({"a": cell}).unreadable == ["a"]


@pytest.mark.parametrize(
    ("cell", "other", "is_a_guess"),
    [("3.4.1850", "25.12.1850", False), ("4/3/1850", "12/25/1850", False), ("3/4/1850", "", True)],
)
def test_the_column_settles_whether_the_day_comes_first(cell, other, is_a_guess):
    read = read_times({"a": cell, "b": other})
    assert read.values[0] == pytest.approx(THIRD_OF_APRIL, abs=1e-6)
    assert read.order_is_a_guess == is_a_guess

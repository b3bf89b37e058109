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
                     "3-Apr-1850", "1850-04-03T02:00:00+02:00", datetime.date(1850, 4, 3),
                     pd.Timestamp("1850-04-03")],
    1854.5: ["1850s", "1850's", "1850-59", "1850–1859", "1850 to 1859", "185?", "[185-?]"],
    1905.5: ["1905/06", "1905–06"],
    1850.5: ["1850Q3", "1850-q3", "Q3 1850", "3Q/1850", "3rd quarter of 1850", pd.Period("1850Q3")],
    -44: ["-0044-03-15", "45 to 43 BC", "44 BC", "44 b.c.e.", -44, "\N{MINUS SIGN}44"],
}  # fmt: skip


@pytest.mark.parametrize(
    ("time", "cell"), [(t, c) for t, cells in SPELLINGS.items() for c in cells]
)
def test_a_date_as_people_write_it(time, cell):
    read = read_times({"a": cell})
    assert read.values.tolist() == pytest.approx([time], abs=1e-6)
    assert not (read.unreadable or read.only_the_year or read.doubt or read.taken_for)


@pytest.mark.parametrize("cell", ["", None, np.nan, pd.NaT, "n.d.", "unknown"])
def test_no_date_is_missing_and_no_error(cell):
    read = read_times({"a": cell})
    assert np.isnan(read.values[0]) and not read.unreadable


@pytest.mark.parametrize("cell", ["3/4/50", "19th century", "1850 or 1900", "18??", "[18--]"])
def test_a_date_without_one_full_year_is_unreadable(cell):
    assert read_times({"a": cell}).unreadable == ["a"]


@pytest.mark.parametrize(
    ("cell", "other", "is_a_guess"),
    [
        ("3/4/1850", "25/12/1850", False),
        ("3.4.1850", "", False),
        ("4/3/1850", "12/25/1850", False),
        ("3/4/1850", "", True),
    ],
)
def test_the_column_settles_whether_the_day_comes_first(cell, other, is_a_guess):
    read = read_times({"a": cell, "b": other})
    assert read.values[0] == pytest.approx(THIRD_OF_APRIL, abs=1e-6)
    assert bool(read.doubt) == is_a_guess


@pytest.mark.parametrize(
    ("cells", "times"),
    [
        (["2009-10", "2010-11"], [2009.5, 2010.5]),
        (["1999-00", "2000-01"], [1999.5, 2000.5]),
        (["1901-05", "1906-14"], [1903, 1910]),
        (["2010/10", "2010/11"], [2010.75, 2010.83]),
        (["2010-11", "2011-07"], [2010.83, 2011.5]),
        (["1/1/2020", "4/1/2020", "7/1/2020"], [2020, 2020.25, 2020.5]),
        (["1/1/2020", "1/4/2020", "1/7/2020"], [2020, 2020.25, 2020.5]),
        ([18264, "25569.0", 3654, "1 July 1980", 1890], [1950, 1970, 1910, 1980.5, 1890]),
        (["6:00", "18:30", ""], [6, 18.5, np.nan]),
    ],
)
def test_a_column_is_read_as_a_whole(cells, times):
    read = read_times(dict(enumerate(cells)))
    assert read.values.tolist() == pytest.approx(times, abs=0.005, nan_ok=True) and not read.doubt


def test_only_a_column_of_dates_holds_serial_numbers():
    cells = {"a": 18264, "b": 25569}
    assert read_times(cells, "Pub. date").values.tolist() == [1950, 1970]
    assert read_times(cells, "words").values.tolist() == [18264, 25569]
    assert read_times(cells | {"c": 500}, "year").values.tolist() == [18264, 25569, 500]


def test_hours_count():
    read = read_times({"a": "2020-03-04 06:00", "b": pd.Timestamp("2020-03-04 18:00")})
    assert np.diff(read.values) * 366 == pytest.approx(0.5)

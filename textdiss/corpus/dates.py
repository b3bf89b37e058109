"""Years and dates, as people write them in a column, to numbers on one scale."""

import calendar
import datetime
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from dateutil import parser

from textdiss.corpus.labels import entries, fold

_HEDGES = re.compile(r"^(circa|about|approx\.?|ca?\.?|~) ?(?=\d)|[\[\]()?]")
_ERA = re.compile(r" ?(?<![a-z])(?P<before>b\.? ?c\.?(e\.?)?)$|^a\.? ?d\.? ?| ?(a\.?d|c\.?e)\.?$")
_YEAR_WITH_COMMA = re.compile(r"[12],\d{3}")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d\d?)?")
_DECADE = re.compile(r"(\d{3}0)['’]?s")
_SOME_YEAR_OF = re.compile(r"(?<!\d)([12]\d\d)(-\??|\?)(?!\d)")  # a catalogue's 185- or 185?
_SOME_DECADE_OF = re.compile(r"(?<!\d)\d\d[-?]{2}")
_RANGE = re.compile(r"(\d{4}) ?(?:[-–—/]|to) ?(\d{4}|\d\d?)")
_PACKED_DATE = re.compile(r"[12]\d{3}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_DAY_OR_MONTH_FIRST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?\d{4}\b")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_MONTHS = 12
_LIKELY_YEAR = r"(1[2-9]|20)\d\d"
# A year or a decade, a fraction, or a date that has a year at either end.
_ON_A_SCALE = re.compile(
    rf"(ca?\.? ?)?{_LIKELY_YEAR}(\?|['’]?s)?|[-+]?\d*[.,]\d+|{_LIKELY_YEAR}[-–/.]\d.*"
    rf"|(.*\d.*|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*)[-/. ]{_LIKELY_YEAR}"
)


class Times(NamedTuple):
    """Each cell's time, and what the reader should be told of the reading.

    A time is NaN where a cell is blank, says something like "unknown", or is ``unreadable``.
    """

    values: np.ndarray
    unreadable: list[str]  # the ids of the cells that have digits, but no year
    only_the_year: list[str]  # of those in which nothing else could be read
    order_is_a_guess: bool  # whether 03/04/1850 was read as 3 April, with nothing to settle it


def are_numbers(labels: Sequence[str]) -> bool:
    """Whether every label is a number."""
    return all(map(_NUMBER.fullmatch, labels))


def is_on_a_scale(labels: Sequence[str]) -> bool:
    """Whether some labels are years, dates or measurements, and not names or codes."""
    on_a_scale = [bool(_ON_A_SCALE.fullmatch(label)) for label in labels]
    return 2 * sum(on_a_scale) > len(labels) or (are_numbers(labels) and any(on_a_scale))


def read_times(cells: Mapping[str, Any]) -> Times:
    """Read a column of years, dates or other numbers, given each cell by its text's id.

    A date becomes its year plus the part of that year that had passed. A decade or a range of years
    becomes its middle.

    Examples
    --------
    >>> read_times({"a": "c. 1850", "b": "2 July 1852", "c": "1860-64", "d": "n.d."}).values
    array([1850. , 1852.5, 1862. ,    nan])
    """
    written = {text_id: _as_written(cell) for text_id, cell in cells.items()}
    day_first, order_is_a_guess = _order_of_day_and_month(list(written.values()))
    values, unreadable, only_the_year = [], [], []
    for text_id, cell in written.items():
        time = _without_a_day(cell)
        if time is None:
            time = _date(cell, day_first)
        if time is None and len(years := _YEAR.findall(cell)) == 1:
            time = float(years[0])
            only_the_year.append(text_id)
        if time is None and re.search(r"\d", cell):
            unreadable.append(text_id)
        values.append(np.nan if time is None else time)
    return Times(np.array(values), unreadable, only_the_year, order_is_a_guess)


def _as_written(cell: Any) -> str:
    """Return a cell as text, without the marks that only say that a date is uncertain."""
    text = fold("; ".join(map(str, entries(cell))))
    if _SOME_DECADE_OF.search(text):  # without its marks, 18?? would be the year 18
        return text
    text = _SOME_YEAR_OF.sub(r"\g<1>0s", text)
    return _HEDGES.sub("", text.lstrip("[( ")).strip().replace("\N{MINUS SIGN}", "-")


def _order_of_day_and_month(cells: list[str]) -> tuple[bool, bool]:
    """Return whether a column puts the day first, and whether that is a guess."""
    found = filter(None, map(_DAY_OR_MONTH_FIRST.match, cells))
    starts = [(int(match[1]), int(match[3])) for match in found]
    shows_day_first = any(first > _MONTHS for first, _ in starts)
    shows_month_first = any(second > _MONTHS for _, second in starts)
    if shows_day_first != shows_month_first:
        return shows_day_first, False
    return True, any(first != second and max(first, second) <= _MONTHS for first, second in starts)


def _without_a_day(cell: str) -> float | None:
    """Read a number, a year with its era, a decade or a range of years."""
    era = _ERA.search(cell)
    sign, cell = -1 if era and era["before"] else 1, _ERA.sub("", cell)
    if _YEAR_WITH_COMMA.fullmatch(cell):
        return sign * float(cell.replace(",", ""))
    if _NUMBER.fullmatch(cell) and not _PACKED_DATE.fullmatch(cell):
        return sign * float(cell.replace(",", "."))
    if decade := _DECADE.fullmatch(cell):
        return int(decade[1]) + 4.5
    if span := _RANGE.fullmatch(cell):
        first, ending = span.groups()
        last = first[: -len(ending)] + ending
        is_a_season = "/" in cell and int(last) == int(first) + 1  # as in 1905/06
        could_be_a_month = len(ending) <= 2 and 1 <= int(ending) <= _MONTHS
        is_a_month = could_be_a_month and "–" not in cell and not is_a_season
        if last >= first and not is_a_month:
            return (int(first) + int(last)) / 2
    return None


def _date(cell: str, day_first: bool) -> float | None:
    """Read a date that has a year of four digits. With two, the century would be a guess."""
    years = [cell[:4]] if _PACKED_DATE.fullmatch(cell) else _YEAR.findall(cell)
    if not years:
        return None
    try:
        date = parser.parse(
            cell.upper(),
            default=datetime.datetime(1, 1, 1),
            dayfirst=day_first and bool(_DAY_OR_MONTH_FIRST.match(cell)),
            ignoretz=True,
        )
    except (ValueError, OverflowError):
        return None
    if date.year != int(years[0]):
        return None
    days_in_year = 366 if calendar.isleap(date.year) else 365
    return date.year + (date.timetuple().tm_yday - 1) / days_in_year

"""Years and dates, as people write them in a column, to numbers on one scale."""

import calendar
import datetime
import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from dateutil import parser

from textdiss.corpus.labels import entries, fold, name_words

_HEDGES = re.compile(r"^(circa|about|approx\.?|ca?\.?|~) ?(?=\d)|[\[\]()?]")
_ERA = re.compile(r" ?(?<![a-z])(?P<before>b\.? ?c\.?(e\.?)?)$|^a\.? ?d\.? ?| ?(a\.?d|c\.?e)\.?$")
_YEAR_WITH_COMMA = re.compile(r"[12],\d{3}")
_NUMBER = re.compile(r"[-+]?\d*[.,]?\d+(e[-+]?\d\d?)?")
_DECADE = re.compile(r"(\d{3}0)['’]?s")
_SOME_YEAR_OF = re.compile(r"(?<!\d)([12]\d\d)(-\??|\?)(?!\d)")  # a catalogue's 185- or 185?
_SOME_DECADE_OF = re.compile(r"(?<!\d)\d\d[-?]{2}")
_RANGE = re.compile(r"(\d{4}) ?([-–—/]) ?(\d{4}|\d\d?)")
_FROM_TO = re.compile(r"(-?\d{1,4}) ?to ?(-?\d{1,4})")
_DATE_BEFORE_CHRIST = re.compile(r"(-\d{4})-\d\d(-\d\d)?")
_QUARTER = re.compile(
    r"(?:(?P<year>\d{4})\W*)?(?:(?:q|quarter ?)(?P<k>[1-4])|(?P<th>[1-4])(?:q|\w\w quarter))"
    r"(?(year)|(?:\W| of )*(?P<later>\d{4}))"
)
_CLOCK = re.compile(r"(\d\d?):(\d\d)(?::(\d\d))?")
_OF_DATES = {"date", "datum", "fecha", "дата", "year", "when", "published"}
_EXCELS_DAY_ZERO = datetime.datetime(1899, 12, 30)
_LATEST_YEAR, _LATEST_SERIAL = 2100, 73_051  # that year's first day
_PACKED_DATE = re.compile(r"[12]\d{3}(0[1-9]|1[0-2])(0[1-9]|[12]\d|3[01])")
_DAY_OR_MONTH_FIRST = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)\2 ?\d{4}\b")
_YEAR = re.compile(r"(?<!\d)\d{4}(?!\d)")
_MONTHS = 12
_LIKELY_YEAR = r"(1[2-9]|20)\d\d"
# A year or a decade, a fraction, or a date that has a year at either end.
_ON_A_SCALE = re.compile(
    rf"(ca?\.? ?)?{_LIKELY_YEAR}(\?|['’]?s)?|[-+]?\d*[.,]\d+|{_LIKELY_YEAR}([-–/.]\d|\W?q\d).*"
    rf"|(.*\d.*|(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)\w*)[-/. ]{_LIKELY_YEAR}"
)


class Times(NamedTuple):
    """Each cell's time, and what the reader should be told of the reading.

    A time is NaN where a cell is blank, says something like "unknown", or is ``unreadable``.
    """

    values: np.ndarray
    unreadable: list[str]  # the ids of the cells that have digits, but no year
    only_the_year: list[str]  # of those in which nothing else could be read
    doubt: float  # the most that a time would move, were the guess at day and month wrong
    taken_for: str | None  # what the column as a whole was taken for, if it does not say


def are_numbers(labels: Sequence[str]) -> bool:
    """Whether every label is a number."""
    return all(map(_NUMBER.fullmatch, labels))


def is_on_a_scale(labels: Sequence[str]) -> bool:
    """Whether some labels are years, dates or measurements, and not names or codes."""
    on_a_scale = [bool(_ON_A_SCALE.fullmatch(label)) for label in labels]
    return 2 * sum(on_a_scale) > len(labels) or (are_numbers(labels) and any(on_a_scale))


def read_times(cells: Mapping[str, Any], heading: object = "") -> Times:
    """Read a column of years, dates or other numbers, given each cell by its text's id.

    A date becomes its year plus the part of that year that had passed. A decade or a range of years
    becomes its middle. What one cell leaves open, the others or the column's heading may settle.

    Examples
    --------
    >>> read_times({"a": "c. 1850", "b": "2 July 1852", "c": "1860-64", "d": "n.d."}).values
    array([1850. , 1852.5, 1862. ,    nan])
    """
    written = {text_id: _as_written(cell) for text_id, cell in cells.items()}
    column = list(set(written.values()))
    day_first, is_a_guess, are_firsts = _order_of_day_and_month(column)
    has_ranges, has_serials = _has_short_ranges(column), _has_serials(column, heading)
    is_of_one_day = all(_CLOCK.fullmatch(cell) for cell in column if cell)
    values, unreadable, only_the_year, doubt = [], [], [], 0.0
    for text_id, cell in written.items():
        time = _hours(cell) if is_of_one_day else _without_a_day(cell, has_ranges)
        if has_serials and time and time > _LATEST_YEAR and _NUMBER.fullmatch(cell):
            time = _in_years(_EXCELS_DAY_ZERO + datetime.timedelta(days=time))
        if time is None and (time := _date(cell, day_first)) and is_a_guess:
            doubt = max(doubt, abs(time - (_date(cell, not day_first) or time)))
        if time is None and len(years := _YEAR.findall(cell)) == 1:
            time = float(years[0])
            only_the_year.append(text_id)
        if time is None and re.search(r"\d", cell):
            unreadable.append(text_id)
        values.append(np.nan if time is None else time)
    taken_for = "the firsts of their months" if are_firsts else None
    taken_for = "a spreadsheet's serial numbers" if has_serials else taken_for
    return Times(np.array(values), unreadable, only_the_year, doubt, taken_for)


def _as_written(cell: Any) -> str:
    """Return a cell as text, without the marks that only say that a date is uncertain."""
    text = fold("; ".join(map(str, entries(cell))))
    if _SOME_DECADE_OF.search(text):  # without its marks, 18?? would be the year 18
        return text
    text = _SOME_YEAR_OF.sub(r"\g<1>0s", text)
    return _HEDGES.sub("", text.lstrip("[( ")).strip().replace("\N{MINUS SIGN}", "-")


def _order_of_day_and_month(cells: list[str]) -> tuple[bool, bool, bool]:
    """Return whether the day is first, whether that is a guess, and whether it is always 1."""
    found = list(filter(None, map(_DAY_OR_MONTH_FIRST.match, cells)))
    firsts, seconds = {int(match[1]) for match in found}, {int(match[3]) for match in found}
    shows_day_first, shows_month_first = (
        max(own, default=0) > _MONTHS for own in (firsts, seconds)
    )
    if shows_day_first or shows_month_first:
        return shows_day_first, shows_day_first == shows_month_first, False
    if all(match[2] == "." for match in found):  # no one writes month.day.year
        return True, False, False
    if {1} in (firsts, seconds) and len(firsts) != len(seconds) and len(found) > 2:
        return firsts == {1}, False, True
    return True, True, False


def _last_year(span: re.Match[str]) -> int:
    """Return the end of a range, which is in the next century if it is 1999-00."""
    first, ending = int(span[1]), span[3]
    is_next_year = str(first + 1).endswith(ending)
    return first + 1 if is_next_year else int(span[1][: -len(ending)] + ending)


def _could_be_a_month(span: re.Match[str]) -> bool:
    return span[2] in "-/" and 1 <= int(span[3]) <= _MONTHS


def _has_short_ranges(cells: list[str]) -> bool:
    """Whether the likes of 2010-11 are seasons or other ranges, and not months."""
    spans = [span for span in map(_RANGE.fullmatch, cells) if span and len(span[3]) < 4]
    lengths = [_last_year(span) - int(span[1]) for span in spans]
    if min(lengths, default=0) <= 0:  # 2010-03 can only be a month
        return False
    are_seasons = set(lengths) == {1} and (len(spans) > 1 or spans[0][2] == "/")
    return are_seasons or not all(map(_could_be_a_month, spans))


def _has_serials(cells: list[str], heading: object) -> bool:
    """Whether a column of dates has numbers of five digits, as a spreadsheet counts its days."""
    plain = (cell for cell in cells if _NUMBER.fullmatch(cell) and not _PACKED_DATE.fullmatch(cell))
    numbers = [float(cell.replace(",", ".")) for cell in plain]
    has_dates = any(_YEAR.search(cell) and not _NUMBER.fullmatch(cell) for cell in cells)
    is_of_dates = has_dates or not _OF_DATES.isdisjoint(name_words(heading))
    are_days_or_years = min(numbers, default=0) >= 1000 and max(numbers) < _LATEST_SERIAL
    return is_of_dates and are_days_or_years and max(numbers) >= 10_000


def _hours(cell: str) -> float | None:
    clock = _CLOCK.fullmatch(cell)
    return int(clock[1]) + int(clock[2]) / 60 + int(clock[3] or 0) / 3600 if clock else None


def _without_a_day(cell: str, has_ranges: bool) -> float | None:
    """Read a number, a year with its era, a quarter, a decade or a range of years."""
    era = _ERA.search(cell)
    sign, cell = -1 if era and era["before"] else 1, _ERA.sub("", cell)
    if _YEAR_WITH_COMMA.fullmatch(cell):
        return sign * float(cell.replace(",", ""))
    if _NUMBER.fullmatch(cell) and not _PACKED_DATE.fullmatch(cell):
        return sign * float(cell.replace(",", "."))
    if ancient := _DATE_BEFORE_CHRIST.fullmatch(cell):
        return float(ancient[1])
    if part := _QUARTER.fullmatch(cell):
        return int(part["year"] or part["later"]) + (int(part["k"] or part["th"]) - 1) / 4
    if decade := _DECADE.fullmatch(cell):
        return int(decade[1]) + 4.5
    if (span := _RANGE.fullmatch(cell.replace("to", "–"))) and _last_year(span) >= int(span[1]):
        is_a_month = _could_be_a_month(span) and not has_ranges
        return None if is_a_month else sign * (int(span[1]) + _last_year(span)) / 2
    if ends := _FROM_TO.fullmatch(cell):
        return sign * (int(ends[1]) + int(ends[2])) / 2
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
            tzinfos=lambda name, offset: offset,  # a zone's bare name says too little
        )
    except (ValueError, OverflowError):
        return None
    return _in_years(date) if date.year == int(years[0]) else None


def _in_years(date: datetime.datetime) -> float:
    passed = date.replace(tzinfo=None) - datetime.datetime(date.year, 1, 1)
    passed -= date.utcoffset() or datetime.timedelta()
    return date.year + passed / datetime.timedelta(366 if calendar.isleap(date.year) else 365)

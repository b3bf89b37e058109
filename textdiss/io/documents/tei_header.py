"""What a TEI header says of the work: its author, its title and its date."""

import math
import re
from collections.abc import Mapping
from functools import cache, lru_cache
from typing import Any

from lxml import etree

from textdiss.corpus.dates import read_times
from textdiss.io.documents.document import (
    Element,
    chosen_fields,
    in_one_language,
    joined,
    one_line,
)

_NO_AUTHOR = re.compile(r"\b(transl|trl|tradu|übers|ill|edit|edt|hrsg|herausg)", re.IGNORECASE)
_PARTS_OF_A_NAME = {"forename", "surname", "first", "middle", "last", "given", "family"}
# The type of a date, an event or a source that tells when the work was written or first appeared.
_OF_THE_WORK = re.compile(
    r"written|creation|composition|print|premi[eè]re|first[\W_]?(edition|publi\w+|performance)?",
    re.IGNORECASE,
)
_BOUNDS = ("when", "notBefore", "from", "notAfter", "to")
_YEAR = re.compile(r"-?\d+")
_FIRST_MODERN_YEAR = 1900
_compiled = cache(etree.XPath)


def _find(element: Element, path: str) -> Any:
    return _compiled(path)(element)


def facts(header: Element, fields: Mapping[str, str]) -> dict[str, str]:
    """Read a header and any <standOff>, which have no namespaces. What is not given is blank."""
    chosen = chosen_fields(header, fields)
    authors = _authors(header, "//fileDesc/titleStmt/author")
    authors = authors or _authors(header, "//sourceDesc//author")[:1]
    titles = _find(header, "//fileDesc/titleStmt/title")
    titles.sort(key=lambda title: title.get("type") != "main")
    life = [int(year) for author in authors[:1] for year in _years_of_life(author)]
    return {
        "author": joined(map(_name, authors)),
        "title": next(filter(None, map(one_line, titles)), "").rstrip(", "),
        "date": _date_of_work(header) or _date_of_early_printing(header, life),
    } | chosen


def _authors(header: Element, path: str) -> list[Element]:
    named = [author for author in _find(header, path) if one_line(author)]
    roles = [" ".join(_find(author, "@role | @type | */@role")) for author in named]
    return in_one_language(
        [author for author, role in zip(named, roles, strict=True) if not _NO_AUTHOR.search(role)]
    )


def _years_of_life(author: Element) -> list[str]:
    written = _find(author, ".//text()[not(ancestor::idno)] | .//@when")
    return re.findall(r"\b\d{3,4}\b", " ".join(written))


def _name(author: Element) -> str:
    """Of several forms of a name, such as a translation or a pen name, take the first."""
    for part in _find(author, ".//idno | .//note | .//date | .//affiliation | .//email"):
        part.clear(keep_tail=True)
    names = [n for n in _find(author, "persName | name") if n.get("type") not in _PARTS_OF_A_NAME]
    if len(names) > 1:
        names = [n for n in in_one_language(names) if n.get("type") == names[0].get("type")]
    else:
        names = [author]
    return joined(one_line(name).rstrip(", ") for name in names)


def _date_of_work(header: Element) -> str:
    """Return the first date by which the work is known to have existed, or else its setting's."""
    dates = _find(header, "//creation//date | //origDate | //correspAction[@type='sent']/date")
    dates += _find(header, "//date[@type='firstPublication']")
    for typed in _find(header, "//sourceDesc//*[@type] | //standOff//event[@type]"):
        if _OF_THE_WORK.fullmatch(typed.get("type")) and typed.tag in ("date", "event"):
            dates += [typed, *typed.iter("date")]
        elif typed.get("type").lower().startswith("first"):
            dates += _find(typed, ".//date[not(ancestor::author)]")
    return _earliest(dates)[1] or _earliest(_find(header, "//settingDesc//date"))[1]


def _date_of_early_printing(header: Element, life: list[int]) -> str:
    """A source with no editor, printed in the author's time, is the work and not an edition."""
    has_no_editor = "not(@type or .//editor or .//bibl)"
    sources = f"//sourceDesc/*[starts-with(name(), 'bibl') and {has_no_editor}]"
    time, date = _earliest(_find(header, f"{sources}//date[not(ancestor::author)]"))
    return date if time < max(life, default=_FIRST_MODERN_YEAR - 1) + 1 else ""


def _earliest(dates: list[Element]) -> tuple[float, str]:
    """Return the date that ends first, with its end. Attributes outrank the wording."""
    found = [(math.inf, "")]
    for date in dates:
        bounds = [date.get(k + form, "") for k in _BOUNDS for form in ("", "-iso", "-custom")]
        bounds = [bound.strip() for bound in bounds if _YEAR.match(bound.strip())]
        is_span = len(set(bounds)) > 1 and not date.get("when")
        years = dict.fromkeys(str(int(_YEAR.findall(bound)[0])) for bound in bounds)
        written = " to ".join(years) if is_span else next(iter(bounds), one_line(date).strip(",."))
        if not math.isnan(end := _time(bounds[-1] if is_span else written)):
            found.append((end, written))
    return min(found, key=lambda date: (date[0], len(date[1])))  # a year beats a span up to it


@lru_cache(maxsize=2**12)
def _time(date: str) -> float:
    return float(read_times({"": date}).values[0])

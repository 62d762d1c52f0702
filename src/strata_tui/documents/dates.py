"""Dates as people spell them. One that could be two different days is never guessed."""

from __future__ import annotations

import re
from datetime import date

from msgspec import Struct

from strata_tui.documents.regex import regex
from strata_tui.documents.text import fold

_MONTH_NAMES = (
    "january jan janvier janv januar enero",
    "february feb fevrier fevr fev februar febrero",
    "march mar mars marz marzo",
    "april apr avril avr abril",
    "may mai mayo",
    "june jun juin juni junio",
    "july jul juillet juil juli julio",
    "august aug aout agosto",
    "september sep sept septembre septiembre",
    "october oct octobre oktober okt octubre",
    "november nov novembre noviembre",
    "december dec decembre dezember dez diciembre",
)
_MONTHS = {name: n for n, names in enumerate(_MONTH_NAMES, 1) for name in names.split()}
_WORD = r"[^\W\d_]{3,10}"
_ORDINAL = r"(?:st|nd|rd|th|er)?"
# A range of days counts from its first.
_DAYS = rf"{_ORDINAL}(?:-\d\d?{_ORDINAL})?"
_GAP = r"\.?,?(?: +(?:of |de )?|[-/])?"
# One character for one, so that positions hold.
_PLAIN = str.maketrans("\xa0\u202f\u2010\u2011\u2012\u2013\u2212", "  -----")
_DATE = regex(
    r"(?<![\d])(?:"
    r"(?P<y1>(?:19|20)\d\d)(?P<s1>[-/_]|\. ?)(?P<m1>\d\d?)(?P=s1)(?P<d1>\d\d?)"
    r"|(?P<y2>\d{4})\s?[年년]\s?(?P<m2>\d\d?)\s?[月월]\s?(?P<d2>\d\d?)[日일]?"
    r"|(?P<first>\d\d?)(?P<s3>[-/.])(?P<second>\d\d?)(?P=s3)(?P<y3>(?:19|20)\d\d)"
    rf"|(?P<d4>\d\d?){_DAYS}{_GAP}(?P<m4>{_WORD}){_GAP}(?P<y4>(?:19|20)\d\d)"
    rf"|\b(?P<m5>{_WORD})\.?(?: +|[-/])(?P<d5>\d\d?){_DAYS}(?:, *| +|[-/])(?P<y5>\d{{4}})"
    rf"|(?P<y7>(?:19|20)\d\d)[-/ ](?P<m7>{_WORD})\.?[-/ ](?P<d7>\d\d?)(?!:)"
    r"|\b(?P<y6>20\d\d)(?P<m6>0[1-9]|1[0-2])(?P<d6>[0-3]\d)(?:\b|T\d{4,6})"
    r")(?!\d)"
)
# It only looks ahead, so that in "Done 5 March" the first word does not take the number.
_PART_OF_A_DATE = regex(
    rf"\b(?=(\d\d?{_ORDINAL}[ -](?P<after>{_WORD})|(?P<before>{_WORD})\.? (?:\d\d?|20\d\d)"
    r"|20\d\d-(?:0[1-9]|1[0-2]))(?!\d))"
)
_SHORT_YEAR = regex(r"(?<![\w./-])[0-3]?\d([/-])[0-3]?\d\1\d\d(?![\w/-])")


class Dated(Struct, frozen=True):
    """What was read: a day, or why there is none, and where it stood in the text."""

    day: date | None = None
    problem: str = ""
    start: int = 0
    end: int = 0


def find_date(text: str, day_first: bool | None = None) -> Dated:
    """The first full date in the text. `day_first` is the order that its file is known to use."""
    text, position = _plain(text), 0
    while match := _DATE.search(text, position):
        if match["y3"]:
            year, first, second = int(match["y3"]), int(match["first"]), int(match["second"])
            order = _order_shown_by(match)
            if order is None and day_first is None and first != second:
                problem = f"the date {match[0]} could be day first or month first"
                return Dated(None, problem, *match.span())
            day, month = (
                (first, second) if (day_first if order is None else order) else (second, first)
            )
        else:
            form = next(form for form in "124567" if match[f"y{form}"])
            name = match[f"m{form}"]
            month = int(name) if name.isdigit() else _MONTHS.get(fold(name), -1)
            if month < 0:
                # The word is no month, but the number beside it may begin a date.
                position = match.end(f"m{form}")
                continue
            year, day = int(match[f"y{form}"]), int(match[f"d{form}"])
        try:
            return Dated(date(year, month, day), "", *match.span())
        except ValueError:
            return Dated(None, f"{match[0]} is not a day of the calendar", *match.span())
    if short := _SHORT_YEAR.search(text):
        return Dated(
            None, f"the date {short[0]} does not show which part is the year", *short.span()
        )
    return Dated()


def _plain(text: str) -> str:
    return text if text.isascii() else text.translate(_PLAIN)


def partial_date(text: str) -> str:
    """Words that name a month, but not both its day and its year."""
    for match in _PART_OF_A_DATE.finditer(_plain(text)):
        name = match["after"] or match["before"]
        # In lower case, "may" and "march" are more often verbs.
        if not name or (fold(name) in _MONTHS and name not in ("may", "march")):
            return match[1]
    return ""


def date_order(text: str) -> bool | None:
    """Whether a file's numeric dates put the day first, if those that can tell all agree."""
    found = _DATE.finditer(_plain(text))
    orders = {_order_shown_by(match) for match in found if match["y3"]} - {None}
    return orders.pop() if len(orders) == 1 else None


def _order_shown_by(match: re.Match[str]) -> bool | None:
    first, second = int(match["first"]), int(match["second"])
    return True if first > 12 >= second else False if second > 12 >= first else None


def short_date(day: date | None, today: date) -> str:
    """A date as short as it can be while staying clear."""
    if day is None:
        return ""
    if day == today:
        return "today"
    return f"{day.day} {day:%b}" if day.year == today.year else f"{day:%b %Y}"


def age(day: date | None, today: date) -> str:
    """How long ago a day was, in words."""
    if day is None:
        return ""
    days = (today - day).days
    if days < 2:
        return {0: "today", 1: "yesterday"}.get(days, "in the future")
    for size, unit in ((365, "years"), (30, "months"), (7, "weeks")):
        if days >= 2 * size:
            return f"{days // size} {unit} ago"
    return f"{days} days ago"

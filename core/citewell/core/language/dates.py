"""Days, however they are spelt."""

import re
from datetime import date

from citewell.core.records.scopes import MONTHS as MONTHS
from citewell.core.records.scopes import Day

_MONTH = "(?P<month>{})\\b\\.?".format("|".join([*MONTHS, "sept", *(m[:3] for m in MONTHS)]))
_DAY = r"(?P<day>\d\d?)(?:st|nd|rd|th)?"
_YEAR = r"(?P<year>(?:1[5-9]|20)\d\d)"
_SPELLINGS = [
    re.compile(rf"(?<![\d.]){pattern}(?!\d)", re.IGNORECASE)
    for pattern in (
        rf"{_YEAR}(?P<gap>[-_./ ]?)(?P<month>\d\d)(?P=gap)(?P<day>\d\d)",
        rf"{_DAY}[- ](?:of )?{_MONTH}(?:,?[- ]{_YEAR})?",
        rf"\b{_MONTH}[- ]{_DAY}(?:,?[- ]{_YEAR})?",
        rf"(?P<day>\d\d?)[-./](?P<month>\d\d?)[-./]{_YEAR}",
        rf"(?P<month>\d\d?)[-/](?P<day>\d\d?)[-/]{_YEAR}",
    )
]
_LEAP_YEAR = 2000


def find(text: str) -> list[Day]:
    """Find the days that a text names. 01/02/2026 could be either of two, and gives both."""
    found = (_day(match) for pattern in _SPELLINGS for match in pattern.finditer(text))
    return list(filter(None, found))


def months(text: str) -> set[int]:
    """Find the months that a text names, as numbers from 1 to 12."""
    named = re.finditer(rf"\b{_MONTH}", text, re.IGNORECASE)
    return {_number(each["month"]) for each in named}


def years(text: str) -> list[str]:
    return re.findall(rf"(?<![\d.,]){_YEAR}(?![.,]?\d)", text)


def _number(month: str) -> int:
    return int(month) if month.isdigit() else [m[:3] for m in MONTHS].index(month[:3].lower()) + 1


def _day(match: re.Match[str]) -> Day | None:
    month = _number(match["month"])
    year = int(match["year"]) if match["year"] else None
    try:
        date(year or _LEAP_YEAR, month, int(match["day"]))
    except ValueError:
        return None
    return Day(year, month, int(match["day"]), match[0].rstrip("."))

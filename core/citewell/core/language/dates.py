"""Days, however they are spelt."""

import re
from dataclasses import dataclass
from datetime import date

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip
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


@dataclass(frozen=True)
class Day:
    year: int | None
    month: int
    day: int
    spelt: str

    def matches(self, other: "Day") -> bool:
        same_year = self.year == other.year or None in (self.year, other.year)
        return same_year and (self.month, self.day) == (other.month, other.day)

    def phrases(self) -> list[str]:
        """Words that stand together wherever it is written, to search by."""
        name, day, month = MONTHS[self.month - 1], self.day, self.month
        ending = "th" if 10 < day < 14 else {1: "st", 2: "nd", 3: "rd"}.get(day % 10, "th")
        days, months = [str(day), f"{day:02}", f"{day}{ending}"], [name, name[:3]]
        pairs = [(d, m) for d in days for m in months] + [(day, month), (days[1], f"{month:02}")]
        found = [f"{a} {b}" for pair in pairs for a, b in (pair, pair[::-1])]
        whole = [f"{self.year}{month:02}{day:02}"] if self.year else []
        return list(dict.fromkeys([*found, f"{days[2]} of {name}", *whole]))


def find(text: str) -> list[Day]:
    """01/02/2026 could be either of two days, and gives both."""
    found = (_day(match) for pattern in _SPELLINGS for match in pattern.finditer(text))
    return list(filter(None, found))


def months(text: str) -> set[int]:
    """The months that it names, from 1 to 12."""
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

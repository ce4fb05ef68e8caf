"""Where and when a question says to look."""

from dataclasses import dataclass
from datetime import date
from typing import Literal

MONTHS = (
    "january", "february", "march", "april", "may", "june",
    "july", "august", "september", "october", "november", "december",
)  # fmt: skip


@dataclass(frozen=True)
class Day:
    """A day as a text spells it, which may be without its year."""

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


@dataclass(frozen=True)
class Period:
    """A run of days, with both its ends. In one that is `yearly`, the years mean nothing."""

    first: date
    last: date
    yearly: bool = False

    def overlaps(self, other: "Period") -> bool:
        if not (self.yearly or other.yearly):
            return self.first <= other.last and other.first <= self.last
        start, end, other_start, other_end = (
            (each.month, each.day) for each in (self.first, self.last, other.first, other.last)
        )
        if start > end or other_start > other_end:  # One runs over the new year.
            return start <= other_end or other_start <= end
        return start <= other_end and other_start <= end

    @property
    def days(self) -> int:
        return (self.last - self.first).days + 1


@dataclass(frozen=True)
class Address:
    """A place in a document: a page or a run of pages, or a numbered clause."""

    kind: Literal["page", "clause"]
    spelt: str  # As it was typed: "slide 3", "clause 4.2(b)".
    numbers: tuple[str, ...]  # The first and last page, or a clause's parts: ("4", "2", "b").
    label: str = ""  # A word that must stand before the number, as "appendix" must.


@dataclass(frozen=True)
class Scope:
    documents: tuple[str, ...] = ()  # The phrases that say which documents are meant.
    days: tuple[Day, ...] = ()  # The days, months and years that it names.
    months: frozenset[int] = frozenset()
    years: tuple[str, ...] = ()
    period: Period | None = None  # From the first to the last that it names, "last week" included.
    is_relative: bool = False  # The period depends on today's date.
    wants_latest: bool = False
    address: Address | None = None

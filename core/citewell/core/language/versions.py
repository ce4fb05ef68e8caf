"""Telling the versions of one document apart, by what their names and openings say."""

import re
from collections.abc import Callable, Mapping
from datetime import date

from citewell.core.language import dates

Age = tuple[int, ...]  # A later version's is greater. Empty if it isn't known.

_LATEST = re.compile(
    r"\b(?:current(?:ly)?|latest|newest|most recent|up[- ]to[- ]date|now(?:adays)?)\b", re.I
)
_NUMBERED = re.compile(r"\b(?:v|ver|version|rev|revision|edition)\.? ?(\d+(?:\.\d+)*)", re.I)
_MARKS = re.compile(
    rf"\b(?:v|ver|version|rev|revision|edition|final|draft|old|new|copy|{'|'.join(dates.MONTHS)})\b"
)
_DATE_IN_DIGITS = re.compile(r"(?<!\d)(?:19|20)\d\d(?:[-. ]?\d\d){0,2}(?!\d)")
_DRAFT = re.compile(r"\bdraft\b", re.I)


def wants_latest(question: str) -> bool:
    return bool(_LATEST.search(question)) and not dates.years(question)


def series(name: str) -> str:
    """What the names of a document's versions have in common.

    A number that is no date and no version stays, since "flat 1" is not an old "flat 2".
    """
    name = name.replace("_", " ")
    for day in dates.find(name):
        name = name.replace(day.spelt, " ")
    undated = _DATE_IN_DIGITS.sub(" ", _NUMBERED.sub(" ", name))
    return " ".join(_MARKS.sub("", re.sub(r"\W+", " ", undated.lower())).split())


def out_of_force(documents: Mapping[int, tuple[str, str]], today: date) -> set[int]:
    """Find the versions that aren't the current one. Each is given as its name and its opening.

    A draft, or a version that is dated after today, gives way to any other.
    """
    pending = {
        id_
        for id_, (name, opening) in documents.items()
        if _DRAFT.search(name) or _DRAFT.match(opening) or _is_ahead(f"{name}\n{opening}", today)
    }
    begun = {id_: texts for id_, texts in documents.items() if id_ not in pending}
    return pending | superseded(begun) if begun else superseded(documents)


def superseded(documents: Mapping[int, tuple[str, str]]) -> set[int]:
    """Find the versions that are older than another. Each is given as its name and its opening.

    They are compared by day, version number or year: the first that they all have and differ in.
    """
    signs: tuple[Callable[[str], Age], ...] = (_day, _number, _year)
    for place in range(2):
        for sign in signs:
            ages = {id_: sign(texts[place]) for id_, texts in documents.items()}
            if all(ages.values()) and len(set(ages.values())) > 1:
                return {id_ for id_, age in ages.items() if age < max(ages.values())}
    return set()


def _is_ahead(text: str, today: date) -> bool:
    """Whether the first year that the text names, or its day in that year, is still to come."""
    year = next(map(int, dates.years(text)), 0)
    first = next(((day.month, day.day) for day in dates.find(text) if day.year == year), (1, 1))
    return (year, *first) > (today.year, today.month, today.day)


def _day(text: str) -> Age:
    days = ((day.year, day.month, day.day) for day in dates.find(text) if day.year)
    return max(days, default=())


def _number(text: str) -> Age:
    return max((tuple(map(int, each.split("."))) for each in _NUMBERED.findall(text)), default=())


def _year(text: str) -> Age:
    return max(((int(year),) for year in dates.years(text)), default=())

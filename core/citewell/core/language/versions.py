"""Telling the versions of one document apart, by what their names and openings say."""

import re
from collections.abc import Callable, Mapping

from citewell.core.language import dates

Age = tuple[int, ...]  # A later version's is greater. Empty if it isn't known.

_LATEST = re.compile(
    r"\b(?:current(?:ly)?|latest|newest|most recent|up[- ]to[- ]date|now(?:adays)?)\b", re.I
)
_NUMBERED = re.compile(r"\b(?:v|ver|version|rev|revision|edition)\.? ?(\d+(?:\.\d+)*)", re.I)
_MARKS = re.compile(
    rf"\b(?:v|ver|version|rev|revision|edition|final|draft|old|new|copy|{'|'.join(dates.MONTHS)})\b"
)


def wants_latest(question: str) -> bool:
    return bool(_LATEST.search(question)) and not dates.years(question)


def series(name: str) -> str:
    """What the names of a document's versions have in common."""
    return " ".join(_MARKS.sub("", re.sub(r"[\W\d_]+", " ", name.lower())).split())


def superseded(documents: Mapping[int, tuple[str, str]]) -> set[int]:
    """Of these versions, each a name and an opening, those known to be older than another.

    The first sign that they all have, and that tells them apart, decides.
    """
    signs: tuple[Callable[[str], Age], ...] = (_day, _number, _year)
    for place in range(2):
        for sign in signs:
            ages = {id_: sign(texts[place]) for id_, texts in documents.items()}
            if all(ages.values()) and len(set(ages.values())) > 1:
                return {id_ for id_, age in ages.items() if age < max(ages.values())}
    return set()


def _day(text: str) -> Age:
    days = ((day.year, day.month, day.day) for day in dates.find(text) if day.year)
    return max(days, default=())


def _number(text: str) -> Age:
    return max((tuple(map(int, each.split("."))) for each in _NUMBERED.findall(text)), default=())


def _year(text: str) -> Age:
    return max(((int(year),) for year in dates.years(text)), default=())

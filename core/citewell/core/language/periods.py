"""The days, months, quarters and years that a text names, with "this year" and the like."""

import re
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from citewell.core.language import dates
from citewell.core.language.operations import Words, is_year, places, words

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_LEADS_TO_A_TIME = ("in", "for", "of", "to", "and", "or", "since", "during", "from", "between")


class Span(NamedTuple):
    """Its ends are ISO dates of one length: 2026, 2026-03 or 2026-03-31. With no year, they are
    --03 or --03-31."""

    places: range  # Among the text's words.
    first: str
    last: str


def today() -> date:
    return date.today()


def find(text: str, *, month_first: bool = False) -> list[Span]:
    """Find them in order. A year is shared, so "March to May 2026" gives two months of 2026."""
    said, seen, found = words(text), set[int](), []
    for span in (*_days(text, said, month_first), *_relative(said), *_named(said)):
        if seen.isdisjoint(span.places):
            seen.update(span.places)
            found.append(span)
    return _with_years(said, sorted(found, key=lambda span: span.places.start))


def spelt(iso: str) -> str:
    """Write 2026-03-31 as "31 March 2026", and likewise for a month or a year."""
    year, *rest = iso.replace("--", "-").split("-")
    if not rest or not rest[0].isdigit():
        return " ".join([*rest, year]).strip()
    day = rest[1].lstrip("0") if rest[1:] else ""
    return f"{day} {dates.MONTHS[int(rest[0]) - 1].title()} {year}".strip()


def _days(text: str, said: Words, month_first: bool) -> Iterator[Span]:
    for found in re.finditer(r"\b\d{4}-(?:0[1-9]|1[0-2])\b(?!-)", text):
        yield from (Span(at, found[0], found[0]) for at in places(said, words(found[0])))
    for day in dates.find(text)[:: -1 if month_first else 1]:
        month = f"{day.year or '-'}-{day.month:02}"
        for at in places(said, words(day.spelt)):
            yield Span(at, *[f"{month}-{day.day:02}"] * 2)
            # As the 1 of "between 1 and 15 March".
            number, joint = (*said[max(0, at.start - 2) : at.start], "", "")[:2]
            if joint in ("and", "to") and number.isdigit() and int(number) < day.day:
                yield Span(range(at.start - 2, at.start - 1), *[f"{month}-{int(number):02}"] * 2)


def _relative(said: Words) -> Iterator[Span]:
    now = today()
    for n, word in enumerate(said):
        after = (*said[n + 1 : n + 3], "", "")
        is_of_another = after[1] in ("of", "in") and after[0] != "year"
        # "The last year" is the table's last, and "last year" the calendar's.
        is_last = word == "last" and said[n - 1] != "the" and not is_of_another
        if word in ("today", "yesterday"):
            day = (now - timedelta(word == "yesterday")).isoformat()
            yield Span(range(n, n + 1), day, day)
        elif word == "year" and after[:2] == ("to", "date"):
            yield Span(range(n, n + 3), f"{now.year}-01-01", now.isoformat())
        elif word in ("last", "past") and after[0].isdigit() and len(after[0]) < 4:
            if start := _before(now, int(after[0]), after[1]):
                yield Span(range(n, n + 3), start.isoformat(), now.isoformat())
        elif (word == "this" or is_last) and (ends := _calendar(now, after[0], back=is_last)):
            yield Span(range(n, n + 2), *ends)


def _before(now: date, count: int, unit: str) -> date | None:
    """Find the first day of the last so many days, weeks, months or years."""
    if unit in ("day", "week"):
        return now - timedelta(count * (7 if unit == "week" else 1) - 1)
    if unit not in _MONTHS_IN:
        return None
    year, month = divmod(now.year * 12 + now.month - 1 - count * _MONTHS_IN[unit], 12)
    return date(year, month + 1, 1) + timedelta(now.day)


def _calendar(now: date, unit: str, *, back: bool) -> tuple[str, str] | None:
    if unit == "week":
        monday = now - timedelta(now.weekday() + 7 * back)
        return monday.isoformat(), (monday + timedelta(6)).isoformat()
    if not (size := _MONTHS_IN.get(unit)):
        return None
    year, month = divmod(((now.year * 12 + now.month - 1) // size - back) * size, 12)
    if unit == "year":
        return str(year), str(year)
    return f"{year}-{month + 1:02}", f"{year}-{month + size:02}"


def _named(said: Words) -> Iterator[Span]:
    for n, word in enumerate(said):
        after = "".join(said[n + 1 : n + 2])
        nth = after if word == "q" else {"first": "1"}.get(word, word)
        size = 3 if word == "q" else {"quarter": 3, "half": 6}.get(after, 0)
        if size and nth.isdigit() and 0 < int(nth) * size <= 12:
            last = int(nth) * size
            end = n + 2 + 3 * (tuple(said[n + 2 : n + 5]) == ("of", "the", "year"))
            yield Span(range(n, end), f"--{last - size + 1:02}", f"--{last:02}")
        elif is_year(word):
            yield Span(range(n, n + 1), word, word)
        elif word in dates.MONTHS:
            is_verb = word == "may" and after in ("i", "we", "be", "have")
            if not is_verb or said[n - 1] in _LEADS_TO_A_TIME:
                yield Span(range(n, n + 1), *[f"--{dates.MONTHS.index(word) + 1:02}"] * 2)


def _with_years(said: Words, spans: Sequence[Span]) -> list[Span]:
    done: list[Span] = []
    for span in reversed(spans):
        if done and span.first[0] == "-" and done[0].first[0] != "-":
            later = done[0]
            gap, year = tuple(said[span.places.stop : later.places.start]), int(later.first[:4])
            if is_year(later.first) and gap in ((), ("of",), ("in",)):
                span = span._replace(places=range(span.places.start, done.pop(0).places.stop))
            elif gap != ("or",) and span.first[2:4] > later.first[5:7] > "":
                year -= 1  # As in "November to February 2026".
            span = Span(span.places, f"{year}{span.first[1:]}", f"{year}{span.last[1:]}")
        done.insert(0, span)
    return done

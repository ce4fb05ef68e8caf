"""The days, months, quarters and years that a text names, with "this year" and the like."""

import re
from calendar import isleap, monthrange
from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from typing import NamedTuple

from citewell.core.language import dates
from citewell.core.language.operations import Words, is_year, places, words
from citewell.core.records.scopes import Period

_MONTHS_IN = {"month": 1, "quarter": 3, "year": 12}
_DAYS_AWAY = {"yesterday": -1, "today": 0, "tonight": 0, "tomorrow": 1}
_WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_STEPS = {"last": -1, "this": 0, "next": 1}
_COUNTED = "|".join(
    [
        *_DAYS_AWAY,
        r"\d+ \w+ ago",
        r"(?:last|past|this|next) (?:\d+ )?(?:\w*day|week|month|quarter|year)s?",
    ]
)
_ANY_YEAR = 2000  # A leap year, so that it has every day.
_LEADS_TO_A_TIME = ("in", "for", "of", "to", "and", "or", "since", "during", "from", "between")


class Span(NamedTuple):
    """A period that a text names.

    Its ends are ISO dates of one length: 2026, 2026-03 or 2026-03-31. With no year, they are --03
    or --03-31.
    """

    places: range  # Among the text's words.
    first: str
    last: str


def today() -> date:
    return date.today()


def find(text: str, *, month_first: bool = False) -> list[Span]:
    """Find a text's periods in order. In "March to May 2026", both months are of 2026."""
    said, seen, found = words(text), set[int](), []
    for span in (*_days(text, said, month_first), *_relative(said), *_named(said)):
        if seen.isdisjoint(span.places):
            seen.update(span.places)
            found.append(span)
    return _with_years(said, sorted(found, key=lambda span: span.places.start))


def period(text: str) -> Period | None:
    """Give all the days from the first time that a text names to the last.

    "Since" and "before" leave one end open.
    """
    if not (spans := find(text)):
        return None
    dated = [span for span in spans if span.first[0] != "-"] or spans
    first, last = min(_ends(s.first)[0] for s in dated), max(_ends(s.last)[1] for s in dated)
    is_yearly = dated[0].first[0] == "-"
    lead = "".join(words(text)[: spans[0].places.start][-1:]) if len(spans) == 1 else ""
    if is_yearly and lead == "since":
        year = today().year - ((first.month, first.day) > (today().month, today().day))
        return Period(date(year, first.month, 1) + timedelta(first.day - 1), today())
    opening, closing = date.min, date.max
    if is_yearly:
        opening, closing = date(_ANY_YEAR, 1, 1), date(_ANY_YEAR, 12, 31)
    ends = {
        "since": (first, max(last, today())),
        "after": (last + timedelta(1), closing),
        "before": (opening, first - timedelta(1)),
    }
    return Period(*ends.get(lead, (first, last)), is_yearly)


def stated(text: str) -> Period | None:
    """Give the first day or month that a document states with its year, or else its first year.

    Words such as "today" are ignored, since they don't mean the day that the document is read.
    """
    said = words(text)
    relative = {place for span in _relative(said) for place in span.places}
    spans = [s for s in find(text) if s.first[0] != "-" and relative.isdisjoint(s.places)]
    best = min(spans, key=lambda span: is_year(span.first), default=None)
    return Period(_ends(best.first)[0], _ends(best.last)[1]) if best else None


def is_relative(text: str) -> bool:
    """Whether it names a time that depends on today's date, as "last week" does."""
    return any(_relative(words(text)))


def words_without_times(text: str) -> list[str]:
    """List a text's words, less those that name a time."""
    taken = {place for span in find(text) for place in span.places}
    return [word for place, word in enumerate(words(text)) if place not in taken]


def undated(question: str) -> str:
    """Take out of a question the words that count days from today."""
    return re.sub(
        rf"(?i),? ?\b(?:(?:in|over|on|for|during|from) )?(?:the )?(?:{_COUNTED})\b", "", question
    ).strip(" ,")


def in_words(days: Period) -> str:
    """Write a period as "2025", "March 2025", "3 March 2025" or "3 March 2025 to 9 March 2025"."""
    first, last = days.first.isoformat(), days.last.isoformat()
    if days.first == date.min or days.last == date.max:
        return f"up to {spelt(last)}" if days.first == date.min else f"from {spelt(first)} on"
    size = next(
        size
        for size in ((7, 10) if days.yearly else (4, 7, 10))
        if (_ends(first[:size])[0], _ends(last[:size])[1]) == (days.first, days.last)
    )
    ends = (f"-{each[4:size]}" if days.yearly else each[:size] for each in (first, last))
    return " to ".join(dict.fromkeys(map(spelt, ends)))


def _ends(iso: str) -> tuple[date, date]:
    """Give the first and last day of a year, a month or a day."""
    year, *rest = map(int, iso.replace("--", f"{_ANY_YEAR}-").split("-"))
    first, last = rest[:1] * 2 or (1, 12)
    start, end = rest[1:] * 2 or (1, monthrange(year, last)[1])
    return date(year, first, start), date(year, last, end)


def spelt(iso: str) -> str:
    """Write 2026-03-31 as "31 March 2026", and likewise for a month or a year."""
    year, *rest = iso.replace("--", "-").split("-")
    if not rest or not rest[0].isdigit():
        return " ".join([*rest, year]).strip()
    day = rest[1].lstrip("0") if rest[1:] else ""
    return f"{day} {dates.MONTHS[int(rest[0]) - 1].title()} {year}".strip()


def _days(text: str, said: Words, month_first: bool) -> Iterator[Span]:
    for found in re.finditer(r"\b[12]\d{3}-(?:0[1-9]|1[0-2])\b(?!-)", text):
        yield from (Span(at, found[0], found[0]) for at in places(said, words(found[0])))
    for day in dates.find(text)[:: -1 if month_first else 1]:
        month = f"{day.year or '-'}-{day.month:02}"
        for at in places(said, words(day.spelt)):
            yield Span(at, *[f"{month}-{day.day:02}"] * 2)
            # As the 1 of "between 1 and 15 March".
            number, joint = (*said[max(0, at.start - 2) : at.start], "", "")[:2]
            if joint in ("and", "to") and number.isdigit() and 0 < int(number) < day.day:
                yield Span(range(at.start - 2, at.start - 1), *[f"{month}-{int(number):02}"] * 2)


def _relative(said: Words) -> Iterator[Span]:
    now = today()
    for n, word in enumerate(said):
        after = (*said[n + 1 : n + 3], "", "")
        is_of_another = word != "this" and after[1] in ("of", "in") and after[0] != "year"
        # "The last year" is the table's last, and "last year" the calendar's.
        is_step = word in _STEPS and not is_of_another and (word == "this" or said[n - 1] != "the")
        if word in _DAYS_AWAY:
            day = (now + timedelta(_DAYS_AWAY[word])).isoformat()
            yield Span(range(n, n + 1), day, day)
        elif is_step and after[0] in _WEEKDAYS:
            day = _weekday(now, _WEEKDAYS.index(after[0]), _STEPS[word]).isoformat()
            yield Span(range(n, n + 2), day, day)
        elif word.isdigit() and len(word) < 4 and after[1] == "ago":
            if ends := _calendar(now, after[0], -int(word)):
                yield Span(range(n, n + 3), *ends)
        elif word == "year" and after[:2] == ("to", "date"):
            yield Span(range(n, n + 3), f"{now.year}-01-01", now.isoformat())
        elif word in ("last", "past") and after[0].isdigit() and len(after[0]) < 4:
            if start := _before(now, int(after[0]), after[1]):
                yield Span(range(n, n + 3), start.isoformat(), now.isoformat())
        elif is_step and after[0] != "day" and (ends := _calendar(now, after[0], _STEPS[word])):
            yield Span(range(n, n + 2), *ends)


def _before(now: date, count: int, unit: str) -> date | None:
    """Find the first day of the last so many days, weeks, months or years."""
    if unit in ("day", "week"):
        return now - timedelta(count * (7 if unit == "week" else 1) - 1)
    if unit not in _MONTHS_IN:
        return None
    year, month = divmod(now.year * 12 + now.month - 1 - count * _MONTHS_IN[unit], 12)
    return date(year, month + 1, 1) + timedelta(now.day)


def _weekday(now: date, weekday: int, step: int) -> date:
    """Find the last one before today, this week's, or the first after today."""
    away = weekday - now.weekday()
    return now + timedelta({-1: away % 7 - 7, 0: away, 1: (away - 1) % 7 + 1}[step])


def _calendar(now: date, unit: str, step: int) -> tuple[str, str] | None:
    """Give the ends of the day, week, month, quarter or year that is so many from this one."""
    if unit == "day":
        return ((now + timedelta(step)).isoformat(),) * 2
    if unit == "week":
        monday = now + timedelta(7 * step - now.weekday())
        return monday.isoformat(), (monday + timedelta(6)).isoformat()
    if not (size := _MONTHS_IN.get(unit)):
        return None
    year, month = divmod(((now.year * 12 + now.month - 1) // size + step) * size, 12)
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
    """Give each span that lacks a year the year of the span after it."""
    done: list[Span] = []
    for span in reversed(spans):
        if done and span.first[0] == "-" and done[0].first[0] != "-":
            later = done[0]
            gap, year = tuple(said[span.places.stop : later.places.start]), int(later.first[:4])
            if is_year(later.first) and gap in ((), ("of",), ("in",)):
                span = span._replace(places=range(span.places.start, done.pop(0).places.stop))
            elif gap != ("or",) and span.first[2:4] > later.first[5:7] > "":
                year -= 1  # As in "November to February 2026".
            span = Span(span.places, _in_year(span.first, year), _in_year(span.last, year))
        done.insert(0, span)
    return done


def _in_year(yearless: str, year: int) -> str:
    """Give a month or a day its year. In a year without 29 February, that means the month's end."""
    return (
        f"{year}-02-28" if yearless == "--02-29" and not isleap(year) else f"{year}{yearless[1:]}"
    )

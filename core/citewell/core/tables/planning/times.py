"""The periods that a question names, as conditions on a table's dates."""

import re
from collections.abc import Iterator, Sequence

from citewell.core.language import operations, periods
from citewell.core.language.operations import is_year, words
from citewell.core.language.periods import Span
from citewell.core.language.quantities import NO_YEAR
from citewell.core.records.queries import Filter, Test
from citewell.core.tables.fields import Field
from citewell.core.tables.filtering import as_precise_as
from citewell.core.tables.planning.links import Condition, Links
from citewell.core.tables.planning.numbers import TESTS

_FEW_YEARS = 3  # In a table of more, "in May" means in any May.
_BEFORE_AN_AMOUNT = ("than", "over", "under", "above", "below", "least", "most")
_UP_TO = ("to", "through", "until", "till")
_WITHIN = {"the", "end", "start", "beginning", "of"}
_ENDINGS = (
    ("by", "the", "end", "of"),
    ("as", "of"),
    ("as", "at"),
    ("up", "to", "the", "end", "of"),
)


def link_periods(links: Links) -> None:
    if not (time := links.data.time):
        return
    found = periods.find(links.question, month_first=time.column.is_month_first)
    spans = [span for span in found if links.is_free(span.places) and _is_time(links, span)]
    while spans:
        span = spans.pop(0)
        if not (field := _field_for(links, span)):
            continue
        span = _in_its_year(links, field, span)
        if spans and _is_range(links, span, spans[0]):
            span = _ranged(span, _in_its_year(links, field, spans.pop(0)))
            test: Test = "is"
            also = range(0)
        else:
            test, also = _test_before(links, span)
        for condition in _conditions(links, field, span, test):
            links.add(condition, also)


def _is_time(links: Links, span: Span) -> bool:
    """Whether it is no amount, as "over 2000" is, no column's name, and nobody called April."""
    said, before = (
        links.said[span.places.start : span.places.stop],
        links.word(span.places.start - 1),
    )
    others = [each for each in links.data.fields if each.role != "date"]
    if any(set(said) <= set(words(each.column.title)) for each in others):
        return False
    if len(said) == 1 and is_year(said[0]):
        is_numbered = any(before in each.words for each in links.data.having("identifier"))
        is_priced = re.search(rf"[$£€¥] ?{said[0]}|{said[0][0]},{said[0][1:]}", links.question)
        is_compared = (before in _BEFORE_AN_AMOUNT and before != "over") or (
            before == "over" and bool(links.data.having("amount"))
        )
        return not (is_numbered or is_priced or is_compared)
    names = (text for each in others if each.role == "label" for text in each.distinct[:200])
    if before in ("in", "during") or len(said) > 1:
        return True
    is_subject = before in ("did", "do", "has")  # Then a first name is enough.
    return not any(words(text)[: 1 if is_subject else None] == said for text in names)


def _has_years(field: Field) -> bool:
    return not all(day.startswith(NO_YEAR) for day in field.distinct)


def _field_for(links: Links, span: Span) -> Field | None:
    """Choose the column of dates that is named, among those that are precise enough."""
    length = len(span.first.replace("--", f"{NO_YEAR}-"))
    able = [f for f in links.data.having("date") if max(map(len, f.distinct), default=0) >= length]

    def rank(field: Field) -> tuple[bool, int, bool]:
        named = sum(
            operations.same_stem(a, b) for a in field.words - {"date"} for b in set(links.said)
        )
        return _has_years(field) or span.first[0] == "-", named, field is links.data.time

    return max(able, key=rank, default=None)


def _in_its_year(links: Links, field: Field, span: Span) -> Span:
    """Give a month the year in which the table has it. If it has it in a few, ask which."""
    if span.first[0] != "-" or not _has_years(field):
        return span
    every = sorted({day[:4] for day in field.distinct})
    month = span.first[:4], span.last[:4]
    years = sorted(
        {d[:4] for d in field.distinct if month[0] <= as_precise_as(d, month[0]) <= month[1]}
    )
    if len(years) > 1 and len(every) <= _FEW_YEARS:
        links.doubt = (
            f"{periods.spelt(span.first)} could be in {' or '.join(years)}. Name the year."
        )
    if len(years := years or every) != 1:
        return span
    return span._replace(first=years[0] + span.first[1:], last=years[0] + span.last[1:])


def _is_range(links: Links, one: Span, other: Span) -> bool:
    if operations.operation(links.said, links.taken) in ("difference", "change", "percentage"):
        return False
    gap = [word for word in links.said[one.places.stop : other.places.start] if word not in _WITHIN]
    if not gap:
        return bool(
            re.search(rf"{links.word(one.places.stop - 1)[:3]}\w*\s*[-–—]", links.question.lower())
        )
    before = [word for word in links.said[: one.places.start] if word not in _WITHIN][-1:]
    return len(gap) == 1 and (gap[0] in _UP_TO or (gap == ["and"] and before == ["between"]))


def _ranged(one: Span, other: Span) -> Span:
    places, first, last = range(one.places.start, other.places.stop), one.first, other.last
    if (first[0] == "-") != (last[0] == "-"):
        year = int(last[:4] if first[0] == "-" else first[:4])
        wraps = as_precise_as(first.replace("--", "0000-"), "--01") > as_precise_as(
            last.replace("--", "0000-"), "--01"
        )
        first = first.replace("--", f"{year - wraps}-")
        last = last.replace("--", f"{year + wraps}-")
    return Span(places, *sorted([first, last])) if is_year(first) else Span(places, first, last)


def _test_before(links: Links, span: Span) -> tuple[Test, range]:
    start = span.places.start
    for ending in _ENDINGS:
        if tuple(links.said[max(0, start - len(ending)) : start]) == ending:
            return "at_most", range(start - len(ending), start)
    sign, also = operations.comparison(links.said, span.places)
    is_during = links.word(also.start) == "over"
    return ("is" if is_during else TESTS[sign]), also


def _conditions(links: Links, field: Field, span: Span, test: Test) -> Iterator[Condition]:
    ends = [span.first, span.last]
    if span.first[0] != "-" and not _has_years(field):
        year = span.first[:4]
        years = next(filter(_has_years, links.data.having("date")), None)
        if span.last[:4] != year or not (years or year in links.data.table.context):
            return
        if years:
            yield Condition(years, span.places, Filter(years.name, "is", (year,)))
        if is_year(span.first):
            links.taken.update(span.places)
            return
        ends = [f"-{end[4:]}" for end in ends]
    yield Condition(field, span.places, _filter(field, ends, test))


def _filter(field: Field, ends: Sequence[str], test: Test) -> Filter:
    if test != "is":
        return Filter(field.name, test, (ends[test in ("over", "at_most")],))
    return Filter(field.name, "is" if ends[0] == ends[1] else "between", tuple(dict.fromkeys(ends)))

"""How a level stood at a time, and how far it moved over a period, as typed queries."""

from msgspec.structs import replace

from citewell.core.records.queries import Filter, Filters, Query, Versus
from citewell.core.tables import filtering
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.fields import Field

_WHOLE_DATE = len("2026-03-31")


def as_it_stood(data: Dataset, filters: Filters) -> Filters:
    """A balance "on 15 March" is the latest up to then, whether or not that day has a row."""

    def up_to(part: Filter | tuple[Filter, ...]) -> Filter | tuple[Filter, ...]:
        if isinstance(part, tuple) or not (data.time and part.column == data.time.name):
            return part
        is_day = part.test == "is" and [len(str(v)) for v in part.values] == [_WHOLE_DATE]
        is_covered = is_day and str(part.values[0])[:7] <= max(data.time.distinct)[:7]
        return replace(part, test="at_most") if is_covered else part

    return tuple(map(up_to, filters))


def over_a_period(data: Dataset, level: Field, filters: Filters) -> Query | None:
    """Take the level at the period's start from the level at its end. None if it lacks either.

    Readings that are taken on the first of a month open it, and any others close what came before.
    """
    if not (time := data.time):
        return None
    others = tuple(f for f in filters if isinstance(f, tuple) or f.column != time.name)
    exact = [f for f in filters if f not in others and isinstance(f, Filter)]

    def days(own: Filters) -> list[str]:
        rows = filtering.matching(data, filtering.checked(data, own))
        return sorted({day for n in rows if level.values[n] is not None and (day := time.texts[n])})

    within, every = days(filters), days(others)
    if not within or within[0] < "1":
        return None
    first, last = every.index(within[0]), every.index(within[-1])
    are_days = any(len(str(value)) == _WHOLE_DATE for f in exact for value in f.values)
    is_moved = level.is_money and bool(data.having("amount"))  # Its first row has moved it already.
    if is_moved or (exact and not are_days):
        opens = not is_moved and all(day[7:] == "-01" for day in within)
        first, last = (first, last + 1) if opens else (first - 1, last)
    if not 0 <= first < last < len(every):
        return None
    before, after = ((*others, Filter(time.name, "at_most", (every[n],))) for n in (first, last))
    return Query("latest", level.name, after, versus=Versus("change", before))

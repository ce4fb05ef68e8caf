"""How a level stood at a time, and how far it moved over a period, as typed queries."""

from msgspec.structs import replace

from citewell.core.records.queries import Filter, Filters, Query, Versus
from citewell.core.tables import filtering
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.fields import Field

_WHOLE_DATE = len("2026-03-31")


def as_it_stood(data: Dataset, level: Field, filters: Filters) -> Filters:
    """Widen a day to all the days up to it, since a balance holds until it next changes.

    A month is widened too, if an account that money moves through has no row in it.
    """
    keys = data.series_keys(level)

    def accounts(own: Filters) -> set[object]:
        rows = filtering.check_and_match(data, own)
        return {tuple(key.values[row] for key in keys) for row in rows}

    def up_to(part: Filter | tuple[Filter, ...]) -> Filter | tuple[Filter, ...]:
        if isinstance(part, tuple) or not (data.time and part.column == data.time.name):
            return part
        if part.test != "is" or part.negated or len(part.values) > 1:
            return part
        end, wider = str(part.values[0]), replace(part, test="at_most")
        if end[0] == "-" or end[:7] > max(data.time.distinct)[:7]:
            return part
        if len(end) == _WHOLE_DATE:
            return wider
        widened = tuple(wider if each is part else each for each in filters)
        is_carried = level.is_money and bool(data.having("amount"))
        return wider if is_carried and accounts(widened) != accounts(filters) else part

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
        rows = filtering.check_and_match(data, own)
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

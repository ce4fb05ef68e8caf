"""Running a typed query. Sums are in decimals, so a hundred thousand prices add up to the penny."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from decimal import Decimal
from typing import Any, TypeVar

from msgspec import structs

from citewell.core.language import periods, quantities
from citewell.core.language.quantities import Unit
from citewell.core.records.queries import Query, Versus
from citewell.core.tables import filtering
from citewell.core.tables.columns import QueryError
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.fields import Field

Item = TypeVar("Item")

MOST_RESULTS = 100
BLANK = "(blank)"
_NO_UNIT = Unit()
_COUNTING = ("count", "distinct")


class NoRowsError(QueryError):
    """The query is sound, but no row has what it asks for."""


@dataclass(frozen=True)
class Result:
    """One figure. A query gives several if it groups its rows, or if they mix currencies."""

    value: Decimal | str
    rows: Sequence[int]  # Those that went into it.
    unit: Unit = _NO_UNIT
    name: str = ""  # Of its group.
    cell: int | None = None  # The row that it stands in, if it stands in one.
    is_rounded: bool = False


def run(data: Dataset, query: Query) -> list[Result]:
    """Work out a query that has been `checked`. Its yes-or-no `check` is left to the caller.

    Raises QueryError.
    """
    results = _results(data, query)
    if query.versus:
        other = second_query(query, query.versus)
        return [_compared(query.versus.relation, only(results), only(_results(data, other)))]
    if len(results) > MOST_RESULTS:
        raise QueryError(
            f"That gives {len(results):,} results, and at most {MOST_RESULTS} can be shown. Add a "
            "filter, or an order and a limit."
        )
    return results


def second_query(query: Query, versus: Versus) -> Query:
    """Make the query for the figure that a query's own figure is compared with."""
    return structs.replace(query, filters=versus.filters, measure=versus.measure or query.measure)


def only(results: Sequence[Result]) -> Result:
    """Take the one number that a comparison needs. Raises QueryError."""
    _check_one_unit(result.unit for result in results)
    if len(results) != 1 or isinstance(results[0].value, str):
        raise QueryError("Only single numbers can be compared. Narrow the filters to one figure.")
    return results[0]


def _results(data: Dataset, query: Query) -> list[Result]:
    measure = data.field(query.measure) if query.measure else None
    rows = filtering.matching(data, query.filters)
    if query.step:
        beside = (max if query.step > 0 else min)(rows, default=-1 - query.step) + query.step
        rows = [beside] if 0 <= beside < len(data.table.rows) else []
    if measure:
        values = measure.values
        rows = [row for row in rows if values[row] is not None]
    if not rows and (query.operation not in _COUNTING or query.group):
        raise NoRowsError("No row matches, so there is nothing to calculate.")
    if query.group:
        return _grouped(data, query, measure, rows)
    if query.order:
        rows = _ordered(data, query, rows)
    return list(_figures(data, query.operation, measure, rows))


def _ordered(data: Dataset, query: Query, rows: Sequence[int]) -> Sequence[int]:
    by, is_reversed = data.field(query.by) if query.by else None, query.order == "descending"
    key: Callable[[int], Any] = int
    if by:
        rows = [row for row in rows if by.values[row] is not None]
        _check_one_unit(data.by_unit(by, rows))
        key = data.chronology if by is data.time else by.values.__getitem__
    if not rows and query.operation not in _COUNTING:
        raise NoRowsError(f"No row that matches has a value for {query.by}.")
    return _first(sorted(rows, key=key, reverse=is_reversed), query.limit, key)


def _first(ranked: list[Item], limit: int | None, key: Callable[[Item], Any]) -> list[Item]:
    """Keep the first so many, and all that tie with the last of them."""
    if limit is None or len(ranked) <= limit:
        return ranked
    last = key(ranked[limit - 1])
    return ranked[:limit] + [each for each in ranked[limit:] if key(each) == last]


def _grouped(
    data: Dataset, query: Query, measure: Field | None, rows: Sequence[int]
) -> list[Result]:
    group = data.field(query.group or "")
    parts = _parted(rows, lambda row: _group_key(group.values[row], query.period))
    keys = sorted(parts, key=str) if group.kind == "date" else list(parts)
    is_averaged = query.operation == "average_per"
    operation = ("total" if measure else "count") if is_averaged else query.operation
    results = [
        replace(result, name=_group_name(group, key, parts[key][0]))
        for key in keys
        if key is not None or not (query.limit or is_averaged)
        for result in _figures(data, operation, measure, parts[key])
    ]
    if not results:
        raise NoRowsError(f"No row that matches has a value for {group.name}.")
    if is_averaged:
        return [_mean(own) for own in _parted(results, lambda result: result.unit).values()]
    if query.order:
        _check_one_unit(result.unit for result in results)
        results.sort(key=lambda result: result.value, reverse=query.order == "descending")
    return _first(results, query.limit, lambda result: result.value)


def _parted(items: Iterable[Item], key: Callable[[Item], Any]) -> dict[Any, list[Item]]:
    parts: dict[Any, list[Item]] = {}
    for item in items:
        parts.setdefault(key(item), []).append(item)
    return parts


def _group_key(value: str | float | None, period: str | None) -> str | float | None:
    if not (period and isinstance(value, str)):
        return value
    if period == "quarter" and value[5:7]:
        return f"{value[:4]}-Q{(int(value[5:7]) + 2) // 3}"
    return value[: {"day": 10, "month": 7}.get(period, 4)]


def _group_name(group: Field, key: str | float | None, row: int) -> str:
    if key is None:
        return BLANK
    if group.kind == "date":
        return periods.spelt(str(key).replace(f"{quantities.NO_YEAR}-", "--"))
    return key if isinstance(key, str) else group.column.cells[row]


def _figures(
    data: Dataset, operation: str, measure: Field | None, rows: Sequence[int]
) -> Iterator[Result]:
    if operation == "count" or measure is None:
        yield Result(Decimal(len(rows)), rows)
    elif operation == "distinct":
        yield Result(Decimal(len({measure.values[row] for row in rows})), rows)
    elif operation == "latest" or (operation == "total" and measure.role == "level"):
        yield from _latest(data, measure, rows, is_summed=operation == "total")
    else:
        for unit, own in data.by_unit(measure, rows).items():
            yield from _worked(operation, measure, own, unit)


def _worked(operation: str, measure: Field, rows: Sequence[int], unit: Unit) -> Iterator[Result]:
    values: Sequence[Any] = measure.values
    if operation == "list":
        for own in _parted(rows, values.__getitem__).values():
            yield Result(_exact(values[own[0]]), own, unit, cell=own[0])
    elif operation in ("largest", "smallest"):
        best = (max if operation == "largest" else min)(rows, key=values.__getitem__)
        yield Result(_exact(values[best]), rows, unit, cell=best)
    else:
        total = sum(map(quantities.exact, map(values.__getitem__, rows)), Decimal())
        is_mean, cell = operation == "average", rows[0] if len(rows) == 1 else None
        yield Result(total / len(rows) if is_mean else total, rows, unit, "", cell, is_mean)


def _latest(
    data: Dataset, measure: Field, rows: Sequence[int], *, is_summed: bool
) -> Iterator[Result]:
    """Take each account's, item's or meter's last row, and add those up if that is asked."""
    keys = data.series_keys(measure) if measure.role == "level" else ()
    series = _parted(rows, lambda row: tuple(key.values[row] for key in keys))
    lasts = [max(own, key=data.chronology) for own in series.values()]
    for unit, own in data.by_unit(measure, lasts).items():
        if is_summed:
            yield from _worked("total", measure, own, unit)
            continue
        for row in own:
            name = ", ".join(key.column.cells[row] for key in keys) if len(lasts) > 1 else ""
            yield Result(_exact(measure.values[row]), [row], unit, name, row)


def _mean(results: Sequence[Result]) -> Result:
    total = sum(Decimal(result.value) for result in results)
    rows = sorted(row for result in results for row in result.rows)
    return Result(Decimal(total) / len(results), rows, results[0].unit, is_rounded=True)


def _compared(relation: str, own: Result, other: Result) -> Result:
    a, b, rows = Decimal(own.value), Decimal(other.value), sorted({*own.rows, *other.rows})
    if relation in ("difference", "change"):
        _check_one_unit(unit for unit in (own.unit, other.unit) if any(unit))
        unit = Unit("", "percentage points") if own.unit.word == "%" else own.unit
        value = a - b if relation == "change" else abs(a - b)
        return Result(value, rows, unit, is_rounded=own.is_rounded)
    _check_one_unit(Unit(unit.currency) for unit in (own.unit, other.unit) if unit.currency)
    if not b:
        raise QueryError("The second figure is zero, so nothing can be divided by it.")
    if relation == "ratio":
        return Result(a / b, rows, is_rounded=True)
    share = a / b if relation == "percentage" else (a - b) / abs(b)
    return Result(100 * share, rows, Unit("", "%"), is_rounded=True)


def _check_one_unit(units: Iterable[Unit]) -> None:
    if len(found := sorted({str(unit) or "none" for unit in units})) > 1:
        raise QueryError(
            f"These rows mix currencies or units ({', '.join(found[:4])}), so they can't be "
            "compared. Ask about rows that share one."
        )


def _exact(value: str | float | None) -> Decimal | str:
    return quantities.exact(value) if isinstance(value, float) else str(value)

"""Running a typed query, and putting its figure and its working into words."""

from collections.abc import Sequence
from dataclasses import replace
from decimal import Decimal

from citewell.core.language.quantities import Unit, exact
from citewell.core.records.calculations import Calculated, Calculation
from citewell.core.records.queries import Query
from citewell.core.tables import checking, doubts, figures, filtering, running, sql, wording
from citewell.core.tables.columns import QueryError
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.fields import Field
from citewell.core.tables.figures import Figure
from citewell.core.tables.running import Result


class AmbiguousDatesError(QueryError):
    """The query has a result only if the table's dates are read the other way round."""


def figure(data: Dataset, given: Query) -> Figure:
    """Check a query and run it. Raises QueryError.

    If the table's dates can be read in two ways, it is run on both readings. A figure that differs
    between them comes with an obstacle, so that it is never claimed.
    """
    dated = (each.column for each in data.having("date"))
    ambiguous = next((column for column in dated if column.ambiguous_date), None)
    if not ambiguous or _outcome(data, given) == _outcome(data.with_day_and_month_swapped, given):
        return _figure(data, given)
    why = (
        f"The dates in {ambiguous.name}, such as {ambiguous.ambiguous_date}, could have the day or "
        "the month first, and the figure depends on which. In the file, write them as 2026-03-31."
    )
    try:
        found = _figure(data, given)
    except QueryError as error:
        raise AmbiguousDatesError(why) from error
    return replace(found, obstacles=(why, *found.obstacles))


def _outcome(data: Dataset, query: Query) -> str | None:
    try:
        return _figure(data, query).text
    except QueryError:
        return None


def _figure(data: Dataset, given: Query) -> Figure:
    query = checking.checked(data, given)
    results = running.run(data, query)
    measure = data.field(query.measure) if query.measure else None
    rows = results[0].rows if len(results) == 1 else sorted({r for e in results for r in e.rows})
    holders = [result.cell for result in results if result.cell is not None]
    fields = _fields(data, query)
    marked = list(dict.fromkeys(column for field in fields for column in field.columns))
    is_cell = len(rows) == len(holders) == 1 and not query.group
    notices = (*data.table.notices * (not is_cell), *doubts.remarks(data, query, fields, rows))
    text, label, reason = _text(data, query, measure, results), wording.in_brief(data, query), ""
    if query.check:
        result = running.only(results)
        is_true = filtering.COMPARISONS[query.check.test](result.value, exact(query.check.value))
        claim = wording.claim(query.check, result.unit)
        reason = f"{label} is {text}, which is {'not ' * (not is_true)}{claim}."
        text, label = "yes" if is_true else "no", ""
    is_list = query.operation == "list" and not query.group
    is_tied = query.names_only and len(results) > (query.limit or len(results))
    # Where entries are dated, "none" is an ordinary answer. Elsewhere it suggests a wrong filter.
    is_unexpected = not (rows or data.is_dated)
    return Figure(
        text,
        wording.in_full(data, query),
        sql.of(data, query),
        data.table,
        dict.fromkeys([*holders, *rows], marked),
        str(results[0].unit) if len({result.unit for result in results}) == 1 else "",
        tuple(filter(None, dict.fromkeys(notices))),
        is_cell and not query.check,
        {
            "results": float(is_tied or (is_list and len(results) > 1)),
            "nothing": float(is_unexpected),
            "ledger": float(data.is_ledger),
        },
        query=query,
        label=label,
        reason=reason,
        obstacles=tuple(doubts.obstacles(data, query, rows)),
    )


def calculated(data: Dataset, query: Query) -> Calculated:
    """Run a person's own query. What would stop Citewell claiming the figure is said first."""
    found = figure(data, query)
    notices = (*filter(None, [found.reason]), *found.obstacles, *found.notices)
    return Calculated(found.text, found.calculation(), notices)


def proposal(data: Dataset, query: Query) -> Calculation:
    """Describe a query without running it, for the person to check. Raises QueryError."""
    query = checking.checked(data, query)
    return Calculation(
        wording.in_full(data, query),
        sql.of(data, query),
        0,
        query=query,
        table=data.name,
        document_ids=tuple(id_ for id_, _ in data.table.documents),
    )


def _fields(data: Dataset, query: Query) -> list[Field]:
    """List the columns that a query reads, the one that holds its answer first."""
    tested = (each.column for each in doubts.filters_of(query))
    other = query.versus.measure if query.versus else None
    names = [query.measure, other, query.group, query.by, *tested]
    return [data.field(name) for name in dict.fromkeys(names) if name]


def _text(data: Dataset, query: Query, measure: Field | None, results: Sequence[Result]) -> str:
    if query.names_only:
        return ", ".join(dict.fromkeys(result.name for result in results))
    said = [": ".join(filter(None, [r.name, _spelt(data, measure, r)])) for r in results]
    is_list = query.operation == "list" and not query.group
    return (", " if is_list else "; ").join(said)


def _spelt(data: Dataset, measure: Field | None, result: Result) -> str:
    """Spell a cell as the table does, and any other figure as its column's cells are."""
    if measure and result.cell is not None and not (measure.derive or data.unit_field(measure)):
        if measure.kind != "number":
            return measure.column.cells[result.cell] or str(result.value)
        if measure.column.stored[result.cell] is None or not measure.is_money:
            return figures.displayed(data.table, result.cell, measure.column)
    if isinstance(result.value, str):
        return result.value
    places = figures.PLACES if result.is_rounded else None
    text = result.unit.spelt(result.value, places)
    has_pennies = measure and measure.is_money and result.unit == Unit()
    return f"{Decimal(text.replace(',', '')):,.2f}" if has_pennies and text[-2:-1] == "." else text

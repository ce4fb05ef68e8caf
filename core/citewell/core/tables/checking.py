"""Checking that a query makes sense of a table, so that no rate or identifier is added up."""

from msgspec.structs import replace

from citewell.core.language.operations import words
from citewell.core.records.queries import Filter, Operation, Query
from citewell.core.tables import filtering, levels
from citewell.core.tables.columns import QueryError
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.fields import Field

_WITHOUT_MEASURE = ("count", "average_per")
_ADDING = ("total", "average_per")
_NOUNS = {"amount": "an amount", "identifier": "an identifier"}


def checked(data: Dataset, query: Query) -> Query:
    """Spell the query as the table does, and turn a level's total into its latest value.

    Raises QueryError, which says what to change.
    """
    measure, group, by = (
        data.field(n) if n else None for n in (query.measure, query.group, query.by)
    )
    operation = _operation(data, query.operation, measure)
    if measure and measure.role == "level" and operation == "total":
        fixed = {
            f.column.casefold()
            for f in query.filters
            if isinstance(f, Filter) and f.test == "is" and len(f.values) == 1 and not f.negated
        }
        if (
            all(key.name.casefold() in fixed for key in data.series_keys(measure))
            and not query.versus
        ):
            operation = "latest"
    faults = {
        "“average_per” needs a group, such as the month.": operation == "average_per" and not group,
        "A period needs a group that is a column of dates.": query.period
        and not (group and group.kind == "date"),
        "Groups are ordered by their figures, so leave out “by”.": group and by,
        "“by” and “limit” need an order.": (by or query.limit) and not query.order,
        "The limit must be at least 1.": query.limit is not None and query.limit < 1,
        "“names_only” needs a group.": query.names_only and not group,
        "Only one figure can be compared or checked, so leave out the group.": group
        and operation != "average_per"
        and (query.versus or query.check),
    }
    for fault in (fault for fault, applies in faults.items() if applies):
        raise QueryError(fault)
    versus = query.versus
    if versus:
        other = data.field(versus.measure) if versus.measure else None
        if other and _operation(data, query.operation, other) != operation:
            raise QueryError(f"{other.name} and {query.measure} aren't of a kind to be compared.")
        filters = filtering.checked(data, versus.filters)
        versus = replace(versus, filters=filters, measure=other and other.name)
    return replace(
        query,
        operation=operation,
        measure=measure and measure.name,
        filters=filtering.checked(data, query.filters),
        group=group and group.name,
        by=by and by.name,
        versus=versus,
    )


def _operation(data: Dataset, wanted: Operation, measure: Field | None) -> Operation:
    if measure is None:
        if wanted not in _WITHOUT_MEASURE:
            raise QueryError(f"“{wanted}” needs a measure: the column to work on.")
        return wanted
    if measure.role == "level" and wanted == "total":
        is_held = any(levels.HELD.intersection(words(c.title)) for c in measure.columns)
        return "total" if is_held and data.series_keys(measure) else "latest"
    is_unfit = (
        (wanted in _ADDING and measure.role != "amount")
        or (wanted == "average" and measure.kind != "number")
        or (wanted in ("largest", "smallest") and measure.kind == "text")
    )
    if is_unfit:
        role = _NOUNS.get(measure.role, f"a {measure.role}")
        raise QueryError(
            f"{measure.name} is {role}, so it has no {wanted.removesuffix('_per')}. If that is "
            "wrong, correct the column's role."
        )
    return wanted

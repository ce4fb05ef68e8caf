"""The typed query, which is the only way to calculate over a table's rows.

Its JSON is part of the interface, and saved answers hold it, so these names never change.
"""

from typing import Any, Literal

import msgspec
from msgspec import Struct

from citewell.core.errors import RequestError

Role = Literal["amount", "level", "rate", "identifier", "date", "label", "flag", "currency", "unit"]
"""What a column means. An amount adds up, and a level (a balance, a stock, a reading) doesn't."""
Operation = Literal[
    "total", "average", "largest", "smallest", "latest", "count", "distinct", "list", "average_per"
]
Test = Literal["is", "contains", "over", "under", "at_least", "at_most", "between", "empty"]
Period = Literal["day", "month", "quarter", "year"]
Order = Literal["ascending", "descending"]
Relation = Literal["difference", "change", "percent_change", "ratio", "percentage"]


class _Part(Struct, frozen=True, forbid_unknown_fields=True, omit_defaults=True):
    """Any part of a query. A misspelt field is an error, since it would be silently ignored."""


class Filter(_Part, frozen=True):
    """A test of one column. With several values, "is" and "contains" accept any of them.

    A date is written as 2026, 2026-03 or 2026-03-31, or as --03 for March of any year.
    """

    column: str
    test: Test = "is"
    values: tuple[str | float, ...] = ()
    negated: bool = False


Filters = tuple[Filter | tuple[Filter, ...], ...]
"""A row must pass them all. It passes an inner tuple if it passes any filter in that."""


class Versus(_Part, frozen=True):
    """A second figure, made by the same operation, that the query's own is compared with."""

    relation: Relation
    filters: Filters = ()
    measure: str | None = None  # The query's own, if none is given.


class Check(_Part, frozen=True):
    """A statement about the figure, which is found to be true or false."""

    test: Literal["is", "over", "under", "at_least", "at_most"]
    value: float


class Query(_Part, frozen=True):
    """With a `group`, the order and the limit apply to the groups, by their figures. Without one,
    they choose the rows that the operation works on."""

    operation: Operation
    measure: str | None = None  # The column that is worked on. A count needs none.
    filters: Filters = ()
    group: str | None = None
    period: Period | None = None  # How a column of dates is grouped.
    order: Order | None = None
    by: str | None = None  # The column that rows are ordered by. None is the table's own order.
    limit: int | None = None  # Whatever ties for the last place is kept too.
    names_only: bool = False  # The groups are named without their figures.
    step: int = 0  # 1 takes the row after those that match, and -1 the row before.
    versus: Versus | None = None
    check: Check | None = None


def alternatives(part: Filter | tuple[Filter, ...]) -> tuple[Filter, ...]:
    return part if isinstance(part, tuple) else (part,)


def flattened(filters: Filters) -> list[Filter]:
    return [each for part in filters for each in alternatives(part)]


def as_fields(query: Query) -> dict[str, Any]:
    """Give the query as JSON's own types."""
    fields: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(query))
    return fields


def from_json(text: str) -> Query:
    try:
        return msgspec.json.decode(text, type=Query)
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise RequestError(
            f"The query can't be read: {error}. Write it as JSON, such as "
            '{"operation": "total", "measure": "Amount", "filters": '
            '[{"column": "Payee", "values": ["Harlow"]}]}.'
        ) from error

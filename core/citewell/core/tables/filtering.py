"""The rows that pass a query's filters."""

import operator
import re
from collections.abc import Callable, Sequence
from typing import Any

from citewell.core.language import money, operations, quantities
from citewell.core.records.queries import Filter, Filters, alternatives
from citewell.core.tables.columns import QueryError, Value
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.fields import NO, YES, Field

COMPARISONS: dict[str, Callable[[Any, Any], bool]] = {
    "is": operator.eq,
    "over": operator.gt,
    "under": operator.lt,
    "at_least": operator.ge,
    "at_most": operator.le,
}
_ISO = re.compile(r"\d{4}|(?:\d{4}|-)-(?:0[1-9]|1[0-2])(?:-(?:0[1-9]|[12]\d|3[01]))?")
_VALUES_WANTED = {"empty": 0, "between": 2, **dict.fromkeys(COMPARISONS.keys() - {"is"}, 1)}


def matching(data: Dataset, filters: Filters) -> Sequence[int]:
    """List the rows that pass, by their numbers. The filters must have been `checked`."""
    rows: Sequence[int] = range(len(data.table.rows))
    for part in filters:
        passed = [_passing(data.field(each.column), each, rows) for each in alternatives(part)]
        rows = passed[0] if len(passed) == 1 else sorted(set[int]().union(*passed))
    return rows


def checked(data: Dataset, filters: Filters) -> Filters:
    """Spell columns and values as the table does. Raises QueryError if a filter can't be run."""
    if () in filters:
        raise QueryError("A list of alternative filters is empty. Give it a filter, or remove it.")
    parts = (tuple(_checked(data, each) for each in alternatives(part)) for part in filters)
    return tuple(part if len(part) > 1 else part[0] for part in parts)


def check_and_match(data: Dataset, filters: Filters) -> Sequence[int]:
    """List the rows that pass filters which haven't been `checked` yet. Raises QueryError."""
    return matching(data, checked(data, filters))


def holds_words(text: str, part: str) -> bool:
    """Whether the part's words stand together in the text, whatever their case and accents."""
    return any(operations.places(operations.words(text), operations.words(part)))


def as_precise_as(day: str, bound: str) -> str:
    """Cut a date to the parts that a bound has: to its month, say, if the bound is a month."""
    return f"-{day[4 : len(bound) + 3]}" if bound[0] == "-" else day[: len(bound)]


def _checked(data: Dataset, given: Filter) -> Filter:
    field, count = data.field(given.column), _VALUES_WANTED.get(given.test)
    if len(given.values) != count and (count is not None or not given.values):
        wanted = {None: "at least one value", 0: "no value", 1: "one value", 2: "two values"}[count]
        raise QueryError(f"The test “{given.test}” of {field.name} takes {wanted}.")
    is_fitting = given.test in ("is", "empty") or (given.test == "contains") == (
        field.kind == "text"
    )
    if not is_fitting:
        held = "text" if field.kind == "text" else f"{field.kind}s"
        raise QueryError(f"{field.name} holds {held}, so it can't be tested with “{given.test}”.")
    read = {"number": _number, "date": _day, "text": _text}[field.kind]
    return Filter(
        field.name, given.test, tuple(read(field, v) for v in given.values), given.negated
    )


def _number(field: Field, value: str | float) -> str | float:
    if not isinstance(value, str):
        return float(value)
    amount = quantities.amount(value.strip())
    is_plain = amount and amount.unit.lower() not in quantities.SHORT_SCALES | quantities.SCALES
    if not (amount and is_plain) or (number := amount.value()) is None:
        raise QueryError(
            f"{field.name} holds numbers, and “{value}” isn't one. Write it as 1250.50."
        )
    return number


def _day(field: Field, value: str | float) -> str | float:
    text = value.strip() if isinstance(value, str) else f"{value:g}"
    day = (
        text
        if _ISO.fullmatch(text)
        else quantities.day(text, month_first=field.column.is_month_first)
    )
    if not day:
        raise QueryError(
            f"{field.name} holds dates, and “{text}” isn't one. Write it as 2026, 2026-03 or "
            "2026-03-31."
        )
    day = day.replace(f"{quantities.NO_YEAR}-", "--")
    if len(day.replace("--", "0000-")) > max(map(len, field.distinct), default=0):
        raise QueryError(f"The dates in {field.name} aren't as precise as {text}.")
    return day


def _text(field: Field, value: str | float) -> str | float:
    text = value.strip() if isinstance(value, str) else f"{value:.15g}"
    if field.role == "flag" and text.casefold() not in YES | NO:
        raise QueryError(f"{field.name} is yes or no, and “{text}” is neither.")
    if field.role == "flag":
        return "yes" if text.casefold() in YES else "no"
    return money.sign(text) if field.role == "currency" else text


def _passing(field: Field, given: Filter, rows: Sequence[int]) -> list[int]:
    values = field.values
    test = _test(field, given)
    accepted = {
        value for value in set(values) if value is not None and test(value) != given.negated
    }
    # A blank is not Leeds, but it is neither over 5 nor not over 5.
    is_blank_accepted = (
        not given.negated if given.test == "empty" else given.negated and field.kind == "text"
    )
    kept: set[Value] = {*accepted, *[None] * is_blank_accepted}
    return [row for row in rows if values[row] in kept]


def _test(field: Field, given: Filter) -> Callable[[Any], bool]:
    bounds = given.values
    if given.test == "empty":
        return lambda _: False
    if given.test == "contains":
        return lambda text: any(holds_words(text, str(part)) for part in bounds)
    if field.kind == "text":
        wanted = {str(each).casefold() for each in bounds}
        return lambda text: text.casefold() in wanted

    def compares(test: str, value: Any, bound: str | float) -> bool:
        own = as_precise_as(value, bound) if isinstance(bound, str) else value
        return COMPARISONS[test](own, bound)

    if given.test != "between":
        return lambda value: any(compares(given.test, value, bound) for bound in bounds)
    both = any if wraps(given) else all
    return lambda v: both((compares("at_least", v, bounds[0]), compares("at_most", v, bounds[1])))


def wraps(given: Filter) -> bool:
    """Whether a range runs over the new year, as November to February does."""
    first, last = map(str, given.values)
    return first[:2] == last[:2] == "--" and first[: len(last)] > last

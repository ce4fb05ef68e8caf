"""A typed query in plain words: in full for the working, and in brief for the headline."""

from collections.abc import Callable

from msgspec.structs import replace

from citewell.core.language import periods
from citewell.core.language.quantities import Unit
from citewell.core.records.queries import Check, Filter, Filters, Query, alternatives, flattened
from citewell.core.tables import running
from citewell.core.tables.dataset import Dataset

_IN_FULL = {
    "total": "total of {}", "average": "average of {}", "largest": "largest {}", "list": "{}",
    "smallest": "smallest {}", "latest": "latest {}", "count": "count of rows with {}",
    "distinct": "count of different values of {}", "average_per": "average total of {}",
}  # fmt: skip
_IN_BRIEF = _IN_FULL | {
    "total": "{}", "average": "average {}", "average_per": "average {}",
    "distinct": "different values of {}",
}  # fmt: skip
TESTS = {"is": "", "over": "over", "under": "under", "at_least": "at least", "at_most": "at most"}
_IN_TIME = {"is": "", "over": "after", "under": "before", "at_least": "from", "at_most": "up to"}
_RELATIONS = {
    "difference": "difference between {a} and {b}",
    "change": "{a}, minus {b}",
    "percent_change": "percentage change from {b} to {a}",
    "ratio": "{a}, divided by {b}",
    "percentage": "{a}, as a percentage of {b}",
}
_MOST_NAMED = 6


def in_full(data: Dataset, query: Query) -> str:
    """Put a query into words, such as "Total of Money out where Date is January 2026"."""
    return _said(data, query, _fully)


def in_brief(data: Dataset, query: Query) -> str:
    """Put a query into a few words, such as "Money out, January 2026"."""
    versus = query.versus
    if not versus or versus.measure not in (None, query.measure):
        return _said(data, query, _briefly)
    shared = tuple(part for part in query.filters if part in versus.filters)
    a, b = (
        ", ".join(_briefs(data, tuple(p for p in own if p not in shared))) or "all"
        for own in (query.filters, versus.filters)
    )
    figure = _said(data, replace(query, filters=shared, versus=None), _briefly).removesuffix(
        ", in all"
    )
    return f"{figure}, {_RELATIONS[versus.relation].format(a=a, b=b)}"


def claim(check: Check, unit: Unit) -> str:
    return f"{TESTS[check.test]} {unit.spelt(check.value)}".strip()


def _said(data: Dataset, query: Query, say: Callable[[Dataset, Query], str]) -> str:
    text = say(data, query)
    if versus := query.versus:
        other = running.second_query(query, versus)
        text = _RELATIONS[versus.relation].format(a=text, b=say(data, other))
    return text[:1].upper() + text[1:]


def _fully(data: Dataset, query: Query) -> str:
    tests = " and ".join(
        "either " * (len(part) > 1) + " or ".join(_test(data, each) for each in part)
        for part in map(alternatives, query.filters)
    )
    return f"{_figure(data, query, _IN_FULL)}{f' where {tests}' * bool(tests)}"


def _briefly(data: Dataset, query: Query) -> str:
    is_tested = query.measure in {each.column for each in flattened(query.filters)}
    is_plain_count = query.operation == "count" and is_tested
    figure = _figure(data, replace(query, measure=None) if is_plain_count else query, _IN_BRIEF)
    tests = _briefs(data, query.filters)
    is_bare_total = query.operation == "total" and not (tests or query.group or query.versus)
    is_bare_total &= data.field(query.measure).role == "amount" if query.measure else False
    return ", ".join([f"{figure}, in all" if is_bare_total else figure, *tests])


def _briefs(data: Dataset, filters: Filters) -> list[str]:
    def brief(given: Filter) -> str:
        field = data.field(given.column)
        if field.role == "flag" and given.test == "is" and len(given.values) == 1:
            return f"{'not ' * ((given.values == ('no',)) != given.negated)}{field.name}"
        is_plain = field.role in ("label", "currency") or field is data.time
        if field.role == "currency" and given.test == "is" and not given.negated:
            return f"in {_values(data, given)}"
        if given.test == "empty" or not is_plain:
            return _test(data, given)
        return f"{'not ' * given.negated}{_values(data, given)}"

    return [" or ".join(map(brief, alternatives(part))) for part in filters]


def _figure(data: Dataset, query: Query, templates: dict[str, str]) -> str:
    measure = data.field(query.measure) if query.measure else None
    text = templates[query.operation].format(measure.name) if measure else "count of rows"
    if measure and measure.role == "level" and query.operation == "total" and data.time:
        keys = " and ".join(key.name for key in data.series_keys(measure))
        text = f"total of the latest {measure.name} of each {keys}"
    group = query.period or query.group
    is_largest = query.order == "descending"
    extreme = "largest" if is_largest else "smallest"
    if query.operation == "average_per":
        return f"{'average ' * (not measure)}{text} per {group}"
    if group and query.limit:
        many = f"{query.limit} values of " * (query.limit > 1)
        return f"{many}{group} with the {extreme} {text.removeprefix(f'{extreme} ')}"
    if group:
        return f"{text} by {group}"
    if query.step:
        return f"{text} in the row {'after' if query.step > 0 else 'before'} that"
    if query.order and query.limit:
        rows = "row" if query.limit == 1 else f"{query.limit} rows"
        if query.by and data.field(query.by).kind != "date":
            return f"{text} in the {rows} with the {extreme} {query.by}"
        by = f" by {query.by}" if query.by else ""
        return f"{text} in the {'last' if is_largest else 'first'} {rows}{by}"
    return text


def _test(data: Dataset, given: Filter) -> str:
    if given.test == "contains":
        return f"{given.column} {'lacks' if given.negated else 'has'} {_values(data, given)}"
    return f"{given.column} {'is not' if given.negated else 'is'} {_values(data, given)}"


def _values(data: Dataset, given: Filter) -> str:
    field = data.field(given.column)

    def spelt(value: str | float) -> str:
        if not isinstance(value, str):
            return Unit().spelt(value) if field.is_measure else f"{value:.15g}"
        if given.test == "contains":
            return f"“{value}”"
        return periods.spelt(value) if field.kind == "date" else value

    said = list(map(spelt, given.values))
    if given.test == "empty":
        return "empty"
    if given.test == "between":
        year = said[-1][-5:] if field.kind == "date" and said[-1][-4:].isdigit() else ""
        return f"{said[0].removesuffix(year) or said[0]} to {said[-1]}"
    more = [f"{len(said) - _MOST_NAMED} more"] * (len(said) > _MOST_NAMED)
    sign = (_IN_TIME if field.kind == "date" else TESTS).get(given.test, "")
    return f"{sign} {' or '.join([*said[:_MOST_NAMED], *more])}".strip()

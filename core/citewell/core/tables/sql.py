"""A typed query as SQL, for those who read it. It is shown, and never run.

The dialect is SQLite's. The table `t` has the entries in the file's order, and the columns that
`tables show` lists.
"""

from citewell.core.language import quantities
from citewell.core.records.queries import Filter, Filters, Query, alternatives
from citewell.core.tables import filtering, running
from citewell.core.tables.dataset import Dataset

SIGNS = {"is": "=", "over": ">", "under": "<", "at_least": ">=", "at_most": "<="}
_FUNCTIONS = {
    "total": "SUM({})", "average": "AVG({})", "largest": "MAX({})", "smallest": "MIN({})",
    "count": "COUNT({})", "distinct": "COUNT(DISTINCT {})", "list": "{}", "latest": "{}",
}  # fmt: skip
_RELATIONS = {
    "difference": "ABS({a} - {b})",
    "change": "{a} - {b}",
    "percent_change": "100.0 * ({a} - {b}) / ABS({b})",
    "ratio": "1.0 * {a} / {b}",
    "percentage": "100.0 * {a} / {b}",
}
_PERIODS = {
    "day": "{0}",
    "month": "substr({0}, 1, 7)",
    "quarter": "substr({0}, 1, 5) || 'Q' || ((substr({0}, 6, 2) + 2) / 3)",
    "year": "substr({0}, 1, 4)",
}


def quoted(name: str) -> str:
    return '"{}"'.format(name.replace('"', '""'))


def literal(value: float | str) -> str:
    if isinstance(value, str):
        return "'{}'".format(value.replace("'", "''"))
    return f"{quantities.exact(value).normalize():f}"


def of(data: Dataset, query: Query) -> str:
    text = _select(data, query)
    if versus := query.versus:
        other = running.second_query(query, versus)
        sides = {"a": f"({text})", "b": f"({_select(data, other)})"}
        text = f"SELECT {_RELATIONS[versus.relation].format(**sides)}"
    if query.check:
        text = f"SELECT ({text}) {SIGNS[query.check.test]} {literal(query.check.value)}"
    return text


def _select(data: Dataset, query: Query) -> str:
    measure = data.field(query.measure) if query.measure else None
    name = quoted(measure.name) if measure else "*"
    groups = [_PERIODS[query.period or "day"].format(quoted(query.group))] if query.group else []
    source = _source(data, query)
    if measure and (
        query.operation == "latest" or (query.operation == "total" and measure.role == "level")
    ):
        keys = data.series_keys(measure) if measure.role == "level" else ()
        parts = ", ".join([*groups, *(quoted(key.name) for key in keys)])
        window = f"{f'PARTITION BY {parts} ' * bool(parts)}ORDER BY {_by_time(data, ' DESC')}"
        ranked = f"SELECT *, ROW_NUMBER() OVER ({window}) AS nth FROM {source}"
        joint = "AND" if _tests(data, query) else "WHERE"
        source = f"({ranked} {joint} {name} IS NOT NULL) WHERE nth = 1"
    is_counted = query.operation in ("count", "distinct")
    unit = data.unit_field(measure) if measure and not is_counted else None
    units = [quoted(unit.name)] if unit else []
    if query.operation == "average_per":
        each = f"SELECT {', '.join([*units, f'SUM({name})' if measure else 'COUNT(*)'])} AS figure"
        inner = f"{each} FROM {source} GROUP BY {', '.join([*units, *groups])}"
        return f"SELECT AVG(figure) FROM ({inner}){''.join(f' GROUP BY {u}' for u in units)}"
    figure = _FUNCTIONS[query.operation].format(name)
    if query.operation == "list":
        return f"SELECT DISTINCT {', '.join([*groups, figure])} FROM {source}"
    shown = groups if query.names_only else [*groups, figure]
    text = f"SELECT {', '.join(shown)} FROM {source}"
    if (groups or units) and query.operation != "latest":
        text += f" GROUP BY {', '.join([*groups, *units])}"
    return text + _ordering(query, figure) if groups else text


def _tests(data: Dataset, query: Query) -> str:
    tests = _where(data, query.filters)
    if query.step:
        beside = f"{'MAX' if query.step > 0 else 'MIN'}(rowid) + {query.step}".replace("+ -", "- ")
        tests = f"rowid = (SELECT {beside} FROM t{f' WHERE {tests}' * bool(tests)})"
    return tests


def _source(data: Dataset, query: Query) -> str:
    tests = _tests(data, query)
    source = f"t{f' WHERE {tests}' * bool(tests)}"
    if query.group or not query.order:
        return source
    key = quoted(query.by) if query.by else "rowid"
    return f"(SELECT rowid, * FROM {source}{_ordering(query, key)})"


def _ordering(query: Query, key: str) -> str:
    if not query.order:
        return ""
    order = f" ORDER BY {key}{' DESC' * (query.order == 'descending')} NULLS LAST"
    return f"{order} LIMIT {query.limit}" if query.limit else order


def _by_time(data: Dataset, direction: str) -> str:
    if not data.time:
        return f"rowid{direction}"
    return f"{quoted(data.time.name)}{direction}, rowid{direction * (not data.is_latest_first)}"


def _where(data: Dataset, filters: Filters) -> str:
    return " AND ".join(_any([_test(data, f) for f in alternatives(part)]) for part in filters)


def _any(tests: list[str]) -> str:
    return tests[0] if len(tests) == 1 else f"({' OR '.join(tests)})"


def _test(data: Dataset, given: Filter) -> str:
    name, kind = quoted(given.column), data.field(given.column).kind

    def compared(test: str, value: str | float) -> str:
        if kind != "date":
            return f"{name} {SIGNS[test]} {literal(value)}"
        part = str(value).lstrip("-")
        tested = f"substr({name}, {1 if part == value else 6}, {len(part)})"
        return f"{name if len(part) == len('2026-03-31') else tested} {SIGNS[test]} {literal(part)}"

    if given.test == "empty":
        return f"{name} IS {'NOT ' * given.negated}NULL"
    if given.test == "between":
        ends = map(compared, ("at_least", "at_most"), given.values)
        text = f"({(' OR ' if filtering.wraps(given) else ' AND ').join(ends)})"
    elif given.test == "contains":
        text = _any([f"has_words({name}, {literal(value)})" for value in given.values])
    else:
        text = _any([compared(given.test, value) for value in given.values])
    if not given.negated:
        return text
    return f"({text}) IS NOT TRUE" if kind == "text" else f"NOT ({text})"

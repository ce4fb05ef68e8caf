"""The few shapes of query that a chat model may write, read straight into a typed query.

They look like SQL, which models write well. But every column and value is one of the table's own,
and a text can be judged before it is finished, so a model can be held to them token by token.
"""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import permutations
from typing import TypeVar

from msgspec.structs import replace

from citewell.core.records.queries import (
    Filter,
    Filters,
    Operation,
    Order,
    Period,
    Query,
    Relation,
    Test,
    Versus,
)
from citewell.core.tables.fields import Field
from citewell.core.tables.sql import literal, quoted

Meaning = TypeVar("Meaning")

_FUNCTIONS: dict[str, Operation] = {
    "SUM(": "total", "AVG(": "average", "MAX(": "largest", "MIN(": "smallest", "LATEST(": "latest",
    "COUNT(": "count", "COUNT(DISTINCT ": "distinct",
}  # fmt: skip
_STEPS = {"NEXT(": 1, "PREVIOUS(": -1}
_PERIODS: dict[str, Period] = {"MONTH(": "month", "YEAR(": "year"}
_SIGNS: dict[str, tuple[Test, bool]] = {
    " = ": ("is", False), " != ": ("is", True), " <> ": ("is", True), " > ": ("over", False),
    " < ": ("under", False), " >= ": ("at_least", False), " <= ": ("at_most", False),
    " BETWEEN ": ("between", False), " IS NULL": ("empty", False), " IS NOT NULL": ("empty", True),
}  # fmt: skip
_OF_TEXT: dict[str, tuple[Test, bool]] = {
    **{sign: test for sign, test in _SIGNS.items() if test[0] in ("is", "empty")},
    " LIKE ": ("contains", False), " NOT LIKE ": ("contains", True),
    " IN (": ("is", False), " NOT IN (": ("is", True),
}  # fmt: skip
_ALIAS = re.compile(r'"[\w ]{0,30}"?|\w{1,30}')
_LONGEST_PERIOD = 40
_LARGEST_LIMIT = 20


class UnfinishedError(Exception):
    """The text is the start of a query."""


class NoQueryError(Exception):
    """No query starts with the text."""


class Grammar:
    def __init__(
        self,
        fields: Sequence[Field],
        texts: Mapping[Field, Iterable[str]],
        numbers: Iterable[float],
        look_up: Callable[[Query], tuple[str | float, ...]],
    ) -> None:
        """`texts` and `numbers` are what may be compared with. `look_up` runs an inner query."""
        self.fields, self.look_up = fields, look_up
        self.texts = {field: list(own) for field, own in texts.items()}
        self.numbers = {literal(number): number for number in numbers}

    def read(self, text: str) -> Query | None:
        """Read a whole reply. None if it says that the table has no answer. Raises NoQueryError.

        A date is left as the words that the model copied from the question.
        """
        return _Reader(self, text, is_whole=True).reply()

    def allows(self, start: str, is_whole: bool) -> bool:
        """Whether some query starts with this text, or is this text."""
        try:
            _Reader(self, start, is_whole=is_whole, looks_up=False).reply()
        except UnfinishedError:
            return True
        except NoQueryError:
            return False
        return True


class _Reader:
    """A recursive-descent parser. Each method consumes the start of the text that is left."""

    def __init__(
        self, grammar: Grammar, text: str, *, is_whole: bool, looks_up: bool = True
    ) -> None:
        self._grammar, self._rest, self._is_whole, self._looks_up = (
            grammar,
            text,
            is_whole,
            looks_up,
        )
        self._aliases: dict[str, Query] = {}

    def reply(self) -> Query | None:
        relations: dict[str, Relation] = {"SELECT (": "change", "SELECT ABS((": "difference"}
        relations["SELECT 100.0 * ("] = "percentage"
        start = self._one_of("NONE", "SELECT ", *relations)
        query = None if start == "NONE" else self._select(is_inner=start in relations)
        if query and (relation := relations.get(start)):
            self._one_of(") / (" if relation == "percentage" else ") - (")
            other = self._select(is_inner=True)
            self._one_of("))" if relation == "difference" else ")")
            if replace(other, filters=query.filters, measure=query.measure) != query:
                raise NoQueryError
            query = replace(query, versus=Versus(relation, other.filters, other.measure))
        if self._rest:
            raise NoQueryError
        return query

    def _choose(self, options: Mapping[str, Meaning]) -> Meaning:
        """Take the longest option that the text goes on with, in any letter case."""
        rest = self._rest.lower()
        if not self._is_whole and any(
            o.lower().startswith(rest) and len(o) > len(rest) for o in options
        ):
            raise UnfinishedError
        found = [each for each in options if self._rest[: len(each)].lower() == each.lower()]
        if not found:
            raise NoQueryError
        chosen = max(found, key=len)
        self._rest = self._rest[len(chosen) :]
        return options[chosen]

    def _one_of(self, *options: str) -> str:
        return self._choose({each: each for each in options})

    def _columns(self, *kinds: str, before: str = "", after: str = "") -> dict[str, Field]:
        own = (f for f in self._grammar.fields if not kinds or f.kind in kinds or f.role in kinds)
        return {f"{before}{name}{after}": each for each in own for name in _spellings(each)}

    def _keys(self) -> dict[str, tuple[str, Period | None]]:
        """List what rows may be grouped by."""
        keys: dict[str, tuple[str, Period | None]] = {
            t: (f.name, None) for t, f in self._columns().items()
        }
        for start, period in _PERIODS.items():
            keys |= {
                t: (f.name, period)
                for t, f in self._columns("date", before=start, after=")").items()
            }
        return keys

    def _aggregates(self) -> dict[str, Query]:
        found = {"COUNT(*)": Query("count")}
        for start, operation in _FUNCTIONS.items():
            kinds = {
                "total": ("amount", "level"),
                "average": ("number",),
                "latest": ("level", "rate"),
            }
            ordered = ("number", "date") if operation in ("largest", "smallest") else ()
            own = self._columns(*kinds.get(operation, ordered), before=start, after=")")
            found |= {text: Query(operation, field.name) for text, field in own.items()}
        return found

    def _select(self, *, is_inner: bool) -> Query:
        if is_inner:
            self._one_of("SELECT ")
        items = self._aggregates()
        for text, (name, period) in self._keys().items():
            items[text] = items[f"DISTINCT {text}"] = Query("list", name, period=period)
        for start, step in _STEPS.items():
            own = self._columns(before=start, after=")")
            items |= {text: Query("list", field.name, step=step) for text, field in own.items()}
        query = self._named(self._choose(items))
        follows = [", "] * (query.operation == "list") + [" - "] * (not is_inner)
        joint, second = self._one_of(" FROM t", *follows), None
        if joint != " FROM t":
            second = self._named(self._choose(self._aggregates() if joint == ", " else items))
            self._one_of(" FROM t")
        filters = self._filters() if self._one_of("", " WHERE ") else ()
        query = replace(query, filters=filters)
        if second and joint == " - ":
            return _subtracted(query, second)
        return self._ordered(self._grouped(query, second))

    def _named(self, item: Query) -> Query:
        """Pass over the name that an item may be given, which its order may then go by."""
        if self._one_of("", " AS "):
            found = _ALIAS.match(self._rest)
            name = found[0] if found else ""
            if name == self._rest and not self._is_whole:
                raise UnfinishedError
            if not name:
                raise NoQueryError
            self._aliases[name], self._rest = item, self._rest[len(name) :]
        return item

    def _grouped(self, query: Query, figure: Query | None) -> Query:
        if not self._one_of(*[""] * (not figure and not query.period), " GROUP BY "):
            return query
        if query.operation != "list":
            group, period = self._choose(self._keys())
            return replace(query, group=group, period=period)
        self._choose({t: k for t, k in self._keys().items() if k == (query.measure, query.period)})
        own = figure or Query("count")
        return replace(
            own,
            filters=query.filters,
            group=query.measure,
            period=query.period,
            names_only=not figure,
        )

    def _ordered(self, query: Query) -> Query:
        if not self._one_of("", " ORDER BY "):
            return (
                replace(query, limit=1, order="ascending")
                if self._one_of("", " LIMIT 1") and query.operation == "list"
                else query
            )
        if query.group:
            key = self._choose(self._aggregates() | self._aliases)
            query = replace(query, operation=key.operation, measure=key.measure)
        else:
            by = {text: field.name for text, field in self._columns("number", "date").items()}
            query = replace(query, by=self._choose({"rowid": None, **by}))
        orders: dict[str, Order] = {"": "ascending", " ASC": "ascending", " DESC": "descending"}
        order = self._choose(orders)
        limit = self._choose({"": None, **{f" LIMIT {n}": n for n in range(1, _LARGEST_LIMIT + 1)}})
        return replace(query, order=order, limit=limit)

    def _filters(self) -> Filters:
        """Read the conditions. OR binds more tightly than AND, which is what a model means."""
        parts: list[list[Filter]] = [[]]
        while True:
            is_open = bool(self._one_of("", "("))
            parts[-1].append(self._filter())
            while is_open and self._one_of(" OR ", ")") == " OR ":
                parts[-1].append(self._filter())
            if not (joint := self._one_of("", " AND ", " OR ")):
                return tuple(tuple(part) if len(part) > 1 else part[0] for part in parts)
            parts += [[]] * (joint == " AND ")

    def _filter(self) -> Filter:
        field = self._choose(self._columns())
        signs = _OF_TEXT if field.kind == "text" else _SIGNS
        test, negated = signs[sign := self._one_of(*signs)]
        if test == "empty":
            return Filter(field.name, test, negated=negated)
        if test not in ("contains", "between") and self._one_of("", "(SELECT "):
            inner = self._select(is_inner=False)
            self._one_of(")")
            values = self._grammar.look_up(inner) if self._looks_up else ()
            return Filter(field.name, test, values, negated)
        found = [self._value(field, is_part=test == "contains")]
        if test == "between":
            self._one_of(" AND ")
            found.append(self._value(field))
        while sign.endswith("(") and self._one_of(", ", ")") == ", ":
            found.append(self._value(field))
        is_part = (
            field.kind == "text" and field.role != "flag" and not set(found) <= set(field.distinct)
        )
        return Filter(field.name, "contains" if is_part else test, tuple(found), negated)

    def _value(self, field: Field, *, is_part: bool = False) -> str | float:
        if field.kind == "number":
            return self._choose(self._grammar.numbers)
        if field.kind == "text":
            shapes = ("%{}%", "{}%", "%{}", "{}") if is_part else ("{}",)
            own = self._grammar.texts[field]
            return self._choose({literal(shape.format(t)): t for t in own for shape in shapes})
        if not self._one_of("", "'"):
            return self._choose({text: text for text in self._grammar.numbers})
        text, quote, self._rest = self._rest.partition("'")
        if len(text) > _LONGEST_PERIOD or (self._is_whole and not quote):
            raise NoQueryError
        if not quote:
            raise UnfinishedError
        return text


def _spellings(field: Field) -> list[str]:
    """List the ways to write a column. A product may be written as a multiplication."""
    factors = permutations(quoted(each.name) for each in field.sources) if field.is_product else ()
    return [quoted(field.name), *map(" * ".join, factors)]


def _subtracted(query: Query, other: Query) -> Query:
    """Read "SUM(a) - SUM(b)", or "MAX(a) - MIN(a)", which is how far a level has moved."""
    if (query.operation, other.operation, query.measure) == ("largest", "smallest", other.measure):
        return replace(query, operation="latest", versus=Versus("change"))
    if query.operation != other.operation or query.measure == other.measure:
        raise NoQueryError
    return replace(query, versus=Versus("change", query.filters, other.measure))

"""A question about a table of records, as one query, found by matching words."""

import re
from dataclasses import replace
from itertools import pairwise

from citewell.core.language import operations
from citewell.core.language.operations import FILLER, STOP, Operation, words
from citewell.core.tables import figures
from citewell.core.tables.columns import Column, MixedUnitsError, QueryError
from citewell.core.tables.conditions import Matches, Mention
from citewell.core.tables.figures import Attempt
from citewell.core.tables.sql import quoted
from citewell.core.tables.table import Table

WAY = "rows"
Plan = tuple[str, str]  # A query, and what it does in plain words.

_OVER_A_COLUMN = ("total", "average", "count", "largest", "smallest")
# Cues that may stand beside the one that decides, and change nothing.
_COMPATIBLE: dict[Operation, tuple[Operation, ...]] = {
    "difference": ("count", "total"),
    "average": ("count", "total"),
    "largest": ("count", "total"),
    "smallest": ("count", "total"),
    "count": ("total",),
}
_LISTS = re.compile(r"[,;] |(?:\S+ ){4}")


def attempt(table: Table, question: str, *, is_statement: bool = False) -> Attempt:
    """In a statement, only a whole column is worked on in this way."""
    planner = _Planner(Matches(table, question))
    is_apt = not is_statement or planner.operation in _OVER_A_COLUMN
    plan = planner.plan() if is_apt and operations.asks_for_a_figure(question) else None
    unmatched = planner.unmatched()
    try:
        figure = plan and figures.queried(table, *plan)
    except MixedUnitsError as error:
        return Attempt(WAY, None, unmatched, str(error))
    except QueryError:
        figure = None
    if not figure:
        return Attempt(WAY, None, unmatched, planner.fault)
    is_single = planner.counts and figure.text == "1"
    features = {**figure.features, **planner.features(), "single": float(is_single)}
    features["statement"] = float(is_statement)
    # "How many staff has Acme?" isn't answered by Acme's having one row.
    unknown = planner.unknown_noun if is_single or (planner.counts and not planner.test) else ()
    notices = figure.notices if figure.is_cell else figure.notices + planner.matches.passed_over()
    return Attempt(WAY, replace(figure, features=features, notices=notices), (*unmatched, *unknown))


def _is_money(column: Column) -> bool:
    currency = column.unit(range(min(len(column.cells), 9))).currency
    return bool(currency or operations.MONEY.intersection(words(column.title)))


def _is_quantity(column: Column) -> bool:
    return not (operations.QUANTITIES.isdisjoint(words(column.title)) or _is_money(column))


class _Planner:
    def __init__(self, matches: Matches) -> None:
        self.matches, self.table, self.said = matches, matches.table, matches.said
        self.test, self._plain = matches.where()
        self.counts, self._is_distinct, self._guesses = False, False, 0
        self.fault = ""  # Why there is no plan, if the cause lies in the table.
        filtering = {n for each in matches.conditions for n in each.places}
        lone = {n for m in matches.mentions if len(m.places) == 1 for n in m.places}
        # A column called "Total" is meant only if no other is named.
        totals = [m for m in matches.mentions if [self.said[n] for n in m.places] == ["total"]]
        others = [m for m in matches.mentions if m not in totals and self._is_measure(m)]
        self._mentions = [m for m in matches.mentions if not (others and m in totals)]
        freed = {n for n in lone if self.said[n] == "total"}
        self._cues = operations.cues(self.said, (matches.taken - freed) | filtering)
        self.operation: Operation = self._cues[0].operation if self._cues else "cell"
        self._used: set[Column] = {each.column for each in matches.conditions}
        self._noun = matches.noun

    @property
    def unknown_noun(self) -> tuple[str, ...]:
        known = self.table.context | operations.ROWS
        is_known = self._noun is None or self._noun in self.matches.taken
        return (
            () if is_known or self.said[self._noun or 0] in known else (self.said[self._noun or 0],)
        )

    def plan(self) -> Plan | None:
        match self.operation:
            case "count":
                return self._count()
            case "total" | "average":
                return self._aggregate()
            case "largest" | "smallest":
                return self._extreme()
            case "first" | "last":
                return self._end()
            case "next" | "previous":
                return self._neighbour()
            case "difference" | "change":
                return self._difference()
            case "cell":
                return self._aggregate() if self._asks_how_much else self._cell()
        return None

    def unmatched(self) -> tuple[str, ...]:
        allowed = (self.operation, *_COMPATIBLE.get(self.operation, ()))
        cued = {n for cue in self._cues if cue.operation in allowed for n in cue.places}
        idle = STOP | FILLER | operations.SPENDING | self.table.context
        if any(m.column in self._used and m.column.kind == "number" for m in self._mentions):
            idle |= operations.WINNING
        idle |= operations.EVENTS | ({"only"} if self.operation == "cell" else set())
        if self.operation == "average" and self._is_per_row:
            idle |= {"per", *operations.DEALS}
        if len(self.matches.conditions) < 2:
            idle -= {"or", "than"}
        unused = {
            n
            for m in self._mentions
            if m.column not in self._used and m.column.kind == "number"
            for n in m.places
        }
        return tuple(
            word
            for n, word in enumerate(self.said)
            if (n in unused or n not in self.matches.taken)
            and not (n in cued or (n == self._noun and not self._is_span(word)) or word in idle)
        )

    def _is_span(self, noun: str) -> bool:
        """The first week of January is not its first row."""
        return self.operation in ("first", "last") and noun in operations.PERIODS

    @property
    def _is_per_row(self) -> bool:
        each = operations.DEALS | operations.ROWS
        return any(one == "per" and other in each for one, other in pairwise(self.said))

    def features(self) -> dict[str, float]:
        conditions = self.matches.conditions
        named = [m for m in self._mentions if m.column in self._used]
        return {
            "loose": float(sum(each.is_loose for each in conditions)),
            "guessed": float(self._guesses),
            "unknown_noun": float(bool(self.unknown_noun)),
            "unused": float(len(self._mentions) - len(named)),
            "partly_named": float(any(m.share < 1 or m.is_tied for m in named)),
            "counts": float(self.counts),
            "distinct": float(self._is_distinct),
        }

    @property
    def _asks_how_much(self) -> bool:
        return any(operations.places(self.said, ("how", "much")))

    def _is_measure(self, mention: Mention) -> bool:
        fixed = (c.column for c in self.matches.conditions if not c.is_range)
        return mention.column in self.table.measures and mention.column not in fixed

    def _measure(self, *, may_guess: bool) -> Column | None:
        """The one named nearest after the cue, or else the only one that there is."""
        start = self._cues[0].places.start if self._cues else 0
        named = [m for m in self._mentions if self._is_measure(m)]
        named.sort(key=lambda m: (m.places[-1] < start, abs(m.places[0] - start)))
        if named and named[0].is_tied:
            return None
        found = [m.column for m in named[:1]]
        if not found and may_guess:
            found = [c for c in self.table.measures if c not in self._used]
            found = self._spent(found) if len(found) > 1 and self._is_about_money else found
            self._guesses += not self._is_about_money
        self._used.update(found[:1])
        return found[0] if len(found) == 1 else None

    def _spent(self, measures: list[Column]) -> list[Column]:
        """What sold most goes by its quantity, and what was taken is no sum of prices."""
        priced = list(filter(_is_money, measures))
        if operations.TRADING.isdisjoint(self.said):
            return priced
        takings = [column for column in priced if "price" not in words(column.title)]
        wants_money = self._asks_how_much or "money" in self.said
        return takings if wants_money else list(filter(_is_quantity, measures)) or takings

    @property
    def _is_about_money(self) -> bool:
        return not operations.SPENDING.isdisjoint(self.said)

    def _target(self, *besides: Column | None, default: Column | None = None) -> Column | None:
        """The column that the answer stands in."""
        columns, asking = self.table.columns, set(self.said)
        fixed = [c.column for c in self.matches.conditions if c.column is not default]
        named = [m for m in self._mentions if m.column not in (*besides, *fixed)]
        if asking & {"who", "whom", "whose"}:
            named = [m for m in named if m.column.kind == "text"]
        found = [m.column for m in named if not (default and default is self._choice())]
        if "when" in self.said[:1] or (not found and {"year", "date"} & set(self.said[:4])):
            found = [c for c in (*found, *columns) if c.kind == "date" or c.is_years]
        elif "where" in self.said[:1]:
            found = [c for c in columns if operations.PLACES.intersection(words(c.title))]
            found = [c for c in found if c.kind == "text" and c not in fixed]
        elif not found and default:
            found = [default]
        elif not found and asking & {"who", "which", "whose", "name"}:
            texts = [c for c in columns if c.kind == "text" and c not in fixed]
            found = sorted(texts, key=lambda c: len(c.distinct) < len(c.cells) / 2)
            self._guesses += len(texts) > 1
        if any(cue.operation == "count" for cue in self._cues):
            found = [m.column for m in named if self._is_measure(m)]
        self._used.update(found[:1])
        return found[0] if found else None

    def _choice(self) -> Column | None:
        """The column of the values that are offered, as in "Ann or Bob"."""
        tested = [c.column for c in self.matches.conditions]
        return next((c for c in tested if tested.count(c) > 1 and "or" in self.said), None)

    def _from(self, *more: str) -> str:
        tests = [f"({self.test})" if more and " OR " in self.test else self.test, *more]
        return " WHERE ".join(filter(None, ["FROM t", " AND ".join(filter(None, tests))]))

    def _where(self) -> str:
        return f" where {self._plain}" if self._plain else ""

    def _cell(self) -> Plan | None:
        target = self._target() if self.test else None
        if target is None:
            return None
        return f"SELECT {quoted(target.name)} {self._from()}", f"{target.name}{self._where()}"

    def _count(self) -> Plan | None:
        start = self._cues[0].places.stop
        ranged = [c.column for c in self.matches.conditions]
        near = [m for m in self._mentions if m.column not in ranged]
        counted = [m for m in near if any(start <= n <= (self._noun or start) for n in m.places)]
        measures = [m for m in near if self._is_measure(m)]
        is_total = any(self.said[m.places[0]] == "total" for m in measures) and self.unknown_noun
        if any(map(self._is_measure, counted)) or (is_total and self.test):
            # A column that numbers its rows, as "Game" does, is counted and not added up.
            column = next(m.column for m in (*counted, *measures) if self._is_measure(m))
            if not column.is_serial:
                return self._aggregate()
        if quantity := self._quantity():
            self._used.add(quantity)
            return self._over(quantity)
        if cell := self._cell_that_lists(counted):
            self.fault = f"These stand in one cell, so they weren't counted: “{cell}”."
            return None
        self.counts = True
        self._used.update(m.column for m in counted)
        for column in (m.column for m in counted if m.column.kind == "text" or m.column.is_years):
            if len(column.distinct) < len(self.table.records):
                self._is_distinct = "different" not in self.said
                query = f"SELECT COUNT(DISTINCT {quoted(column.name)}) {self._from()}"
                return query, f"Count of different values of {column.name}{self._where()}"
        return f"SELECT COUNT(*) {self._from()}", f"Count of rows{self._where()}"

    def _cell_that_lists(self, counted: list[Mention]) -> str | None:
        """One of the only row that matches, if it holds several of what is to be counted."""
        if not counted or (row := self.matches.only_row()) is None:
            return None
        return next(filter(_LISTS.search, (m.column.cells[row] for m in counted)), None)

    def _quantity(self) -> Column | None:
        """Asked how many kettles, it is what says how many each row of kettles stands for."""
        is_value = any(self._noun in each.places for each in self.matches.conditions)
        is_goods = self.said[self._noun or 0] not in operations.DEALS | operations.ROWS - {"item"}
        is_column = any(self._noun in each.places for each in self._mentions)
        is_traded = not operations.TRADING.isdisjoint(self.said)
        if not (is_value or (is_goods and is_traded and not is_column)):
            return None
        found = list(filter(_is_quantity, self.table.measures))
        named = [m.column for m in self._mentions if m.column in found]
        self._guesses += len(named or found) > 1
        return next(iter(named or found), None)

    def _aggregate(self) -> Plan | None:
        column = self._measure(may_guess=True)
        return self._over(column) if column else None

    def _over(self, column: Column) -> Plan:
        function, name = ("AVG", "Average") if self.operation == "average" else ("SUM", "Total")
        query = f"SELECT {function}({quoted(column.name)}) {self._from()}"
        return query, f"{name} of {column.name}{self._where()}"

    def _extreme(self) -> Plan | None:
        cue = self.said[self._cues[0].places.start]
        is_quantity = cue in ("most", "least", "fewest", "more", "fewer", "less")
        measure = self._measure(may_guess=self._is_about_money or not is_quantity)
        tested = [c.column for c in self.matches.conditions]
        choice = self._choice()
        asks_which = choice or {"which", "who", "whose", "when", "where"} & set(self.said)
        before = (m for m in self._mentions if m.places[0] < self._cues[0].places.start)
        is_named = any(m.column not in (measure, *tested) for m in before)
        target = self._target(measure, default=choice) if asks_which or is_named else None
        if measure is None:
            is_count = is_quantity and "money" not in self.said
            return self._by_group(target, "COUNT(*)", "count of rows") if is_count else None
        is_rank = bool(operations.RANKS.intersection(words(measure.title)))
        # The top place has the smallest number.
        is_turned = is_rank and cue in ("top", "highest", "higher", "lowest", "lower")
        is_largest = (self.operation == "largest") != is_turned
        function, extreme = ("MAX", "largest") if is_largest else ("MIN", "smallest")
        name, plain = quoted(measure.name), f"{extreme} {measure.name}{self._where()}"
        if target is None:
            return f"SELECT {function}({name}) {self._from()}", f"The {plain}"
        is_summed = is_quantity or any(each.operation == "total" for each in self._cues)
        if is_summed and len(target.distinct) < len(self.table.records):
            return self._by_group(target, f"SUM({name})", f"total of {measure.name}")
        best = f"{name} = (SELECT {function}({name}) {self._from()})"
        return f"SELECT {quoted(target.name)} {self._from(best)}", f"{target.name} with the {plain}"

    def _by_group(self, target: Column | None, value: str, plain: str) -> Plan | None:
        """With all that tie for first place."""
        if target is None or len(target.distinct) == len(self.table.records):
            return None
        name, order = quoted(target.name), "DESC" if self.operation == "largest" else "ASC"
        groups = f"{self._from(f'{name} IS NOT NULL')} GROUP BY {name}"
        best = f"SELECT {value} {groups} ORDER BY 1 {order} NULLS LAST LIMIT 1"
        return (
            f"SELECT {name} {groups} HAVING {value} = ({best})",
            f"{target.name} with the {self.operation} {plain}{self._where()}",
        )

    def _end(self) -> Plan | None:
        if (target := self._target(default=self._choice())) is None:
            return None
        times = [c for c in self.table.columns if c.kind == "date" or c.is_years]
        times = [] if {"listed", "list", "chart", "table"} & set(self.said) else times[:1]
        order = " DESC" * (self.operation == "last")
        keys = [*(f"{quoted(c.name)}{order} NULLS LAST" for c in times), f"rowid{order}"]
        by = "".join(f" by {column.name}" for column in times)
        return (
            f"SELECT {quoted(target.name)} {self._from()} ORDER BY {', '.join(keys)} LIMIT 1",
            f"{target.name} in the {self.operation} row{by}{self._where()}",
        )

    def _neighbour(self) -> Plan | None:
        conditions = self.matches.conditions
        if not conditions or (target := self._target(default=conditions[0].column)) is None:
            return None
        is_next = self.operation == "next"
        row = f"SELECT {'MAX(rowid) + 1' if is_next else 'MIN(rowid) - 1'} {self._from()}"
        return (
            f"SELECT {quoted(target.name)} FROM t WHERE rowid = ({row})",
            f"{target.name} in the row {'after' if is_next else 'before'} that{self._where()}",
        )

    def _difference(self) -> Plan | None:
        conditions = self.matches.conditions
        is_pair = len(conditions) == 2 and conditions[0].column is conditions[1].column
        if not is_pair or (measure := self._measure(may_guess=True)) is None:
            return None
        one, other = conditions[:: -1 if self.operation == "change" else 1]
        a, b = (f"(SELECT SUM({quoted(measure.name)}) FROM t WHERE {c.test})" for c in (one, other))
        if self.operation == "change":
            return (
                f"SELECT {a} - {b}",
                f"Change in {measure.name} from {other.value} to {one.value}",
            )
        plain = f"Difference in {measure.name} between {one.value} and {other.value}"
        return f"SELECT ABS({a} - {b})", plain

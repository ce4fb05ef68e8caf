"""A question about a table of records, as one query, found by matching words."""

import re
from dataclasses import replace

from citewell.core.language import operations
from citewell.core.language.operations import words
from citewell.core.tables import figures
from citewell.core.tables.columns import Column, MixedUnitsError, QueryError
from citewell.core.tables.conditions import Matches, Mention
from citewell.core.tables.figures import Attempt
from citewell.core.tables.intent import Intent
from citewell.core.tables.sql import quoted
from citewell.core.tables.table import Table

WAY = "rows"
Plan = tuple[str, str]  # A query, and what it does in plain words.

_OVER_A_COLUMN = ("total", "average", "count", "largest", "smallest")
_LISTS = re.compile(r"[,;] |(?:\S+ ){4}")


def attempt(table: Table, question: str, *, is_statement: bool = False) -> Attempt:
    """In a statement, only a whole column is worked on in this way."""
    intent = Intent(Matches(table, question))
    planner = _Planner(intent)
    is_apt = not is_statement or planner.operation in _OVER_A_COLUMN
    plan = planner.plan() if is_apt and operations.asks_for_a_figure(question) else None
    unmatched = intent.unmatched()
    try:
        figure = plan and figures.queried(table, *plan)
    except MixedUnitsError as error:
        return Attempt(WAY, None, unmatched, str(error))
    except QueryError:
        figure = None
    if not figure:
        return Attempt(WAY, None, unmatched, planner.fault)
    is_single = planner.counts and figure.text == "1"
    features = {**figure.features, **intent.features(), "counts": float(planner.counts)}
    features |= {"distinct": float(planner.is_distinct), "single": float(is_single)}
    features["statement"] = float(is_statement)
    # "How many staff has Acme?" isn't answered by Acme's having one row.
    unknown = intent.unknown_noun if is_single or (planner.counts and not planner.test) else ()
    notices = figure.notices if figure.is_cell else figure.notices + planner.matches.passed_over()
    return Attempt(WAY, replace(figure, features=features, notices=notices), (*unmatched, *unknown))


class _Planner:
    def __init__(self, intent: Intent) -> None:
        self._intent, self.matches = intent, intent.matches
        self.table, self.said, self.operation = intent.table, intent.said, intent.operation
        self.test, self._plain = self.matches.where()
        self.counts = self.is_distinct = False
        self.fault = ""  # Why there is no plan, if the cause lies in the table.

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
                return self._aggregate() if self._intent.asks_how_much else self._cell()
        return None

    def _from(self, *more: str) -> str:
        tests = [f"({self.test})" if more and " OR " in self.test else self.test, *more]
        return " WHERE ".join(filter(None, ["FROM t", " AND ".join(filter(None, tests))]))

    def _where(self) -> str:
        return f" where {self._plain}" if self._plain else ""

    def _cell(self) -> Plan | None:
        target = self._intent.target() if self.test else None
        if target is None:
            return None
        return f"SELECT {quoted(target.name)} {self._from()}", f"{target.name}{self._where()}"

    def _count(self) -> Plan | None:
        intent, start = self._intent, self._intent.cues[0].places.stop
        ranged = [c.column for c in self.matches.conditions]
        near = [m for m in intent.mentions if m.column not in ranged]
        counted = [m for m in near if any(start <= n <= (intent.noun or start) for n in m.places)]
        measures = [m for m in near if intent.is_measure(m)]
        is_total = any(self.said[m.places[0]] == "total" for m in measures) and intent.unknown_noun
        if any(map(intent.is_measure, counted)) or (is_total and self.test):
            # A column that numbers its rows, as "Game" does, is counted and not added up.
            column = next(m.column for m in (*counted, *measures) if intent.is_measure(m))
            if not column.is_serial:
                return self._aggregate()
        if quantity := intent.quantity():
            intent.used.add(quantity)
            return self._over(quantity)
        if cell := self._cell_that_lists(counted):
            self.fault = f"These stand in one cell, so they weren't counted: “{cell}”."
            return None
        self.counts = True
        intent.used.update(m.column for m in counted)
        for column in (m.column for m in counted if m.column.kind == "text" or m.column.is_years):
            if len(column.distinct) < len(self.table.records):
                self.is_distinct = "different" not in self.said
                query = f"SELECT COUNT(DISTINCT {quoted(column.name)}) {self._from()}"
                return query, f"Count of different values of {column.name}{self._where()}"
        return f"SELECT COUNT(*) {self._from()}", f"Count of rows{self._where()}"

    def _cell_that_lists(self, counted: list[Mention]) -> str | None:
        """One of the only row that matches, if it holds several of what is to be counted."""
        if not counted or (row := self.matches.only_row()) is None:
            return None
        return next(filter(_LISTS.search, (m.column.cells[row] for m in counted)), None)

    def _aggregate(self) -> Plan | None:
        column = self._intent.measure(may_guess=True)
        return self._over(column) if column else None

    def _over(self, column: Column) -> Plan:
        function, name = ("AVG", "Average") if self.operation == "average" else ("SUM", "Total")
        query = f"SELECT {function}({quoted(column.name)}) {self._from()}"
        return query, f"{name} of {column.name}{self._where()}"

    def _extreme(self) -> Plan | None:
        intent, start = self._intent, self._intent.cues[0].places.start
        cue = self.said[start]
        is_quantity = cue in ("most", "least", "fewest", "more", "fewer", "less")
        measure = intent.measure(may_guess=intent.is_about_money or not is_quantity)
        tested = [c.column for c in self.matches.conditions]
        choice = intent.choice()
        asks_which = choice or {"which", "who", "whose", "when", "where"} & set(self.said)
        before = (m for m in intent.mentions if m.places[0] < start)
        is_named = any(m.column not in (measure, *tested) for m in before)
        target = intent.target(measure, default=choice) if asks_which or is_named else None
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
        is_summed = is_quantity or any(each.operation == "total" for each in intent.cues)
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
        if (target := self._intent.target(default=self._intent.choice())) is None:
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
        if not conditions or (target := self._intent.target(default=conditions[0].column)) is None:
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
        if not is_pair or (measure := self._intent.measure(may_guess=True)) is None:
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

"""From the cells of a statement that a question names to the figure that it asks for."""

import operator
from collections.abc import Sequence
from dataclasses import replace

from citewell.core.language import operations
from citewell.core.language.operations import Operation
from citewell.core.language.quantities import Unit
from citewell.core.tables import figures
from citewell.core.tables.columns import QueryError
from citewell.core.tables.figures import Figure
from citewell.core.tables.sql import literal
from citewell.core.tables.statements import arithmetic
from citewell.core.tables.statements.cells import Cell, Matcher

_LONGEST_RANGE = 12  # In years.
_PLAINLY = {">=": "at least", "<=": "at most", ">": "over", "<": "under", "=": "exactly"}
_TESTS = {
    ">": operator.gt,
    "<": operator.lt,
    ">=": operator.ge,
    "<=": operator.le,
    "=": operator.eq,
}


class Working:
    """The calculation for one question. A look-up counts as the simplest calculation."""

    def __init__(self, matcher: Matcher) -> None:
        self._matcher, self._table, self._said = matcher, matcher.table, matcher.said
        self.takes_every_period = False  # It does so if the question names no period.

    def figure(self, cells: list[Cell], taken: set[int]) -> Figure | None:
        operation = operations.operation(self._said, taken)
        asks_when = any(
            any(operations.places(self._said, (word, period)))
            for word in ("which", "what", "many")
            for period in ("year", "quarter", "period")
        )
        if len(cells) == 1 and (asks_when or operation not in ("cell", "count")):
            alike = [
                c for c in self._matcher.rivals(cells[0]) if c.label == cells[0].label and c.year
            ]
            periods = {cell.year for cell in alike}
            if len(periods) == len(alike) > 1:
                cells, self.takes_every_period = alike, True
        if asks_when:
            return self._when(cells, operation) if len(cells) > 1 else None
        if operation == "count" and "total" in self._said and len(cells) > 1:
            operation = "total"
        if operation in ("total", "average", "cell"):
            cells = self._with_years_between(cells)
        is_listed = "respective" in self._matcher.question.lower() or "are" in self._said[:2]
        if operation in ("cell", "count") or (
            operation == "total" and (is_listed or not cells[1:])
        ):
            is_open = len({rival.number for rival in self._matcher.rivals(cells[0])}) > 1
            return None if is_open or "which" in self._said[:2] else self._looked_up(cells)
        return self._worked_out(cells, operation) if len(cells) > 1 else None

    def _with_years_between(self, cells: list[Cell]) -> list[Cell]:
        ends = sorted(cell.year for cell in cells)
        if len(ends) != 2 or not all(ends) or int(ends[1]) - int(ends[0]) > _LONGEST_RANGE:
            return cells
        first, last = sorted(self._said.index(y) if y in self._said else 0 for y in ends)
        if "and" in self._said[first:last] and "between" not in self._said[:first]:
            return cells
        one, other = cells
        for year in map(str, range(int(ends[0]) + 1, int(ends[1]))):
            between = [
                c
                for c in self._matcher.cells
                if c.year == year
                and (c.row == one.row if one.row == other.row else c.column is one.column)
                and (c.label == one.label or one.label != other.label)
            ]
            cells = [*cells, *sorted(between, key=lambda c: len(c.header ^ one.header))[:1]]
        return sorted(cells, key=lambda cell: cell.year, reverse=one.year > other.year)

    def _name(self, cell: Cell) -> list[str]:
        row = self._table.rows[cell.row]
        label = (
            " ".join(column.cells[cell.row] for column in self._matcher.label_columns).strip()
            or "Total"
        )
        is_shared = any(
            c.label == cell.label and c.section != cell.section for c in self._matcher.cells
        )
        return [row.block, row.section * is_shared, label.removesuffix(":"), cell.column.title]

    def _names(self, cells: Sequence[Cell]) -> tuple[str, list[str]]:
        """Name what the cells share, and what sets each apart."""
        names = list(map(self._name, cells))
        shared = [part for part in names[0] if part and all(part in name for name in names)]
        apart = [", ".join(part for part in name if part and part not in shared) for name in names]
        return ", ".join(shared), apart

    def _figure(self, text: str, plain: str, expression: str, cells: Sequence[Cell]) -> Figure:
        marked = {c.row: [each.column for each in cells if each.row == c.row] for c in cells}
        return Figure(text, plain, expression, self._table, marked)

    def _looked_up(self, cells: Sequence[Cell]) -> Figure:
        shared, apart = self._names(cells)
        texts = [figures.displayed(self._table, cell.row, cell.column) for cell in cells]
        own = "; ".join(cell.column.cells[cell.row] for cell in cells)
        plain = ": ".join(filter(None, [shared, "; ".join(apart)]))
        figure = self._figure(", ".join(texts), plain, own, cells)
        return replace(figure, unit=str(self._unit(cells)), is_cell=True)

    def _unit(self, cells: Sequence[Cell]) -> Unit:
        units = [figures.unit_of(self._table, cell.row, cell.column) for cell in cells]
        return Unit(max(u.currency for u in units), max(u.word for u in units))

    def _numbers(self, cells: Sequence[Cell]) -> list[float]:
        units = [figures.unit_of(self._table, cell.row, cell.column) for cell in cells]
        numbers = [cell.number for cell in cells if cell.number is not None]
        if len(numbers) < len(cells) or any(
            len({*part} - {""}) > 1 for part in zip(*units, strict=True)
        ):
            raise QueryError("its cells aren't amounts in one unit")
        return numbers

    def _when(self, cells: Sequence[Cell], operation: Operation) -> Figure | None:
        """Answer which periods, or how many, pass a limit or hold the extreme figure."""
        numbers, (shared, apart) = self._numbers(cells), self._names(cells)
        names = (
            [cell.year for cell in cells] if len({c.year for c in cells}) == len(cells) else apart
        )
        listed = ", ".join(map(literal, numbers))
        if self._matcher.limit:
            sign, limit, _ = self._matcher.limit
            met = [name for name, n in zip(names, numbers, strict=True) if _TESTS[sign](n, limit)]
            plain = f"periods in which {shared} is {_PLAINLY[sign]} {literal(limit)}"
            text = str(len(met)) if operation == "count" else ", ".join(met)
            plain = f"Count of {plain}" if operation == "count" else f"The {plain}"
            return (
                self._figure(text, plain, f"{listed} {sign} {literal(limit)}", cells)
                if text
                else None
            )
        if operation not in ("largest", "smallest"):
            return None
        pick = max if operation == "largest" else min
        # Costs are often printed in brackets, and the larger is then the further below nil.
        sizes = list(map(abs, numbers)) if max(numbers) < 0 else numbers
        text = ", ".join(name for name, n in zip(names, sizes, strict=True) if n == pick(sizes))
        plain = f"The period with the {operation} {shared}" + ", ignoring signs" * (
            max(numbers) < 0
        )
        return self._figure(text, plain, f"{pick.__name__}({listed})", cells)

    def _worked_out(self, cells: list[Cell], operation: Operation) -> Figure | None:
        if operation in ("change", "percentage") and len({c.year for c in cells} - {""}) == len(
            cells
        ):
            cells = sorted(cells, key=lambda cell: cell.year)
        terms = [f"({literal(n)})" if n < 0 else literal(n) for n in self._numbers(cells)]
        (shared, apart), unit = self._names(cells), self._unit(cells)
        old, new, span = terms[0], terms[-1], f"in {shared} from {apart[0]} to {apart[-1]}"
        if operation == "total":
            expression, plain = " + ".join(terms), f"Total of {shared} for {' and '.join(apart)}"
        elif operation == "average":
            expression = f"({' + '.join(terms)}) / {len(terms)}"
            plain = f"Average of {shared} for {' and '.join(apart)}"
        elif len(cells) > 2:
            return None
        elif operation == "difference":
            expression = f"abs({old} - {new})"
            plain = f"Difference in {shared} between {apart[0]} and {apart[1]}"
        elif operation == "change" or (operation == "percentage" and unit.word == "%"):
            expression, plain = f"{new} - {old}", f"Change {span}"
        elif operation == "percentage":
            expression, unit = f"({new} - {old}) / {old} * 100", Unit("", "%")
            plain = f"Percentage change {span}"
        else:
            return None
        if unit.word == "%" and " - " in expression and "/" not in expression:
            unit = Unit("", "percentage points")
        value = arithmetic.evaluate(expression)[0]
        text = unit.spelt(value, figures.PLACES if "/" in expression else None)
        return replace(self._figure(text, plain, expression, cells), unit=str(unit))

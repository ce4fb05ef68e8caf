"""A result as it is said, with the cells that went into it."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from citewell.core.language import quantities
from citewell.core.language.quantities import Unit
from citewell.core.records.calculations import Calculation, UsedRow
from citewell.core.tables import sql
from citewell.core.tables.columns import Column, QueryError, Value
from citewell.core.tables.table import Table

PLACES = 2
_SHOWN_ROWS = 200
_UNSCALED = re.compile(r"per (?:\w+ )?share|\bEPS\b|\brates?\b|\bratio\b|\bprice\b", re.IGNORECASE)


@dataclass(frozen=True)
class Figure:
    text: str
    operation: str
    expression: str
    table: Table
    cells: Mapping[int, Sequence[Column]]  # By row, those that hold the answer first.
    unit: str = ""
    notices: tuple[str, ...] = ()
    is_cell: bool = False  # It stands in the table as it is.
    features: Mapping[str, float] = field(default_factory=dict)
    quoted: Sequence[tuple[int, int, int]] = ()  # Passages, and ranges of prose with its numbers.

    def calculation(self) -> Calculation:
        columns, rows = self.table.columns, self.table.rows
        places = {
            id(marked): tuple(n for n, column in enumerate(columns) if column in marked)
            for marked in {id(each): each for each in self.cells.values()}.values()
        }
        texts = zip(*([c.cells[row] for row in self.cells] for c in columns), strict=True)
        used = tuple(
            UsedRow(rows[row].passage_id, cells, places[id(marked)])
            for (row, marked), cells in zip(self.cells.items(), texts, strict=True)
        )
        said = self.operation, self.expression, len(used), self.unit
        names = tuple(column.name if column.is_added else column.title for column in columns)
        return Calculation(*said, names, used[:_SHOWN_ROWS], used[_SHOWN_ROWS:])


@dataclass(frozen=True)
class Attempt:
    """What matching a question's words to a table led to. With unmatched words, it is a guess."""

    way: str  # The name of its calibration.
    figure: Figure | None
    unmatched: tuple[str, ...] = ()
    fault: str = ""  # Why there is no figure, if the cause lies in the table.


def unit_of(table: Table, row: int, column: Column) -> Unit:
    """A statement's scale isn't for its rates and its amounts per share."""
    own, label = min(column.units([row]), default=Unit()), table.columns[0].cells[row]
    unit = column.unit([row])
    if column.is_years:
        return Unit()
    if not (own.word or own.currency) and re.search(r"(?<!\d)%|\bpercent", label, re.IGNORECASE):
        return Unit("", "%")
    if not own.word and _UNSCALED.search(f"{table.rows[row].section} {label}"):
        return Unit(own.currency, "" if unit.word in quantities.SCALES else unit.word)
    return unit if own.word else unit._replace(word=quantities.scale(label) or unit.word)


def displayed(table: Table, row: int, column: Column) -> str:
    """A cell, with the unit that its header or caption gives."""
    cell = column.cells[row]
    amount = quantities.amount(cell)
    word = unit_of(table, row, column).word if amount and not amount.unit else ""
    return f"{cell}{' ' * word[:1].isalpha()}{word}"


def queried(table: Table, query: str, operation: str) -> Figure:
    """Raises QueryError."""
    result = sql.run(table, query)
    values = [row for row in dict.fromkeys(result.values) if any(v is not None for v in row)]
    if not values:
        raise QueryError("no row matches")
    items = sql.selected(query)
    items = items if len(items) == len(values[0]) else [""] * len(values[0])
    said = [
        [_said(table, result, item, v) for item, v in zip(items, row, strict=True) if v is not None]
        for row in values
    ]
    gap = ", " if len(items) == 1 else "; "
    text = gap.join((": " if len(row) == 2 else ", ").join(s[0] for s in row) for row in said)
    holders = [s[2] for row in said for s in row if s[2] is not None]
    doubts = (doubt for column in result.columns for doubt in column.doubts(result.rows))
    cells = dict.fromkeys([*holders, *result.rows], result.columns)
    is_cell = len(cells) == len(holders) == 1
    notices = (*table.notices * (not is_cell), *doubts)
    features = {"results": float(len(values) > 1), "nothing": float(values == [(0,)])}
    unit = str(said[0][-1][1])
    return Figure(text, operation, query, table, cells, unit, notices, is_cell, features)


def _said(
    table: Table, result: sql.Result, item: str, value: Value
) -> tuple[str, Unit, int | None]:
    """With its unit, and the row that it stands in if it stands in one."""
    named = sql.columns_in(item, result.columns)
    is_worked = bool(re.search(r"(?i)\b(?:sum|total|avg|count)\b|[-+*/]", sql.bare(item)))
    numeric = [column for column in named if column.kind == "number"]
    if re.search(r"(?i)\b(?:sum|total|avg|max|min)\b|[-+]", sql.bare(item)):
        for column in numeric:
            column.check_units(result.rows)
    for column in [] if is_worked else named or result.columns:
        for row in (row for row in result.rows if column.values[row] == value):
            is_number = column.kind == "number"
            unit = unit_of(table, row, column) if is_number else Unit()
            return displayed(table, row, column) if is_number else column.cells[row], unit, row
    if not isinstance(value, int | float):
        return str(value), Unit(), None
    signs = sql.bare(item).lower()
    units = {column.unit(result.rows) for column in numeric if not column.is_years}
    unit = units.pop() if len(units) == 1 and not re.search(r"[*/]|count", signs) else Unit()
    unit = Unit("", "%") if "/" in signs and re.search(r"\b100\b", signs) else unit
    places = PLACES if re.search("/|avg", signs) else None
    return unit.spelt(float(f"{value:.15g}"), places), unit, None

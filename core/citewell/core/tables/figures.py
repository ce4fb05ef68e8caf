"""A result as it is said, with the cells that went into it."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import islice

from citewell.core.language import quantities
from citewell.core.language.quantities import Unit
from citewell.core.records.calculations import Calculation, UsedRow
from citewell.core.records.queries import Query
from citewell.core.tables.columns import Column
from citewell.core.tables.table import Table

PLACES = 2
_SHOWN_ROWS = 200
_UNSCALED = re.compile(r"per (?:\w+ )?share|\bEPS\b|\brates?\b|\bratio\b|\bprice\b", re.IGNORECASE)


@dataclass(frozen=True)
class Figure:
    """A calculated answer: its text, its working, and the cells that went into it."""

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

    query: Query | None = None
    label: str = ""
    reason: str = ""  # The sentence behind a yes or a no.
    obstacles: tuple[str, ...] = ()  # Why it mustn't be claimed as an answer.

    def calculation(self) -> Calculation:
        used, count = _UsedRows(self), len(self.cells)
        return Calculation(
            self.operation,
            self.expression,
            count,
            self.unit,
            tuple(c.name if c.is_from_layout else c.title for c in self.table.columns),
            tuple(islice(used, _SHOWN_ROWS)),
            _UsedRows(self, _SHOWN_ROWS) if count > _SHOWN_ROWS else (),
            self.label,
            self.query,
            self.table.name,
            tuple(id_ for id_, _ in self.table.documents),
        )


@dataclass(frozen=True)
class _UsedRows:
    """A figure's rows, which are made only if they are asked for, since there may be very many."""

    figure: Figure
    first: int = 0

    def __iter__(self) -> Iterator[UsedRow]:
        columns, rows = self.figure.table.columns, self.figure.table.rows
        for row, marked in islice(self.figure.cells.items(), self.first, None):
            places = tuple(n for n, column in enumerate(columns) if column in marked)
            yield UsedRow(rows[row].passage_id, tuple(c.cells[row] for c in columns), places)


@dataclass(frozen=True)
class Attempt:
    """What one method of answering made of one table. With unmatched words, it is only a guess."""

    method: str  # The name under which its confidence model is stored.
    figure: Figure | None
    unmatched: tuple[str, ...] = ()  # The question's words that it made no use of.
    fault: str = ""  # Why there is no figure, if the cause lies in the table.
    query: Query | None = None  # The best guess at one, even if it gave no figure.
    is_final: bool = False  # The fault lies in the table, so no other query would do better.
    matched: int = 0  # How many of the question's words the table accounts for.


def unit_of(table: Table, row: int, column: Column) -> Unit:
    """Find a cell's unit. A statement's scale doesn't apply to rates or amounts per share."""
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
    """Write a cell with the unit that its header or caption gives."""
    cell = column.cells[row]
    amount = quantities.amount(cell)
    word = unit_of(table, row, column).word if amount and not amount.unit else ""
    return f"{cell}{' ' * word[:1].isalpha()}{word}"

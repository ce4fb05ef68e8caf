"""A column's type, unit and values. Its cells settle together what none could alone."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Literal

from citewell.core.errors import CitewellError
from citewell.core.language import operations, quantities
from citewell.core.language.quantities import Amount, Unit
from citewell.core.records.documents import counted

Value = float | str | None
ColumnKind = Literal["number", "date", "text"]

_SAMPLE = 300
_TYPED_SHARE = 0.7
_BLANK = re.compile(r"[$€£ ]*[-–—]*[% ]*|n/?a|none|nil|null|\?", re.IGNORECASE)
_PLAIN = re.compile(r"-?\d{1,15}(?:\.\d{1,2})?")
_BRACKETED_UNIT = re.compile(r"[(\[](?:in )?([^\W\d_]{1,4}[²³]?(?:/\w+)?)[)\]]$")
_TIME = re.compile(r"year|season|date|period", re.IGNORECASE)
_AMOUNT = re.compile(
    r"[$€£¥\d]|amount|total|price|cost|sales|revenue|profit|budget|value|rent|pay|salary|fee|"
    r"quantity|units|count|points|number",
    re.IGNORECASE,
)
_PERCENT = re.compile(r"%|\bper ?cent", re.IGNORECASE)


class QueryError(CitewellError):
    """A query or some arithmetic gave no result."""


class MixedUnitsError(QueryError):
    pass


def is_blank(cell: str) -> bool:
    return bool(_BLANK.fullmatch(cell))


@dataclass(frozen=True, eq=False)
class Column:
    name: str  # Its own in its table, and never empty.
    title: str  # As the header gives it.
    cells: Sequence[str]
    stored: Sequence[Value]  # What a workbook holds behind each cell.
    table_unit: Unit
    table_mark: Callable[[], str | None]  # The decimal mark that its table's other columns show.
    is_added: bool = False  # It holds the rows' sections or blocks, and not cells of the file.

    @cached_property
    def distinct(self) -> list[str]:
        return [cell for cell in dict.fromkeys(self.cells) if cell]

    @cached_property
    def kind(self) -> ColumnKind:
        if self._has_serial_days:
            return "date"
        held = dict(zip(self.cells[:_SAMPLE], self.stored, strict=False))
        kinds = Counter(_kind(cell, held.get(cell)) for cell in self._sample)
        kind, count = (kinds.most_common(1) or [("text", 0)])[0]
        return kind if count >= _TYPED_SHARE * kinds.total() else "text"

    @cached_property
    def values(self) -> Sequence[Value]:
        """Numbers, ISO dates or text. None for a blank, and for a cell of another type."""
        if self.kind == "text":
            return [cell or None for cell in self.cells]
        if self.kind == "number":
            return self.numbers
        if self._has_serial_days:
            return list(map(quantities.serial_day, self.cells))
        pairs = list(zip(self.cells, self.stored, strict=True))
        unread = {cell for cell, held in pairs if not isinstance(held, str)}
        days = {cell: quantities.day(cell, month_first=self._is_month_first) for cell in unread}
        return [held if isinstance(held, str) else days[cell] for cell, held in pairs]

    @cached_property
    def numbers(self) -> Sequence[float | None]:
        """Whatever its type: a statement's column may hold amounts, rates and remarks."""
        mark, amounts = self._mark, self._amounts
        read = {cell: each.value(mark) for cell, each in amounts.items() if each}
        return [
            held
            if isinstance(held, float)
            else (read.get(cell) if cell in amounts or not cell else float(cell))
            for cell, held in zip(self.cells, self.stored, strict=True)
        ]

    @cached_property
    def is_years(self) -> bool:
        is_named = not self.title or bool(_TIME.search(self.title))
        years = [cell for cell in self._sample if operations.is_year(cell[:4])]
        is_shaped = len(years) >= _TYPED_SHARE * len(self._sample) > 0
        return self.kind == "number" and is_shaped and (is_named or not _AMOUNT.search(self.title))

    @cached_property
    def is_serial(self) -> bool:
        """It numbers its rows."""
        numbers = [number for number in self.numbers[:_SAMPLE] if number is not None]
        return len(numbers) > 3 and all(abs(b - a) == 1 for a, b in pairwise(numbers))

    def check_units(self, rows: Sequence[int]) -> None:
        """Pounds can't be added to euros, or compared with them."""
        units = self.units(rows)
        for part in ({u.currency for u in units}, {u.word.lower().rstrip("s.") for u in units}):
            if len(found := sorted(part - {""})) > 1:
                raise MixedUnitsError(
                    f"{self.name} mixes units ({', '.join(found[:4])}), so its amounts can't be "
                    "added up or compared. Ask about rows that share one."
                )

    def units(self, rows: Sequence[int]) -> set[Unit]:
        """Those that these cells show. Often only the first and last have a currency's sign."""
        found = filter(None, map(self._amounts.get, {self.cells[row] for row in rows}))
        return {Unit(each.currency, each.unit) for each in found} - {Unit()}

    def unit(self, rows: Sequence[int]) -> Unit:
        own = min(self.units(rows), default=Unit())
        if own.word == "%" or (_PERCENT.search(self.title) and not own.currency):
            return Unit("", "%")
        currency = own.currency or quantities.currency(self.title) or self.table_unit.currency
        bracketed = _BRACKETED_UNIT.search(self.title)
        named = bracketed[1] if bracketed and not quantities.currency(bracketed[1]) else ""
        word = own.word or quantities.scale(self.title) or named or self.table_unit.word
        return Unit(currency, word)

    def doubts(self, rows: Sequence[int]) -> list[str]:
        """What was assumed in reading these cells, or left out, in sentences."""
        unread = [self.cells[row] for row in rows if self.values[row] is None]
        unread = [cell for cell in unread if not is_blank(cell)]
        found = [
            f"Left out of {self.name}: {counted(len(unread), 'cell')} that can't be read as a "
            f"{self.kind}, such as “{cell}”."
            for cell in unread[:1]
        ]
        texts = (self.cells[row] for row in rows if self.stored[row] is None)
        if self.kind == "date" and not self._orders:
            found += [
                f"The dates in {self.name}, such as {cell}, were read with the day first. Write "
                "them as 2026-03-31 if the month comes first."
                for cell in [next(filter(_has_two_readings, texts), "")]
                if cell
            ]
        elif self.kind == "number" and not (self.marks or self.table_mark()):
            found += [
                f"The point in {self.name}, as in {cell}, was read as a decimal point. Remove it "
                "if it separates thousands."
                for cell in [next((c for c in texts if re.search(r"\d\.\d{3}\b", c)), "")]
                if cell
            ]
        return found

    @cached_property
    def marks(self) -> Counter[str]:
        """How many of its cells can have only a decimal point, or only a decimal comma."""
        amounts = filter(None, map(quantities.amount, self._sample))
        marks = Counter(min(found) for each in amounts if len(found := each.marks) == 1)
        if marks or len(self._sample) == len(self.distinct) or self.kind != "number":
            return marks
        amounts = filter(None, self._amounts.values())
        return Counter(min(found) for each in amounts if len(found := each.marks) == 1)

    @property
    def _mark(self) -> str:
        return self.marks.most_common(1)[0][0] if self.marks else self.table_mark() or "."

    @cached_property
    def _sample(self) -> list[str]:
        spread = self.distinct[:: len(self.distinct) // _SAMPLE + 1]
        return [cell for cell in spread if not is_blank(cell)]

    @cached_property
    def _amounts(self) -> dict[str, Amount | None]:
        """For the cells that `float` can't be left to read."""
        return {c: quantities.amount(c) for c in self.distinct if not _PLAIN.fullmatch(c)}

    @cached_property
    def _has_serial_days(self) -> bool:
        is_named = re.fullmatch(r"(?:\w+ )?date(?: of \w+)?", self.title, re.IGNORECASE)
        return bool(is_named and self._sample) and all(map(quantities.serial_day, self._sample))

    @cached_property
    def _orders(self) -> Counter[bool]:
        """How many of its dates can only have the month first, and how many only the day."""
        return Counter(
            first
            for cell in self.distinct
            for first in (True, False)
            if not cell[:4].isdigit()
            and quantities.day(cell, month_first=first)
            and not quantities.day(cell, month_first=not first)
        )

    @property
    def _is_month_first(self) -> bool:
        return self._orders[True] > self._orders[False]


def _kind(cell: str, held: Value) -> ColumnKind:
    if isinstance(held, str) or (held is None and _is_day(cell)):
        return "date"
    amount = quantities.amount(cell)
    is_code = len(cell) > 2 and cell.isdigit() and cell[0] == "0"
    return "number" if held is not None or (amount and amount.marks and not is_code) else "text"


def _is_day(cell: str) -> bool:
    return bool(quantities.day(cell) or quantities.day(cell, month_first=True))


def _has_two_readings(cell: str) -> bool:
    """With points, the day comes first wherever dates are written so."""
    return "." not in cell and quantities.day(cell) != quantities.day(cell, month_first=True)

"""A column's type, unit and values, which are judged from all of its cells together."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import filterfalse
from typing import Literal

from citewell.core.errors import RequestError
from citewell.core.language import money, operations, quantities
from citewell.core.language.quantities import Amount, Unit
from citewell.core.records.documents import counted

Value = float | str | None
ColumnKind = Literal["number", "date", "text"]

_SAMPLE = 300
_TYPED_SHARE = 0.7
_FEWEST_IN_ORDER = 6  # Six dates are in order by chance once in 360 times.
_BLANK = re.compile(r"[$€£ ]*[-–—]*[% ]*|n/?a|none|nil|null|\?", re.IGNORECASE)
_PLAIN = re.compile(r"-?\d{1,15}(?:\.\d{1,2})?")
_BRACKETED_UNIT = re.compile(r"[(\[](?:in )?([^\W\d_]{1,4}[²³]?(?:/\w+)?)[)\]]$")
_TIME = re.compile(r"year|season|date|period", re.IGNORECASE)
_AMOUNT = re.compile(
    r"[$€£¥\d]|amount|total|price|cost|sales|revenue|profit|budget|value|rent|pay|salary|fee|"
    r"quantity|units|count|points|number",
    re.IGNORECASE,
)
_SEASON = re.compile(r"\d{4}-\d\d")
_SIDES = ("cr", "dr")  # A book-keeper's marks for a credit and a debit.
_PERCENT = re.compile(r"%|\bper ?cent", re.IGNORECASE)


class QueryError(RequestError):
    """A query or some arithmetic gave no result."""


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
    is_from_layout: bool = False  # It holds the rows' sections or blocks, not the file's cells.
    swaps_day_and_month: bool = False  # Whether ambiguous dates get their less likely reading.

    @cached_property
    def distinct(self) -> list[str]:
        return list(filter(None, dict.fromkeys(self.cells)))

    @cached_property
    def kind(self) -> ColumnKind:
        if self._has_serial_days:
            return "date"
        if all(map(_is_season, self._sample)):
            return "text"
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
        days = {c: quantities.day(c, month_first=self.is_month_first) for c in ("", *self.distinct)}
        if not any(self.stored):
            return list(map(days.get, self.cells))
        pairs = zip(self.cells, self.stored, strict=True)
        return [held if isinstance(held, str) else days[cell] for cell, held in pairs]

    @cached_property
    def numbers(self) -> Sequence[float | None]:
        """Its cells as numbers, even in a column of text, since a statement's columns are mixed."""
        mark, amounts = self._mark, self._amounts
        if not (amounts or any(self.stored)) and all(self.cells):
            return list(map(float, self.cells))
        read = {cell: self._signed_and_scaled(each, mark) for cell, each in amounts.items() if each}
        return [
            held
            if isinstance(held, float)
            else (read.get(cell) if cell in amounts or not cell else float(cell))
            for cell, held in zip(self.cells, self.stored, strict=True)
        ]

    @cached_property
    def is_years(self) -> bool:
        is_named = not self.title or bool(_TIME.search(self.title))
        whole = (cell for cell in self._sample if not re.match(r"\d{4}[\d.,]", cell))
        years = [cell for cell in whole if operations.is_year(cell[:4])]
        is_shaped = len(years) >= _TYPED_SHARE * len(self._sample) > 0
        is_amount = _AMOUNT.search(self.title) or money.flow_named(operations.words(self.title))
        return self.kind == "number" and is_shaped and (is_named or not is_amount)

    @cached_property
    def shown_units(self) -> dict[str, Unit]:
        """The unit of each cell that shows one. Often only the first has a currency's sign."""
        found = (
            (cell, Unit(each.currency, "" if self._is_in_value(each.unit) else each.unit))
            for cell, each in self._amounts.items()
            if each
        )
        return {cell: unit for cell, unit in found if any(unit)}

    def units(self, rows: Sequence[int]) -> set[Unit]:
        return set(filter(None, map(self.shown_units.get, {self.cells[row] for row in rows})))

    @cached_property
    def credit_sign(self) -> int:
        """The sign that its credits have, if CR or DR marks any cell, and otherwise 0."""
        return 1 if "dr" in self._suffixes else -1 if "cr" in self._suffixes else 0

    def unit(self, rows: Sequence[int]) -> Unit:
        return self.completed(min(self.units(rows), default=Unit()))

    def completed(self, own: Unit) -> Unit:
        """Add what the header or the caption says to the unit that a cell shows."""
        if own.word == "%" or (_PERCENT.search(self.title) and not own.currency):
            return Unit("", "%")
        currency = own.currency or quantities.currency(self.title) or self.table_unit.currency
        bracketed = _BRACKETED_UNIT.search(self.title)
        named = bracketed[1] if bracketed and not quantities.currency(bracketed[1]) else ""
        word = own.word or quantities.scale(self.title) or named or self.table_unit.word
        return Unit(currency, word)

    def doubts(self, rows: Sequence[int]) -> list[str]:
        """Say what was assumed in reading these cells, and which of them were left out."""
        values = self.values
        unread = [self.cells[row] for row in rows if values[row] is None and self.cells[row]]
        unread = [cell for cell in unread if not is_blank(cell)]
        found = [
            f"Left out of {self.name}: {counted(len(unread), 'cell')} that can't be read as a "
            f"{self.kind}, such as “{cell}”."
            for cell in unread[:1]
        ]
        texts = (self.cells[row] for row in rows if self.stored[row] is None)
        if self._unproven_date:
            found.append(
                f"The dates in {self.name}, such as {self._unproven_date}, were read with the "
                f"{'month' if self.is_month_first else 'day'} first."
            )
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
        """The reading of each cell that is more than a plain number."""
        return {c: quantities.amount(c) for c in filterfalse(_PLAIN.fullmatch, self.distinct)}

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

    @cached_property
    def is_month_first(self) -> bool:
        """Whether 03/04 is read as 4 March. With no evidence, the day is taken to come first."""
        is_likelier = self._orders[True] > self._orders[False] or self._sorted_readings == {True}
        return is_likelier != bool(self.swaps_day_and_month and self.ambiguous_date)

    @cached_property
    def ambiguous_date(self) -> str:
        """A date that could have the day or the month first, if the column doesn't show which.

        It shows which by a day over 12, or by having many dates that only one reading sorts.
        """
        is_shown = len(self._sorted_readings) == 1 and len(self.distinct) >= _FEWEST_IN_ORDER
        return "" if is_shown else self._unproven_date

    @cached_property
    def _unproven_date(self) -> str:
        """A date with two readings, unless the other dates rule one of those readings out."""
        if self.kind != "date" or len(self._orders) == 1:
            return ""
        if not any(map(_has_two_readings, self.distinct)):  # This spares a pass over every row.
            return ""
        typed = (cell for cell, held in zip(self.cells, self.stored, strict=True) if held is None)
        return next(filter(_has_two_readings, dict.fromkeys(typed)), "")

    @cached_property
    def _sorted_readings(self) -> set[bool]:
        """The readings that leave the dates in order, where True puts the month first."""

        def is_sorted(month_first: bool) -> bool:
            read = (quantities.day(c, month_first=month_first) for c in self.distinct[:_SAMPLE])
            days = list(filter(None, read))
            return sorted(days) in (days, days[::-1])

        return set() if self._orders else set(filter(is_sorted, (True, False)))

    @cached_property
    def _suffixes(self) -> set[str]:
        return {each.unit.lower().rstrip(".") for each in self._amounts.values() if each}

    @cached_property
    def _multipliers(self) -> dict[str, int]:
        """What each suffix multiplies by, in a column that mixes them, such as "750, 1.5k, 2m"."""
        named = {s: quantities.SHORT_SCALES.get(s, s) for s in self._suffixes}
        found = {s: quantities.SCALES[n] for s, n in named.items() if n in quantities.SCALES}
        is_mixed = len(set(found.values())) > 1 or "k" in found
        return found if is_mixed else {}

    def _is_in_value(self, suffix: str) -> bool:
        return suffix.lower().rstrip(".") in (*_SIDES, *self._multipliers)

    def _signed_and_scaled(self, amount: Amount, mark: str) -> float | None:
        value, suffix = amount.value(mark), amount.unit.lower().rstrip(".")
        if value is not None and suffix in _SIDES:
            return abs(value) * (self.credit_sign if suffix == "cr" else -self.credit_sign)
        if value is not None and suffix in self._multipliers:
            return float(quantities.exact(value) * self._multipliers[suffix])
        return value


def _kind(cell: str, held: Value) -> ColumnKind:
    if isinstance(held, str) or (held is None and is_day(cell)):
        return "date"
    amount = quantities.amount(cell)
    is_code = len(cell) > 2 and cell.isdigit() and cell[0] == "0"
    is_code |= bool(re.fullmatch(r"\d{1,3}[A-E]", cell))  # Flat 2B has no unit.
    return "number" if held is not None or (amount and amount.marks and not is_code) else "text"


def is_day(cell: str) -> bool:
    return bool(quantities.day(cell) or quantities.day(cell, month_first=True))


def _is_season(cell: str) -> bool:
    """Whether it is a pair of years, as 2009-10 is."""
    return bool(_SEASON.fullmatch(cell)) and int(cell[5:]) == (int(cell[2:4]) + 1) % 100


def _has_two_readings(cell: str) -> bool:
    """Whether a date is like 03/04/2026. Wherever 03.04.2026 is written, the day comes first."""
    if "." in cell or cell[:4].isdigit():
        return False
    return quantities.day(cell) != quantities.day(cell, month_first=True)

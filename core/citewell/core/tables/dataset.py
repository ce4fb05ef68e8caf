"""A table made ready to calculate over: entries only, and columns that say what they mean."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import pairwise

from citewell.core.language import money
from citewell.core.language.money import Flow
from citewell.core.language.quantities import Unit
from citewell.core.records.queries import Role
from citewell.core.tables import derived, levels, roles, unpivoting
from citewell.core.tables.columns import QueryError
from citewell.core.tables.fields import Field
from citewell.core.tables.table import Table

_SAMPLE = 200


@dataclass(frozen=True, eq=False)
class Dataset:
    printed: Table  # As its file has it, with the totals still in.
    corrections: Mapping[str, Role] = field(default_factory=dict)  # By the column's name.
    is_in_prose: bool = False  # It stands in a document that is mostly prose.
    _keys: dict[Field, tuple[Field, ...]] = field(default_factory=dict, init=False)

    @property
    def name(self) -> str:
        return self.printed.name

    @cached_property
    def table(self) -> Table:
        """The entries, one to a row. Rows are numbered as they stand here."""
        entries = [row for row in self.printed.rows if not row.restates]
        is_whole = len(entries) == len(self.printed.rows) or not entries
        return unpivoting.unpivoted(
            self.printed if is_whole else replace(self.printed, rows=entries)
        )

    @property
    def is_unpivoted(self) -> bool:
        """Whether the file has months across the top, which have been turned into rows."""
        return self.table.header != self.printed.header

    @cached_property
    def fields(self) -> list[Field]:
        own = roles.fields(self.table, self.corrections)
        return derived.completed(own, self.table.context)

    @cached_property
    def with_day_and_month_swapped(self) -> "Dataset":
        """The same table, with the other reading of any dates that are ambiguous."""
        return replace(self, printed=replace(self.printed, swaps_day_and_month=True))

    def having(self, *wanted: Role) -> list[Field]:
        return [each for each in self.fields if each.role in wanted]

    def field(self, name: str) -> Field:
        """Find a column by its name, in any letter case. Raises QueryError."""
        for each in self.fields:
            if each.name.casefold() == name.casefold():
                return each
        names = ", ".join(each.name for each in self.fields[:30])
        raise QueryError(f"{self.name} has no column called “{name}”. Its columns are {names}.")

    @cached_property
    def sides(self) -> dict[Flow, Field]:
        """The columns of money in and of money out, if money moves both ways."""
        found = {each.flow: each for each in self.fields if each.flow}
        return found if len(found) == 2 and self.net else {}

    @cached_property
    def net(self) -> Field | None:
        return next((f for f in self.fields if f.sources and f.name.startswith(derived.NET)), None)

    @cached_property
    def time(self) -> Field | None:
        """The column that says when each entry happened: the first with the fullest dates."""
        dated = self.having("date")
        return max(dated, key=lambda each: len("".join(each.distinct[:1])), default=None)

    @property
    def is_dated(self) -> bool:
        """Whether its entries have days or months, and not just years."""
        return bool(self.time and self.time.column.kind == "date")

    @property
    def is_ledger(self) -> bool:
        """Whether its entries are dated amounts of money."""
        return self.is_dated and any(each.is_money for each in self.fields)

    @cached_property
    def chronology(self) -> Callable[[int], tuple[str, int]]:
        """A key that puts rows in the order of time, even if the file has the latest first."""
        days = self.time.texts if self.time else ()
        if not days or max(self.time.distinct if self.time else [""]) < "1":
            return lambda row: ("", row)
        return lambda row: (days[row] or "", -row if self.is_latest_first else row)

    @cached_property
    def is_latest_first(self) -> bool:
        days = filter(None, self.time.texts[:_SAMPLE] if self.time else ())
        return sum((a > b) - (a < b) for a, b in pairwise(days)) > 0

    def series_keys(self, level: Field) -> tuple[Field, ...]:
        """Find the columns that say whose level a row gives. One series has none."""
        if level not in self._keys:
            own = next((f for f in self.fields if f.column is level.columns[0]), level)
            self._keys[level] = levels.series_keys(own, self.fields, self.time)
        return self._keys[level]

    def is_meter(self, level: Field) -> bool:
        """Whether a level only ever counts up, so that what was used is how far it has moved."""
        if level.role != "level" or level.is_money or level.words & levels.HELD:
            return False
        keys, latest = self.series_keys(level), dict[object, float]()
        for row in sorted(range(min(len(level.numbers), _SAMPLE)), key=self.chronology):
            if (number := level.numbers[row]) is not None:
                series = tuple(key.values[row] for key in keys)
                if number < latest.get(series, number):
                    return False
                latest[series] = number
        return True

    def unit_field(self, measure: Field) -> Field | None:
        """Find the column that gives each of a measure's rows its own currency or unit."""
        found = self.having("currency", "unit")
        if not (found and measure.is_measure):
            return None
        if own := [each for each in found if each.column is measure.column]:
            return own[0]
        unit = measure.column.unit(range(min(len(self.table.rows), _SAMPLE)))
        has_money = any(each.is_money for each in self.fields)
        is_priced = (measure.is_money or not has_money) and not unit.currency and unit.word != "%"
        wanted = ["currency"] * is_priced + ["unit"] * (not measure.is_money and not unit.word)
        return next((each for each in found if each.role in wanted and not each.derive), None)

    def by_unit(self, measure: Field, rows: Sequence[int]) -> dict[Unit, Sequence[int]]:
        """Part rows by their currency or unit, since those can't be added up or compared."""
        column = measure.column
        if (giver := self.unit_field(measure)) is None:
            usual = min(set(column.shown_units.values()), default=Unit())
            unit = column.completed(usual) if measure.is_measure else Unit()
            return {unit._replace(currency=_as_sign(unit.currency)): rows}
        parts: dict[str | None, list[int]] = {}
        for row in rows:
            parts.setdefault(giver.texts[row], []).append(row)
        scale = column.table_unit.word
        return {
            Unit(text or "", scale) if giver.role == "currency" else Unit("", text or ""): own
            for text, own in parts.items()
        }


def _as_sign(currency: str) -> str:
    return money.sign(currency) if currency.isalpha() else currency

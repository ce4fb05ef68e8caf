"""A column with its meaning. Some are the file's own, and some are worked out from those."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import cast

from citewell.core.language import money, operations
from citewell.core.language.money import Flow
from citewell.core.records.queries import Role
from citewell.core.tables.columns import Column, ColumnKind, Value

MEASURES: tuple[Role, ...] = ("amount", "level", "rate")
YES = frozenset({"yes", "y", "true", "1", "x", "✓", "✔", "ja", "oui"})
NO = frozenset({"no", "n", "false", "0", "", "-", "–", "✗", "nein", "non"})


@dataclass(frozen=True, eq=False)
class Field:
    name: str
    role: Role
    column: Column  # The file's column that it is, or that gives it its unit.
    is_money: bool = False
    flow: Flow | None = None  # Which way its amounts move, if the table says.
    sources: tuple[Column, ...] = ()  # What it is worked out from, if it isn't the file's own.
    derive: Callable[[], Sequence[Value]] | None = None
    assumption: str = ""  # What had to be assumed in working it out.

    @property
    def is_measure(self) -> bool:
        return self.role in MEASURES

    @property
    def is_product(self) -> bool:
        """Whether it is a quantity times its price."""
        return len(self.sources) == 2 and self.name == " × ".join(c.name for c in self.sources)

    @property
    def columns(self) -> tuple[Column, ...]:
        return self.sources or (self.column,)

    @cached_property
    def words(self) -> frozenset[str]:
        """The telling words of its name."""
        return (
            frozenset(operations.words(self.name if self.sources else self.column.title))
            - operations.STOP
        )

    @cached_property
    def kind(self) -> ColumnKind:
        if self.is_measure or (self.role == "identifier" and self.column.kind == "number"):
            return "number"
        return "date" if self.role == "date" else "text"

    @cached_property
    def values(self) -> Sequence[Value]:
        """Numbers, ISO dates or text, with None for a blank.

        Names that differ only in case have one spelling, and a flag is "yes" or "no".
        """
        if self.derive:
            return self.derive()
        if self.kind == "number":
            return self.column.numbers
        if self.role == "date" and self.column.kind == "date":
            return self.column.values
        return list(map(self._spellings.get, self.column.cells))

    @cached_property
    def numbers(self) -> Sequence[float | None]:
        return cast("Sequence[float | None]", self.values) if self.kind == "number" else ()

    @cached_property
    def texts(self) -> Sequence[str | None]:
        return cast("Sequence[str | None]", self.values) if self.kind != "number" else ()

    @cached_property
    def distinct(self) -> list[str]:
        """Its different texts or dates, in the order that they first appear."""
        is_spelt = self.kind == "text" and not self.derive and self.role != "flag"
        return list(
            filter(None, dict.fromkeys(self._spellings.values() if is_spelt else self.texts))
        )

    @cached_property
    def _spellings(self) -> dict[str, str | None]:
        cells = self.column.distinct
        if self.role == "flag":
            return {c: "no" if c.casefold() in NO else "yes" for c in ("", *cells)}
        if self.role == "date":
            return {cell: cell[:4] for cell in cells if operations.is_year(cell[:4])}
        if self.role == "currency":
            return {cell: money.sign(cell) for cell in cells}
        first: dict[str, str] = {}
        return {cell: first.setdefault(cell.casefold(), cell) for cell in cells}

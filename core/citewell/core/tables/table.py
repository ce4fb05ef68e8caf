"""A table as it is printed, with its person's edits and without what they hid."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from operator import attrgetter, itemgetter
from typing import TypeVar

from msgspec import Struct

from citewell.core.language import operations, quantities
from citewell.core.language.quantities import Unit
from citewell.core.tables.columns import Column, Value

Cell = TypeVar("Cell")


class Row(Struct, gc=False):
    """One row. It is hidden from the garbage collector, which is slow over a large table."""

    passage_id: int
    cells: tuple[str, ...]
    stored: tuple[Value, ...]
    start: int  # Its half-open range in the passage's text.
    end: int
    block: str = ""  # What tells its sheet or file from others of the same table.
    section: str = ""  # The label that stands alone on a line above it.
    restates: bool = False  # It is a total or a balance of other rows, and no entry of its own.
    is_ragged: bool = False  # Its cells don't line up with the header.


@dataclass(frozen=True, eq=False)
class Table:
    header: tuple[str, ...]  # Empty if it has none.
    rows: Sequence[Row]
    caption: str = ""  # Its headings, and the prose that leads up to it.
    scale: str = ""
    notices: tuple[str, ...] = ()  # What is missing from it, or was assumed.
    documents: tuple[tuple[int, str], ...] = ()  # The id and name of each file that it comes from.
    label: str = ""  # What tells it from the other tables of its file, such as its sheet's name.
    swaps_day_and_month: bool = False  # Whether ambiguous dates get their less likely reading.

    @property
    def name(self) -> str:
        return " / ".join(filter(None, [*(name for _, name in self.documents[:1]), self.label]))

    @cached_property
    def columns(self) -> list[Column]:
        """The columns that have any cell, and then one each for the rows' sections and blocks."""
        blank = (None,) * len(self.rows)
        stored = dict(enumerate(transposed([row.stored for row in self.rows], None)))
        titles = dict(enumerate(self.header))
        found: list[tuple[str, str, Sequence[str], Sequence[Value]]] = [
            (titles.get(n) or f"Column {n + 1}", titles.get(n, ""), each, stored.get(n, blank))
            for n, each in enumerate(transposed([row.cells for row in self.rows], ""))
        ]
        for name in ("Section", "Block"):
            found.append((name, "", list(map(attrgetter(name.lower()), self.rows)), blank))
        corner = "".join(self.header[:1]) if quantities.scale("".join(self.header[:1])) else ""
        unit, taken, columns = Unit(quantities.currency(corner), self.scale), set[str](), []
        for name, title, texts, held in (each for each in found if any(each[2])):
            names = (f"{name} {n}" if n > 1 else name for n in range(1, len(found) + 2))
            own = next(each for each in names if each.lower() not in taken)
            taken.add(own.lower())
            is_from_layout = not title and name in ("Section", "Block")
            given = own, title, texts, held, unit
            columns.append(
                Column(*given, lambda: self._mark, is_from_layout, self.swaps_day_and_month)
            )
        return columns

    @cached_property
    def passage_ids(self) -> set[int]:
        return set(map(attrgetter("passage_id"), self.rows))

    @cached_property
    def context(self) -> frozenset[str]:
        """The words that are true of every row."""
        names = [set(operations.words(name)) for _, name in self.documents] or [set()]
        return frozenset(operations.words(self.caption)).union(set.intersection(*names))

    @cached_property
    def _mark(self) -> str | None:
        marks = sum((c.marks for c in self.columns if c.kind == "number"), Counter[str]())
        return marks.most_common(1)[0][0] if marks else None


def transposed(rows: Sequence[tuple[Cell, ...]], blank: Cell) -> list[Sequence[Cell]]:
    """Turn rows into columns. `zip` would make an iterator for each of a large table's rows."""
    widths = set(map(len, rows))
    width = max(widths, default=0)
    whole = rows if len(widths) == 1 else [row + (blank,) * (width - len(row)) for row in rows]
    return [list(map(itemgetter(n), whole)) for n in range(width)]

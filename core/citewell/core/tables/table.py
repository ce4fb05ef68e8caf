"""A table as it now stands, with its person's edits and without what they hid."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import zip_longest

from citewell.core.language import operations, quantities
from citewell.core.language.quantities import Unit
from citewell.core.tables.columns import Column, Value

_NAMES_A_CODE = re.compile(r"(?:\b(?:id|code|zip|phone|ref|no\.?)|^#)$", re.IGNORECASE)


@dataclass(slots=True)
class Row:
    passage_id: int
    cells: tuple[str, ...]
    stored: tuple[Value, ...]
    start: int  # Its half-open range in the passage's text.
    end: int
    block: str = ""  # What tells its block from others with the same header.
    section: str = ""  # The label that stands alone on a line above it.
    is_total: bool = False  # It sums up other rows.


@dataclass(frozen=True, eq=False)
class Table:
    header: tuple[str, ...]  # Empty if it has none.
    rows: Sequence[Row]
    caption: str = ""  # Its headings, and the prose that leads up to it.
    scale: str = ""
    notices: tuple[str, ...] = ()  # What is missing from it.
    document: str = ""

    @cached_property
    def columns(self) -> list[Column]:
        """Those with any cell, and then one each for the rows' sections and blocks."""
        blank = (None,) * len(self.rows)
        cells = zip_longest(*(row.cells for row in self.rows), fillvalue="")
        stored = dict(enumerate(zip_longest(*(row.stored for row in self.rows))))
        titles = dict(enumerate(self.header))
        found: list[tuple[str, str, Sequence[str], Sequence[Value]]] = [
            (titles.get(n) or f"Column {n + 1}", titles.get(n, ""), each, stored.get(n, blank))
            for n, each in enumerate(cells)
        ]
        found.append(("Section", "", [row.section for row in self.rows], blank))
        found.append(("Block", "", [row.block for row in self.rows], blank))
        corner = "".join(self.header[:1]) if quantities.scale("".join(self.header[:1])) else ""
        unit, taken, columns = Unit(quantities.currency(corner), self.scale), set[str](), []
        for name, title, texts, held in (each for each in found if any(each[2])):
            names = (f"{name} {n}" if n > 1 else name for n in range(1, len(found) + 2))
            own = next(each for each in names if each.lower() not in taken)
            taken.add(own.lower())
            is_added = not title and name in ("Section", "Block")
            columns.append(Column(own, title, texts, held, unit, lambda: self._mark, is_added))
        return columns

    @cached_property
    def records(self) -> list[int]:
        """The rows that may be added up or counted."""
        return [number for number, row in enumerate(self.rows) if not row.is_total]

    @cached_property
    def passage_ids(self) -> set[int]:
        return {row.passage_id for row in self.rows}

    @cached_property
    def measures(self) -> list[Column]:
        """The columns that it makes sense to add up."""
        numeric = (c for c in self.columns if c.kind == "number" and not c.is_years)
        return [c for c in numeric if not _NAMES_A_CODE.search(c.title)]

    @cached_property
    def context(self) -> frozenset[str]:
        """The words that are true of every row."""
        return frozenset(operations.words(f"{self.document} {self.caption}"))

    @cached_property
    def _mark(self) -> str | None:
        marks = sum((c.marks for c in self.columns if c.kind == "number"), Counter[str]())
        return marks.most_common(1)[0][0] if marks else None

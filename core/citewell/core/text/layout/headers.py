"""A printed table's header, and which of its names each cell of a row stands under."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from citewell.core.records.documents import TableRow, storable
from citewell.core.text.layout.fragments import Fragment, Line
from citewell.core.text.scripts import joint
from citewell.core.text.tables import looks_like_header, row_text

_LONGEST_NAME = 8  # In words, as is the next.
_LONGEST_VALUE = 12


@dataclass(frozen=True, slots=True)
class Header:
    names: Sequence[Fragment]

    def fits(self, row: Line) -> bool:
        """Whether the row belongs to this table, which may have begun on an earlier page."""
        count = len(cells(row))
        return abs(count - len(self.names)) <= 1 and len(self._named(row)) >= max(2, count - 1)

    def is_like(self, row: Line) -> bool:
        """Whether the row is this header again, or another in the same bold type."""
        return cells(row)[0].text == self.names[0].text or all(each.bold for each in row)

    def reading(self, row: Line) -> str:
        """The row as "name: value" pairs. Long cells explain themselves, and are left out."""
        named = [pair for pair in self._named(row) if len(pair[1].split()) <= _LONGEST_VALUE]
        return row_text(named) if len(named) > 1 else ""

    def row(self, row: Line, *, opens: bool) -> TableRow:
        """Its first column is for a label that stands under no name."""
        under: dict[Fragment | None, list[str]] = {name: [] for name in (None, *self.names)}
        for place, cell in enumerate(cells(row)):
            if (name := self._name_over(cell)) or place == 0:
                under[name].append(cell.text)
        names = (name.text if name else "" for name in under)
        texts = map(" ".join, under.values())
        return TableRow(tuple(map(storable, names)), tuple(map(storable, texts)), opens=opens)

    def _named(self, row: Line) -> list[tuple[str, str]]:
        """Only where one name and one cell go together: a wrong name is worse than none."""
        placed = [(self._name_over(cell), cell) for cell in cells(row)]
        used = [name for name, _ in placed]
        return [(name.text, cell.text) for name, cell in placed if name and used.count(name) == 1]

    def _name_over(self, cell: Fragment) -> Fragment | None:
        over = [name for name in self.names if name.gap_to(cell) < 0]
        if over:
            return over[0] if len(over) == 1 else None
        # Names are often centred over values that are not.
        nearest = min(self.names, key=cell.gap_to)
        is_row_label = cell.right < self.names[0].left and nearest.text[0].isdigit()
        return None if is_row_label else nearest


def tables(rows: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Part a run of rows wherever the space between two is far more than usual."""
    gaps = [b[0].top - max(each.bottom for each in a) for a, b in pairwise(rows)]
    wide = max(2.5 * median(gaps or [0]), 1.5 * rows[0][0].size)
    starts = [index for index, gap in enumerate(gaps, start=1) if gap > wide]
    return (rows[start:end] for start, end in pairwise([0, *starts, len(rows)]))


def find_header(rows: Sequence[Line]) -> int | None:
    """The place of the header among a table's rows, if it has one."""
    table = [cells(row) for row in rows]
    widest = max(map(len, table))
    top = next(index for index, row in enumerate(table) if len(row) > 0.6 * widest)
    names = [name.text for name in table[top]]
    is_terse = all(len(name.split()) <= _LONGEST_NAME and name[-1] != ":" for name in names)
    is_table = len(rows) > top + 1 and (widest > 2 or all(name.bold for name in table[top]))
    is_contents = names[-1].lower() == "page"
    return top if is_table and is_terse and not is_contents and looks_like_header(names) else None


def cells(row: Line) -> list[Fragment]:
    """One fragment for each cell, however many lines it has."""
    found: list[Fragment] = []
    for line in row:
        if found and found[-1].gap_to(line) < 0 and not found[-1].is_level_with(line):
            cell = found.pop()
            line = replace(
                line,
                text=cell.text + joint(cell.text, line.text) + line.text,
                left=min(cell.left, line.left),
                right=max(cell.right, line.right),
            )
        found.append(line)
    return found

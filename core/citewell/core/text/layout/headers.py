"""A printed table's header, and which of its names each cell of a row stands under."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from citewell.core.records.documents import Box, TableRow, storable
from citewell.core.text.layout.fragments import Cell, Fragment, Line
from citewell.core.text.scripts import joint
from citewell.core.text.tables import looks_like_header, row_text

_LONGEST_NAME = 8  # In words, as is the next.
_LONGEST_VALUE = 12


@dataclass(frozen=True, slots=True)
class Header:
    names: Sequence[Fragment]
    labels_end: float = -math.inf  # A cell that ends before this is in a column with no name.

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
        first = cells(row)[0]
        has_label = first.right < self.labels_end or (first.cell and not self._name_over(first))
        return row_text(named) if len(named) > (0 if has_label else 1) else ""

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
        over = [name for name in self.names if name.gap_to(cell) < -_touch(name, cell)]
        if over or (cell.cell and self.names[0].cell) or cell.right < self.labels_end:
            return over[0] if len(over) == 1 else None
        # Names are often centred over values that are not.
        nearest = min(self.names, key=cell.gap_to)
        is_row_label = cell.right < self.names[0].left and nearest.text[0].isdigit()
        return None if is_row_label else nearest


def _touch(name: Fragment, cell: Fragment) -> float:
    """Return how far a name and a cell may overlap and still be in different columns.

    A table's rules may move a little on the next page.
    """
    return min(name.width, cell.width) / 4 if name.cell and cell.cell else 0


def tables(rows: Sequence[Line]) -> Iterator[Sequence[Line]]:
    """Split a run of rows into tables, where the ruled frame changes or a gap is unusually wide."""
    gaps = [min(each.top for each in b) - max(each.bottom for each in a) for a, b in pairwise(rows)]
    wide = max(2.5 * median(gaps or [0]), 1.5 * rows[0][0].size)
    starts = [
        index
        for index, (gap, (a, b)) in enumerate(zip(gaps, pairwise(rows), strict=True), start=1)
        if (_are_apart(a[0].cell, b[0].cell, a[0].size) if a[0].cell and b[0].cell else gap > wide)
    ]
    return (rows[start:end] for start, end in pairwise([0, *starts, len(rows)]))


def _are_apart(upper: Cell, lower: Cell, size: float) -> bool:
    """Whether two cells are in different tables.

    A header may be ruled differently from its body, but then their two frames meet.
    """
    a, b = upper.table, lower.table
    return a != b and max(abs(a[0] - b[0]), abs(a[2] - b[2]), b[1] - a[3]) > size / 2


def find_header(rows: Sequence[Line]) -> tuple[int, Header] | None:
    """Return the index of the header's last row and the header, if the table has one."""
    table = [cells(row) for row in rows]
    widest = max(map(len, table))
    top = next(index for index, row in enumerate(table) if len(row) > 0.6 * widest)
    if top + 2 < len(table) and _has_subheadings(table[top], table[top + 1]):
        top += 1
    names = [name.text for name in table[top]]
    is_terse = all(len(name.split()) <= _LONGEST_NAME and name[-1] != ":" for name in names)
    is_table = len(rows) > top + 1 and (widest > 2 or all(name.bold for name in table[top]))
    is_contents = names[-1].lower() == "page"
    if not (is_table and is_terse and not is_contents and looks_like_header(names)):
        return None
    full = table[top]
    for index in range(top, 0, -1):
        if not _has_subheadings(table[index - 1], table[index]):
            break
        full = _under_groups(table[index - 1], full)
    return top, Header(full, _labels_end(full, table[top + 1 :]))


def cells(row: Line) -> list[Fragment]:
    """Join a row's fragments into one for each cell. A ruled cell is widened to its rules."""
    found: list[Fragment] = []
    for line in row:
        if found and _is_same_cell(found[-1], line):
            cell = found.pop()
            line = replace(
                line,
                text=cell.text + joint(cell.text, line.text) + line.text,
                left=min(cell.left, line.left),
                right=max(cell.right, line.right),
            )
        found.append(line)
    return [replace(f, left=f.cell.left, right=f.cell.right) if f.cell else f for f in found]


def _is_same_cell(above: Fragment, line: Fragment) -> bool:
    if above.cell or line.cell:
        return above.cell == line.cell
    return above.gap_to(line) < 0 and not above.is_level_with(line)


def ruled_table(row: Line) -> Box | None:
    """The edges of the ruled table that the row is in, if it is in one."""
    return row[0].cell.table if row[0].cell else None


def _has_subheadings(upper: Line, lower: Line) -> bool:
    """Whether a ruled row has a name over several columns, each of which the next row names."""
    if not upper[0].cell or ruled_table(upper) != ruled_table(lower):
        return False
    is_grouped = any(sum(_is_under(each, name) for each in lower) > 1 for name in upper)
    return (
        is_grouped
        and len(upper) > 1 - _has_blank_start(upper)
        and looks_like_header([f.text for f in lower])
    )


def _has_blank_start(row: Line) -> bool:
    return bool(row[0].cell and row[0].cell.left > row[0].cell.table[0])


def _is_under(cell: Fragment, name: Fragment) -> bool:
    return name.left < cell.centre < name.right


def _under_groups(upper: Line, names: Line) -> list[Fragment]:
    """Put each group's name before those under it, as in "2025 Sales". One with none stays."""
    stacked = [each for each in upper if not any(_is_under(name, each) for name in names)]
    for name in names:
        groups = (f.text for f in upper if _is_under(name, f) and f.text != name.text)
        stacked.append(replace(name, text=" ".join((*groups, name.text))))
    return sorted(stacked, key=lambda each: each.left)


def _labels_end(names: Line, body: Sequence[Line]) -> float:
    """Where a first column ends that has no name, as when the corner of a table is blank.

    There is one if a row has a cell to the left of the names, and another under the first of them.
    """
    first = min(names, key=lambda name: name.left)
    labels = [row for row in body if row[0].right < first.left]
    rivals = (row[1] for row in labels if len(row) > 1)
    is_taken = any(min(names, key=cell.gap_to) is first for cell in rivals)
    return first.left if is_taken else -math.inf

"""Which sheets, blocks and files with one header continue each other, and so are one table.

Twelve monthly statements do. A copy doesn't, and nor does a budget beside the actual figures.
"""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import PurePath

from msgspec import structs

from citewell.core.language import money, periods, quantities
from citewell.core.language.operations import is_number
from citewell.core.records.documents import counted
from citewell.core.tables.table import Row, Table

Key = tuple[str, ...]

_MOST_TRIED = 12  # How many of the latest tables a part is compared with, which keeps time linear.


@dataclass(frozen=True, eq=False)
class _Part:
    table: Table
    label: str  # Its sheet's name, its caption or its file's name.

    @cached_property
    def period(self) -> str:
        """The period that its label names, as that would be written in a cell."""
        found = periods.find(self.label.replace("_", " "))
        if len(found) == 1 and found[0].first == found[0].last:
            return periods.spelt(found[0].first)
        return self.label if found else ""

    @cached_property
    def subject(self) -> frozenset[str]:
        """The words of its label that say what it is, and not when."""
        untimed = periods.words_without_times(self.label.replace("_", " "))
        return frozenset(word for word in untimed if not is_number(word))

    @cached_property
    def days(self) -> Sequence[str]:
        """Each row's date, with "" for none. It is empty if the table has no full dates."""
        column = next((c for c in self.table.columns if c.kind == "date"), None)
        found = [str(value or "") for value in column.values] if column else []
        return found if max(found, default="") > f"{quantities.NO_YEAR}-99" else []

    @cached_property
    def keys(self) -> list[Key]:
        """What each entry is about: its cells without their figures."""
        texts = [c.cells for c in self.table.columns if c.kind != "number" and not c.is_from_layout]
        keys = zip(*texts or [self.table.columns[0].cells], strict=True)
        return [key for key, row in zip(keys, self.table.rows, strict=True) if not row.restates]


class _Series:
    """Parts that continue each other. It remembers what they hold, to compare the next with."""

    def __init__(self, first: _Part) -> None:
        self.parts: list[tuple[_Part, Sequence[Row]]] = []
        self.repeats = 0
        self._first = first
        self._periods, self._keys, self._cells = set[str](), set[Key](), Counter[Key]()
        self._last_day = ""
        self._add(first, first.table.rows)

    def take_block(self, part: _Part) -> bool:
        """Take another block of the same file, unless it is a copy or an alternative."""
        if money.PLANS & part.subject != money.PLANS & self._first.subject:
            return False
        is_new = 2 * sum(key in self._keys for key in part.keys) < len(part.keys)
        is_copy = len(part.keys) > 1 and all(row.cells in self._cells for row in part.table.rows)
        is_next_page = part.label == self.parts[-1][0].label and not is_copy
        if is_taken := is_new or is_next_page or self._is_next_period(part):
            self._add(part, part.table.rows)
        return is_taken

    def take_file(self, part: _Part) -> bool:
        """Take a file of the same name but for its period. Rows that both have are taken once."""
        if part.subject != self._first.subject or part.table.label != self._first.table.label:
            return False
        rows = part.table.rows
        if part.days:
            pairs = zip(rows, part.days, strict=True)
            early = [(r, day) for r, day in pairs if "" < day <= self._last_day and not r.restates]
            left, repeated = Counter({r.cells: self._cells[r.cells] for r, _ in early}), set()
            for row in (row for row, _ in early if left[row.cells]):
                left[row.cells] -= 1
                repeated.add(id(row))
            is_later = all(id(row) in repeated or day == self._last_day for row, day in early)
            is_apart = self._is_next_period(part) and self._keys.isdisjoint(part.keys)
            if len(repeated) == len(part.keys) or not (is_later or is_apart):
                return False
            rows, self.repeats = (
                [r for r in rows if id(r) not in repeated],
                self.repeats + len(repeated),
            )
        elif not self._is_next_period(part):
            return False
        self._add(part, rows)
        return True

    def _is_next_period(self, part: _Part) -> bool:
        is_alike = part.subject == self._first.subject and bool(part.period and self._first.period)
        return is_alike and part.period not in self._periods

    def _add(self, part: _Part, rows: Sequence[Row]) -> None:
        self.parts.append((part, rows))
        self._periods.add(part.period)
        self._keys.update(part.keys)
        self._cells.update(row.cells for row in rows)
        self._last_day = max([self._last_day, *part.days])


def within_a_file(blocks: Sequence[Table]) -> list[Table]:
    """Join blocks with one header. Each comes with the label that tells it from the others."""
    if len(blocks) == 1:
        return list(blocks)
    found: list[_Series] = []
    for part in (_Part(block, block.label) for block in blocks):
        if not any(series.take_block(part) for series in found[-_MOST_TRIED:]):
            found.append(_Series(part))
    return [_joined(series, label=series.parts[0][0].label * (len(found) > 1)) for series in found]


def across_files(tables: Sequence[Table]) -> list[Table]:
    """Join tables with one header, each from a file of its own."""
    if len(tables) == 1:
        return list(tables)
    parts = [_Part(table, PurePath(table.documents[0][1]).stem) for table in tables]
    found: list[_Series] = []
    for part in sorted(parts, key=lambda p: (min(filter(None, p.days), default=""), len(p.label))):
        if not any(series.take_file(part) for series in found[-_MOST_TRIED:]):
            found.append(_Series(part))
    return [_joined(series, label=series.parts[0][0].table.label) for series in found]


def _joined(series: _Series, label: str) -> Table:
    tables = [part.table for part, _ in series.parts]
    if len(tables) == 1:
        return tables[0]
    are_periods = all(part.period for part, _ in series.parts)
    rows = [
        structs.replace(row, block=row.block or (part.period if are_periods else part.label))
        for part, own in series.parts
        for row in own
    ]
    captions = [table.caption.split("\n") for table in tables]
    caption = "\n".join(line for line in captions[0] if all(line in own for own in captions))
    documents = tuple(dict.fromkeys(each for table in tables for each in table.documents))
    notices = [notice for table in tables for notice in table.notices]
    if len(documents) > 1:
        repeats = f" {counted(series.repeats, 'row')} that two of them share counted once."
        notices.append(
            f"{counted(len(documents), 'file')} that continue each other were read as one table, "
            f"from {documents[0][1]} to {documents[-1][1]}.{repeats * bool(series.repeats)}"
        )
    subject = " ".join(sorted(frozenset.intersection(*(part.subject for part, _ in series.parts))))
    return replace(
        tables[0],
        rows=rows,
        caption=f"{caption}\n{subject}",
        notices=tuple(dict.fromkeys(notices)),
        documents=documents,
        label=label,
    )

"""Keeping the rows of a ruled table whole while the page around it is put in order."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, groupby

from citewell.core.records.documents import Box
from citewell.core.text.layout.fragments import Cell, Fragment, lines_of, meets, text_of
from citewell.core.text.layout.rows import Strip
from citewell.core.text.scripts import is_right_to_left


class RuledRows:
    """Swaps each ruled table for one stand-in fragment while columns are found, and then back."""

    def __init__(self) -> None:
        self._rows: dict[Cell, list[Strip]] = {}

    def folded(self, fragments: Sequence[Fragment]) -> list[Fragment]:
        """Return the fragments with a stand-in, as wide as its table, in place of ruled rows."""
        tables = defaultdict[Box, dict[int, list[Fragment]]](lambda: defaultdict(list))
        for each in fragments:
            if each.cell:
                for number in each.cell.rows:  # A cell that spans rows is repeated in each.
                    tables[each.cell.table][number].append(each)
        loose = [each for each in fragments if not each.cell]
        stand_ins = (self._stand_ins(table, rows, loose) for table, rows in tables.items())
        return [*loose, *chain.from_iterable(stand_ins)]

    def unfolded(self, strips: Iterable[Strip]) -> Iterator[Strip]:
        """Put the rows back, apart from any text that was gathered with their stand-in."""
        for strip in strips:
            if not any(each.cell for each in strip.fragments):
                yield strip
                continue
            for cell, run in groupby(strip.fragments, lambda each: each.cell):
                yield from self._rows[cell] if cell else [_rest(strip, list(run))]

    def _stand_ins(
        self, table: Box, rows: dict[int, list[Fragment]], loose: Sequence[Fragment]
    ) -> Iterator[Fragment]:
        """Yield a stand-in for each run of rows. A title or a band of unruled rows ends a run."""
        breaks = sorted(each.top for each in loose if meets(each.edges, table))
        for _, run in groupby(sorted(rows), lambda at: bisect(breaks, _highest(rows[at]).top)):
            numbers = tuple(run)
            place = Cell(table, numbers, table[0], table[2])
            self._rows[place] = [Strip(_in_order(rows[at]), is_row=True) for at in numbers]
            first = _highest(rows[numbers[0]])
            yield replace(first, text="Rows.", left=place.left, right=place.right, cell=place)


def _highest(row: Sequence[Fragment]) -> Fragment:
    """Return a row's top fragment. A cell that spans rows comes last, as it may be in another."""
    return min(row, key=lambda each: (bool(each.cell and len(each.cell.rows) > 1), each.top))


def _in_order(row: Sequence[Fragment]) -> list[Fragment]:
    """Order a row cell by cell in the direction of its script, and line by line within each."""
    by_left = defaultdict(list)
    for each in row:
        by_left[each.cell.left if each.cell else each.left].append(each)
    lefts = sorted(by_left, reverse=is_right_to_left(text_of(row)))
    return [each for left in lefts for line in lines_of(by_left[left]) for each in line]


def _rest(strip: Strip, fragments: list[Fragment]) -> Strip:
    is_row = strip.is_row and any(len(line) > 1 for line in lines_of(fragments))
    return replace(strip, fragments=fragments, is_row=is_row)

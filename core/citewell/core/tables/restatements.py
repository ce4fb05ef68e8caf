"""Telling the rows that restate others from entries, so that nothing is counted twice.

A sum can agree by chance, and a firm can be called Total. So a row restates others only if two
things say so: its label, its lack of what entries have, or its figures.
"""

import math
import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cached_property
from itertools import accumulate, compress
from operator import attrgetter, not_

from citewell.core.language import dates, quantities
from citewell.core.language.operations import STOP, is_number, words
from citewell.core.tables.columns import is_blank, is_day
from citewell.core.tables.table import Row, transposed

_TOTAL = r"(?:(?:grand |sub[- ]?)?total[se]?|(?:zwischen|gesamt)?summe|gesamt|totaal|合計|合计)"
_ALONE = re.compile(rf"(?:{_TOTAL}|sum|average|mean|overall)\W*(?:\(.*\)\W*)?", re.IGNORECASE)
_BESIDE = re.compile(rf"^{_TOTAL}\b|\b{_TOTAL}:?$", re.IGNORECASE)
_CARRIED = re.compile(
    r"(?:(?:opening|closing|previous|new|start(?:ing)?|beginning|end(?:ing)?|final) balance"
    r"|(?:(?:balance|total) )?(?:(?:brought|carried) (?:forward|over|down)|[bc]/(?:f|fwd|d))"
    r"|balance forward|übertrag|(?:anfangs|end)saldo)(?: (?:at|on|from|to|as) .*|[\W\d]*)",
    re.IGNORECASE,
)
_SAMPLE = 200
_LONGEST_LABEL = 80
_BEYOND_CHANCE = 3
_REACH = 50  # How far above a statement's subtotal its first row may be.
_ROUNDING = 0.005  # A statement's rounded figures may miss their total by this share.
_PERIOD_WORDS = {*dates.MONTHS, "q", "week", "month", "monthly", "quarter", "year"}


def mark(rows: Sequence[Row]) -> None:
    """Set `restates` on each total, subtotal and carried balance, in linear time."""
    if rows and rows[0].cells:
        _Block(rows).mark()


class _Block:
    def __init__(self, rows: Sequence[Row]) -> None:
        self._rows = rows
        self._columns = transposed([row.cells for row in rows], "")
        self._dates = next((cells for cells in self._columns if _holds(cells, is_day)), None)
        self._figures = [
            place
            for place, cells in enumerate(self._columns)
            if cells is not self._dates and _holds(cells, quantities.amount)
        ]
        self._texts = [c for n, c in enumerate(self._columns) if any(c) and n not in self._figures]
        # A total's label often stands in a column of row numbers.
        self._labels = [*self._texts, *(self._columns[n] for n in self._figures[:1] if not n)]
        self._sums: dict[int, list[float]] = {}
        # The sum of the rows that have been marked so far, by column.
        self._restated = dict.fromkeys(self._figures, 0.0)
        self._after = 0  # The place that follows the latest of them.
        self._explained: dict[str, bool] = {}

    def mark(self) -> None:
        suspects, names = self._suspects(), set[str]()
        for place in sorted(suspects):
            if suspects[place] in names:
                continue
            if self._restates(place, suspects[place]):
                self._rows[place].restates, self._after = True, place + 1
                for column in self._figures:
                    self._restated[column] += _number(self._columns[column][place])
            elif suspects[place] and not self._is_explained(suspects[place]):
                names.add(suspects[place])
        for place in (place for place, label in suspects.items() if label in names):
            self._rows[place].restates = False  # Elsewhere it is plainly someone's name.

    def _suspects(self) -> dict[int, str]:
        """Find the rows that are worth a look, each with the label that makes it so, if any."""
        everywhere = range(len(self._rows))
        first = self._dates or next(iter(self._texts), self._columns[0])
        found = dict.fromkeys([*compress(everywhere, map(not_, first)), everywhere[-1]], "")
        for cells in self._labels:
            if labels := set(filter(_is_suspect, set(cells))):
                found |= compress(enumerate(cells), map(labels.__contains__, cells))
        return found

    def _restates(self, place: int, label: str) -> bool:
        is_dated = self._dates is not None and self._dates[place] not in ("", label)
        if label and is_dated and not self._is_explained(label):
            return False
        if _CARRIED.fullmatch(label):
            return True
        others = [c[place] for c in self._texts if c is not self._dates and c[place] != label]
        if _ALONE.fullmatch(label):
            is_labelled = not self._dates and any(self._counts[c] > 1 for c in others if c)
            is_like_an_entry = is_dated or is_labelled
            return not is_like_an_entry or self._adds_up(place, fewest=1)
        if label and self._is_explained(label):
            is_emptier = not is_dated and (self._dates is not None or not all(others))
            return is_emptier or self._adds_up(place, fewest=1)
        if label:
            return self._is_alone_undated(place) or self._adds_up(place, fewest=2)
        is_unlabelled = not is_dated and all(_PERIOD_WORDS.issuperset(words(c)) for c in others)
        if not self._dates and self._is_what_is_left(place):
            return True
        is_apart = self._is_alone_undated(place) or self._fills_both_sides(place)
        return (is_unlabelled or is_apart) and self._adds_up(place, fewest=2, is_exact=True)

    def _is_explained(self, label: str) -> bool:
        """Whether a label's other words only refer to the table, as in "Total for March"."""
        if label not in self._explained:
            rest = set(words(_BESIDE.sub("", label))) - STOP - _PERIOD_WORDS
            self._explained[label] = (
                bool(_CARRIED.fullmatch(label) or _ALONE.fullmatch(label))
                or all(map(is_number, rest))
                or _BESIDE.sub("", label).strip(" :-–").removeprefix("for ") in self._names
            )
        return self._explained[label]

    @cached_property
    def _names(self) -> set[str]:
        others = (cells for cells in self._texts if cells is not self._dates)
        return set(map(attrgetter("section"), self._rows)).union(*others)

    @cached_property
    def _counts(self) -> Counter[str]:
        counts = Counter[str]()
        for cells in (cells for cells in self._texts if cells is not self._dates):
            counts.update(cells)
        return counts

    def _is_what_is_left(self, place: int) -> bool:
        """Whether it is an earlier row less the total just above it, in three or more columns."""
        if len(self._figures) < _BEYOND_CHANCE or not place or self._after != place:
            return False

        def figures(row: int) -> list[float]:
            return [_number(self._columns[column][row]) for column in self._figures]

        whole = [round(a + b, 2) for a, b in zip(figures(place), figures(place - 1), strict=True)]
        return any(figures(place)) and whole in map(figures, range(place - 1)[-_REACH:])

    def _is_alone_undated(self, place: int) -> bool:
        """Whether it ends a table in which every other entry has a date."""
        if not self._dates or place != len(self._rows) - 1 or is_day(self._dates[place]):
            return False
        return all(self._dates[n] or self._rows[n].restates for n in range(place))

    def _fills_both_sides(self, place: int) -> bool:
        """Whether it ends the table with more figures than any entry has, as a closing row does."""
        if place != len(self._rows) - 1:
            return False
        last = range(place + 1)[-_SAMPLE:]
        sizes = [sum(bool(self._columns[c][n]) for c in self._figures) for n in last]
        return sizes[-1] > max(sizes[:-1], default=len(self._columns))

    def _adds_up(self, place: int, *, fewest: int, is_exact: bool = False) -> bool:
        """Whether at least half of its figures are sums of the same rows above it."""
        wanted = {c: n for c in self._figures if (n := _number(self._columns[c][place]))}
        starts = {self._after}
        if len(wanted) > 1 and not is_exact:
            starts.update(range(max(self._after, place - _REACH), place))
        runs = [
            {c: self._sums_of(c)[place] - self._sums_of(c)[start] for c in wanted}
            for start in starts
            if place - start >= fewest
        ]
        if self._after:
            runs.append({c: self._sums_of(c)[place] - self._restated[c] for c in wanted})
        slack = 0 if is_exact or len(wanted) == 1 else _ROUNDING
        agreed = (
            sum(math.isclose(run[c], wanted[c], rel_tol=slack, abs_tol=0.004) for c in wanted)
            for run in runs
        )
        # One column of several may agree by chance, unless the label has already said enough.
        needed = max(len(wanted) / 2, min(len(wanted), fewest), 1)
        return max(agreed, default=0) >= needed

    def _sums_of(self, column: int) -> list[float]:
        """Give the sum of a column's cells above each place."""
        if column not in self._sums:
            self._sums[column] = list(accumulate(map(_number, self._columns[column]), initial=0.0))
        return self._sums[column]


def _is_suspect(cell: str) -> bool:
    return len(cell) <= _LONGEST_LABEL and bool(
        _BESIDE.search(cell) or _ALONE.fullmatch(cell) or _CARRIED.fullmatch(cell)
    )


def _holds(cells: Sequence[str], test: Callable[[str], object]) -> bool:
    sample = [cell for cell in cells[:_SAMPLE] if not is_blank(cell) and not _is_suspect(cell)]
    return sum(map(bool, map(test, sample))) > len(sample) / 2


def _number(cell: str) -> float:
    amount = quantities.amount(cell)
    return (amount.value(max(amount.marks, default=".")) if amount else None) or 0.0

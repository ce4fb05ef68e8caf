"""Telling the rows that sum up others, so that nothing is counted twice."""

import math
import re
from collections.abc import Sequence
from itertools import accumulate

from citewell.core.language import quantities
from citewell.core.tables.table import Row

_WORD = r"(?:(?:grand |sub[- ]?)?total[se]?|(?:zwischen|gesamt)?summe|gesamt|totaal|合計|合计)"
_ALONE = re.compile(rf"(?:{_WORD}|sum|average|mean|overall)\W*(?:\(.*\)\W*)?", re.IGNORECASE)
_BESIDE = re.compile(rf"(?:^|\t){_WORD}\b|\b{_WORD}:?(?:\t|$)", re.IGNORECASE)
_LABELS = 3  # How many cells of a row may hold the word.
_REACH = 50  # How far from the end a last row may be, or a total's first row from it.
_ROUNDING = 0.005


def mark(rows: Sequence[Row]) -> None:
    """A row called "Total" is one. "Total Energies", or a row with no label, must add up too."""
    last = 0
    for place, row in enumerate(rows):
        labels = row.cells[:_LABELS]
        is_worded = bool(_BESIDE.search("\t".join(labels)))
        if is_worded or not labels[0] or place >= len(rows) - _REACH:
            words = [cell for cell in labels if any(map(str.isalpha, cell))]
            is_plain = bool(words) and any(map(_ALONE.fullmatch, (words[0], words[-1])))
            is_bare = is_plain and (len(set(words)) == 1 or "" in row.cells[:_LABELS])
            if is_bare or (is_worded and _is_emptier(row, rows[place - 1])):
                row.is_total = True
            elif is_plain or is_worded or not (labels[0] or words):
                row.is_total = _adds_up(rows, last, place, is_worded=bool(words))
        last = place + 1 if row.is_total else last


def _is_emptier(row: Row, above: Row) -> bool:
    """A total has figures, but no date, customer or description."""
    pairs = zip(row.cells, above.cells, strict=False)
    return any(theirs and not own and _number(theirs) is None for own, theirs in pairs)


def _adds_up(rows: Sequence[Row], first: int, place: int, *, is_worded: bool) -> bool:
    """To the rows just above it, or to all of them since the last total or since the top."""
    is_last = place == len(rows) - 1
    runs = [rows[first if is_last or is_worded else max(first, place - _REACH) : place]]
    runs += [[row for row in rows[:place] if not row.is_total]] if is_last and first else []
    agreed = []
    for column, cell in enumerate(rows[place].cells):
        if wanted := _number(cell):
            slack, fewest = (_ROUNDING, 0) if is_worded else (1e-9, 1)
            sums = (
                total
                for run in runs
                for total in _sums(run, column)[min(fewest + 1, max(len(run) - 1, fewest)) :]
            )
            agreed.append(any(math.isclose(total, wanted, rel_tol=slack) for total in sums))
    return any(agreed) if is_worded else bool(agreed) and all(agreed)


def _sums(rows: Sequence[Row], column: int) -> list[float]:
    cells = ("".join(row.cells[column : column + 1]) for row in reversed(rows))
    return list(accumulate(_number(cell) or 0.0 for cell in cells))


def _number(cell: str) -> float | None:
    amount = quantities.amount(cell)
    return amount.value(max(amount.marks, default=".")) if amount else None

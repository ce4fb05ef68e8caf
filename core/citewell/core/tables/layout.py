"""Finding the rows whose cells have slipped, and those that share the label above them."""

import re
from collections.abc import Sequence
from itertools import pairwise
from statistics import mode

from citewell.core.language import quantities
from citewell.core.tables.columns import is_day
from citewell.core.tables.table import Row

_SPLIT_NUMBER = re.compile(r"\d\t\d{2,3}(?:\.\d+)?\W*(?:\t|$)")
_SAMPLE = 50


def mark_ragged(rows: Sequence[Row], header: Sequence[str]) -> None:
    """Mark the rows whose cells have slipped, as an unquoted comma or a missing one makes them.

    A workbook's cells can't slip, so a remark beside its table is no fault.
    """
    widths = [len(row.cells) for row in rows]
    if set(widths) <= {len(header)} or any(row.stored for row in rows[:_SAMPLE]):
        return
    usual = max(mode(widths), len(header))
    whole = [row.cells for row in rows[:_SAMPLE] if len(row.cells) == usual]
    figures = {n for cells in whole for n, cell in enumerate(cells) if quantities.amount(cell)}
    worded = {n for cells in whole for n, cell in enumerate(cells) if cell} - figures
    for row in (row for row in rows if len(row.cells) != len(header) and not row.restates):
        cells = row.cells
        if len(cells) < usual:
            row.is_ragged = len(cells) - 1 in worded and bool(quantities.amount(cells[-1]))
        elif header and (len(cells) > usual or any(cells[len(header) :])):
            is_split = bool(_SPLIT_NUMBER.search("\t".join(cells)))
            is_pushed = any(cells[n] and not quantities.amount(cells[n]) for n in figures)
            row.is_ragged = is_split or is_pushed or bool(quantities.amount(cells[-1]))


def fill_down(rows: Sequence[Row]) -> bool:
    """Repeat a first cell that is given once for several rows, where the layout shows that it is.

    That is so of a date, and of a label whose rows end in a subtotal. Any other blank is a blank.
    Returns whether dates were repeated.
    """
    entries = [row for row in rows if not row.restates]
    labels = [row.cells[0] for row in entries if row.cells[0]]
    if not entries or not entries[0].cells[0] or len(labels) == len(entries):
        return False
    are_days = all(map(is_day, labels[:_SAMPLE])) and len(labels) <= 0.9 * len(entries)
    is_outline = len(labels) > 1 and all(
        above.restates == bool(row.cells[0]) for above, row in pairwise(rows) if not row.restates
    )
    if len(set(labels)) < len(labels) or not (are_days or is_outline):
        return False
    label = ""
    for row in entries:
        label = row.cells[0] or label
        row.cells = (label, *row.cells[1:])
    return are_days


def may_be_outline(cells: Sequence[str]) -> bool:
    """Whether a first column's blanks may stand for the label above them, or for nothing."""
    labels = list(filter(None, cells))
    return bool(cells[0]) and len(set(labels)) == len(labels) <= 2 * len(cells) / 3

"""A table with months across the top, turned into one with a row for each month."""

import re
from collections.abc import Sequence
from dataclasses import replace

from msgspec import structs

from citewell.core.language import money, quantities
from citewell.core.tables import levels
from citewell.core.tables.columns import is_blank
from citewell.core.tables.table import Row, Table

_FEWEST = 3
_QUARTER = re.compile(r"(?:\d{4} )?Q[1-4](?: \d{4})?")


def unpivoted(table: Table) -> Table:
    """Return the table itself unless it has months, days or quarters across the top.

    Its other figures, such as each row's total, would be repeated for every month, and are dropped.
    """
    times = [n for n, name in enumerate(table.header) if _is_time(name)]
    if len(times) < _FEWEST or len({table.header[n] for n in times}) < len(times):
        return table
    if len({(quantities.day(table.header[n]) or "")[:4] for n in times}) == len(times):
        return table  # Each column is a year of a company's accounts.
    if not all(_holds_figures(table.rows, n) for n in times):
        return table
    others = (n for n in range(len(table.header)) if n not in times)
    kept = [n for n in others if not _holds_figures(table.rows, n)]
    rows = [
        structs.replace(
            row,
            cells=(*(_cell(row, n) for n in kept), table.header[time], _cell(row, time)),
            stored=(*[None] * (len(kept) + 1), *row.stored[time : time + 1]),
        )
        for row in table.rows
        for time in times
        if _cell(row, time)
    ]
    time_name = "Quarter" if _QUARTER.fullmatch(table.header[times[0]]) else "Month"
    # "Stock" across the months is a level, but "Stock purchases" add up.
    named = () if table.context & money.MOVEMENTS else table.context & levels.NAMES
    measure = min(named, default="amount").title()
    header = (*(table.header[n] for n in kept), time_name, measure)
    return replace(table, header=header, rows=rows) if rows else table


def _is_time(name: str) -> bool:
    return bool(quantities.day(name) or _QUARTER.fullmatch(name))


def _cell(row: Row, place: int) -> str:
    return "".join(row.cells[place : place + 1])


def _holds_figures(rows: Sequence[Row], place: int) -> bool:
    """Whether most of a column's cells are amounts. A month that is yet to come has no cells."""
    cells = [cell for row in rows[:50] if not is_blank(cell := _cell(row, place))]
    return 2 * sum(map(bool, map(quantities.amount, cells))) >= len(cells)

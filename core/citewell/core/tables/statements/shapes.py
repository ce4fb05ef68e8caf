"""Telling a statement from a list of records, by the table's shape."""

from citewell.core.language import quantities
from citewell.core.language.operations import is_year, words
from citewell.core.tables.columns import is_blank
from citewell.core.tables.table import Table

FEW_ROWS = 15  # With more, a table that is no statement is a list of records.
_MOST_CELLS = 5_000


def is_grid(table: Table) -> bool:
    """Whether labels that seldom repeat stand down its left, and most other cells are amounts."""
    first, *rest = table.columns
    if len(table.rows) * len(rest) > _MOST_CELLS or not (first.kind == "text" or first.is_years):
        return False
    texts = [c for column in rest if column.title or not table.header for c in column.cells]
    texts = [cell for cell in texts if not is_blank(cell)]
    labels = {(row.cells[0], row.section, row.block) for row in table.rows}
    is_numeric = sum(bool(quantities.amount(cell)) for cell in texts) > 0.6 * len(texts)
    return is_numeric and len(labels) > 0.45 * len(table.rows)


def is_statement(table: Table) -> bool:
    """Whether it is a grid whose columns are periods or parts, which a query can't well name."""
    corner = "".join(table.header[:1])
    has_years = any(is_year(word) for name in table.header for word in words(name))
    is_unnamed = not corner or bool(quantities.scale(corner))
    return is_grid(table) and (has_years or is_unnamed or any(row.section for row in table.rows))

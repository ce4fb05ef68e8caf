"""A calculation, as a saved answer holds it. As in record.py, these names never change."""

from typing import Self

from msgspec import Struct

from citewell.core.records.calculations import Calculation, UsedRow
from citewell.core.records.queries import Query


class _Row(Struct):
    passage_id: int
    cells: tuple[str, ...]
    marked: tuple[int, ...]


class StoredCalculation(Struct):
    operation: str
    expression: str
    row_count: int
    unit: str
    columns: tuple[str, ...]
    rows: list[_Row]
    label: str = ""
    query: Query | None = None
    table: str = ""
    document_ids: tuple[int, ...] = ()

    @classmethod
    def of(cls, c: Calculation) -> Self:
        rows = [_Row(row.passage_id, row.cells, row.marked) for row in c.rows]
        said = c.operation, c.expression, c.row_count, c.unit, c.columns
        return cls(*said, rows, c.label, c.query, c.table, c.document_ids)

    def restored(self) -> Calculation:
        rows = tuple(UsedRow(row.passage_id, row.cells, row.marked) for row in self.rows)
        said = self.operation, self.expression, self.row_count, self.unit
        asked = self.label, self.query, self.table, self.document_ids
        return Calculation(*said, self.columns, rows, (), *asked)

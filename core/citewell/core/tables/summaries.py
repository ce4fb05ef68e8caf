"""A table as it is described to a person: its files, and each column's type and role."""

from citewell.core.records.calculations import ColumnSummary, TableSummary
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.fields import Field

_EXAMPLES = 3
_MOST_CHOICES = 200  # Of a column of names, which a filter may be chosen from.


def of(data: Dataset) -> TableSummary:
    files = tuple(name for _, name in data.printed.documents)
    columns = tuple(_column(data, field) for field in data.fields)
    return TableSummary(data.name, files, len(data.table.rows), columns)


def _column(data: Dataset, field: Field) -> ColumnSummary:
    if field.kind == "text":
        examples = field.distinct[:_MOST_CHOICES]
    else:
        examples = [] if field.sources else field.column.distinct[:_EXAMPLES]
    is_corrected = not field.sources and data.corrections.get(field.name) == field.role
    made_from = tuple(column.name for column in field.sources)
    return ColumnSummary(
        field.name, field.kind, field.role, is_corrected, made_from, tuple(examples)
    )

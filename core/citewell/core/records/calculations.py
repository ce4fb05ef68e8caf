"""The working behind a figure that was calculated from a table."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from citewell.core.records.queries import Query, Role


@dataclass(frozen=True)
class UsedRow:
    passage_id: int  # The passage that it stands in.
    cells: tuple[str, ...]  # As they are displayed.
    marked: tuple[int, ...] = ()  # The columns whose cells went into the figure.


@dataclass(frozen=True)
class Calculation:
    """The working behind a figure. With no rows, it is only a query for the person to check."""

    operation: str  # In plain words.
    expression: str  # The SQL or arithmetic.
    row_count: int  # How many rows went into it.
    unit: str = ""
    columns: tuple[str, ...] = ()
    rows: tuple[UsedRow, ...] = ()  # Only the first, if they are many.
    rest: Iterable[UsedRow] = field(default=(), compare=False, repr=False)  # Never saved.
    label: str = ""  # What the figure is, in a few words: "Money out, January 2026".
    query: Query | None = None  # None for arithmetic on the cells of a financial statement.
    table: str = ""
    document_ids: tuple[int, ...] = ()  # Of the files that the table was put together from.

    @property
    def is_proposal(self) -> bool:
        """Whether it was never run."""
        return self.query is not None and not self.columns


@dataclass(frozen=True)
class Calculated:
    """What a query gave when a person ran it."""

    text: str
    calculation: Calculation
    notices: tuple[str, ...]


@dataclass(frozen=True)
class ColumnSummary:
    name: str
    type: str  # "number", "date" or "text".
    role: Role
    is_corrected: bool  # The person set its role.
    made_from: tuple[str, ...]  # The file's columns, if Citewell worked this one out from them.
    examples: tuple[str, ...]


@dataclass(frozen=True)
class TableSummary:
    name: str
    files: tuple[str, ...]
    rows: int  # Without those that restate others.
    columns: tuple[ColumnSummary, ...]

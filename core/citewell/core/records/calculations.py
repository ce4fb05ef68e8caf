"""The working behind a figure that was calculated from a table."""

from dataclasses import dataclass, field


@dataclass(frozen=True)
class UsedRow:
    passage_id: int  # The passage that it stands in.
    cells: tuple[str, ...]  # As they are displayed.
    marked: tuple[int, ...] = ()  # The columns whose cells went into the figure.


@dataclass(frozen=True)
class Calculation:
    operation: str  # In plain words.
    expression: str  # The query or arithmetic.
    row_count: int  # How many rows went into it.
    unit: str = ""
    columns: tuple[str, ...] = ()
    rows: tuple[UsedRow, ...] = ()  # Only the first, if they are many.
    rest: tuple[UsedRow, ...] = field(default=(), compare=False, repr=False)  # Never saved.

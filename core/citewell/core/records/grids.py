"""Some questions, each put to each of some documents."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Cell:
    """What one document says to one question. With no `answer`, it doesn't say."""

    answer: str | None = None
    passage_id: int | None = None
    marked: tuple[int, int] | None = None  # Where the answer or its evidence stands in the passage.
    confidence: float | None = None
    is_quote: bool = False  # It is the document's sentences, and no phrase or verdict.
    is_corrected: bool = False  # The person gave the answer.
    is_outdated: bool = False  # They did so before the document last changed.


@dataclass(frozen=True)
class GridRow:
    document_id: int
    document: str
    cells: tuple[Cell | None, ...]  # None for one that hasn't been asked yet.


@dataclass(frozen=True)
class Grid:
    columns: tuple[str, ...]  # Questions.
    rows: tuple[GridRow, ...]

    def gaps(self) -> list[tuple[int, int]]:
        """List the row and column of each cell that hasn't been asked yet."""
        return [
            (row, column)
            for row, each in enumerate(self.rows)
            for column, cell in enumerate(each.cells)
            if cell is None
        ]

"""Answering from tables by matching a question's words, with no model."""

from collections.abc import Iterator, Sequence

from citewell.core.tables import grids, records
from citewell.core.tables.figures import Attempt
from citewell.core.tables.table import Table


def attempts(tables: Sequence[Table], question: str, around: frozenset[str]) -> list[Attempt]:
    """Each table's best, the best first. Among equals, the tables keep their order."""
    return sorted((min(_ways(each, question, around), key=_rank) for each in tables), key=_rank)


def _ways(table: Table, question: str, around: frozenset[str]) -> Iterator[Attempt]:
    if is_statement := grids.is_statement(table):
        yield grids.attempt(table, question, around)
    yield records.attempt(table, question, is_statement=is_statement)
    if not is_statement and grids.is_grid(table) and len(table.rows) < grids.FEW_ROWS:
        yield grids.attempt(table, question, around)


def _rank(attempt: Attempt) -> tuple[bool, bool, float]:
    left = attempt.figure.features.get("left", 0) if attempt.figure else 0
    return attempt.figure is None, bool(attempt.unmatched), left

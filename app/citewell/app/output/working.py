"""A calculation's working, as JSON and as text."""

import json
import shlex
from collections.abc import Iterator
from typing import Any

from citewell.core.records import queries
from citewell.core.records.calculations import Calculated, Calculation, TableSummary
from citewell.core.records.documents import counted

_SHOWN_ROWS = 10
_WIDEST = 30


def fields(calculation: Calculation) -> dict[str, Any]:
    """Give a calculation as JSON. `used` holds only the first rows, if they are many."""
    return {
        "label": calculation.label or None,
        "table": calculation.table or None,
        "query": calculation.query and queries.as_fields(calculation.query),
        "expression": calculation.expression,
        "rows": calculation.row_count,
        "operation": calculation.operation,
        "unit": calculation.unit or None,
        "columns": list(calculation.columns),
        "used": [
            {"passage_id": row.passage_id, "cells": list(row.cells), "marked": list(row.marked)}
            for row in calculation.rows
        ],
    }


def calculated_fields(found: Calculated) -> dict[str, Any]:
    return {
        "answer": found.text,
        "calculation": fields(found.calculation),
        "notices": found.notices,
    }


def table_fields(table: TableSummary) -> dict[str, Any]:
    columns = [
        {
            "name": each.name,
            "type": each.type,
            "role": each.role,
            "corrected": each.is_corrected,
            "made_from": each.made_from,
        }
        for each in table.columns
    ]
    return {"name": table.name, "files": table.files, "rows": table.rows, "columns": columns}


def headline(found: Calculated) -> str:
    return ": ".join(filter(None, [found.calculation.label, found.text]))


def summary(calculation: Calculation) -> str:
    count = counted(calculation.row_count, "row")
    return (
        f"{calculation.operation} ({count}{f'; unit: {calculation.unit}' * bool(calculation.unit)})"
    )


def proposal(calculation: Calculation) -> Iterator[str]:
    """Offer a query that Citewell wasn't sure of, as a command that can be changed and run."""
    assert calculation.query
    query = json.dumps(queries.as_fields(calculation.query), ensure_ascii=False)
    yield f"Its best guess is: {calculation.operation}. Check that, change it, and run it:"
    yield f"    {shlex.join(['citewell', 'calculate', calculation.table, '--query', query])}"


def lines(calculation: Calculation) -> Iterator[str]:
    """Give the working as text. The SQL of a typed query is left to the JSON."""
    if calculation.is_proposal:
        yield from proposal(calculation)
        return
    yield summary(calculation)
    if not calculation.query:
        yield f"    {calculation.expression}"
    rows = calculation.rows[:_SHOWN_ROWS]
    table = [list(calculation.columns)] * any(calculation.columns) * bool(rows)
    table += ([f"«{c}»" if c and n in r.marked else c for n, c in enumerate(r.cells)] for r in rows)
    widths = [min(max(map(len, column)), _WIDEST) for column in zip(*table, strict=True)]
    for cells in table:
        yield f"    {'  '.join(map(str.ljust, cells, widths))}".rstrip()
    if more := calculation.row_count - len(rows):
        yield f"    and {more:,} more"

"""A calculation's working, as JSON and as text."""

from collections.abc import Iterator
from typing import Any

from citewell.core.records.calculations import Calculation
from citewell.core.records.documents import counted


def fields(calculation: Calculation) -> dict[str, Any]:
    return {"expression": calculation.expression, "rows": calculation.row_count}


def lines(calculation: Calculation) -> Iterator[str]:
    yield f"{calculation.operation} ({counted(calculation.row_count, 'row')})"
    yield f"    {calculation.expression}"

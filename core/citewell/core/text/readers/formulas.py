"""Calculating the formulas of a workbook that a program saved without their results."""

import re
import threading
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from citewell.core.text.archive import Archive
from citewell.core.text.limits import CALCULATED_BYTES, MEGABYTE
from citewell.core.text.parts import Source

Result = float | str | bool

# IronCalc's answers to an unknown function, a link to another file, and a circle of references.
_FAILURES = ("#NAME?", "#ERROR!", "#N/IMPL!", "#CIRC!")
_FUNCTION = re.compile(r"""'[^']*'|"[^"]*"|([A-Za-z_][\w.]*)\(""")
_STACK_BYTES = 200 * MEGABYTE  # It recurses once for each link in a chain of references.


class Calculator:
    """Calculates the whole workbook, when it is first asked for a result."""

    def __init__(self, source: Source, archive: Archive) -> None:
        self._source, self._archive = source, archive

    def result(self, sheet: str, row: int, column: int) -> Result | None:
        """Return the cell's value, or None if the workbook can't be calculated faithfully."""
        return self._results.get((sheet, row, column))

    @cached_property
    def _results(self) -> dict[tuple[str, int, int], Result]:
        if self._archive.markup_bytes() > CALCULATED_BYTES:
            return {}
        usual = threading.stack_size(_STACK_BYTES)
        try:
            with TemporaryDirectory() as folder, ThreadPoolExecutor(1) as thread:
                path = self._source.path
                if self._source.content is not None:  # IronCalc reads only from a path.
                    (path := Path(folder, "attached.xlsx")).write_bytes(self._source.content)
                outcome = thread.submit(_calculate, path)
                return {} if outcome.exception() else outcome.result()
        finally:
            threading.stack_size(usual)


def _calculate(path: Path) -> dict[tuple[str, int, int], Result]:
    """Calculate every cell, or none if any fails: IFERROR or COUNT may turn that into a number."""
    import ironcalc

    model = ironcalc.load_from_xlsx(str(path), "en", "UTC", "en")
    model.evaluate()
    sheets = [each["name"] for each in model.get_worksheets_properties()]
    results, functions = {}, set[str]()
    for sheet, row, column in model.get_all_cells():
        value = results[sheets[sheet], row, column] = model.get_cell_value(sheet, row, column)
        if formula := model.get_cell_formula(sheet, row, column):
            if value in _FAILURES:
                return {}
            functions.update(filter(None, _FUNCTION.findall(formula)))
    trial = ironcalc.create("trial", "en", "UTC", "en")
    return results if all(_is_known(trial, name) for name in functions) else {}


def _is_known(trial: Any, function: str) -> bool:
    trial.update_cell_with_formula(0, 1, 1, f"={function}()")
    trial.evaluate()
    return bool(trial.get_cell_value(0, 1, 1) != "#NAME?")

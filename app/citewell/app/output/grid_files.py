"""A grid as a CSV file or a workbook, with the passage behind each cell."""

import csv
import io
from collections.abc import Iterator, Mapping
from pathlib import Path

from citewell.app.output import destinations, forms
from citewell.app.output.printable import printable, spreadsheet_cell
from citewell.core.records.documents import Passage, storable
from citewell.core.records.grids import Cell, Grid
from citewell.core.system import own_files

_EVIDENCE = ("Confidence", "Page", "Passage")


def check(path: Path, force: bool) -> None:
    """Raise RequestError if `write` would refuse this path. Call it before filling the grid."""
    destinations.check("The grid", path, [".csv", ".xlsx"], force)


def write(path: Path, grid: Grid, passages: Mapping[int, Passage], force: bool = False) -> None:
    check(path, force)
    is_csv = path.suffix.lower() == ".csv"
    content = storable(as_csv(grid, passages)).encode() if is_csv else _workbook(grid, passages)
    own_files.write(path, content, force)


def as_csv(grid: Grid, passages: Mapping[int, Passage]) -> str:
    """Give a grid as CSV: the answers first, then each question's confidence, page and passage."""
    more = (f"{title}: {question}" for question in grid.columns for title in _EVIDENCE)
    table = [["Document", *grid.columns, *more]]
    for row in grid.rows:
        evidence = (each for cell in row.cells for each in _evidence(cell, passages))
        table.append([row.document, *map(forms.cell_text, row.cells), *evidence])
    text = io.StringIO()
    csv.writer(text).writerows(map(spreadsheet_cell, row) for row in table)
    return f"\ufeff{text.getvalue()}"


def _workbook(grid: Grid, passages: Mapping[int, Passage]) -> bytes:
    """Give a grid as .xlsx. Every cell is text, so none can be taken for a formula or a link."""
    from xlsxwriter import Workbook

    answers = ([row.document, *map(forms.cell_text, row.cells)] for row in grid.rows)
    sheets = {
        "Grid": [["Document", *grid.columns], *answers],
        "Sources": [["Document", "Question", "Answer", *_EVIDENCE], *_sources(grid, passages)],
    }
    content = io.BytesIO()
    with Workbook(content, {"in_memory": True}) as book:
        plain, bold = (
            book.add_format({"text_wrap": True, "valign": "top", "bold": b}) for b in (False, True)
        )
        for name, table in sheets.items():
            sheet = book.add_worksheet(name)
            sheet.freeze_panes(1, 1)
            sheet.set_column(0, len(table[0]) - 1, 36)
            for row, texts in enumerate(table):
                for column, text in enumerate(texts):
                    sheet.write_string(
                        row, column, printable(storable(text)), plain if row else bold
                    )
    return content.getvalue()


def _sources(grid: Grid, passages: Mapping[int, Passage]) -> Iterator[list[str]]:
    for row in grid.rows:
        for question, cell in zip(grid.columns, row.cells, strict=True):
            yield [row.document, question, forms.cell_text(cell), *_evidence(cell, passages)]


def _evidence(cell: Cell | None, passages: Mapping[int, Passage]) -> tuple[str, str, str]:
    passage = passages.get(cell.passage_id or 0) if cell else None
    page = str(passage.source.page or "") if passage else ""
    return forms.cell_note(cell), page, passage.text if passage else ""

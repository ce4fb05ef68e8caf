"""A grid's table, on the Grid page and inside an answer."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QTableView, QWidget

from citewell.app.gui.evidence import sharing
from citewell.app.gui.evidence.sources import Sources
from citewell.app.gui.item_models.grid_model import GridModel
from citewell.app.gui.item_models.table_model import Index
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import (
    ElidedLabel,
    Item,
    button,
    column,
    label,
    list_table,
    paragraph,
    row,
)
from citewell.app.output import forms
from citewell.core.answerers.collection.cells import duration
from citewell.core.records.documents import counted
from citewell.core.records.events import CellFilled
from citewell.core.records.grids import Grid

_MOST_ROWS = 10  # That an answer shows without scrolling.
_LONGEST_NAME = 40  # Characters. The first column is no wider.


class GridView(QWidget):
    """An answer's grid. A click on a cell, or Enter, opens its passage."""

    def __init__(
        self, grid: Grid, session: Session, sources: Sources, asking: Asking | None
    ) -> None:
        super().__init__()
        self._sources, self._model = sources, GridModel(self)
        self.table = table = grid_table(self._model)
        table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self._model.show(grid.columns, grid.rows)
        rows = min(len(grid.rows), _MOST_ROWS) * table.verticalHeader().defaultSectionSize()
        bar = table.horizontalScrollBar().sizeHint().height() * (len(grid.columns) > 2)
        table.setFixedHeight(rows + table.horizontalHeader().sizeHint().height() + bar + 6)
        table.clicked.connect(self._open)
        table.activated.connect(self._open)
        links = [
            button("Export…", lambda: sharing.export_grid(self, session, self._model.grid), "link")
        ]
        if asking:
            links.insert(
                0, button("Open in the Grid", lambda: asking.grid_wanted.emit(grid), "link")
            )
        self.setLayout(
            column(table, row(paragraph("Click a cell to see its passage.", "small"), *links))
        )

    def _open(self, index: Index) -> None:
        if (cell := self._model.cell(index)) and cell.passage_id:
            self._sources.show_source(cell.passage_id, cell.answer or "")


def progress(latest: Sequence[CellFilled], is_running: bool) -> list[Item]:
    """Show how far the grid for a typed question has got, and its latest cells."""
    left = f"{counted(latest[-1].left, 'cell')} left, {duration(latest[-1].seconds_left)}"
    state = f"Asking each document: {left}…" if is_running else f"{left}. Those done are kept."
    said = (f"{each.document}: {each.question} {forms.cell_text(each.cell)}" for each in latest)
    return [label(state, "section"), *(ElidedLabel(each, "quiet") for each in said)]


def grid_table(model: GridModel) -> QTableView:
    table = list_table(model, "Grid", ())
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectItems)
    table.setShowGrid(True)
    table.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
    header = table.horizontalHeader()
    header.setDefaultSectionSize(table.fontMetrics().averageCharWidth() * 28)
    header.setTextElideMode(Qt.TextElideMode.ElideRight)
    header.setSortIndicator(0, Qt.SortOrder.AscendingOrder)
    table.setSortingEnabled(True)

    def fit_names() -> None:
        longest = max((each.document for each in model.rows), key=len, default="")
        width = table.fontMetrics().horizontalAdvance(f"{longest[:_LONGEST_NAME]}MM")
        header.resizeSection(0, max(width, header.defaultSectionSize()))

    model.modelReset.connect(fit_names)
    return table

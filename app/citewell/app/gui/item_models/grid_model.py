"""A grid as Qt's table: a row for each document, and after its name a column for each question."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QObject, Qt
from PySide6.QtGui import QColor

from citewell.app.gui import theme
from citewell.app.gui.item_models.table_model import Index, Role, TableModel
from citewell.app.gui.widgets.plain_text import tooltip
from citewell.app.output import forms
from citewell.core.language import figures
from citewell.core.records.grids import Cell, Grid, GridRow

_UNSURE = 0.55  # As an answer is called "Unsure".


class GridModel(TableModel):
    """A grid's rows. It sorts them itself, since Qt's proxy would call back for each comparison."""

    rows: list[GridRow]

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.rows, self._places = [], dict[int, int]()
        self._order = 0, Qt.SortOrder.AscendingOrder

    @property
    def grid(self) -> Grid:
        """The grid, with its rows in the order shown."""
        return Grid(self.titles[1:], tuple(self.rows))

    def show(self, columns: Sequence[str], rows: Sequence[GridRow]) -> None:
        self.beginResetModel()
        self.titles, (column, order) = ("Document", *columns), self._order
        self.rows = list(rows)
        if 0 <= column < len(self.titles):
            is_reversed = order == Qt.SortOrder.DescendingOrder
            self.rows.sort(key=lambda row: _key(row, column), reverse=is_reversed)
        self._places = {row.document_id: place for place, row in enumerate(self.rows)}
        self.endResetModel()

    def place_of(self, document_id: int) -> int | None:
        return self._places.get(document_id)

    def update(self, row: GridRow) -> None:
        """Replace a row without sorting, so that rows don't jump about while the grid fills."""
        place = self._places[row.document_id]
        self.rows[place] = row
        self.dataChanged.emit(self.index(place, 0), self.index(place, len(row.cells)))

    def sort(self, column: int, order: Qt.SortOrder = Qt.SortOrder.AscendingOrder) -> None:
        self._order = column, order
        self.show(self.titles[1:], self.rows)

    def cell(self, index: Index) -> Cell | None:
        return self.rows[index.row()].cells[index.column() - 1] if index.column() > 0 else None

    def cells(self, row: int) -> Sequence[str]:
        return [self.rows[row].document, *map(forms.cell_text, self.rows[row].cells)]

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        if role == Role.ToolTipRole and orientation == Qt.Orientation.Horizontal:
            return tooltip(self.titles[section])
        return super().headerData(section, orientation, role)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        cell = self.cell(index) if index.isValid() else None
        if cell is None:
            return super().data(index, role)
        note, colours = forms.cell_note(cell), theme.colours()
        is_doubtful = cell.is_outdated or (
            cell.confidence is not None and cell.confidence < _UNSURE
        )
        if role == Role.ForegroundRole and (is_doubtful or not cell.answer):
            return QColor(colours.warning if is_doubtful else colours.quiet)
        if role == Role.ToolTipRole:
            return tooltip("\n".join(filter(None, [forms.cell_text(cell), note])))
        if role == Role.DisplayRole:  # Colour alone mustn't say it.
            mark = "✎ " if cell.is_corrected else "? " * is_doubtful
            return mark + forms.cell_text(cell)
        return None


def _key(row: GridRow, column: int) -> tuple[int, float, str]:
    """Give a row's sort key: amounts by value, then words, then cells with no answer."""
    cell = row.cells[column - 1] if column else Cell(row.document)
    if not (cell and cell.answer):
        return 2 + (cell is None), 0.0, ""
    amount = figures.only_one(cell.answer) if column and len(cell.answer.split()) < 4 else None
    value = amount.value() if amount else None
    return int(value is None), value or 0.0, cell.answer.casefold()

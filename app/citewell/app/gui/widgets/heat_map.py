"""A table of probabilities, each shaded by its size."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from citewell.app.gui.widgets.plain_text import tooltip
from citewell.app.output import phrases

_LABEL_WIDTH = 240


class HeatMap(QTableWidget):
    def __init__(
        self, rows: Sequence[str], columns: Sequence[str], cells: Sequence[Sequence[float | None]]
    ) -> None:
        super().__init__(len(rows), len(columns))
        self.setEditTriggers(self.EditTrigger.NoEditTriggers)
        self.setSelectionMode(self.SelectionMode.NoSelection)
        self.setTabKeyNavigation(False)
        self.setHorizontalHeaderLabels(list(columns))
        for row, (name, values) in enumerate(zip(rows, cells, strict=True)):
            short = self.fontMetrics().elidedText(name, Qt.TextElideMode.ElideRight, _LABEL_WIDTH)
            header = QTableWidgetItem(short)
            header.setToolTip(tooltip(name))
            self.setVerticalHeaderItem(row, header)
            for column, value in enumerate(values):
                self.setItem(row, column, self._cell(value))
        self.horizontalHeader().setMinimumSectionSize(56)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.ensurePolished()
        around = self.horizontalHeader().sizeHint() + self.horizontalScrollBar().sizeHint()
        self.setFixedHeight(self.verticalHeader().length() + around.height() + 2)

    def _cell(self, value: float | None) -> QTableWidgetItem:
        item = QTableWidgetItem("–" if value is None else phrases.percent(value))
        item.setTextAlignment(Qt.AlignmentFlag.AlignCenter)
        if value is not None:
            shade = QColor(self.palette().accent().color())
            shade.setAlphaF(0.6 * min(value, 1.0))  # Light enough for either theme's text.
            item.setBackground(shade)
            item.setToolTip(f"{value:.4g}")
        return item

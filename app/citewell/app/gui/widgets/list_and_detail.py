"""A table above the details of its chosen row."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QSizePolicy, QSplitter, QTableView

from citewell.app.gui.widgets.basics import Item, column, panel, replace_content, scrolled


class ListAndDetail(QSplitter):
    def __init__(self, table: QTableView, details: Callable[[int | None], list[Item]]) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=0)
        self._table, self._details, self.detail = table, details, scrolled()
        self.addWidget(table)
        self.addWidget(self.detail)
        self.setSizes([240, 260])
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        table.selectionModel().currentRowChanged.connect(self.refresh)

    def refresh(self) -> None:
        index = self._table.currentIndex()
        self.show_details(self._details(index.row() if index.isValid() else None))

    def show_details(self, items: list[Item]) -> None:
        layout = column(*items, None)
        layout.setContentsMargins(0, 10, 0, 0)
        replace_content(self.detail, panel(layout))

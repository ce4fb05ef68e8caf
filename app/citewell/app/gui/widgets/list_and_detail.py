"""A table above the details of its chosen row."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, Qt
from PySide6.QtWidgets import QScrollArea, QSizePolicy, QSplitter, QTableView

from citewell.app.gui.widgets.basics import Item, column, named, panel, replace_content


class ListAndDetail(QSplitter):
    """The details take no more height than they need, and the table has the rest."""

    def __init__(self, table: QTableView, details: Callable[[int | None], list[Item]]) -> None:
        super().__init__(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=0)
        self._table, self._details, self.detail = table, details, _Fitted()
        self.addWidget(table)
        self.addWidget(self.detail)
        self.setSizes([240, 260])
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        table.selectionModel().currentRowChanged.connect(self.refresh)

    def refresh(self) -> None:
        index = self._table.currentIndex()
        self.show_details(self._details(index.row() if index.isValid() else None))

    def show_details(self, items: list[Item]) -> None:
        """Replace the details. With no items, as while they are being read, the height stays."""
        layout = column(*items, None)
        layout.setContentsMargins(0, 10, 0, 0)
        replace_content(self.detail, panel(layout))
        self.detail.fit()
        super().refresh()  # Lays the two out now, so that the chosen row can be kept in sight.
        self._table.scrollTo(self._table.currentIndex())


class _Fitted(QScrollArea):
    """A scroll area that is never higher than what it holds."""

    def __init__(self) -> None:
        super().__init__(widgetResizable=True)
        named(self, "Results").setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumHeight(1)

    def fit(self) -> None:
        content = self.widget()
        if content and (layout := content.layout()) and not layout.isEmpty():
            height = content.heightForWidth(self.viewport().width())
            self.setMaximumHeight(height if height > 0 else content.sizeHint().height())

    def event(self, event: QEvent) -> bool:
        is_handled = super().event(event)
        if event.type() in (QEvent.Type.LayoutRequest, QEvent.Type.Resize):
            self.fit()
        return is_handled

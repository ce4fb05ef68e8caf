"""What the read-only tables share: Qt's questions, answered from a list and a row of titles."""

from collections.abc import Sequence
from typing import Any

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt

Index = QModelIndex | QPersistentModelIndex
Role = Qt.ItemDataRole
ROOT = QModelIndex()


class TableModel(QAbstractTableModel):
    """A subclass sets `titles` and `rows`, and says in `cells` how a row reads."""

    titles: tuple[str, ...] = ()
    rows: Sequence[Any] = ()

    def cells(self, row: int) -> Sequence[str]:
        raise NotImplementedError

    def reset(self, rows: Sequence[Any]) -> None:
        self.beginResetModel()
        self.rows = rows
        self.endResetModel()

    def follow(self, growing: Sequence[Any]) -> None:
        """Show a list that only ever grows or starts again. Growth keeps the selection."""
        if not growing or len(growing) < len(self.rows):
            self.reset(list(growing))
        elif len(growing) > len(self.rows):
            self.beginInsertRows(ROOT, len(self.rows), len(growing) - 1)
            self.rows = list(growing)
            self.endInsertRows()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def columnCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.titles)

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Role.DisplayRole
    ) -> Any:
        is_title = orientation == Qt.Orientation.Horizontal and role == Role.DisplayRole
        return self.titles[section] if is_title else None

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        is_text = index.isValid() and role == Role.DisplayRole
        return self.cells(index.row())[index.column()] if is_text else None

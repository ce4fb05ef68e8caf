"""The list of documents. Ticking some limits the question to them."""

from typing import Any

from PySide6.QtCore import QAbstractListModel, Qt, Signal

from citewell.app.gui.item_models.table_model import ROOT, Index, Role
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.plain_text import tooltip
from citewell.core.records.documents import Document, counted


class DocumentModel(QAbstractListModel):
    # Any row may read differently. Told so by dataChanged, a view would visit every one of them.
    outdated = Signal()

    def __init__(self, session: Session, asking: Asking) -> None:
        super().__init__(session)
        self._session, self._asking = session, asking
        self.documents: tuple[Document, ...] = ()
        session.opened.connect(self._reload)
        session.contents_changed.connect(self._reload)
        asking.options_changed.connect(self.outdated)

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.documents)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.isValid() else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        document = self.documents[index.row()]
        if role == Role.DisplayRole:
            state = ", indexing" if document.pending else ""
            return f"{document.name}\n{counted(document.passages, 'passage')}{state}"
        if role == Role.ToolTipRole:
            return tooltip("\n".join([*(document.paths or ["A note"]), document.message or ""]))
        if role == Role.CheckStateRole:
            is_ticked = document.id in (self._asking.request.documents or ())
            return Qt.CheckState.Checked if is_ticked else Qt.CheckState.Unchecked
        return None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != Role.CheckStateRole or not index.isValid():
            return False
        ticked, this = set(self._asking.request.documents or ()), {self.documents[index.row()].id}
        ticked = ticked | this if Qt.CheckState(value) == Qt.CheckState.Checked else ticked - this
        self._asking.choose(documents=tuple(sorted(ticked)) or None)
        self.dataChanged.emit(index, index)
        return True

    def _reload(self) -> None:
        documents = self._session.contents.documents
        ids = [document.id for document in documents]
        if ids == [document.id for document in self.documents]:
            self.documents = documents
            self.outdated.emit()  # Without a reset, the selection and the scroll position stay.
            return
        self.beginResetModel()
        self.documents = documents
        self.endResetModel()
        if ticked := self._asking.request.documents:
            self._asking.choose(documents=tuple(sorted(set(ticked) & set(ids))) or None)

"""The documents under their folders. Ticking some limits the question to them.

It is a flat list, since Qt's tree asks about every row whenever it is laid out.
"""

from pathlib import PurePath
from typing import Any

from PySide6.QtCore import QAbstractListModel, Qt, Signal

from citewell.app.gui.item_models.table_model import ROOT, Index, Role
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.listing import Group, ListedDocument
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.plain_text import tooltip
from citewell.core.records.documents import Document, counted, folded


class DocumentModel(QAbstractListModel):
    # Any row may read differently. Told so by dataChanged, a view would visit every one of them.
    outdated = Signal()

    def __init__(self, session: Session, asking: Asking) -> None:
        super().__init__(session)
        self._session, self._asking = session, asking
        self.rows: list[Group | ListedDocument] = []
        self._groups: list[Group] = []  # Each with only the members that pass the filter.
        self._words: list[str] = []
        self._closed: set[str] = set()
        self._ticked: set[int] = set()
        session.opened.connect(self._reload)
        session.contents_changed.connect(self._reload)
        asking.options_changed.connect(self._follow_ticks)

    @property
    def has_folders(self) -> bool:
        return len(self._session.contents.groups) > 1

    @property
    def shown(self) -> int:
        """How many documents pass the filter."""
        return sum(len(group.members) for group in self._groups)

    def documents_at(self, row: int) -> list[Document]:
        """List a row's document or, for a folder, those at any depth that pass the filter."""
        item = self.rows[row]
        if isinstance(item, ListedDocument):
            return [item.document]
        within = (
            group
            for group in self._groups
            if group is item or (item.folder and PurePath(group.folder).is_relative_to(item.folder))
        )
        return [member.document for group in within for member in group.members]

    def filter(self, words: str) -> None:
        self._words = folded(words).split()
        self._arrange()

    def is_open(self, group: Group) -> bool:
        return bool(self._words) or group.folder not in self._closed

    def toggle(self, group: Group) -> None:
        self._closed ^= {group.folder}
        self._arrange()

    def rowCount(self, parent: Index = ROOT) -> int:
        return 0 if parent.isValid() else len(self.rows)

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsUserCheckable if index.isValid() else flags

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if not index.isValid():
            return None
        item = self.rows[index.row()]
        if role == Role.DisplayRole:
            return item.name if isinstance(item, Group) else item.document.name
        if role == Role.ToolTipRole:
            return tooltip(_about(item))
        return self._tick(item) if role == Role.CheckStateRole else None

    def setData(self, index: Index, value: Any, role: int = Role.EditRole) -> bool:
        if role != Role.CheckStateRole or not index.isValid():
            return False
        these = {document.id for document in self.documents_at(index.row())}
        is_ticked = Qt.CheckState(value) == Qt.CheckState.Checked
        ticked = self._ticked | these if is_ticked else self._ticked - these
        self._asking.prefer(documents=tuple(sorted(ticked)) or None)
        self.dataChanged.emit(index, index)
        return True

    def _tick(self, item: Group | ListedDocument) -> Qt.CheckState:
        members = () if not self._ticked else item.members if isinstance(item, Group) else (item,)
        count = sum(member.document.id in self._ticked for member in members)
        if count == 0:
            return Qt.CheckState.Unchecked
        return Qt.CheckState.Checked if count == len(members) else Qt.CheckState.PartiallyChecked

    def _follow_ticks(self) -> None:
        self._ticked = set(self._asking.request.documents or ())
        self.outdated.emit()

    def _reload(self) -> None:
        self._arrange()
        if self._ticked:
            left = self._ticked & {document.id for document in self._session.contents.documents}
            if left != self._ticked:
                self._asking.prefer(documents=tuple(sorted(left)) or None)

    def _arrange(self) -> None:
        self._groups, rows = [], list[Group | ListedDocument]()
        for whole in self._session.contents.groups:
            members = whole.members
            for word in self._words:
                members = tuple(each for each in members if word in each.searched)
            if members:
                self._groups.append(group := Group(whole.folder, whole.name, members))
                rows += [group] if self.has_folders else []
                rows += members if self.is_open(group) or not self.has_folders else ()
        if list(map(_key, rows)) == list(map(_key, self.rows)):
            self.rows = rows
            self.outdated.emit()  # Without a reset, the selection and the scroll position stay.
        else:
            self.beginResetModel()
            self.rows = rows
            self.endResetModel()


def _key(item: Group | ListedDocument) -> str | int:
    return item.folder if isinstance(item, Group) else item.document.id


def _about(item: Group | ListedDocument) -> str:
    if isinstance(item, Group):
        return f"{item.folder}\n{counted(len(item.members), 'document')}"
    document = item.document
    size = counted(document.passages, "passage")
    lines = document.name, item.title, *(document.paths or ["A note"]), size, document.message
    return "\n".join(filter(None, lines))

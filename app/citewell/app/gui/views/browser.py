"""Every passage that the model can read, to search through and correct."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QSplitter, QWidget

from citewell.app.gui.passage_model import PassageModel
from citewell.app.gui.plain_text import caption
from citewell.app.gui.session import Session
from citewell.app.gui.views.passage_card import PassageCard
from citewell.app.gui.views.passage_editor import PassageEditor
from citewell.app.gui.views.widgets import (
    button,
    column,
    label,
    list_table,
    panel,
    paragraph,
    replace_content,
    row,
    scrolled,
)
from citewell.core.records import Document, counted
from citewell.core.store.passages import Selection


class Browser(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._document: Document | None = None
        self._chosen: int | None = None
        self.model = PassageModel(session)
        self.search = QLineEdit(placeholderText="Search the passages", clearButtonEnabled=True)
        self.changed = QCheckBox("Changed only")
        self.changed.setToolTip("Passages that you edited, muted or deleted")
        self._count = label(style="quiet")
        self._filter = button("", self.show_all, "link")
        self._filter.hide()
        self.table = list_table(self.model, "Passages", widths=(170, 50, 110))
        self.detail = scrolled()
        split = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=0)
        split.addWidget(self.table)
        split.addWidget(self.detail)
        split.setSizes([300, 200])
        note = button("Add note…", lambda: PassageEditor(self, session))
        layout = column(
            row(self.search, self.changed, note), row(self._count, self._filter, None), margin=16
        )
        layout.addWidget(split, stretch=1)
        self.setLayout(layout)
        pause = QTimer(self, singleShot=True, interval=150)
        pause.timeout.connect(self._select)
        self.search.textChanged.connect(lambda: pause.start())
        self.changed.toggled.connect(self._select)
        self.model.modelReset.connect(self._listed)
        self.model.dataChanged.connect(self._show_detail)
        self.table.selectionModel().currentRowChanged.connect(self._show_detail)
        session.opened.connect(self.show_all)

    def show_document(self, document: Document | None) -> None:
        self._document = document
        self._filter.setText(caption(f"in {document.name[:60]}  ×") if document else "")
        self._filter.setVisible(document is not None)
        self._select()

    def show_all(self) -> None:
        self.show_document(None)

    def showEvent(self, event: QShowEvent) -> None:
        self._select()

    def hideEvent(self, event: QHideEvent) -> None:
        self.model.select(None)

    def _select(self) -> None:
        if self.isVisible():
            documents = (self._document.id,) if self._document else None
            self.model.select(Selection(documents, self.search.text(), self.changed.isChecked()))

    def _listed(self) -> None:
        self._count.setText(counted(len(self.model.rows), "passage"))
        if self._chosen is not None and self._chosen in self.model.rows:
            self.table.selectRow(self.model.rows.index(self._chosen))
        self._show_detail()

    def _show_detail(self) -> None:
        index = self.table.currentIndex()
        passage = self.model.passage(index.row()) if index.isValid() else None
        self._chosen = passage.id if passage else None
        hint = "Choose a passage to read, edit, mute or delete it."
        content = PassageCard(passage, self._session) if passage else paragraph(hint, "quiet")
        layout = column(content, None)
        layout.setContentsMargins(0, 10, 0, 0)
        replace_content(self.detail, panel(layout))

"""Every passage that the model can read, to search through and correct."""

from PySide6.QtCore import QTimer
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QCheckBox, QLineEdit, QWidget

from citewell.app.gui.evidence.passage_card import PassageCard
from citewell.app.gui.evidence.passage_editor import PassageEditor
from citewell.app.gui.item_models.passage_model import PassageModel
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import Item, button, column, label, list_table, paragraph, row
from citewell.app.gui.widgets.list_and_detail import ListAndDetail
from citewell.app.gui.widgets.plain_text import caption
from citewell.core.records.documents import Document, counted
from citewell.core.store.passages import Selection


class Browser(QWidget):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._document: Document | None = None
        self._chosen: int | None = None
        self.model = PassageModel(session)
        self.search = QLineEdit(placeholderText="Search the passages", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the passages")
        self.changed = QCheckBox("Changed only")
        self.changed.setToolTip("Passages that you edited, muted or deleted")
        self._count = label(style="quiet")
        self._filter = button("", self.show_all, "link")
        self._filter.hide()
        self.table = list_table(self.model, "Passages", widths=(170, 50, 110))
        self._split = ListAndDetail(self.table, self._detail)
        self._split.setSizes([300, 200])
        note = button("Add note…", lambda: PassageEditor(self, session))
        top = row(self.search, self.changed, note)
        self.setLayout(column(top, row(self._count, self._filter, None), self._split, margin=16))
        pause = QTimer(self, singleShot=True, interval=150)
        pause.timeout.connect(self._select)
        self.search.textChanged.connect(lambda: pause.start())
        self.changed.toggled.connect(self._select)
        self.model.modelReset.connect(self._listed)
        self.model.dataChanged.connect(self._split.refresh)
        session.opened.connect(self.show_all)

    def show_document(self, document: Document | None) -> None:
        self._document = document
        self._filter.setText(caption(f"in {document.name[:60]}  ×") if document else "")
        self._filter.setVisible(document is not None)
        self._select()

    def show_all(self) -> None:
        self.show_document(None)

    def show_conflicts(self) -> None:
        self._chosen = next(iter(self._session.contents.conflicts), None)
        self.search.clear()
        self.changed.setChecked(True)
        self.show_all()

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
        self._split.refresh()

    def _detail(self, number: int | None) -> list[Item]:
        passage = None if number is None else self.model.passage(number)
        self._chosen = passage.id if passage else self._chosen
        hint = "Choose a passage to read, edit, mute or delete it."
        return [PassageCard(passage, self._session) if passage else paragraph(hint, "quiet")]

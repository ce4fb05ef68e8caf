"""The knowledge-base switcher, above the list of documents."""

from collections.abc import Callable, Iterable
from pathlib import Path

from PySide6.QtCore import QModelIndex, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QComboBox, QFrame, QListView

from citewell.app.gui.dialogs.kept_dialog import KeptDialog
from citewell.app.gui.dialogs.trust_prompt import ask_to_trust
from citewell.app.gui.item_models.document_model import DocumentModel
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import button, column, label, paragraph
from citewell.app.gui.widgets.prompts import confirm
from citewell.app.output import keeping_phrases
from citewell.core.history.erasure import Plan
from citewell.core.records.documents import Document, counted

_ERASE = "Remove {} permanently? This can't be undone. Your files are left alone. What goes:"


class Sidebar(QFrame):
    browse_requested = Signal(Document)
    failures_requested = Signal()
    sync_requested = Signal()

    def __init__(self, session: Session, asking: Asking, add_files: Callable[[], None]) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self._session, self._asking = session, asking
        self.switcher = _Switcher(session)
        self.model = DocumentModel(session, asking)
        self.list = self._document_list()
        self._heading = label("Documents", "section")
        self._hint = paragraph("Tick documents to ask only those.", "quiet")
        self.failures = button("", self.failures_requested.emit, "link")
        self.resume = button("Finish indexing", self.sync_requested.emit, "link")
        self.kept = button("", lambda: KeptDialog(self.window(), session), "link")
        self._foreign = paragraph("From elsewhere: the files that it names aren't read.", "quiet")
        self.trust = button("Trust it…", lambda: ask_to_trust(self.window(), session), "link")
        self.setLayout(
            column(
                label("Knowledge base", "section"),
                self.switcher,
                self._foreign,
                self.trust,
                self._heading,
                self.list,
                self._hint,
                self.failures,
                self.kept,
                self.resume,
                button("Add files…", add_files),
                margin=12,
            )
        )
        self.setMinimumWidth(200)
        session.contents_changed.connect(self._update)
        session.importing.changed.connect(self._update)
        self._update()

    def _document_list(self) -> QListView:
        view = QListView(uniformItemSizes=True)
        view.setAccessibleName("Documents")
        view.setModel(self.model)
        self.model.outdated.connect(view.viewport().update)
        view.setLayoutMode(QListView.LayoutMode.Batched)
        view.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        view.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        view.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        view.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
        view.activated.connect(self._browse)
        browse = QAction("Show Passages", view)
        browse.triggered.connect(lambda: self._browse(view.currentIndex()))
        self.remove = QAction("&Remove Selected Documents…", view)
        self.remove.setShortcut(QKeySequence.StandardKey.Delete)
        self.remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.remove.triggered.connect(lambda: self._remove(permanently=False))
        self.erase = QAction("Remove &Permanently…", view)
        self.erase.triggered.connect(lambda: self._remove(permanently=True))
        selected, folder = QAction("Tick Selected", view), QAction("Tick Its Whole Folder", view)
        selected.triggered.connect(lambda: self._tick(self._selected()))
        folder.triggered.connect(self._tick_folder)
        view.addActions([browse, selected, folder, self.remove, self.erase])
        return view

    def _update(self) -> None:
        contents = self._session.contents
        documents = contents.documents
        self._heading.setText(f"Documents ({len(documents):,})" if documents else "Documents")
        self._hint.setVisible(len(documents) > 1)
        self.failures.setText(f"{counted(len(contents.failed), 'file')} failed")
        self.failures.setVisible(bool(contents.failed))
        waiting = sum(not change.copied_to for change in contents.kept)
        self.kept.setText(counted(waiting, "kept change"))
        self.kept.setVisible(bool(waiting))
        for widget in (self._foreign, self.trust):
            widget.setVisible(not contents.is_trusted)
        is_idle = not self._session.importing.busy
        self.resume.setVisible(is_idle and any(document.pending for document in documents))

    def _browse(self, index: QModelIndex) -> None:
        if index.isValid():
            self.browse_requested.emit(self.model.documents[index.row()])

    def _selected(self) -> list[Document]:
        return [self.model.documents[index.row()] for index in self.list.selectedIndexes()]

    def _tick(self, documents: Iterable[Document]) -> None:
        self._asking.choose(documents=tuple(sorted(each.id for each in documents)) or None)

    def _tick_folder(self) -> None:
        folders = {Path(path).parent for each in self._selected() for path in each.paths[:1]}
        self._tick(
            document
            for document in self.model.documents
            if any(not folders.isdisjoint(Path(path).parents) for path in document.paths)
        )

    def _remove(self, permanently: bool) -> None:
        session = self._session
        chosen = self._selected()
        if not chosen:
            session.announced.emit("Select the documents to remove first.")
            return
        what = chosen[0].name if len(chosen) == 1 else counted(len(chosen), "document")
        ids = [document.id for document in chosen]
        if permanently:

            def ask(plan: Plan) -> None:
                text = f"{_ERASE.format(what)}\n\n{keeping_phrases.erasing(plan)}"
                confirm(self, text, "Remove Permanently", lambda: session.erase(ids))

            session.plan_erasing(ids, ask)
        else:
            confirm(
                self,
                f"Remove {what}, with any edits? Your files and saved answers are left alone.",
                "Remove",
                lambda: session.change(lambda kb: kb.documents.remove(ids), f"Removed {what}."),
            )


class _Switcher(QComboBox):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.setAccessibleName("Knowledge base")
        self.setSizeAdjustPolicy(self.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
        self.textActivated.connect(session.switch)
        session.opened.connect(self._reload)
        self._reload()

    def showPopup(self) -> None:
        self._reload()  # A command may have made or deleted one.
        super().showPopup()

    def _reload(self) -> None:
        self.clear()
        self.addItems(list(dict.fromkeys([*self._session.library.names(), self._session.name])))
        self.setCurrentText(self._session.name)

"""The knowledge-base switcher, above the list of documents."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFrame, QLineEdit

from citewell.app.gui.dialogs.kept_dialog import KeptDialog
from citewell.app.gui.dialogs.overview_dialog import OverviewDialog
from citewell.app.gui.dialogs.trust_prompt import ask_to_trust
from citewell.app.gui.item_models.document_model import DocumentModel
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.listing import ListedDocument
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import button, column, label, named, paragraph, row
from citewell.app.gui.widgets.document_list import DocumentList
from citewell.app.gui.widgets.keys import DeliberateBox
from citewell.app.gui.widgets.prompts import confirm
from citewell.app.output import keeping_phrases
from citewell.core.history.erasure import Plan
from citewell.core.records.documents import Document, counted

_ERASE = "Remove {} permanently? This can't be undone. Your files are left alone. What goes:"


class Sidebar(QFrame):
    browse_requested = Signal(Document)
    failures_requested = Signal()
    sync_requested = Signal()

    def __init__(
        self,
        session: Session,
        asking: Asking,
        add_folder: Callable[[], None],
        add_files: Callable[[], None],
    ) -> None:
        super().__init__()
        self.setObjectName("sidebar")
        self._session, self._asking = session, asking
        self.switcher = _Switcher(session)
        self.model = DocumentModel(session, asking)
        self.filter = QLineEdit(placeholderText="Filter by name or title", clearButtonEnabled=True)
        named(self.filter, "Filter the documents").setAcceptDrops(False)
        self.filter.textChanged.connect(self._filter)
        self.list = self._document_list()
        self.filter.returnPressed.connect(self.list.setFocus)
        self._heading = label("Documents", "section")
        self._hint = paragraph("Tick some to ask only those.", "small")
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
                self.filter,
                self.list,
                self._hint,
                self.failures,
                self.kept,
                self.resume,
                row(
                    button("Add folder…", add_folder, "narrow"),
                    button("Add files…", add_files, "narrow"),
                    spacing=6,
                ),
                margin=12,
            )
        )
        self.setMinimumWidth(200)
        session.contents_changed.connect(self._update)
        session.importing.changed.connect(self._update)
        session.opened.connect(self.filter.clear)
        self._update()

    def _document_list(self) -> DocumentList:
        view = DocumentList(self.model)
        view.activated.connect(self.show_overview)
        overview, browse = QAction("Overview", view), QAction("Show Passages", view)
        overview.triggered.connect(self.show_overview)
        browse.triggered.connect(self._browse)
        self.remove = QAction("&Remove Selected Documents…", view)
        self.remove.setShortcut(QKeySequence.StandardKey.Delete)
        self.remove.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
        self.remove.triggered.connect(lambda: self._remove(permanently=False))
        self.erase = QAction("Remove &Permanently…", view)
        self.erase.triggered.connect(lambda: self._remove(permanently=True))
        tick = QAction("Tick Selected", view)
        tick.triggered.connect(self._tick)
        view.addActions([overview, browse, tick, self.remove, self.erase])
        return view

    def show_overview(self) -> None:
        if titled := self._current():
            browse = partial(self.browse_requested.emit, titled.document)
            OverviewDialog(self.window(), self._asking, titled, browse)

    def _update(self) -> None:
        contents = self._session.contents
        documents = contents.documents
        shown = f"{self.model.shown:,} of " * bool(self.filter.text().strip())
        self._heading.setText(
            f"Documents ({shown}{len(documents):,})" if documents else "Documents"
        )
        self.filter.setVisible(len(documents) > 1 or bool(self.filter.text()))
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

    def _current(self) -> ListedDocument | None:
        index = self.list.currentIndex()
        item = self.model.rows[index.row()] if index.isValid() else None
        return item if isinstance(item, ListedDocument) else None

    def _browse(self) -> None:
        if titled := self._current():
            self.browse_requested.emit(titled.document)

    def _selected(self) -> list[Document]:
        places = (index.row() for index in self.list.selectedIndexes())
        return list({d.id: d for at in places for d in self.model.documents_at(at)}.values())

    def _tick(self) -> None:
        self._asking.prefer(documents=tuple(sorted(each.id for each in self._selected())) or None)

    def _filter(self) -> None:
        self.model.filter(self.filter.text())
        self._update()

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


class _Switcher(DeliberateBox):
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

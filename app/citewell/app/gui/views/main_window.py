"""The window: it lays out the views and joins them up."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QMimeData, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QShortcut
from PySide6.QtWidgets import QFileDialog, QMainWindow, QSplitter, QTabWidget, QWidget

from citewell.app import phrases
from citewell.app.gui import theme
from citewell.app.gui.asking import Asking
from citewell.app.gui.importing import Importing
from citewell.app.gui.session import Session
from citewell.app.gui.views import welcome
from citewell.app.gui.views.activity import Activity
from citewell.app.gui.views.ask_page import AskPage
from citewell.app.gui.views.browser import Browser
from citewell.app.gui.views.decoding_menu import DecodingMenu
from citewell.app.gui.views.folders_dialog import FoldersDialog
from citewell.app.gui.views.import_report import ImportReport
from citewell.app.gui.views.library_menu import LibraryMenu
from citewell.app.gui.views.menu_items import choice, command
from citewell.app.gui.views.passage_editor import PassageEditor
from citewell.app.gui.views.prompts import ask_paths, tell
from citewell.app.gui.views.side_by_side import CompareDialog, ContrastDialog
from citewell.app.gui.views.sidebar import Sidebar
from citewell.app.gui.views.task_menu import TaskMenu
from citewell.app.gui.views.widgets import button
from citewell.core import settings
from citewell.core.records import Document, FileReport
from citewell.core.text.formats import SUFFIXES


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.asking, self.importing = session, Asking(session), Importing(session)
        self._theme = theme.Theme(self, settings.load(session.library.home).theme)
        self.sidebar = Sidebar(session, self.asking, self._add_files)
        self.ask_page = AskPage(
            session, self.asking, lambda: welcome.empty(self._add_files, self.importing.add_sample)
        )
        self.browser = Browser(session)
        self.tabs = QTabWidget()
        self.activity = Activity(session.importing, session.importing.cancel)
        self._undo_link = button("Undo", self._undo, "link")
        self._lay_out()
        self._add_menus()
        self._connect()
        self._update()
        self.ask_page.question.setFocus()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if _dropped(event.mimeData()):
            event.setDropAction(Qt.DropAction.CopyAction)  # After a move, the source deletes.
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.importing.add(_dropped(event.mimeData()))

    def closeEvent(self, event: QCloseEvent) -> None:
        if self.isVisible():
            self.hide()  # The workers stop at their next safe point, which may take a moment.
            self.importing.shut_down()
            self.session.shut_down()

    def _lay_out(self) -> None:
        self.tabs.addTab(self.ask_page, "Ask")
        self.tabs.addTab(self.browser, "Passages")
        split = QSplitter(childrenCollapsible=False, handleWidth=1)
        split.addWidget(self.sidebar)
        split.addWidget(self.tabs)
        split.setStretchFactor(1, 1)
        split.setSizes([250, 830])
        self.setCentralWidget(split)
        for widget in (Activity(self.session.editing), self.activity, self._undo_link):
            self.statusBar().addPermanentWidget(widget)
        self.statusBar().setMinimumHeight(self._undo_link.sizeHint().height() + 6)
        self.setAcceptDrops(True)
        self.ask_page.question.setAcceptDrops(False)  # It would take a file for its address.
        self.setWindowIcon(welcome.icon())
        self.resize(1080, 720)

    def _add_menus(self) -> None:
        bar, session, importing = self.menuBar(), self.session, self.importing
        file = bar.addMenu("&File")
        command(file, "&Add Files…", self._add_files, "Ctrl+O")
        command(file, "Add &Folder…", self._add_folder, "Ctrl+Shift+O")
        command(file, "Add &Note…", lambda: PassageEditor(self, session), "Ctrl+Shift+N")
        command(file, "Open the Sample &Documents", importing.add_sample)
        file.addSeparator()
        command(file, "&Sync Now", importing.sync, "F5")
        command(file, "&Watched Folders…", lambda: FoldersDialog(self, session, importing))
        command(file, "Last Import &Report…", lambda: self._show_report(importing.latest))
        file.addSeparator()
        command(file, "&Quit", self.close, "Ctrl+Q")
        edit = bar.addMenu("&Edit")
        self._undo_action = command(edit, "&Undo", self._undo, "Ctrl+Z")
        edit.addAction(self.sidebar.remove)
        bar.addMenu(LibraryMenu(self, session, self.asking, importing))
        bar.addMenu(TaskMenu(self, self.asking))
        bar.addMenu(DecodingMenu(self, self.asking))
        view = bar.addMenu("&View")
        command(view, "&Ask", lambda: self._go_to(self.ask_page, self.ask_page.question), "Ctrl+L")
        command(view, "&Passages", lambda: self._go_to(self.browser, self.browser.search), "Ctrl+F")
        themes = {name.title(): name for name in theme.CHOICES}
        choice(view.addMenu("&Theme"), themes, lambda: self._theme.choice, self._choose_theme)
        QShortcut(Qt.Key.Key_Escape, self, self.asking.cancel)

    def _connect(self) -> None:
        self.session.opened.connect(self._update)
        self.session.contents_changed.connect(self._update)
        self.session.failed.connect(lambda message: tell(self, message))
        self.session.announced.connect(lambda text: self.statusBar().showMessage(text, 15_000))
        self.asking.compared.connect(lambda comparison: CompareDialog(self, comparison))
        self.asking.contrasted.connect(lambda answers: ContrastDialog(self, answers))
        self.importing.reported.connect(self._imported)
        self.sidebar.browse_requested.connect(self._browse)
        self.sidebar.failures_requested.connect(self._show_failures)
        self.sidebar.sync_requested.connect(self.importing.sync)

    def _update(self) -> None:
        self.setWindowTitle(f"{self.session.path.stem} – Citewell")
        undoable = self.session.contents.undoable
        self._undo_action.setText(f"&Undo {(undoable or '').title()}".strip())
        self._undo_action.setEnabled(undoable is not None)
        self._undo_link.setText(f"Undo {undoable}")
        self._undo_link.setVisible(undoable is not None)

    def _add_files(self) -> None:
        kinds = f"Documents (*{' *'.join(sorted(SUFFIXES))});;All files (*)"
        mode = QFileDialog.FileMode.ExistingFiles
        ask_paths(self, "Add Files", mode, self.importing.add, kinds=kinds)

    def _add_folder(self) -> None:
        ask_paths(self, "Add Folder", QFileDialog.FileMode.Directory, self.importing.add)

    def _imported(self, reports: Sequence[FileReport], asked: bool) -> None:
        self.session.announced.emit(phrases.import_summary(reports))
        if asked and any(report.message for report in reports):
            self._show_report(reports)

    def _show_failures(self) -> None:
        failed = self.session.contents.failed
        self._show_report([FileReport(str(file.path), "failed", 0, file.error) for file in failed])

    def _show_report(self, reports: Sequence[FileReport]) -> None:
        ImportReport(self, self.session, self.importing, reports)

    def _undo(self) -> None:
        self.session.change(lambda kb: kb.edits.undo(), "Undone.")

    def _browse(self, document: Document) -> None:
        self.browser.show_document(document)
        self._go_to(self.browser, self.browser.table)

    def _go_to(self, page: QWidget, focus: QWidget) -> None:
        self.tabs.setCurrentWidget(page)
        focus.setFocus()

    def _choose_theme(self, name: str) -> None:
        self._theme.choose(name)
        settings.save(self.session.library.home, theme=name)


def _dropped(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]

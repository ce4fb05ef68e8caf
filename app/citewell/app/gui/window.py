"""The window: it lays out the views and joins them up."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMimeData, QSize, Qt
from PySide6.QtGui import QAction, QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QFileDialog,
    QLineEdit,
    QMainWindow,
    QSplitter,
    QTabWidget,
)

from citewell.app.gui import theme
from citewell.app.gui.dialogs import questions_dialog
from citewell.app.gui.dialogs.effort_dialog import EffortDialog
from citewell.app.gui.dialogs.import_report import ImportReport
from citewell.app.gui.dialogs.side_by_side import CompareDialog, ContrastDialog
from citewell.app.gui.dialogs.train_dialog import TrainDialog
from citewell.app.gui.evidence import sharing
from citewell.app.gui.evidence.passage_card import PassageCard
from citewell.app.gui.evidence.source_places import SourcesBeside
from citewell.app.gui.menus import menu_bar
from citewell.app.gui.pages.ask_page import AskPage
from citewell.app.gui.pages.browser import Browser
from citewell.app.gui.pages.grid_page import GridPage
from citewell.app.gui.pages.history_page import HistoryPage
from citewell.app.gui.pages.notice_board import NoticeBoard
from citewell.app.gui.pages.search_page import SearchPage
from citewell.app.gui.pages.sidebar import Sidebar
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.importing import Importing
from citewell.app.gui.state.session import Session
from citewell.app.gui.state.training import Training
from citewell.app.gui.widgets.activity import Activity
from citewell.app.gui.widgets.basics import button, column, icon, label, named, panel
from citewell.app.gui.widgets.keys import MenusFirst
from citewell.app.gui.widgets.plain_text import tooltip
from citewell.app.gui.widgets.prompts import ask_paths, confirm, tell
from citewell.app.output import keeping_phrases, phrases
from citewell.app.output.exports import Row
from citewell.core.ingest.batch import Loss
from citewell.core.records.documents import Document, FileReport
from citewell.core.records.grids import Grid
from citewell.core.system import servers, settings
from citewell.core.text.formats import SUFFIXES


class MainWindow(QMainWindow):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.session, self.asking, self.importing = session, Asking(session), Importing(session)
        self.training, saved = Training(session), settings.load(session.library.home)
        self.theme = theme.Theme(self, saved.theme, saved.zoom)
        self.sidebar = Sidebar(session, self.asking, self.add_folder, self.add_files)
        self.ask_page = AskPage(
            self.asking, self.add_folder, self.add_files, self.importing.add_sample
        )
        self.notices = NoticeBoard(self.asking, self.importing)
        self.search_page, self.grid_page = SearchPage(self.asking), GridPage(self.asking)
        self.history_page, self.browser = HistoryPage(self.asking), Browser(session)
        self.tabs = named(QTabWidget(), "Pages")
        self.tabs.tabBar().setAccessibleName("Pages")
        self._split = QSplitter(childrenCollapsible=False, handleWidth=1)
        self.undo = QAction(self)
        self.undo.setShortcut(QKeySequence.StandardKey.Undo)
        self._training_link = button("", self.show_training, "link")
        self.activity = Activity(session.importing, session.importing.cancel)
        self._elsewhere = label(style="badge")
        self._undo_link = button("Undo", self._undo, "link")
        self._lay_out()
        self.restoreGeometry(QByteArray.fromHex(saved.geometry.encode()))
        self._split.restoreState(QByteArray.fromHex(saved.divider.encode()))
        menu_bar.fill(self, self.asking, self.importing, self._commands())
        MenusFirst(self)
        self._connect()
        self._show_server()
        self._update()
        self._show_training_link()
        self.ask_page.question.setFocus()
        self.asking.offer_efforts()

    def with_rows(self, use: Callable[[Sequence[Row]], object]) -> None:
        """Hands over the answers on the page that is shown, once they have been read."""
        page = self.tabs.currentWidget()
        if isinstance(page, HistoryPage):
            page.with_rows(use)
        else:
            use(page.rows() if isinstance(page, AskPage | GridPage) else [])

    def copy(self) -> None:
        """Copy the answers on the page that is shown. Of a thread, only the last is copied."""
        if self.tabs.currentWidget() is self.ask_page:
            sharing.copy(self.session, self.ask_page.rows()[-1:])
        else:
            self.with_rows(partial(sharing.copy, self.session))

    def go_to(self, tab: int) -> None:
        self.tabs.setCurrentIndex(tab)
        if box := self.tabs.currentWidget().findChild(QLineEdit):
            box.setFocus()

    def show_source(self) -> None:
        if self.tabs.currentWidget() is self.ask_page:
            self.ask_page.show_source()
            return
        for card in self.tabs.currentWidget().findChildren(PassageCard):
            if card.isVisible():
                card.show_source()
                return

    def show_training(self) -> None:
        shown = [dialog for dialog in self.findChildren(TrainDialog) if dialog.isVisible()]
        (shown[0] if shown else TrainDialog(self, self.training, self.asking)).activateWindow()

    def add_files(self) -> None:
        kinds = f"Documents (*{' *'.join(sorted(SUFFIXES))});;All files (*)"
        mode = QFileDialog.FileMode.ExistingFiles
        ask_paths(self, "Add Files", mode, self.importing.add, kinds=kinds)

    def add_folder(self) -> None:
        ask_paths(self, "Add Folder", QFileDialog.FileMode.Directory, self.importing.add)

    def show_report(self, reports: Sequence[FileReport]) -> None:
        ImportReport(self, self.session, self.importing, reports)

    def choose_theme(self, name: str) -> None:
        self.theme.choose(name)
        self.session.remember(theme=name)

    def zoom(self, steps: int) -> None:
        self.theme.zoom_by(steps)
        self.session.remember(zoom=self.theme.zoom)
        self.session.announced.emit(f"Text size: {self.theme.zoom}%")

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
            geometry, divider = _hex(self.saveGeometry()), _hex(self._split.saveState())
            self.session.remember(geometry=geometry, divider=divider)
            for dialog in self.findChildren(QDialog):
                dialog.reject()
            self.training.cancel()
            self.hide()  # The workers stop at their next safe point, which may take a moment.
            self.importing.shut_down()
            self.session.shut_down()

    def _lay_out(self) -> None:
        self.tabs.addTab(self.ask_page, "Ask")
        self.tabs.addTab(self.search_page, "Search")
        self.tabs.addTab(self.grid_page, "Grid")
        self.tabs.addTab(self.history_page, "History")
        self.tabs.addTab(self.browser, "Passages")
        split = self._split
        split.addWidget(self.sidebar)
        pages = column(self.notices, self.tabs, spacing=0)
        pages.setStretch(1, 1)
        self.beside = SourcesBeside(panel(pages))
        split.addWidget(self.beside)
        split.setSizes([275, 1005])
        self.setCentralWidget(split)
        for widget in (
            Activity(self.session.editing),
            Activity(self.session.preparing, self.asking.downloads.cancel),
            self.activity,
            self._elsewhere,
            self._training_link,
            self._undo_link,
        ):
            self.statusBar().addPermanentWidget(widget)
        self.statusBar().setMinimumHeight(self._undo_link.sizeHint().height() + 6)
        self.setAcceptDrops(True)
        self.setWindowIcon(icon("icon"))
        self.resize(QSize(1280, 800).boundedTo(self.screen().availableSize()))

    def _commands(self) -> menu_bar.Commands:
        return menu_bar.Commands(
            add_files=self.add_files,
            add_folder=self.add_folder,
            show_report=lambda: self.show_report(self.importing.latest),
            ask_file=partial(questions_dialog.ask_file, self, self.asking),
            with_rows=self.with_rows,
            copy=self.copy,
            correct=self.ask_page.correct,
            rename_thread=self.ask_page.thread_view.rename,
            step=self._step,
            overview=self.sidebar.show_overview,
            undo=self.undo,
            removals=[self.sidebar.remove, self.sidebar.erase],
            train=self.show_training,
            pages={self.tabs.tabText(n): partial(self.go_to, n) for n in range(self.tabs.count())},
            go_to_documents=self.sidebar.list.setFocus,
            show_source=self.show_source,
            theme=lambda: self.theme.choice,
            choose_theme=self.choose_theme,
            zoom=self.zoom,
        )

    def _connect(self) -> None:
        self.session.opened.connect(self._update)
        self.session.contents_changed.connect(self._update)
        self.session.failed.connect(lambda message: tell(self, message))
        self.session.announced.connect(lambda text: self.statusBar().showMessage(text, 15_000))
        self.asking.compared.connect(
            lambda comparison: CompareDialog(self, self.session, comparison)
        )
        self.asking.contrasted.connect(lambda answers: ContrastDialog(self, self.session, answers))
        self.importing.reported.connect(self._imported)
        self.importing.loss_found.connect(self._ask_about)
        self.sidebar.browse_requested.connect(self._browse)
        self.sidebar.failures_requested.connect(self._show_failures)
        self.sidebar.sync_requested.connect(self.importing.sync)
        self.notices.conflicts_requested.connect(self._review_conflicts)
        self.asking.thread_wanted.connect(self._show_thread)
        self.asking.grid_wanted.connect(self._show_grid)
        self.asking.options_changed.connect(self._show_server)
        self.asking.downloads.offered.connect(lambda offer: EffortDialog(self, offer))
        self.training.changed.connect(self._show_training_link)
        self.undo.triggered.connect(self._undo)
        session, talk = self.session, self.asking.talk
        # A source left beside another answer would pass for its evidence.
        moved_on = self.tabs.currentChanged, talk.added, talk.replaced
        for signal in (*moved_on, session.opened, session.edited, session.erased):
            signal.connect(self.beside.close_source)
        QShortcut(Qt.Key.Key_Escape, self, self._escape)

    def _escape(self) -> None:
        (self.beside.close_source if self.beside.viewer else self._cancel)()

    def _cancel(self) -> None:
        is_grid = self.tabs.currentWidget() is self.grid_page
        (self.grid_page.state.stop if is_grid else self.asking.cancel)()

    def _show_grid(self, grid: Grid) -> None:
        self.tabs.setCurrentWidget(self.grid_page)
        self.grid_page.take_up(grid)

    def _show_thread(self) -> None:
        self.go_to(self.tabs.indexOf(self.ask_page))

    def _step(self, by: int) -> None:
        self.tabs.setCurrentWidget(self.ask_page)
        self.ask_page.thread_view.step(by)

    def _review_conflicts(self) -> None:
        self.tabs.setCurrentWidget(self.browser)
        self.browser.show_conflicts()
        self.browser.table.setFocus()

    def _show_server(self) -> None:
        writer, model = self.asking.request.writer or "", self.asking.request.writer_model
        home, said = self.session.library.home, ""
        if servers.is_elsewhere(writer):
            said = f"Careful answers send text to {servers.origin(writer)}"
        elif servers.is_server(writer) and servers.is_forwarding_allowed(home, writer, model):
            said = f"Careful answers may leave this computer through {servers.origin(writer)}"
        self._elsewhere.setText(said)
        self._elsewhere.setToolTip(tooltip("Decoding > Writer changes this."))
        self._elsewhere.setVisible(bool(said))

    def _show_training_link(self) -> None:
        training = self.training
        self._training_link.setText("Training…" if training.is_running else "Training has ended")
        self._training_link.setVisible(training.is_running or training.report is not None)

    def _update(self) -> None:
        self.setWindowTitle(f"{self.session.path.stem} – Citewell")
        undoable = self.session.contents.undoable
        self.undo.setText(f"&Undo {(undoable or '').title()}".strip())
        self.undo.setEnabled(undoable is not None)
        self._undo_link.setText(f"Undo {undoable}")
        self._undo_link.setVisible(undoable is not None)

    def _imported(self, reports: Sequence[FileReport], asked: bool) -> None:
        self.session.announced.emit(phrases.import_summary(reports))
        if asked and any(report.message for report in reports):
            self.show_report(reports)

    def _ask_about(self, loss: Loss) -> None:
        remove, keep = (partial(self.importing.decide, loss, each) for each in (True, False))
        confirm(self, keeping_phrases.loss(loss), "Remove", remove, ("Keep Them", keep))

    def _show_failures(self) -> None:
        failed = self.session.contents.failed
        self.show_report([FileReport(str(file.path), "failed", 0, file.error) for file in failed])

    def _undo(self) -> None:
        self.session.change(lambda kb: kb.edits.undo(), "Undone.")

    def _browse(self, document: Document) -> None:
        self.browser.show_document(document)
        self.tabs.setCurrentWidget(self.browser)
        self.browser.table.setFocus()


def _hex(state: QByteArray) -> str:
    return bytes(state.data()).hex()


def _dropped(data: QMimeData) -> list[Path]:
    return [Path(url.toLocalFile()) for url in data.urls() if url.isLocalFile()]

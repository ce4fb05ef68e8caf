"""Works the real window as a person would: by its keys, buttons and menus."""

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QLineEdit, QMenu

from citewell.app.gui.application import open_window
from citewell.app.gui.evidence.passage_card import PassageCard
from citewell.app.gui.evidence.source_viewer import SourceViewer
from citewell.app.gui.state.listing import ListedDocument
from citewell.app.gui.widgets.prose import Prose
from citewell.core.system import settings


class User:
    def __init__(self, qtbot, library, engine, folder, patience=60, is_new=False):
        """One who isn't new has already chosen quick answers."""
        self.qtbot, self.folder, self.patience = qtbot, folder, patience
        if not (is_new or settings.load(library.home).effort):
            settings.save(library.home, effort="quick")
        self.window = open_window(library, engine)
        self.session = self.window.session
        self.settle()

    def __enter__(self):
        return self

    def __exit__(self, *exception):
        self.window.close()
        self.window.deleteLater()
        QApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)

    def wait(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=self.patience * 1000)

    def settle(self):
        session = self.session

        def is_idle():
            session.refresh()
            return not any(lane.busy for lane in session.lanes)

        self.wait(is_idle)
        QApplication.processEvents()

    def drop(self, *paths):
        data = QMimeData()
        data.setUrls([QUrl.fromLocalFile(str(path)) for path in paths])
        how = Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier(0)
        QApplication.sendEvent(self.window, QDragEnterEvent(QPointF(9, 9), *how))
        QApplication.sendEvent(self.window, QDropEvent(QPointF(9, 9), *how))

    def add(self, name, text):
        (self.folder / name).write_text(text, encoding="utf-8")
        self.drop(self.folder / name)
        self.settle()

    def type_question(self, question):
        box = self.window.ask_page.question
        box.clear()
        self.qtbot.keyClicks(box, question)
        self.qtbot.keyClick(box, Qt.Key.Key_Return)

    def ask(self, question):
        self.type_question(question)
        return self.answer()

    def answer(self):
        self.settle()
        return self.window.ask_page.answer

    def choose(self, *path):
        menu = self.window.menuBar()
        for text in path:
            if isinstance(menu, QMenu):
                menu.aboutToShow.emit()
            action = next(a for a in menu.actions() if a.text().replace("&", "").startswith(text))
            menu = next(
                (m for m in self.window.findChildren(QMenu) if m.menuAction() is action), None
            )
        assert action.isEnabled()
        action.trigger()
        self.settle()

    def click(self, text, within=None, settle=True):
        buttons = self.visible(QAbstractButton, within)
        button = [each for each in buttons if each.text().replace("&", "") == text][-1]
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        if settle:
            self.settle()

    def more(self, text):
        """From the last answer's own menu."""
        self.click("More")
        (menu,) = self.visible(QMenu)
        action = next(each for each in menu.actions() if each.text().startswith(text))
        menu.close()
        action.trigger()
        self.settle()

    def cards(self):
        """The last answer's passages, in the order shown."""
        found = self.visible(PassageCard, self.window.ask_page.thread_view.last)
        return sorted(found, key=lambda card: card.y())

    def unfold(self, number=0):
        card = self.cards()[number]
        card.fold.click()
        self.settle()
        return card

    def press(self, *keys):
        """Wherever the keyboard is, by way of the menus' shortcuts."""
        for each in keys:
            front = next(reversed(self.visible(QDialog)), self.window)
            if not (popup := QApplication.activePopupWidget()):
                front.activateWindow()
                self.wait(front.isActiveWindow)
            target = (popup.focusWidget() or popup) if popup else QApplication.focusWidget()
            combination = QKeySequence(each)[0]
            QTest.keyClick(target, combination.key(), combination.keyboardModifiers())
            self.settle()

    def write(self, text):
        self.qtbot.keyClicks(QApplication.focusWidget(), text)

    def tab_to(self, name):
        """Backwards, which from the question box reaches the last answer first."""
        for _ in range(60):
            self.press("Shift+Backtab")
            focused = QApplication.focusWidget()
            is_button = isinstance(focused, QAbstractButton)
            if name in (focused.accessibleName(), is_button and focused.text()):
                return focused
        raise AssertionError(f"Tab never reaches {name}")

    def visible(self, kind, within=None):
        return [each for each in (within or self.window).findChildren(kind) if each.isVisible()]

    def dialog(self):
        return self.visible(QDialog)[-1]

    def source(self):
        (viewer,) = self.visible(SourceViewer)
        return viewer

    def reply(self, text):
        self.dialog().setTextValue(text)
        self.click("OK", self.dialog())

    def pick_file(self, path):
        self.dialog().findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.dialog().accept()
        self.settle()

    def sees(self, text, within=None):
        shown = [label.text() for label in self.visible(QLabel, within)]
        shown += [prose.toPlainText() for prose in self.visible(Prose, within)]
        return any(text in each for each in shown)

    def offers(self, text):
        return any(each.text() == text for each in self.visible(QAbstractButton))

    def documents(self):
        rows = self.window.sidebar.model.rows
        return [each.document.name for each in rows if isinstance(each, ListedDocument)]

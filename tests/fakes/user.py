"""Works the real window as a person would: by its keys, buttons and menus."""

from PySide6.QtCore import QEvent, QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QLabel, QLineEdit, QMenu

from citewell.app.gui.application import open_window


class User:
    def __init__(self, qtbot, library, engine, folder, patience=60):
        self.qtbot, self.folder, self.patience = qtbot, folder, patience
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
        button = next(button for button in buttons if button.text().replace("&", "") == text)
        self.qtbot.mouseClick(button, Qt.MouseButton.LeftButton)
        if settle:
            self.settle()

    def visible(self, kind, within=None):
        return [each for each in (within or self.window).findChildren(kind) if each.isVisible()]

    def dialog(self):
        return self.visible(QDialog)[-1]

    def reply(self, text):
        self.dialog().setTextValue(text)
        self.click("OK", self.dialog())

    def pick_file(self, path):
        self.dialog().findChild(QLineEdit, "fileNameEdit").setText(str(path))
        self.dialog().accept()
        self.settle()

    def sees(self, text, within=None):
        return any(text in label.text() for label in self.visible(QLabel, within))

    def documents(self):
        return [document.name for document in self.window.sidebar.model.documents]

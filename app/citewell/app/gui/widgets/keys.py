"""Seeing that keys do what the menus say, and nothing by accident."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QAction, QKeyEvent, QKeySequence, QWheelEvent
from PySide6.QtWidgets import QAbstractSpinBox, QComboBox, QLineEdit, QMainWindow


class MenusFirst(QObject):
    """Left to itself, a text box on Linux keeps Ctrl+E, Ctrl+K and Ctrl+D for editing."""

    def __init__(self, window: QMainWindow) -> None:
        """For the menus and boxes that the window has by now. Undo stays with the box."""
        super().__init__(window)
        keys = (keys for action in window.findChildren(QAction) for keys in action.shortcuts())
        own = (QKeySequence.StandardKey.Undo, QKeySequence.StandardKey.Delete)
        self._keys = {each.toString() for each in keys} - {
            each.toString() for key in own for each in QKeySequence.keyBindings(key)
        }
        for box in (*window.findChildren(QLineEdit), *window.findChildren(QAbstractSpinBox)):
            box.installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.ShortcutOverride and isinstance(event, QKeyEvent):
            return QKeySequence(event.keyCombination()).toString() in self._keys
        return False


class DeliberateBox(QComboBox):
    """Its choice changes only in the open list: never by a stray key, or by the wheel."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Space, Qt.Key.Key_F4):
            self.showPopup()
        else:
            event.ignore()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

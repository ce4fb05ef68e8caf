"""A drop-down list whose entries each stand for a value, and which never widens its window."""

from collections.abc import Mapping

from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QWheelEvent
from PySide6.QtWidgets import QComboBox

from citewell.app.gui.widgets.basics import named

Entries = Mapping[str, str | bool | None]


class _Choice(QComboBox):
    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()  # Scrolling past it mustn't change a figure.


def choice(name: str, entries: Entries, chosen: str | bool | None = None) -> QComboBox:
    box = named(_Choice(minimumContentsLength=6), name)
    box.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)
    box.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
    fill(box, entries)
    select(box, chosen)
    return box


def fill(box: QComboBox, entries: Entries) -> None:
    """Replace the entries, with no signal."""
    with QSignalBlocker(box):
        box.clear()
        for text, value in entries.items():
            box.addItem(text, value)


def select(box: QComboBox, value: str | bool | None) -> None:
    """Choose the entry that stands for a value, or else the first, with no signal."""
    with QSignalBlocker(box):
        box.setCurrentIndex(next((n for n in range(box.count()) if box.itemData(n) == value), 0))

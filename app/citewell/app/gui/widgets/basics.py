"""The basic widgets, as every view wants them. `style` names a rule in the theme."""

from collections.abc import Callable, Sequence
from typing import TypeVar

from PySide6.QtCore import QAbstractItemModel, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QHeaderView,
    QLabel,
    QLayout,
    QPushButton,
    QScrollArea,
    QSizePolicy,
    QStyle,
    QStyleOptionButton,
    QStylePainter,
    QTableView,
    QVBoxLayout,
    QWidget,
)

from citewell.app.gui.widgets.plain_text import caption

Item = QWidget | QLayout | None
"""None is empty space that takes whatever room is left."""

Box = TypeVar("Box", bound=QBoxLayout)
Row = TypeVar("Row")
Widget = TypeVar("Widget", bound=QWidget)


def styled(widget: Widget, style: str) -> Widget:
    widget.setObjectName(style)
    return widget


def named(widget: Widget, name: str) -> Widget:
    """For screen readers."""
    widget.setAccessibleName(name)
    return widget


def label(text: str = "", style: str = "") -> QLabel:
    return styled(QLabel(text, textFormat=Qt.TextFormat.PlainText), style)


def paragraph(text: str = "", style: str = "") -> QLabel:
    """A label that wraps, can be copied, and never makes its window wider."""
    widget = label(text, style)
    widget.setWordWrap(True)
    widget.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
    widget.setMinimumWidth(1)
    widget.setSizePolicy(_wrapping())
    return widget


def button(text: str, action: Callable[[], object], style: str = "") -> QPushButton:
    widget = styled(QPushButton(caption(text), autoDefault=False), style)
    widget.clicked.connect(lambda: action())  # Without the signal's `checked` argument.
    return widget


class ElidedButton(QPushButton):
    """Its text gives way in the middle, so that a long file name never widens the window."""

    def __init__(self, text: str, action: Callable[[], object]) -> None:
        super().__init__(caption(text), autoDefault=False)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(60)
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        self.clicked.connect(lambda: action())

    def paintEvent(self, event: QPaintEvent) -> None:
        option = QStyleOptionButton()
        self.initStyleOption(option)
        if self.width() < self.sizeHint().width():
            middle, flags = Qt.TextElideMode.ElideMiddle, Qt.TextFlag.TextShowMnemonic.value
            option.text = self.fontMetrics().elidedText(
                self.text(), middle, self.width() - 8, flags
            )
        painter = QStylePainter(self)
        with painter:
            painter.drawControl(QStyle.ControlElement.CE_PushButton, option)


def row(*items: Item, margin: int = 0, spacing: int = 8) -> QHBoxLayout:
    return _filled(QHBoxLayout(), items, margin, spacing)


def column(*items: Item, margin: int = 0, spacing: int = 8) -> QVBoxLayout:
    return _filled(QVBoxLayout(), items, margin, spacing)


def panel(layout: QLayout, style: str = "") -> QFrame:
    frame = styled(QFrame(), style)
    frame.setLayout(layout)
    return frame


def card(*items: Item) -> QFrame:
    return panel(column(*items, margin=12, spacing=6), "card")


def scrolled(content: QWidget | None = None) -> QScrollArea:
    area = named(QScrollArea(widgetResizable=True), "Results")
    area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
    if content:
        area.setWidget(content)
    return area


def list_table(model: QAbstractItemModel, name: str, widths: Sequence[int]) -> QTableView:
    """Rows of one fixed height, so that Qt never has to measure those that are off screen."""
    table = QTableView(showGrid=False, wordWrap=False)
    table.setAlternatingRowColors(True)
    table.setAccessibleName(name)
    table.setModel(model)
    table.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
    table.setSelectionMode(QTableView.SelectionMode.SingleSelection)
    table.setTabKeyNavigation(False)
    table.verticalHeader().hide()
    table.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
    header = table.horizontalHeader()
    header.setStretchLastSection(True)
    header.setHighlightSections(False)
    header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
    for index, width in enumerate(widths):
        header.resizeSection(index, width)
    return table


def selected_rows(table: QTableView, rows: Sequence[Row]) -> list[Row]:
    return [rows[n] for n in sorted(each.row() for each in table.selectionModel().selectedRows())]


def replace_content(area: QScrollArea, content: QWidget) -> None:
    """The old content is deleted later, since one of its buttons may be what called this."""
    if old := area.takeWidget():
        old.setParent(area)
        old.deleteLater()
    area.setWidget(content)


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say it."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def _wrapping() -> QSizePolicy:
    policy = QSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    policy.setHeightForWidth(True)
    return policy


def _filled(layout: Box, items: tuple[Item, ...], margin: int, spacing: int) -> Box:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for item in items:
        if item is None:
            layout.addStretch(1)
        elif isinstance(item, QLayout):
            layout.addLayout(item)
        else:
            layout.addWidget(item)
    return layout

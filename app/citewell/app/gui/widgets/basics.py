"""The basic widgets, as every view wants them. `style` names a rule in the theme."""

from collections.abc import Callable, Sequence
from functools import cache
from itertools import pairwise
from typing import TypeVar

from PySide6.QtCore import QAbstractItemModel, QSize, Qt
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent, QIcon, QKeyEvent, QPaintEvent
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

from citewell import resources
from citewell.app.gui.widgets.plain_text import caption

Item = QWidget | QLayout | None
"""None is empty space that takes whatever room is left."""

Box = TypeVar("Box", bound=QBoxLayout)
Row = TypeVar("Row")
Widget = TypeVar("Widget", bound=QWidget)


def styled(widget: Widget, style: str) -> Widget:
    widget.setObjectName(style)
    return widget


def set_state(widget: QWidget, name: str, is_so: bool) -> None:
    """One that a rule in the theme asks about."""
    if bool(widget.property(name)) != is_so:
        widget.setProperty(name, is_so)
        widget.style().polish(widget)
        widget.update()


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
    widget.setSizePolicy(wrapping())
    return widget


def button(text: str, action: Callable[[], object], style: str = "") -> QPushButton:
    return styled(_Button(text, action), style)


@cache
def icon(name: str) -> QIcon:
    return QIcon(str(resources.FOLDER / f"{name}.svg"))


class _Button(QPushButton):
    """Enter presses it, as Space does. A click leaves the keyboard where it was."""

    def __init__(self, text: str, action: Callable[[], object]) -> None:
        super().__init__(caption(text), autoDefault=False)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.clicked.connect(lambda: action())  # Without the signal's `checked` argument.

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.click()
        else:
            super().keyPressEvent(event)


class Bubble(QLabel):
    """Only as wide as its text, which wraps if it must."""

    def __init__(self, text: str, style: str) -> None:
        super().__init__(text, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        styled(self, style).setMinimumWidth(1)
        self.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)

    def sizeHint(self) -> QSize:
        self.ensurePolished()
        metrics, around = self.fontMetrics(), self.width() - self.contentsRect().width()
        width = metrics.horizontalAdvance(f"{self.text()}x") + around + 2
        return QSize(width, self.heightForWidth(width))


class ElidedLabel(QLabel):
    """One line, cut short to fit."""

    def __init__(self, text: str, style: str = "") -> None:
        super().__init__(" ".join(text.split()), textFormat=Qt.TextFormat.PlainText)
        styled(self, style).setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def paintEvent(self, event: QPaintEvent) -> None:
        text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
        painter = QStylePainter(self)
        with painter:
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class ElidedButton(_Button):
    """Its text gives way in the middle, so that a long file name never widens the window."""

    def __init__(self, text: str, action: Callable[[], object]) -> None:
        super().__init__(text, action)
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Fixed)
        self.setMinimumWidth(60)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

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
    if (old := area.widget()) and holds_focus(old):
        area.setFocus()  # Or Qt would hand it to whatever comes next, anywhere in the window.
    if old := area.takeWidget():
        old.setParent(area)
        old.deleteLater()
    area.setWidget(content)
    order_tabs(area)


def holds_focus(widget: QWidget) -> bool:
    """Or will again, when a dialog has closed."""
    focused = widget.window().focusWidget()
    return focused is not None and widget.isAncestorOf(focused)


def tab_stops(widget: QWidget) -> list[QWidget]:
    """Those within it, in the order of its layouts."""
    stops, pending = [], list[QWidget | QLayout | None]([widget])
    while pending:
        item = pending.pop()
        if isinstance(item, QLayout):
            parts = filter(None, map(item.itemAt, reversed(range(item.count()))))
            pending += (part.widget() or part.layout() for part in parts)
        elif item is not None:
            stops += [item] if item.focusPolicy() & Qt.FocusPolicy.TabFocus else []
            pending.append(item.widget() if isinstance(item, QScrollArea) else item.layout())
    return stops


def order_tabs(widget: QWidget) -> None:
    for first, second in pairwise(tab_stops(widget)):
        QWidget.setTabOrder(first, second)


def join_tab_order(before: QWidget, new: QWidget) -> None:
    """Qt would put what is made later after everything else in the window."""
    if before.window() is new.window():
        for first, second in pairwise([*tab_stops(before)[-1:], *tab_stops(new)]):
            QWidget.setTabOrder(first, second)


def announce(widget: QWidget, text: str) -> None:
    """Have a screen reader say it."""
    QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(widget, text))


def wrapping() -> QSizePolicy:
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

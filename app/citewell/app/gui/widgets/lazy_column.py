"""A scrolling column of any length. Only the items near the view exist as widgets."""

from bisect import bisect_right
from collections.abc import Callable
from itertools import accumulate

from PySide6.QtCore import QEvent, Qt, QTimer, Signal
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QApplication, QScrollArea, QWidget

from citewell.app.gui.widgets.basics import holds_focus, join_tab_order, tab_stops
from citewell.app.gui.widgets.centred import reading_width

_GUESSED_HEIGHT = 260
_GAP = 22


class LazyColumn(QScrollArea):
    """It keeps the item at the top of the view in place, whatever grows or shrinks above it."""

    focus_lost = Signal()  # An item that held the focus is about to go.

    def __init__(self, name: str, build: Callable[[int], QWidget]) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self._build = build
        self.items: dict[int, QWidget] = {}
        self._heights: list[int] = []
        self._tops = [0]
        self._held: int | None = None  # The item to keep in sight, until the person scrolls.
        self._is_arranging = False
        self._canvas = _Canvas(self._arrange)
        self.setWidget(self._canvas)
        self._filler = QTimer(self, singleShot=True, interval=0)
        self._filler.timeout.connect(self._fill)
        self.verticalScrollBar().valueChanged.connect(self._scrolled)
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._follow_focus)

    def reset(self, count: int) -> None:
        for number in list(self.items):
            self._drop(number)
        self._heights, self._held = [_GUESSED_HEIGHT] * count, None
        self._tops = [0] * (count + 1)
        if count:
            self.hold(count - 1)
        self._arrange()

    def append(self) -> None:
        self._heights.append(_GUESSED_HEIGHT)
        self.hold(len(self._heights) - 1)

    def hold(self, number: int) -> None:
        """Scroll to show all of an item, or its start if it is too tall, as it grows."""
        self._held = number
        if number not in self.items:
            self._make(number)
        self._arrange()

    def rebuild(self, number: int) -> None:
        if number in self.items:
            self._drop(number)
            self._make(number)
            self._arrange()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._arrange()

    def _make(self, number: int) -> None:
        item = self.items[number] = self._build(number)
        item.setParent(self._canvas)
        item.resize(reading_width(self), self._heights[number])
        item.show()
        self._order_tabs(number)

    def _order_tabs(self, number: int) -> None:
        """Put a new item's tab stops where it is read, after those of the items above it."""
        above = (self.items[n] for n in sorted(self.items, reverse=True) if n < number)
        join_tab_order(next(filter(tab_stops, above), self), self.items[number])

    def _drop(self, number: int) -> None:
        item = self.items.pop(number)
        if holds_focus(item):
            self.focus_lost.emit()
        item.hide()
        item.deleteLater()

    def _arrange(self) -> None:
        bar, view, width = self.verticalScrollBar(), self.viewport().size(), reading_width(self)
        anchor = self._anchor(bar.value())
        offset = bar.value() - self._tops[anchor]
        for number, item in self.items.items():
            height = max(item.heightForWidth(width), 0) or item.sizeHint().height()
            is_unfolding = height != self._heights[number] and width == item.width()
            if is_unfolding and number != self._held and (item.underMouse() or holds_focus(item)):
                self._held = None  # Or what was just clicked would move away.
            self._heights[number] = height
        self._tops = list(accumulate((each + _GAP for each in self._heights), initial=_GAP // 4))
        left = (self.width() - width) // 2
        for number, item in self.items.items():
            item.setGeometry(left, self._tops[number], width, self._heights[number])
        self._is_arranging = True
        self._canvas.resize(view.width(), self._tops[-1] - _GAP // 2)
        if self._held is None:
            bar.setValue(self._tops[anchor] + offset)
        else:
            start, end = self._tops[self._held], self._tops[self._held + 1]
            bar.setValue(min(start - _GAP // 4, end - view.height()))
        self._is_arranging = False
        bar.setEnabled(bar.maximum() > 0)
        self._filler.start()

    def _anchor(self, top: int) -> int:
        """The first item in sight that has its true height."""
        first = self._at(top)
        return min((n for n in self.items if first <= n < len(self._tops)), default=first)

    def _at(self, y: int) -> int:
        return max(0, min(bisect_right(self._tops, y), len(self._heights)) - 1)

    def _scrolled(self) -> None:
        if not self._is_arranging:
            self._held = None
            self._filler.start()

    def _fill(self) -> None:
        """One item at a time, so that the window goes on drawing. The last is always there."""
        if not self._heights:
            return
        top, page = self.verticalScrollBar().value(), self.viewport().height()
        near = range(self._at(top - page // 2), self._at(top + page + page // 2) + 1)
        for number, item in list(self.items.items()):
            is_far = not near.start - 2 <= number < near.stop + 2
            if is_far and number != len(self._heights) - 1 and not holds_focus(item):
                self._drop(number)
        middle = self._at(top + page // 2)
        if missing := [number for number in near if number not in self.items]:
            self._make(min(missing, key=lambda number: abs(number - middle)))
            self._arrange()

    def _follow_focus(self, old: QWidget | None, new: QWidget | None) -> None:
        if new and self._canvas.isAncestorOf(new) and not new.underMouse():
            self.ensureWidgetVisible(new, 0, _GAP)


class _Canvas(QWidget):
    def __init__(self, arrange: Callable[[], None]) -> None:
        super().__init__()
        self._arrange = arrange

    def event(self, event: QEvent) -> bool:
        if event.type() == QEvent.Type.LayoutRequest:
            self._arrange()
        return super().event(event)

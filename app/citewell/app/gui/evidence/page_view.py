"""A page's picture, fitted to the width, with a passage's lines marked on it."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QImage,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QResizeEvent,
    QTransform,
)
from PySide6.QtWidgets import QScrollArea, QWidget

from citewell.app.gui.theme import MARKER
from citewell.core.records.documents import Box
from citewell.core.text.layout.fragments import turned

_ZOOM_STEP, _MAX_ZOOM = 1.25, 4.0


class PageView(QScrollArea):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Page")
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.sheet, self._zoom = _Sheet(), 1.0
        self.setWidget(self.sheet)

    def show_page(self, image: QImage, boxes: Sequence[Box]) -> None:
        self.sheet.image, self.sheet.boxes = image, boxes
        self._fit()

    def turn(self) -> None:
        """A quarter anticlockwise, for a table that was printed sideways."""
        image = self.sheet.image.transformed(QTransform().rotate(-90))
        self.show_page(image, [turned(box, 3) for box in self.sheet.boxes])

    def zoom(self, steps: int) -> None:
        self._zoom = min(max(self._zoom * _ZOOM_STEP**steps, 1.0), _MAX_ZOOM)
        self._fit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        self._fit()

    def _fit(self) -> None:
        """Scrolls the passage's first line a quarter of the way down."""
        image, view = self.sheet.image, self.viewport().size()
        width = round(self._zoom * view.width())
        self.sheet.resize(width, width * image.height() // max(image.width(), 1))
        self.sheet.update()
        first = next(iter(self.sheet.marks()), QRectF())
        self.verticalScrollBar().setValue(round(first.top() - view.height() / 4))
        self.horizontalScrollBar().setValue(round(first.center().x() - view.width() / 2))


class _Sheet(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.image = QImage()
        self.boxes: Sequence[Box] = ()
        self._scaled, self._scaled_from = QImage(), 0

    def marks(self) -> list[QRectF]:
        width, height = self.width(), self.height()
        return [
            QRectF(left * width, top * height, (right - left) * width, (bottom - top) * height)
            for left, top, right, bottom in self.boxes
        ]

    def paintEvent(self, event: QPaintEvent) -> None:
        if self.image.isNull():
            return
        size = self.size() * self.devicePixelRatioF()
        if (self._scaled.size(), self._scaled_from) != (size, self.image.cacheKey()):
            # A painter would scale it too coarsely for small print.
            smooth = Qt.TransformationMode.SmoothTransformation
            self._scaled = self.image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, smooth)
            self._scaled_from = self.image.cacheKey()
        marks = QPainterPath()
        marks.setFillRule(Qt.FillRule.WindingFill)
        for mark in self.marks():
            marks.addRect(mark.adjusted(-2, -1, 2, 1))
        with QPainter(self) as painter:
            painter.fillRect(self.rect(), Qt.GlobalColor.white)
            painter.drawImage(self.rect(), self._scaled)
            painter.setCompositionMode(QPainter.CompositionMode.CompositionMode_Multiply)
            painter.fillPath(marks, QColor(MARKER))

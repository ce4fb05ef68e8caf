"""Keeping lines short enough to read in a wide window."""

from PySide6.QtCore import QEvent, QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QWidget

MARGIN = 16
_WIDEST = 135  # Characters.


def reading_width(widget: QWidget) -> int:
    """The width of a column in the middle of it."""
    most = _WIDEST * widget.fontMetrics().averageCharWidth()
    return max(1, min(widget.width() - 2 * MARGIN, most))


class Centred(QFrame):
    """Its layout's side margins hold it to that column."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        if event.type() == QEvent.Type.FontChange:
            self._fit()

    def minimumSizeHint(self) -> QSize:
        """Without the margins, or the window could never be made narrower again."""
        size, layout = super().minimumSizeHint(), self.layout()
        spare = 2 * (layout.contentsMargins().left() - MARGIN) if layout else 0
        return QSize(size.width() - spare, size.height())

    def _fit(self) -> None:
        if layout := self.layout():
            side, old = (self.width() - reading_width(self)) // 2, layout.contentsMargins()
            layout.setContentsMargins(side, old.top(), side, old.bottom())

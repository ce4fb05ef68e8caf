"""A training's loss, step by step."""

from collections.abc import Sequence
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from citewell.core.training.recipe import Point

_SMOOTHING = 0.15  # Each step's share of the line.
_GRID_LINES = 4


class LossCurve(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.setAccessibleName("Loss curve")
        self.points: Sequence[Point] = ()
        self.setMinimumHeight(150)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def show_points(self, points: Sequence[Point]) -> None:
        self.points = points
        if points:
            self.setAccessibleDescription(f"Step {points[-1].step}, loss {points[-1].loss:.3f}")
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        steps = [point for point in self.points if not point.held_out]
        smooth = accumulate((p.loss for p in steps), lambda a, b: a + _SMOOTHING * (b - a))
        line = [(point.step, loss) for point, loss in zip(steps, smooth, strict=True)]
        checks = [(point.step, point.loss) for point in self.points if point.held_out]
        last = max([10, *(step for step, _ in line)])
        top = 1.1 * max((loss for _, loss in line + checks), default=0) or 1.0
        text, palette = self.fontMetrics().height(), self.palette()
        plot = QRectF(self.rect()).adjusted(3 * text, text, -text, -2 * text)

        def at(step: float, loss: float) -> QPointF:
            x, y = plot.width() * step / last, plot.height() * loss / top
            return QPointF(plot.left() + x, plot.bottom() - y)

        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            quiet = palette.placeholderText().color()
            for loss in (top * n / _GRID_LINES for n in range(_GRID_LINES + 1)):
                painter.setPen(QPen(quiet, 0.25))
                painter.drawLine(at(0, loss), at(last, loss))
                painter.setPen(quiet)
                painter.drawText(QPointF(0, at(0, loss).y() + text / 3), f"{loss:.2f}")
            below = QRectF(plot.left(), plot.bottom() + text / 2, plot.width(), 1.5 * text)
            painter.drawText(below, "Loss on training pairs (line) and on held-out pairs (dots)")
            painter.drawText(below, Qt.AlignmentFlag.AlignRight, f"Step {len(line):,}")
            painter.setPen(QPen(palette.link().color(), 2))
            painter.drawPolyline([at(*each) for each in line])
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(palette.text())
            for each in checks:
                painter.drawEllipse(at(*each), 4, 4)

"""Text whose sentences can be pointed at. It is set piece by piece, and never read as markup."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from PySide6.QtCore import QEvent, QPoint, QSize, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QFocusEvent,
    QFont,
    QFontDatabase,
    QHelpEvent,
    QKeyEvent,
    QMouseEvent,
    QTextBlockFormat,
    QTextCharFormat,
    QTextCursor,
    QTextDocument,
    QTextOption,
    QWheelEvent,
)
from PySide6.QtWidgets import QFrame, QTextEdit, QToolTip

from citewell.app.gui import theme
from citewell.app.gui.widgets.basics import announce, styled, wrapping
from citewell.app.gui.widgets.plain_text import tooltip

Look = Literal["plain", "strong", "quiet", "marked", "cite", "unsupported", "flag"]
Shape = Literal["text", "close", "item", "code"]
"""A close line belongs with the one before it."""

_STEPS = {Qt.Key.Key_Right: 1, Qt.Key.Key_Down: 1, Qt.Key.Key_Left: -1, Qt.Key.Key_Up: -1}


@dataclass(frozen=True)
class Piece:
    text: str
    look: Look = "plain"
    sentence: int | None = None  # The one that it is a part of.


@dataclass(frozen=True)
class Line:
    pieces: tuple[Piece, ...]
    shape: Shape = "text"


class Prose(QTextEdit):
    pointed = Signal(object)  # At a sentence's number, or at None.
    chosen = Signal(int)

    def __init__(
        self, name: str, lines: Sequence[Line], notes: Sequence[str] = (), style: str = "prose"
    ) -> None:
        """`notes` has one for each sentence, for its tooltip and for screen readers."""
        super().__init__(readOnly=True, tabChangesFocus=True, undoRedoEnabled=False)
        styled(self, style).setAccessibleName(name)
        self._lines, self._notes = list(lines), notes
        self._ranges: dict[int, tuple[int, int]] = {}
        self._ruler = QTextDocument(self)  # Measuring the one on screen would wrap it anew.
        self.current: int | None = None
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setSizePolicy(wrapping())
        self.setMouseTracking(True)
        self.setAcceptDrops(False)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus if notes else Qt.FocusPolicy.ClickFocus)
        if notes:
            self.setAccessibleDescription("Arrow keys go by sentence, and Enter opens its source.")
        self._set()

    def add(self, piece: Piece) -> None:
        """To the last line."""
        last = self._lines[-1]
        self._lines[-1] = Line((*last.pieces, piece), last.shape)
        for document in (self.document(), self._ruler):
            cursor = QTextCursor(document)
            cursor.movePosition(QTextCursor.MoveOperation.End)
            cursor.insertText(piece.text, self._format(piece.look, last.shape))
        if self.heightForWidth(self.width()) != self.height():
            self.updateGeometry()

    def heightForWidth(self, width: int) -> int:
        if self._ruler.textWidth() != width:
            self._ruler.setTextWidth(width)
        return int(self._ruler.size().height()) + 2

    def sizeHint(self) -> QSize:
        return QSize(200, self.fontMetrics().height())

    def minimumSizeHint(self) -> QSize:
        return QSize(1, self.fontMetrics().height())

    def changeEvent(self, event: QEvent) -> None:
        super().changeEvent(event)
        is_restyled = event.type() in (QEvent.Type.FontChange, QEvent.Type.PaletteChange)
        if is_restyled and getattr(self, "_set_in", None) not in (None, self._look()):
            self._set()

    def wheelEvent(self, event: QWheelEvent) -> None:
        event.ignore()

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent):
            at = self._sentence_at(event.pos())
            QToolTip.showText(event.globalPos(), "" if at is None else tooltip(self._notes[at]))
            return True
        if event.type() == QEvent.Type.Leave:
            self._point(None)
        return super().viewportEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        super().mouseMoveEvent(event)
        self._point(at := self._sentence_at(event.position().toPoint()))
        shapes = Qt.CursorShape
        self.viewport().setCursor(shapes.IBeamCursor if at is None else shapes.PointingHandCursor)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        """A drag selects text, and opens nothing."""
        super().mouseReleaseEvent(event)
        at = self._sentence_at(event.position().toPoint())
        is_click = event.button() == Qt.MouseButton.LeftButton
        if is_click and at is not None and not self.textCursor().hasSelection():
            self.chosen.emit(at)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, sentences = Qt.Key(event.key()), sorted(self._ranges)
        if key in _STEPS and sentences:
            at = -1 if self.current is None else sentences.index(self.current) + _STEPS[key]
            self._point(number := sentences[max(0, min(at, len(sentences) - 1))])
            text = self._selection(number).selectedText()
            announce(self, f"{text} {self._notes[number]}")
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter) and self.current is not None:
            self.chosen.emit(self.current)
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            event.ignore()
        else:
            super().keyPressEvent(event)

    def focusInEvent(self, event: QFocusEvent) -> None:
        super().focusInEvent(event)
        if event.reason() != Qt.FocusReason.MouseFocusReason:
            self._point(min(self._ranges, default=None))

    def focusOutEvent(self, event: QFocusEvent) -> None:
        super().focusOutEvent(event)
        self._point(None)

    def _point(self, sentence: int | None) -> None:
        if sentence == self.current:
            return
        self.current, lit = sentence, []
        if sentence is not None:
            lit.append(QTextEdit.ExtraSelection())
            lit[0].cursor = self._selection(sentence)
            lit[0].format.setBackground(QColor(theme.colours().lit))
            lit[0].format.setForeground(QColor(theme.colours().text))
        self.setExtraSelections(lit)
        self.pointed.emit(sentence)

    def _selection(self, sentence: int) -> QTextCursor:
        cursor, (start, end) = QTextCursor(self.document()), self._ranges[sentence]
        cursor.setPosition(start)
        cursor.setPosition(end, QTextCursor.MoveMode.KeepAnchor)
        return cursor

    def _sentence_at(self, point: QPoint) -> int | None:
        at = self.document().documentLayout().hitTest(point, Qt.HitTestAccuracy.ExactHit)
        return next((n for n, (start, end) in self._ranges.items() if start <= at < end), None)

    def _look(self) -> tuple[str, theme.Colours]:
        return self.font().toString(), theme.colours()

    def _set(self) -> None:
        self._set_in = self._look()
        for document in (self.document(), self._ruler):
            document.clear()
            document.setDefaultFont(self.font())
            document.setDefaultTextOption(self.document().defaultTextOption())
            document.setDocumentMargin(0)
            self._write(QTextCursor(document))
        self.updateGeometry()

    def _write(self, cursor: QTextCursor) -> None:
        self._ranges = {}
        cursor.beginEditBlock()
        for number, line in enumerate(self._lines):
            block = self._block(line.shape, self._lines[number - 1].shape if number else None)
            (cursor.insertBlock if number else cursor.setBlockFormat)(block)
            for piece in line.pieces:
                start = cursor.position()
                cursor.insertText(piece.text, self._format(piece.look, line.shape))
                if piece.sentence is not None:
                    start = self._ranges.get(piece.sentence, (start,))[0]
                    self._ranges[piece.sentence] = start, cursor.position()
        cursor.endEditBlock()

    def _block(self, shape: Shape, before: Shape | None) -> QTextBlockFormat:
        block, em = QTextBlockFormat(), self.fontMetrics().height()
        is_close = before is None or shape == "close" or shape == before == "code"
        block.setTopMargin(0 if is_close else em * (0.2 if shape == before == "item" else 0.5))
        leading = 0 if shape == "code" else em * 0.18  # It would stripe the background.
        block.setLineHeight(leading, QTextBlockFormat.LineHeightTypes.LineDistanceHeight.value)
        if shape == "item":
            block.setLeftMargin(1.3 * em)
            block.setTextIndent(-1.1 * em)
            block.setTabPositions([_tab(1.1 * em)])
        if shape == "code":
            block.setBackground(QColor(theme.colours().code))
            block.setTextIndent(0.4 * em)
        return block

    def _format(self, look: Look, shape: Shape) -> QTextCharFormat:
        style, colours, size = QTextCharFormat(), theme.colours(), self.font().pointSizeF()
        if look in ("cite", "flag") or shape == "code":
            style.setFontPointSize(size * (0.92 if look == "plain" else 0.85))
        if shape == "code" and look != "cite":
            fixed = QFontDatabase.systemFont(QFontDatabase.SystemFont.FixedFont)
            style.setFontFamilies([fixed.family()])
            style.setFontFixedPitch(True)
        if look in ("strong", "cite", "flag"):
            style.setFontWeight(QFont.Weight.DemiBold)
        if look == "marked":
            style.setBackground(QColor(theme.MARKER))
        if look == "unsupported":
            style.setFontItalic(True)
            style.setUnderlineStyle(QTextCharFormat.UnderlineStyle.DotLine)
        inks = {"quiet": colours.quiet, "cite": colours.link, "marked": theme.INK}
        inks |= dict.fromkeys(("unsupported", "flag"), colours.warning)
        style.setForeground(QColor(inks.get(look, colours.text)))
        return style


def _tab(position: float) -> QTextOption.Tab:
    return QTextOption.Tab(position, QTextOption.TabType.LeftTab)

"""A document's stored text around a passage, with that passage marked."""

from PySide6.QtGui import QColor, QFont, QShowEvent, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit

from citewell.app.gui.theme import INK, MARKER
from citewell.core.retrieval.sources import Origin


class TextView(QPlainTextEdit):
    def __init__(self) -> None:
        super().__init__(readOnly=True, tabChangesFocus=True)
        self.setAccessibleName("Text of the document")
        self.document().setDocumentMargin(14)

    def show_text(self, origin: Origin, quote: tuple[int, int] | None) -> None:
        """`quote` is a range of the passage's original text, which is set in bold too."""
        self.clear()
        cursor, plain, marked = QTextCursor(self.document()), QTextCharFormat(), QTextCharFormat()
        marked.setBackground(QColor(MARKER))
        marked.setForeground(QColor(INK))
        bold = QTextCharFormat(marked)
        bold.setFontWeight(QFont.Weight.Bold)
        start, end = quote or (0, 0)
        place = 0
        for passage in origin.context:
            text = passage.source.text
            if passage.id == origin.passage.id:
                place = cursor.position()
                for part, style in (
                    (text[:start], marked),
                    (text[start:end], bold),
                    (text[end:], marked),
                ):
                    cursor.insertText(part, style)
            else:
                cursor.insertText(text, plain)
            cursor.insertText("\n\n", plain)
        cursor.setPosition(place)
        self.setTextCursor(cursor)
        self.centerCursor()

    def showEvent(self, event: QShowEvent) -> None:
        super().showEvent(event)
        self.centerCursor()

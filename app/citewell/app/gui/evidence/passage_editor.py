"""Writing a note, or correcting a passage beside its original."""

from PySide6.QtWidgets import QLineEdit, QPlainTextEdit, QWidget

from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import Item, label, named, paragraph
from citewell.app.gui.widgets.prompts import Button, Dialog
from citewell.app.output import phrases
from citewell.core.errors import RequestError
from citewell.core.records.documents import Passage
from citewell.core.store.edits import checked_text


class PassageEditor(Dialog):
    """With no passage, it adds a note."""

    def __init__(self, parent: QWidget, session: Session, passage: Passage | None = None) -> None:
        title = "Edit Passage" if passage else "Add Note"
        super().__init__(parent, title, Button.Save | Button.Cancel)
        self._session, self._passage = session, passage
        self.title = named(QLineEdit(placeholderText="Title"), "Title")
        self.text = QPlainTextEdit(
            tabChangesFocus=True, placeholderText="What Citewell should know"
        )
        self.text.setAccessibleName("Text")
        self._problem = paragraph(style="warning")
        self._problem.hide()
        content: list[Item] = [self.title, self.text]
        if passage:
            self.text.setPlainText(passage.text)
            original = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "Original")
            original.setPlainText(passage.source.text)
            content = [
                paragraph(phrases.place(passage), "strong"),
                label("What the model reads. Your file isn't changed.", "quiet"),
                self.text,
                *([label("The original", "quiet"), original] if passage.edited else []),
            ]
        self.present(*content, self._problem, size=(620, 400))

    def accept(self) -> None:
        """Stays open on a mistake, so that nothing typed is lost."""
        try:
            text = checked_text(self.text.toPlainText())
        except RequestError as error:
            self._problem.setText(str(error))
            self._problem.show()
            return
        title, passage = self.title.text(), self._passage
        if passage:
            self._session.change(lambda kb: kb.edits.edit(passage.id, text), "Passage edited.")
        else:
            self._session.change(lambda kb: kb.edits.add_note(title, text), "Note added.")
        super().accept()

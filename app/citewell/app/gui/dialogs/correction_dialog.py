"""Giving the right answer."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import named, paragraph
from citewell.app.gui.widgets.prompts import Button, Dialog
from citewell.core.errors import RequestError
from citewell.core.history import correcting
from citewell.core.records.answers import Answer
from citewell.core.records.questions import TASKS
from citewell.core.store.edits import checked_text

_ABOUT = (
    "The correction is kept as a training pair, and changes nothing until you train. A note "
    "works at once: it is a passage like any other, and is cited as yours."
)


class CorrectionDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, answer: Answer) -> None:
        super().__init__(parent, "Correct This Answer", Button.Save | Button.Cancel)
        self._session, self._answer = session, answer
        self.right = named(QLineEdit(placeholderText="The right answer"), "The right answer")
        self.adds_note = QCheckBox("Also add this note")
        self.note = named(QPlainTextEdit(tabChangesFocus=True), "Note")
        self._problem = paragraph(style="warning")
        self._problem.hide()
        self.right.textChanged.connect(self._suggest)
        self.adds_note.toggled.connect(self.note.setEnabled)
        self.note.setEnabled(False)
        self.adds_note.setChecked(TASKS[answer.task].is_question or bool(TASKS[answer.task].labels))
        self.present(
            paragraph(answer.question, "strong"),
            paragraph(f"Citewell said: {answer.text or 'Not found'}", "quiet"),
            self._labels() if TASKS[answer.task].labels else self.right,
            self.adds_note,
            self.note,
            paragraph(_ABOUT, "quiet"),
            self._problem,
            size=(600, 340),
        )

    def accept(self) -> None:
        """Stays open on a mistake, so that nothing typed is lost."""
        typed, answer = self.note.toPlainText(), self._answer
        try:
            right = correcting.checked(self.right.text())
            note = checked_text(typed) if self.adds_note.isChecked() and typed.strip() else None
        except RequestError as error:
            self._problem.setText(str(error))
            self._problem.show()
            return
        done = "Correction saved, and note added." if note else "Correction saved for training."
        self._session.change(lambda kb: correcting.correct(kb, answer, right, note), done)
        super().accept()

    def _labels(self) -> QComboBox:
        box = named(QComboBox(), "The right verdict")
        box.currentTextChanged.connect(self.right.setText)
        box.addItems([v for v in TASKS[self._answer.task].labels if v != self._answer.text])
        return box

    def _suggest(self, right: str) -> None:
        if not self.note.document().isModified():
            self.note.setPlainText(correcting.note_for(self._answer, right.strip()))

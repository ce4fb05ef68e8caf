"""Giving the right answer."""

from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QPlainTextEdit, QWidget

from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import named, paragraph
from citewell.app.gui.widgets.prompts import Button, Dialog
from citewell.core.errors import RequestError
from citewell.core.history import correcting
from citewell.core.records.answers import Answer
from citewell.core.records.questions import TASKS, Request, Task
from citewell.core.store.edits import checked_text

_ABOUT = (
    "The correction is kept as a training pair, and changes nothing until you train. A note "
    "works at once: it is a passage like any other, and is cited as yours."
)


class CorrectionDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, answer: Answer | None = None) -> None:
        """With no answer to correct, the question is typed too."""
        title = "Correct This Answer" if answer else "Add a Correction"
        super().__init__(parent, title, Button.Save | Button.Cancel)
        self._session, self._answer = session, answer
        self._task: Task = answer.task if answer else "answer"
        traits = TASKS[self._task]
        self.question = named(QLineEdit(self, placeholderText="The question"), "The question")
        self.question.setText(answer.question if answer else "")
        self.question.setVisible(answer is None)
        self.right = named(QLineEdit(placeholderText="The right answer"), "The right answer")
        self.adds_note = QCheckBox("Also add this note")
        self.note = named(QPlainTextEdit(tabChangesFocus=True), "Note")
        self._problem = paragraph(style="warning")
        self._problem.hide()
        for field in (self.question, self.right):
            field.textChanged.connect(self._suggest)
        self.adds_note.toggled.connect(self.note.setEnabled)
        self.note.setEnabled(False)
        self.adds_note.setChecked(traits.is_question or bool(traits.labels))
        self.present(
            *(_as_answered(answer) if answer else [self.question]),
            self._labels(answer) if answer and traits.labels else self.right,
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
            question = Request(question=self.question.text()).checked_question()
            right = correcting.checked(self.right.text())
            note = checked_text(typed) if self.adds_note.isChecked() and typed.strip() else None
        except RequestError as error:
            self._problem.setText(str(error))
            self._problem.show()
            return
        done = "Correction saved, and note added." if note else "Correction saved for training."
        if answer:
            self._session.change(lambda kb: correcting.correct(kb, answer, right, note), done)
        else:
            self._session.change(
                lambda kb: correcting.add(kb, question, "answer", right, note), done
            )
        super().accept()

    def _labels(self, answer: Answer) -> QComboBox:
        box = named(QComboBox(), "The right verdict")
        box.currentTextChanged.connect(self.right.setText)
        box.addItems([v for v in TASKS[answer.task].labels if v != answer.text])
        return box

    def _suggest(self) -> None:
        if not self.note.document().isModified():
            question, right = self.question.text().strip(), self.right.text().strip()
            self.note.setPlainText(correcting.note_for(question, self._task, right))


def _as_answered(answer: Answer) -> list[QWidget]:
    said = f"Citewell said: {answer.text or 'Not found'}"
    return [paragraph(answer.question, "strong"), paragraph(said, "quiet")]

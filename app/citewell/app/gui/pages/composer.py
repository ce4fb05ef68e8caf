"""The question box, with the choices that the next question will get."""

from functools import partial
from typing import get_args

from PySide6.QtWidgets import QLineEdit

from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.activity import Activity
from citewell.app.gui.widgets.basics import ElidedLabel, button, column, named, panel, row, styled
from citewell.app.gui.widgets.centred import Centred
from citewell.app.output import phrases
from citewell.core.records.documents import counted
from citewell.core.records.questions import MAX_QUESTION_CHARACTERS, Effort


class Composer(Centred):
    def __init__(self, asking: Asking) -> None:
        super().__init__()
        styled(self, "composer")
        self._asking = asking
        self.question = named(styled(QLineEdit(), "question"), "Question")
        self.question.setAcceptDrops(False)  # It would take a file for its address.
        self.question.returnPressed.connect(self._submit)
        self._go = button("", self._submit, "primary")
        self._efforts = {
            effort: button(effort.title(), partial(self._choose, effort), "choice")
            for effort in get_args(Effort)
        }
        for effort, choice in self._efforts.items():
            choice.setCheckable(True)
            choice.setToolTip(phrases.EFFORTS[effort])
        self._task = button("", lambda: asking.prefer(task="auto"), "link")
        self._task.setToolTip("Go back to any question")
        self._scope = button("", lambda: asking.prefer(documents=None), "link")
        self._scope.setToolTip("Untick them all")
        self.activity = Activity(
            asking.session.asking, asking.cancel, lambda job: job is asking.job, "Stop"
        )
        choices = row(
            *self._efforts.values(), self._task, self._scope, self.activity, None, spacing=2
        )
        choices.setStretchFactor(self.activity, 100)
        self._change = ElidedLabel("", "quiet")
        offer = row(self._change, button("Ask the last question again", self._ask_anew, "link"))
        offer.setStretch(0, 1)
        self._offer = panel(offer)
        layout = column(self._offer, row(self.question, self._go), choices, spacing=4)
        layout.setContentsMargins(16, 8, 16, 4)
        self.setLayout(layout)
        asking.options_changed.connect(self._show_options)
        asking.outdated_changed.connect(self._show_offer)
        asking.talk.added.connect(self._taken)
        asking.talk.changed.connect(self._taken)
        self._sent = ""
        self._show_options()
        self._show_offer()

    def _ask_anew(self) -> None:
        self.question.setFocus()  # The button is about to be hidden.
        self._asking.ask_anew()

    def _show_offer(self) -> None:
        self._change.setText(self._asking.outdated_by)
        self._offer.setVisible(bool(self._asking.outdated_by))

    def _submit(self) -> None:
        self._sent = self.question.text()
        self._asking.ask(self._sent)

    def _taken(self) -> None:
        """Clear the box now that its question is in the thread, unless it must be shortened."""
        if self._sent == self.question.text() and len(self._sent) <= MAX_QUESTION_CHARACTERS:
            self.question.clear()
        self._sent = ""

    def _choose(self, effort: Effort) -> None:
        self._asking.choose_effort(effort)
        self._show_options()

    def _show_options(self) -> None:
        request = self._asking.request
        task = phrases.TASKS[request.task]
        self.question.setPlaceholderText(task.hint)
        self._go.setText(task.verb)
        for effort, choice in self._efforts.items():
            choice.setChecked(effort == request.effort)
        self._task.setText(f"{task.name}  ×")
        self._task.setVisible(request.task != "auto")
        self._scope.setText(f"Only {counted(len(request.documents or ()), 'document')}  ×")
        self._scope.setVisible(request.documents is not None)

"""The thread, or a welcome until there is one, above the question box."""

from collections.abc import Callable

from PySide6.QtWidgets import QStackedWidget, QWidget

from citewell.app.gui.dialogs.correction_dialog import CorrectionDialog
from citewell.app.gui.pages.composer import Composer
from citewell.app.gui.pages.thread_view import ThreadView
from citewell.app.gui.pages.welcome import Welcome
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.basics import announce, column
from citewell.app.output import phrases
from citewell.app.output.exports import Row
from citewell.core.records.answers import Answer


class AskPage(QWidget):
    def __init__(
        self,
        asking: Asking,
        add_folder: Callable[[], None],
        add_files: Callable[[], None],
        add_sample: Callable[[], None],
    ) -> None:
        super().__init__()
        self._session, self._talk = asking.session, asking.talk
        self.welcome = Welcome(asking, add_folder, add_files, add_sample)
        self.thread_view = ThreadView(asking)
        self.composer, self._stack = Composer(asking), QStackedWidget()
        self.question = self.composer.question
        for view in (self.welcome, self.thread_view):
            self._stack.addWidget(view)
        self.setLayout(column(self._stack, self.composer, spacing=0))
        self.thread_view.focus_lost.connect(self.question.setFocus)
        for signal in (self._talk.replaced, self._talk.added):
            signal.connect(self._turn_page)
        self._session.contents_changed.connect(self._follow_contents)
        self._session.erased.connect(self.question.clear)
        asking.answered.connect(self._announce)

    @property
    def answer(self) -> Answer | None:
        is_shown = self._stack.currentWidget() is self.thread_view
        return self._talk.exchanges[-1].answer if is_shown else None

    def rows(self) -> list[Row]:
        return [Row(each.answer) for each in self._talk.exchanges if each.answer]

    def correct(self) -> None:
        if self.answer:
            CorrectionDialog(self.window(), self._session, self.answer)

    def show_source(self) -> None:
        last = self.thread_view.last
        if last and last.answer_view and (cited := last.answer_view.answer.citations):
            last.answer_view.sources.show_source(cited[0].passage.id)

    def _turn_page(self) -> None:
        if self.isVisible():
            self.question.setFocus()  # Before whatever holds it is hidden.
        self._follow_contents()

    def _follow_contents(self) -> None:
        has_documents = self._session.contents.documents
        is_talking = self._talk.exchanges and (has_documents or self._talk.is_saved)
        self._stack.setCurrentWidget(self.thread_view if is_talking else self.welcome)

    def _announce(self, answer: Answer) -> None:
        if not self.answer:
            self._session.announced.emit("Add some documents, and that question will be answered.")
        announce(self, "; ".join([*Row(answer).lines, *phrases.warnings(answer)]))

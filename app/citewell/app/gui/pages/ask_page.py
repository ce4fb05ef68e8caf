"""The question box, and whatever stands below it."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QLineEdit, QMenu, QPushButton, QWidget

from citewell.app.gui.dialogs.correction_dialog import CorrectionDialog
from citewell.app.gui.evidence import sharing
from citewell.app.gui.evidence.answer_view import answer_view, citations_view
from citewell.app.gui.pages import welcome
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.activity import Activity
from citewell.app.gui.widgets.basics import (
    Item,
    announce,
    button,
    card,
    column,
    label,
    panel,
    paragraph,
    replace_content,
    row,
    scrolled,
    styled,
)
from citewell.app.gui.widgets.menu_items import command
from citewell.app.output import phrases
from citewell.app.output.exports import Row
from citewell.core.ingest import sample
from citewell.core.models import catalog
from citewell.core.records.answers import Answer, Citation
from citewell.core.records.documents import counted
from citewell.core.records.events import EarlyAnswer, Event, MoreText, PassagesFound

_WANTS_EXPLAINING = re.compile(r"why\b|how (do|does|did|can|could|should|is|are|to)\b", re.I)


class AskPage(QWidget):
    def __init__(self, session: Session, asking: Asking, empty: Callable[[], list[Item]]) -> None:
        super().__init__()
        self._session, self._asking, self._empty = session, asking, empty
        self.answer: Answer | None = None
        self._passages: tuple[Citation, ...] = ()
        self._written = ""
        self._greeted: tuple[str, int] | None = None
        self.question = styled(QLineEdit(), "question")
        self.question.setAccessibleName("Question")
        self.question.returnPressed.connect(self._submit)
        self._options = label(style="quiet")
        self._options.setMinimumWidth(1)
        self._scope = button("", lambda: asking.choose(documents=None), "link")
        self._left_out = button("", lambda: asking.choose(without=()), "link")
        self._go = button("", self._submit, "primary")
        self.activity = Activity(
            session.asking, asking.cancel, lambda job: job is asking.conversation.job
        )
        self.results = scrolled()
        status = panel(row(self._options, self._scope, self._left_out, None, self.activity))
        status.setFixedHeight(self._scope.sizeHint().height())
        self._understood = paragraph(style="strong")
        literally = button("Ask as typed", lambda: asking.ask(asking.typed, as_typed=True), "link")
        self._follow_up = panel(row(self._understood, literally))
        top = row(self.question, self._go)
        self.setLayout(column(top, status, self._follow_up, self.results, margin=16, spacing=6))
        session.contents_changed.connect(self._greet)
        session.erased.connect(self._clear)
        asking.options_changed.connect(self._show_options)
        asking.started.connect(self._started)
        asking.progressed.connect(self._show_event)
        asking.answered.connect(self._show_answer)
        asking.stopped.connect(self._show_stop)
        self._show_options()

    def ask(self, question: str) -> None:
        self.question.setText(question)
        self._asking.ask(question, as_typed=True)

    def rows(self) -> list[Row]:
        return [Row(self.answer)] if self.answer else []

    def correct(self) -> None:
        if self.answer:
            CorrectionDialog(self.window(), self._session, self.answer)

    def _submit(self) -> None:
        self._asking.ask(self.question.text())
        self.question.selectAll()  # So that the next question can be typed at once.
        self._greet()

    def _clear(self) -> None:
        self.question.clear()
        self._show([])
        self._greet()

    def _greet(self) -> None:
        documents = len(self._session.contents.documents)
        was_empty = self._greeted is not None and not self._greeted[1]
        if self._asking.request.question and documents and not was_empty:
            return
        if self._greeted != (self._session.name, documents):
            items = welcome.ready(documents) if documents else self._empty()
            self._show(items + self._suggestions())
            self._greeted = self._session.name, documents

    def _show_options(self) -> None:
        request = self._asking.request
        beams = counted(request.beams, "beam")
        task, model = (
            phrases.TASKS[request.task],
            Path(request.model or catalog.find_generator().name),
        )
        parts = task.name, model.name, request.decoding.value, f"k = {request.k}", beams
        self._options.setText("  ·  ".join(parts))
        self.question.setPlaceholderText(task.hint)
        self._understood.setText(phrases.understood(self._asking.understood))
        self._follow_up.setVisible(self._asking.understood != self._asking.typed)
        self._go.setText(task.verb)
        self._left_out.setText(f"{counted(len(request.without), 'passage')} left out  ×")
        self._left_out.setVisible(bool(request.without))
        self._scope.setText(f"Only {counted(len(request.documents or ()), 'document')}  ×")
        self._scope.setVisible(request.documents is not None)

    def _started(self) -> None:
        self._passages, self._written = (), ""
        self._show([])

    def _show_event(self, event: Event) -> None:
        match event:
            case PassagesFound(_, citations):
                self._passages = citations
                self._show_unanswered(paragraph("Reading the passages…", "quiet"))
            case EarlyAnswer(answer):
                self._show_unanswered(paragraph(phrases.meanwhile(answer)))
            case MoreText(text):
                self._written += text
                self._show_unanswered(paragraph(self._written, "lead"))

    def _show_stop(self, reason: str) -> None:
        again = button("Try again", self._asking.ask_again)
        self._show_unanswered(panel(column(paragraph(reason, "warning"), row(again, None))))

    def _show_unanswered(self, notice: QWidget) -> None:
        cards = citations_view("Passages found", self._passages, self._session, self._asking)
        self._show([card(notice), *cards])

    def _show_answer(self, answer: Answer) -> None:
        if not answer.citations and not self._session.contents.documents:
            self._greet()
            return
        view = answer_view(answer, self._session, self._asking, self._actions(answer))
        self._show(view + self._suggestions())
        announce(self, "; ".join(Row(answer).lines))
        self.answer = answer

    def _actions(self, answer: Answer) -> list[QPushButton]:
        asking, offered = self._asking, {}
        if not answer.found:
            offered["Show best guess"] = partial(asking.ask_again, True)
        if asking.request.task == "answer" and _WANTS_EXPLAINING.match(answer.question):
            offered["Explain in full"] = partial(asking.choose, task="explain")
        offered["Copy"] = partial(sharing.copy, self._session, [Row(answer)])
        offered["Correct this answer"] = partial(self.correct)
        more = button("More", lambda: None, "link")
        menu = QMenu(more)
        command(menu, "Export…", partial(sharing.export, self, self._session, [Row(answer)]))
        if answer.memory is None:
            command(menu, "Without documents", partial(asking.choose, from_memory=True))
        command(menu, "Compare decodings", asking.compare)
        more.clicked.connect(lambda: menu.popup(more.mapToGlobal(more.rect().bottomLeft())))
        links = [button(text, run, "link") for text, run in offered.items()]
        return [*links, more] if answer.citations else []

    def _suggestions(self) -> list[Item]:
        is_sample = self._session.name == sample.NAME and self._session.contents.documents
        return welcome.suggestions(self.ask) if is_sample else []

    def _show(self, items: list[Item]) -> None:
        self.answer = self._greeted = None
        replace_content(self.results, panel(column(*items, None, spacing=10)))

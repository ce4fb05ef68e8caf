"""One turn of the thread: a question, and as much as has come of it."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QMenu, QPushButton, QWidget

from citewell.app.gui.dialogs.correction_dialog import CorrectionDialog
from citewell.app.gui.evidence import grid_view, sharing, typesetting
from citewell.app.gui.evidence.answer_view import AnswerView
from citewell.app.gui.evidence.sources import Sources
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.basics import (
    Bubble,
    ElidedButton,
    Item,
    button,
    card,
    column,
    label,
    paragraph,
    row,
    styled,
)
from citewell.app.gui.widgets.menu_items import command
from citewell.app.gui.widgets.prose import Line, Piece, Prose
from citewell.app.output import phrases, weights
from citewell.app.output.exports import Row
from citewell.core.records.answers import Answer
from citewell.core.records.documents import counted
from citewell.core.records.questions import MAX_QUESTION_CHARACTERS, TASKS
from citewell.core.understanding import jobs

_MOST_WAITING = 5  # Passages that are shown while there is no answer.


class ExchangeView(QWidget):
    """Shows one turn. Only the last can be changed, and its buttons affect no later question."""

    def __init__(self, asking: Asking, number: int) -> None:
        super().__init__()
        self._asking, self._session, self._number = asking, asking.session, number
        self._exchange = exchange = asking.talk.exchanges[number]
        self._is_live = exchange is asking.talk.live
        self._pin: QPushButton | None = None
        self.draft: Prose | None = None
        self.answer_view = self._answered(exchange.answer) if exchange.answer else None
        question = row(None, Bubble(exchange.request.question[:MAX_QUESTION_CHARACTERS], "asked"))
        items = question, *self._conditions(), self.answer_view or self._unanswered()
        self.setLayout(column(*items, spacing=6))

    def show_pin(self) -> None:
        if self._pin:
            self._pin.setText(
                "Unpin" if self._asking.talk.exchanges[self._number].is_pinned else "Pin"
            )

    def _conditions(self) -> list[Item]:
        """Make the notes on how the question was understood, and what it was limited to."""
        exchange, request, again = self._exchange, self._exchange.request, self._asking.ask_again
        notes: list[tuple[str, str, Callable[[], object]]] = []
        if exchange.understood and _words(exchange.understood) != _words(request.question):
            literally = partial(again, as_typed=True)
            notes.append((phrases.understood(exchange.understood), "Ask as typed", literally))
        if request.documents is not None:
            everywhere = partial(again, documents=None)
            offer = "Ask all documents" * bool(exchange.answer and exchange.answer.found)
            notes.append((f"Only in {self._scope()}", offer, everywhere))
        if request.without:
            left_out = f"{counted(len(request.without), 'passage')} left out"
            notes.append((left_out, "Put back", partial(again, without=())))
        lines: list[Item] = []
        for text, offer, run in notes:
            links = [button(offer, run, "link")] if self._is_live and offer else []
            lines.append(row(None, Bubble(text, "quiet"), *links, spacing=2))
        return lines

    def _scope(self) -> str:
        contents, chosen = self._session.contents, self._exchange.request.documents
        if chosen is None:
            return "your documents" if len(contents.documents) != 1 else "your document"
        named = (each.name for each in contents.documents if (each.id,) == chosen)
        return next(named, counted(len(chosen), "document"))

    def _unanswered(self) -> QWidget:
        exchange, items = self._exchange, list[Item]()
        early = exchange.early if exchange.early and exchange.early.found else None
        found = early.citations if early else exchange.passages
        shown = weights.leaned_on(early)[:_MOST_WAITING] if early else range(_MOST_WAITING)
        sources = Sources(found, self._session, shown)
        if early:
            items += [label("Quick answer", "section"), *_in_brief(early, sources)]
        if exchange.filled:
            items += grid_view.progress(exchange.filled, exchange.is_running)
        elif exchange.draft or (exchange.is_running and (early or exchange.passages)):
            text = (Piece(exchange.draft, "quiet"),)
            self.draft = Prose("Draft", [Line(text)])
            items += [label(self._state(), "section"), self.draft]
        elif exchange.is_running:
            items.append(label("Searching…", "section"))
        if exchange.problem:
            again = [button("Try again", self._asking.ask_again, "link")] if self._is_live else []
            items.append(row(paragraph(exchange.problem, "warning"), *again))
        return card(*items, sources)

    def _state(self) -> str:
        exchange = self._exchange
        if not exchange.is_running:
            return "Unfinished draft"
        return "Careful's draft, not yet checked…" if exchange.draft else "Reading the passages…"

    def _answered(self, answer: Answer) -> AnswerView:
        request = self._exchange.request
        settings = (
            Path(request.model).name if request.model else "",
            f"k = {request.k}",
            counted(request.beams, "beam"),
        )
        return AnswerView(
            answer,
            self._session,
            self._asking if self._is_live else None,
            self._actions(answer) if answer.citations else (),
            help_=() if answer.found else self._help(answer),
            settings="  ·  ".join(filter(None, settings)),
        )

    def _help(self, answer: Answer) -> list[Item]:
        """Say what was searched in vain, and offer the next steps that may give an answer."""
        if not (answer.citations and TASKS[answer.task].is_question):
            return []
        advice = self._exchange.advice
        searched = f"Searched {self._scope()} for “{answer.question}”"
        on_it = f". {phrases.not_found(answer)}"
        searched += on_it if answer.closest else ", and found nothing on it."
        if advice and advice.absent:
            words = " or ".join(f"“{each}”" for each in advice.absent)
            searched += f" No document that was searched has the word {words}."
        if not (advice and self._is_live):
            return [paragraph(searched)]
        offers, again = {}, self._asking.ask_again
        quickly = partial(again, effort="quick")  # As it was tried.
        if advice.respelt:
            offers[f"Ask “{advice.respelt}”"] = partial(quickly, question=advice.respelt)
        if advice.is_elsewhere:
            offers["Search all documents"] = partial(quickly, documents=None, without=())
        if answer.closest and answer.effort == "quick":
            offers["Try Careful"] = partial(again, effort="careful")
        if advice.has_guess:
            offers["Show best guess"] = partial(again, always_answer=True)
        buttons = [ElidedButton(text, run) for text, run in offers.items()]
        return [paragraph(searched), *[row(*buttons, None)] * bool(buttons)]

    def _actions(self, answer: Answer) -> list[QPushButton]:
        actions = []
        if self._exchange.entry_id:
            self._pin = button("", partial(self._asking.talk.pin, self._number), "link")
            self._pin.setToolTip("Pinned questions can be rechecked from the History")
            self.show_pin()
            actions.append(self._pin)
        if answer.found:
            actions.append(
                button("Copy", partial(sharing.copy, self._session, [Row(answer)]), "link")
            )
        self._more = styled(button("More", partial(self._show_more, answer)), "link")
        return [*actions, self._more]

    def _show_more(self, answer: Answer) -> None:
        asking, session, request = self._asking, self._session, self._exchange.request
        menu = QMenu(self.window())
        menu.aboutToHide.connect(menu.deleteLater)
        command(
            menu, "Correct This Answer…", partial(CorrectionDialog, self.window(), session, answer)
        )
        command(menu, "Export…", partial(sharing.export, self.window(), session, [Row(answer)]))
        menu.addSeparator()
        if not self._is_live:
            command(menu, "Ask Again", partial(asking.ask, answer.question, task=request.task))
        else:
            other = "quick" if answer.effort == "careful" else "careful"
            command(menu, f"Give a {other.title()} Answer", partial(asking.ask_again, effort=other))
            is_short = request.task == "answer" and answer.found
            if is_short and jobs.job_of(answer.question) in ("reason", "topic"):
                command(menu, "Explain in Full", partial(asking.ask_again, task="explain"))
            if answer.memory is None:
                command(menu, "Without Documents", partial(asking.ask_again, from_memory=True))
            command(menu, "Compare Decodings", asking.compare)
        menu.popup(self._more.mapToGlobal(self._more.rect().bottomLeft()))


def _words(question: str) -> list[str]:
    """Split a question for comparing, ignoring letter case, spacing and the closing mark."""
    return question.casefold().rstrip("?.! ").split()


def _in_brief(answer: Answer, sources: Sources) -> list[Item]:
    """Show Quick's answer with the sentences behind it, since a bare "Yes" can't be judged."""
    headline, body = typesetting.headline(answer), typesetting.body(answer)
    items: list[Item] = [paragraph(headline, "heading")] if headline else []
    if body.lines and not (headline and answer.calculation):
        items.append(sources.prose("Quick answer", body))
    return items

"""The options for questions, and the work of answering the thread's last one."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, Signal

from citewell.app.gui.state import options
from citewell.app.gui.state.downloads import Downloads, Sizes
from citewell.app.gui.state.session import Session
from citewell.app.gui.state.thread import Thread
from citewell.core.advice import advise
from citewell.core.conversation import Conversation
from citewell.core.history.entries import Entry
from citewell.core.models import catalog
from citewell.core.records.answers import Answer
from citewell.core.records.documents import Passage
from citewell.core.records.events import (
    Answered,
    CellFilled,
    Drafted,
    EarlyAnswer,
    Event,
    PassagesFound,
)
from citewell.core.records.questions import TASKS, Effort, Request
from citewell.core.system import settings
from citewell.core.system.jobs import Job, Result
from citewell.core.understanding import jobs

STOPPED = "Stopped."
_CELLS_SHOWN = 8
# A change to one of these options leaves the last answer as it is, with an offer to ask again.
_OUTDATING = {
    "documents": "The ticked documents have changed.",
    "task": "The task has changed.",
    "strictness": "The strictness has changed.",
    "from_memory": "The task has changed.",
}


class Asking(QObject):
    options_changed = Signal()
    outdated_changed = Signal()  # `outdated_by` may say something else.
    thread_wanted = Signal()  # The person asked or began something, perhaps from another page.
    answered = Signal(Answer)
    grid_wanted = Signal(object)  # An answer's Grid, to be worked on in its own page.
    compared = Signal(object)  # A Comparison.
    contrasted = Signal(object)  # (name, Answer) for each of two knowledge bases.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self._lane, self._engine = session, session.asking, session.engine
        saved = settings.load(session.library.home)
        self.request = options.remembered(saved)  # For every new question. It has none of its own.
        self.follows_up, self._has_chosen = saved.follow_ups, bool(saved.effort)
        self.downloads = Downloads(session, self.request.effort if saved.effort else None)
        self.talk = Thread(session)
        self.job: Job | None = None  # What the person is waiting for, or last waited for.
        self._conversation, self._is_empty = self._new_conversation(), False
        self._asked_under = self.request  # The options when the last question was put.
        self._has_edited = False  # Whether a passage that the last answer doesn't cite was edited.
        self._cited: dict[int, Passage | None] = {}  # By answers to the last question.
        self.downloads.abandoned.connect(lambda: self.prefer(effort="quick"))
        session.opened.connect(self._opened)
        session.edited.connect(self._edited)
        session.trusted.connect(self._edited)
        session.erased.connect(lambda: self._take_up(()))
        session.contents_changed.connect(self._keep_current)
        for signal in (self.options_changed, self.talk.replaced):
            signal.connect(self.outdated_changed)

    @property
    def outdated_by(self) -> str:
        """A message on what has changed that could change the last answer. Empty if nothing has."""
        if not (live := self.talk.live):
            return ""
        for option, change in _OUTDATING.items():
            earlier = getattr(self._asked_under, option), getattr(live.request, option)
            if getattr(self.request, option) not in earlier:
                return change
        return "The knowledge base has changed." if self._has_edited else ""

    def ask(self, question: str, **once: Any) -> None:
        """Ask a question. `once` changes fields of the request for this question alone."""
        request, live = replace(self.request, question=question.strip(), **once), self.talk.live
        if request.question:
            self.thread_wanted.emit()
            is_repeat = (
                live
                and _gist(live.request) == _gist(request)
                and not _repeat_says_more(live.answer)
            )
            self.when_agreed(request, partial(self._submit, again=bool(is_repeat)))

    def ask_again(self, **once: Any) -> None:
        """Ask the last question again, replacing its answer. Later questions don't get `once`."""
        if live := self.talk.live:
            self.when_agreed(replace(live.request, **once), partial(self._submit, again=True))

    def ask_anew(self) -> None:
        """Put the last question as a new turn, with today's options. Its earlier answer stays."""
        if live := self.talk.live:
            question = live.understood or live.request.question
            request = replace(self.request, question=question, as_typed=bool(live.understood))
            self.when_agreed(request, partial(self._submit, again=False))

    def when_agreed(self, request: Request, then: Callable[[Request], object]) -> None:
        """Call `then` with the request, once the person has agreed to what it would download.

        While a download is running, the request's effort is changed to quick.
        """

        def go(effort: Effort) -> None:
            then(replace(request, effort="quick" if self.downloads.is_running else effort))

        def agreed(effort: Effort) -> None:
            if not self._has_chosen:
                self.prefer(effort="quick" if request.effort != self.request.effort else effort)
            go(effort)

        self.downloads.when_agreed(request, agreed)

    def choose_effort(self, effort: Effort) -> None:
        """Set the effort for the questions to come, and start any download that it needs."""
        self.downloads.when_agreed(replace(self.request, effort=effort), self._use_effort)

    def offer_efforts(self) -> None:
        """Offer the choice of effort on a first run, if even quick answers need a download."""

        def offer(sizes: Sizes) -> None:
            if sizes["quick"]:
                self.downloads.offer(catalog.recommended_effort(), sizes, self._use_effort)

        if not self._has_chosen:
            self.downloads.measure(self.request, offer)

    def choose(self, **changes: Any) -> None:
        """Change the decoding from now on, and show the last question's answer by the new one."""
        live = self.talk.live
        self.prefer(**changes)
        if live and replace(live.request, **changes) != live.request:
            self.ask_again(**changes, always_answer=False)

    def prefer(self, **changes: Any) -> None:
        """Change options for the questions to come."""
        self.request = replace(self.request, **changes)
        self._has_chosen |= "effort" in changes
        lasting = {k: v for k, v in options.as_settings(self.request).items() if k in changes}
        if lasting:
            self.session.remember(**lasting)
        self.options_changed.emit()

    def follow_up(self, wanted: bool) -> None:
        self.follows_up = wanted
        self.session.remember(follow_ups=wanted)

    def leave_out(self, passage_id: int) -> None:
        if live := self.talk.live:
            self.ask_again(without=(*live.request.without, passage_id))

    def start_thread(self) -> None:
        self._take_up(())
        self.thread_wanted.emit()

    def reopen(self, thread: str) -> None:
        self.thread_wanted.emit()
        if thread != self.talk.key:
            self.session.read_history(
                lambda entries: entries.turns(thread), self._take_up, self.session.failed.emit
            )

    def compare(self) -> None:
        path = self.session.path
        self._on_the_side(
            lambda request, job: self._engine.compare(self._lane.open(path), request, job),
            self.compared.emit,
        )

    def contrast(self, other: str) -> None:
        """Put the last question to another knowledge base too."""
        path, names = self.session.path, (self.session.name, other)

        def work(request: Request, job: Job) -> tuple[Answer, Answer]:
            here = self._engine.ask(self._lane.open(path), request, job)
            with self.session.library.open(other) as kb:
                return here, self._engine.ask(kb, replace(request, documents=None, without=()), job)

        self._on_the_side(
            work, lambda answers: self.contrasted.emit(tuple(zip(names, answers, strict=True)))
        )

    def cancel(self) -> None:
        self._conversation.cancel()
        if self.job:
            self.job.cancel()
        if (live := self.talk.live) and live.is_running:
            self._stop(STOPPED)

    def _use_effort(self, effort: Effort) -> None:
        self.prefer(effort=effort)
        self.downloads.start(self.request)

    def _new_conversation(self) -> Conversation:
        return Conversation(
            self._engine,
            partial(self._lane.open, self.session.path),
            keeps=worth_keeping,
            on_unsaved=self.session.announced.emit,
            thread=self.talk.key,
        )

    def _take_up(self, entries: Sequence[Entry]) -> None:
        self.cancel()
        self.talk.start(entries)
        self._conversation = self._new_conversation()
        self._conversation.turns = [entry.answer.turn for entry in entries]

    def _submit(self, request: Request, again: bool) -> None:
        if self.session.kb is None:
            return
        if not (again := again and self.talk.live is not None):
            self.cancel()
            self._asked_under, self._cited = self.request, {}
        self._has_edited = False
        self._conversation.follows_up = self.follows_up and not request.as_typed
        self._conversation.submit(self._lane, request, self._hear, self._stop, again)
        self.job = self._conversation.job
        self.talk.begin(request, again)
        self.outdated_changed.emit()

    def _on_the_side(
        self, work: Callable[[Request, Job], Result], show: Callable[[Result], object]
    ) -> None:
        """Run other work on the last question, leaving its answer as it is.

        A history may be a stranger's, so a reopened question gets the present models and writer.
        """
        if self.talk.exchanges and self.session.kb:
            asked = self.talk.exchanges[-1].request
            anew = replace(
                self.request, question=asked.question, task=asked.task, documents=asked.documents
            )
            request = self._conversation.in_context(asked if self.talk.live else anew)
            self.job = self._lane.submit("Searching", partial(work, request), show)

    def _hear(self, event: Event) -> None:
        match event:
            case PassagesFound(plan, citations):
                self.talk.update(understood=plan.text, passages=citations)
            case EarlyAnswer(answer):
                self.talk.update(early=answer)
            case Drafted(text):
                self.talk.write(text)
            case CellFilled():
                self.talk.update(filled=(*self.talk.exchanges[-1].filled, event)[-_CELLS_SHOWN:])
            case Answered(answer):
                self._finish(answer)

    def _finish(self, answer: Answer) -> None:
        entry_id = self._conversation.saved.get(len(self.talk.exchanges) - 1)
        self.talk.update(understood=answer.question, answer=answer, entry_id=entry_id)
        self._cited |= {each.passage.id: each.passage for each in answer.citations}
        if answer.citations and not answer.found and TASKS[answer.task].is_question:
            self._advise(answer)
        if entry_id:
            self.session.history_changed.emit()
        if answer.effort == "careful" and answer.form == "written":
            self.downloads.look_for_spare(self.talk.exchanges[-1].request)
        self.answered.emit(answer)

    def _stop(self, problem: str) -> None:
        self.talk.update(problem=problem)

    def _advise(self, answer: Answer) -> None:
        """Look for help after "not found". The next question cancels it, and failure is silent."""
        request = self._conversation.in_context(self.talk.exchanges[-1].request)
        path = self.session.path
        self._conversation.run(
            self._lane,
            lambda job: advise(self._engine, self._lane.open(path), request, answer, job),
            lambda advice: self.talk.update(advice=advice),
            lambda problem: None,
        )

    def _edited(self) -> None:
        """After an edit, ask again if it bears on the last answer, and otherwise offer to.

        A calculation rests on its whole table, and not only on the passages that it cites.
        """
        if not (live := self.talk.live):
            return
        if self._cited_passages_changed() or not live.answer or live.answer.calculation:
            self.ask_again()
        else:
            self._has_edited = True
            self.outdated_changed.emit()

    def _keep_current(self) -> None:
        """Ask again if a cited passage has changed, or the first documents have arrived."""
        live, was_empty = self.talk.live, self._is_empty
        self._is_empty = not self.session.contents.documents
        if live and live.answer:
            was_too_early = was_empty and not self._is_empty and not live.answer.citations
            if self._cited_passages_changed() or was_too_early:
                self.ask_again()

    def _cited_passages_changed(self) -> bool:
        """Whether any passage that an answer to the last question cited changed since last time.

        One that was muted is still watched, so that Undo brings it back into the answer.
        """
        kb, before = self.session.kb, self._cited
        if kb and before:
            now = {passage.id: passage for passage in kb.passages.get(list(before))}
            self._cited = {id_: now.get(id_) for id_ in before}
        return self._cited != before

    def _opened(self) -> None:
        """Put the last question to the knowledge base that was just opened, in a new thread."""
        live = self.talk.live
        self._take_up(())
        self.prefer(documents=None)
        if live:
            question = live.understood or live.request.question
            request = replace(self.request, question=question, task=live.request.task)
            self.when_agreed(request, partial(self._submit, again=False))


def worth_keeping(answer: Answer) -> bool:
    return bool(answer.citations)


def _gist(request: Request) -> tuple[object, ...]:
    return request.question, request.documents, request.task


def _repeat_says_more(answer: Answer | None) -> bool:
    """Whether asking its question again would say something new, as "tell me more" does."""
    return bool(answer and answer.found and jobs.job_of(answer.asked) == "more")

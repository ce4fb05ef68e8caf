"""The current question: its options, and the work of answering it."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import Any, get_args

from PySide6.QtCore import QObject, Signal

from citewell.app.gui.state.session import Session
from citewell.core.conversation import Conversation
from citewell.core.records.answers import Answer, Comparison
from citewell.core.records.documents import Passage
from citewell.core.records.events import Answered, Event, PassagesFound
from citewell.core.records.questions import (
    MAX_BEAMS,
    MAX_K,
    Decoding,
    Request,
    Retrieval,
    Strictness,
)
from citewell.core.system import settings
from citewell.core.system.jobs import Job, Result
from citewell.core.system.settings import Settings


class Asking(QObject):
    options_changed = Signal()
    started = Signal()
    progressed = Signal(object)  # An Event that comes before the answer.
    answered = Signal(Answer)
    stopped = Signal(str)  # Why there will be no answer.
    compared = Signal(object)  # A Comparison.
    contrasted = Signal(object)  # (name, Answer) for each of two knowledge bases.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self._lane, self._engine = session, session.asking, session.engine
        saved = settings.load(session.library.home)
        self.request, self.follows_up = _remembered(saved), saved.follow_ups
        self.typed = self.understood = ""
        self.conversation = self._new_conversation()
        self._cited: list[Passage] = []
        self._is_guessing = False
        session.opened.connect(self._opened)
        session.edited.connect(self.ask_again)
        session.trusted.connect(self.ask_again)
        session.erased.connect(self._forget)
        session.contents_changed.connect(self._keep_current)
        self.answered.connect(self._remember)

    def ask(self, question: str, as_typed: bool = False) -> None:
        """Unless `as_typed`, it may be taken as a follow-up to the last question."""
        question, is_repeat = question.strip(), question.strip() == self.typed
        self.typed = self.understood = question
        self.conversation.follows_up = self.follows_up and not as_typed
        self.request = replace(
            self.request, question=question, as_typed=as_typed, without=(), read_all=False
        )
        self.options_changed.emit()
        self._submit(always_answer=False, again=is_repeat)

    def choose(self, **options: Any) -> None:
        """Change fields of the request, and answer the current question again."""
        changed = replace(self.request, **options)
        if changed != self.request:
            self.request = changed
            self.options_changed.emit()
            self.ask_again()
        if options.keys() & {"strictness", "model", "decoding", "retrieval", "k", "beams"}:
            self.session.remember(
                strictness=changed.strictness,
                model=changed.model or "",
                decoding=changed.decoding.name.lower(),
                retrieval=changed.retrieval,
                k=changed.k,
                beams=changed.beams,
            )

    def follow_up(self, wanted: bool) -> None:
        self.follows_up = wanted
        self.session.remember(follow_ups=wanted)

    def leave_out(self, passage_id: int) -> None:
        self.choose(without=(*self.request.without, passage_id))

    def read_all(self) -> None:
        """Read the passages that were skipped, for this question. A guess on screen stays one."""
        self.request = replace(self.request, read_all=True)
        self.ask_again(self._is_guessing)

    def ask_again(self, always_answer: bool = False) -> None:
        self._submit(always_answer, again=True)

    def compare(self) -> None:
        request, path = self.conversation.in_context(self.request), self.session.path

        def show(comparison: Comparison) -> None:
            self.answered.emit(comparison.answers[list(Decoding).index(request.decoding)])
            self.compared.emit(comparison)

        self._run(lambda job: self._engine.compare(self._lane.open(path), request, job), show)

    def contrast(self, other: str) -> None:
        """Put the current question to another knowledge base too."""
        request, path = self.conversation.in_context(self.request), self.session.path
        names = self.session.name, other

        def work(job: Job) -> tuple[Answer, Answer]:
            here = self._engine.ask(self._lane.open(path), request, job)
            with self.session.library.open(other) as kb:
                return here, self._engine.ask(kb, replace(request, documents=None, without=()), job)

        def show(answers: tuple[Answer, Answer]) -> None:
            self.answered.emit(answers[0])
            self.contrasted.emit(tuple(zip(names, answers, strict=True)))

        self._run(work, show)

    def cancel(self) -> None:
        job = self.conversation.job
        if job and job in self._lane.jobs and not job.cancelled:
            job.cancel()
            self.stopped.emit("Cancelled.")

    def _new_conversation(self) -> Conversation:
        return Conversation(
            self._engine,
            partial(self._lane.open, self.session.path),
            keeps=lambda answer: bool(answer.citations),
            on_unsaved=self.session.announced.emit,
        )

    def _submit(self, always_answer: bool, again: bool) -> None:
        self._is_guessing = always_answer
        if self.request.question and self.session.kb:
            self._cited, request = [], replace(self.request, always_answer=always_answer)
            self.conversation.submit(self._lane, request, self._hear, self.stopped.emit, again)
            self.started.emit()

    def _run(self, work: Callable[[Job], Result], show: Callable[[Result], object]) -> None:
        if self.request.question and self.session.kb:
            self._cited = []
            self.conversation.run(self._lane, work, show, self.stopped.emit)

    def _hear(self, event: Event) -> None:
        if isinstance(event, Answered):
            self.answered.emit(event.answer)
            return
        if isinstance(event, PassagesFound):
            self._understand(event.question.text)
        self.progressed.emit(event)

    def _remember(self, answer: Answer) -> None:
        self._cited = [citation.passage for citation in answer.citations]
        self._understand(answer.question)

    def _understand(self, question: str) -> None:
        if question != " ".join(self.understood.split()):
            self.understood = question
            self.options_changed.emit()

    def _forget(self) -> None:
        self.typed, self.understood, self._cited = "", "", []
        self._start_anew(question="")

    def _start_anew(self, **options: Any) -> None:
        self.conversation.cancel()
        self.conversation = self._new_conversation()
        self.request = replace(self.request, **options)
        self.options_changed.emit()

    def _keep_current(self) -> None:
        """A sync or a command may change or remove a passage that the answer on screen cites."""
        kb, cited = self.session.kb, self._cited
        if kb and cited and kb.passages.get([passage.id for passage in cited]) != cited:
            self.ask_again()

    def _opened(self) -> None:
        self._start_anew(question=self.understood, documents=None, without=())
        self.ask_again()


def _remembered(saved: Settings) -> Request:
    """A value that this release doesn't know gives way to the default."""
    default = Request(question="")
    return Request(
        question="",
        task="auto",
        model=saved.model or None,
        strictness=next(
            (s for s in get_args(Strictness) if s == saved.strictness), default.strictness
        ),
        retrieval=next((r for r in get_args(Retrieval) if r == saved.retrieval), default.retrieval),
        decoding=Decoding.__members__.get(saved.decoding.upper(), default.decoding),
        k=saved.k if 1 <= saved.k <= MAX_K else default.k,
        beams=saved.beams if 1 <= saved.beams <= MAX_BEAMS else default.beams,
    )

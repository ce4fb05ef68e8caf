"""The current question: its options, and the work of answering it."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any, get_args

from PySide6.QtCore import QObject, Signal

from citewell.app.gui.state.jobs import Job, Result
from citewell.app.gui.state.session import Session
from citewell.core.errors import CitewellError
from citewell.core.history.file import History
from citewell.core.language import follow_ups
from citewell.core.language.follow_ups import Turn
from citewell.core.records.answers import Answer, Comparison
from citewell.core.records.documents import Passage
from citewell.core.records.questions import (
    MAX_BEAMS,
    MAX_K,
    Decoding,
    Request,
    Retrieval,
    Strictness,
)
from citewell.core.system import settings
from citewell.core.system.settings import Settings


class Asking(QObject):
    options_changed = Signal()
    started = Signal()
    passages_found = Signal(Answer)
    answered = Signal(Answer)
    stopped = Signal(str)  # Why there will be no answer.
    compared = Signal(object)  # A Comparison.
    contrasted = Signal(object)  # (name, Answer) for each of two knowledge bases.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self.session, self._lane, self._engine = session, session.asking, session.engine
        saved = settings.load(session.library.home)
        self.request, self.follows_up = _remembered(saved), saved.follow_ups
        self.typed = ""  # The request has the question as it was understood.
        self.job: Job | None = None
        self._last: Turn | None = None
        self._cited: list[Passage] = []
        self._is_guessing = False
        session.opened.connect(self._opened)
        session.edited.connect(self.ask_again)
        session.erased.connect(self._forget)
        session.contents_changed.connect(self._keep_current)
        self.answered.connect(self._remember)

    def ask(self, question: str, as_typed: bool = False) -> None:
        """Unless `as_typed`, it may be taken as a follow-up to the last question."""
        question, is_repeat = question.strip(), question.strip() == self.typed
        self.typed = question
        if self.follows_up and self.request.task in follow_ups.TASKS and not as_typed:
            question = (
                self.request.question if is_repeat else follow_ups.understand(question, self._last)
            )
        self._last = Turn(question) if question else self._last
        self.request = replace(self.request, question=question, without=(), read_all=False)
        self.options_changed.emit()
        self.ask_again()

    def choose(self, **options: Any) -> None:
        """Change fields of the request, and answer the current question again."""
        changed = replace(self.request, **options)
        if changed != self.request:
            self.request = changed
            self.options_changed.emit()
            self.ask_again()
        if options.keys() & {"strictness", "model", "decoding", "retrieval", "k", "beams"}:
            settings.save(
                self.session.library.home,
                strictness=changed.strictness,
                model=changed.model or "",
                decoding=changed.decoding.name.lower(),
                retrieval=changed.retrieval,
                k=changed.k,
                beams=changed.beams,
            )

    def follow_up(self, wanted: bool) -> None:
        self.follows_up = wanted
        settings.save(self.session.library.home, follow_ups=wanted)

    def leave_out(self, passage_id: int) -> None:
        self.choose(without=(*self.request.without, passage_id))

    def read_all(self) -> None:
        """Read the passages that were skipped, for this question. A guess on screen stays one."""
        self.request = replace(self.request, read_all=True)
        self.ask_again(self._is_guessing)

    def ask_again(self, always_answer: bool = False) -> None:
        self._is_guessing = always_answer
        request, path = replace(self.request, always_answer=always_answer), self.session.path

        def work(job: Job) -> Answer:
            def show(blank: Answer) -> None:
                self._lane.post(lambda: None if job.cancelled else self.passages_found.emit(blank))

            answer = self._engine.ask(self._lane.open(path), request, job, show)
            job.check()
            self._save(path, request, answer)
            return answer

        if self._submit(work, self.answered.emit):
            self.started.emit()

    def compare(self) -> None:
        request, path = self.request, self.session.path

        def show(comparison: Comparison) -> None:
            self.answered.emit(comparison.answers[list(Decoding).index(request.decoding)])
            self.compared.emit(comparison)

        self._submit(lambda job: self._engine.compare(self._lane.open(path), request, job), show)

    def contrast(self, other: str) -> None:
        """Put the current question to another knowledge base too."""
        request, path, names = self.request, self.session.path, (self.session.name, other)

        def work(job: Job) -> tuple[Answer, Answer]:
            here = self._engine.ask(self._lane.open(path), request, job)
            with self.session.library.open(other) as kb:
                return here, self._engine.ask(kb, replace(request, documents=None, without=()), job)

        def show(answers: tuple[Answer, Answer]) -> None:
            self.answered.emit(answers[0])
            self.contrasted.emit(tuple(zip(names, answers, strict=True)))

        self._submit(work, show)

    def cancel(self) -> None:
        if self.job and self.job in self._lane.jobs and not self.job.cancelled:
            self.job.cancel()
            self.stopped.emit("Cancelled.")

    def _save(self, path: Path, request: Request, answer: Answer) -> None:
        """From a job. A history that can't be written mustn't cost the answer."""
        try:
            if answer.citations:
                with History(path) as history:
                    history.entries.add(request, answer)
        except CitewellError as error:
            self.session.announced.emit(f"The answer wasn't saved: {error}")

    def _submit(self, work: Callable[[Job], Result], show: Callable[[Result], object]) -> bool:
        if not self.request.question or self.session.kb is None:
            return False
        if self.job:
            self.job.cancel()
        self._cited = []
        self.job = self._lane.submit("Searching", work, show, self.stopped.emit)
        return True

    def _remember(self, answer: Answer) -> None:
        self._cited = [citation.passage for citation in answer.citations]
        self._last = Turn.of(answer)

    def _forget(self) -> None:
        if self.job:
            self.job.cancel()
        self.typed, self._last, self._cited = "", None, []
        self.request = replace(self.request, question="")
        self.options_changed.emit()

    def _keep_current(self) -> None:
        """A sync or a command may change or remove a passage that the answer on screen cites."""
        kb, cited = self.session.kb, self._cited
        if kb and cited and kb.passages.get([passage.id for passage in cited]) != cited:
            self.ask_again()

    def _opened(self) -> None:
        self._last = None
        self.request = replace(self.request, documents=None, without=())
        self.options_changed.emit()
        self.ask_again()


def _remembered(saved: Settings) -> Request:
    """A value that this release doesn't know gives way to the default."""
    default = Request(question="")
    return Request(
        question="",
        model=saved.model or None,
        strictness=next(
            (s for s in get_args(Strictness) if s == saved.strictness), default.strictness
        ),
        retrieval=next((r for r in get_args(Retrieval) if r == saved.retrieval), default.retrieval),
        decoding=Decoding.__members__.get(saved.decoding.upper(), default.decoding),
        k=saved.k if 1 <= saved.k <= MAX_K else default.k,
        beams=saved.beams if 1 <= saved.beams <= MAX_BEAMS else default.beams,
    )

"""The current question: its options, and the work of answering it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any, get_args

from PySide6.QtCore import QObject, Signal

from citewell.app.gui.jobs import Job, Result
from citewell.app.gui.session import Session
from citewell.core import settings
from citewell.core.answers import Answer, Comparison, Decoding, Request, Strictness
from citewell.core.records import Passage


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
        level = next((s for s in get_args(Strictness) if s == saved.strictness), Request.strictness)
        self.request = Request(question="", strictness=level, model=saved.model or None)
        self._cited: list[Passage] = []
        self._is_guessing = False
        session.opened.connect(self._opened)
        session.edited.connect(self.ask_again)
        session.contents_changed.connect(self._keep_current)
        self.answered.connect(self._remember)

    def ask(self, question: str) -> None:
        self.request = replace(self.request, question=question.strip(), without=(), read_all=False)
        self.options_changed.emit()
        self.ask_again()

    def choose(self, **options: Any) -> None:
        """Change fields of the request, and answer the current question again."""
        changed = replace(self.request, **options)
        if changed != self.request:
            self.request = changed
            self.options_changed.emit()
            self.ask_again()
        if options.keys() & {"strictness", "model"}:
            home = self.session.library.home
            settings.save(home, strictness=changed.strictness, model=changed.model or "")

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

            return self._engine.ask(self._lane.open(path), request, job, show)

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
        if any(not job.cancelled for job in self._lane.jobs):
            self._lane.cancel()
            self.stopped.emit("Cancelled.")

    def _submit(self, work: Callable[[Job], Result], show: Callable[[Result], object]) -> bool:
        if not self.request.question or self.session.kb is None:
            return False
        self._lane.cancel()
        self._cited = []
        self._lane.submit("Searching", work, show, self.stopped.emit)
        return True

    def _remember(self, answer: Answer) -> None:
        self._cited = [citation.passage for citation in answer.citations]

    def _keep_current(self) -> None:
        """A sync or a command may change or remove a passage that the answer on screen cites."""
        kb, cited = self.session.kb, self._cited
        if kb and cited and kb.passages.get([passage.id for passage in cited]) != cited:
            self.ask_again()

    def _opened(self) -> None:
        self.request = replace(self.request, documents=None, without=())
        self.options_changed.emit()
        self.ask_again()

"""The current question: its options, and the work of answering it."""

from collections.abc import Callable
from dataclasses import replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from citewell.app.gui.jobs import Job, Result
from citewell.app.gui.session import Session
from citewell.core.answers import Answer, Comparison, Decoding, Request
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
        self._session, self._lane, self._engine = session, session.asking, session.engine
        self.request = Request(question="")
        self._cited: list[Passage] = []
        session.opened.connect(self._opened)
        session.edited.connect(self.ask_again)
        session.contents_changed.connect(self._keep_current)
        self.answered.connect(self._remember)

    def ask(self, question: str) -> None:
        self.request = replace(self.request, question=question.strip())
        self.ask_again()

    def choose(self, **options: Any) -> None:
        """Change fields of the request, and answer the current question again."""
        changed = replace(self.request, **options)
        if changed != self.request:
            self.request = changed
            self.options_changed.emit()
            self.ask_again()

    def ask_again(self, always_answer: bool = False) -> None:
        request, path = replace(self.request, always_answer=always_answer), self._session.path

        def work(job: Job) -> Answer:
            def show(blank: Answer) -> None:
                self._lane.post(lambda: None if job.cancelled else self.passages_found.emit(blank))

            return self._engine.ask(self._lane.open(path), request, job, show)

        if self._submit(work, self.answered.emit):
            self.started.emit()

    def compare(self) -> None:
        request, path = self.request, self._session.path

        def show(comparison: Comparison) -> None:
            self.answered.emit(comparison.answers[list(Decoding).index(request.decoding)])
            self.compared.emit(comparison)

        self._submit(lambda job: self._engine.compare(self._lane.open(path), request, job), show)

    def contrast(self, other: str) -> None:
        """Put the current question to another knowledge base too."""
        request, path, names = self.request, self._session.path, (self._session.name, other)

        def work(job: Job) -> tuple[Answer, Answer]:
            here = self._engine.ask(self._lane.open(path), request, job)
            with self._session.library.open(other) as kb:
                return here, self._engine.ask(kb, replace(request, documents=None), job)

        def show(answers: tuple[Answer, Answer]) -> None:
            self.answered.emit(answers[0])
            self.contrasted.emit(tuple(zip(names, answers, strict=True)))

        self._submit(work, show)

    def cancel(self) -> None:
        if any(not job.cancelled for job in self._lane.jobs):
            self._lane.cancel()
            self.stopped.emit("Cancelled.")

    def _submit(self, work: Callable[[Job], Result], show: Callable[[Result], object]) -> bool:
        if not self.request.question or self._session.kb is None:
            return False
        self._lane.cancel()
        self._cited = []
        self._lane.submit("Searching", work, show, self.stopped.emit)
        return True

    def _remember(self, answer: Answer) -> None:
        self._cited = [citation.passage for citation in answer.citations]

    def _keep_current(self) -> None:
        """A sync or a command may change or remove a passage that the answer on screen cites."""
        kb, cited = self._session.kb, self._cited
        if kb and cited and kb.passages.get([passage.id for passage in cited]) != cited:
            self.ask_again()

    def _opened(self) -> None:
        self.request = replace(self.request, documents=None)
        self.options_changed.emit()
        self.ask_again()

"""Many questions, one after another. One typed meanwhile waits only for the one in hand."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QObject, Signal

from citewell.app.gui.state.session import Session
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.system.jobs import Job

Step = Callable[[KnowledgeBase, Job], Any]


class Series(QObject):
    changed = Signal()  # It started, gained a result, or ended.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._lane = session, session.asking
        self._steps: Sequence[Step] = ()
        self._job: Job | None = None
        self.results: list[Any] = []
        self.problem = ""
        session.opened.connect(self.clear)
        session.erased.connect(self.clear)

    @property
    def is_running(self) -> bool:
        return self._job is not None

    @property
    def total(self) -> int:
        return len(self._steps)

    def start(self, steps: Sequence[Step]) -> None:
        self.cancel()
        self._steps, self.results, self.problem = steps, [], ""
        self._next()

    def cancel(self) -> None:
        """The results so far stay."""
        if self._job:
            self._job.cancel()
            self._stop("Cancelled.")

    def clear(self) -> None:
        self.start(())

    def _next(self) -> None:
        self._job = None
        if len(self.results) < self.total and self._session.kb:
            work = partial(self._work, self._steps[len(self.results)], self._session.path)
            self._job = self._lane.submit("Asking", work, self._gained, self._stop)
        self.changed.emit()

    def _work(self, step: Step, path: Path, job: Job) -> Any:
        return step(self._lane.open(path), job)

    def _gained(self, result: Any) -> None:
        self.results.append(result)
        self._next()

    def _stop(self, problem: str) -> None:
        self._job, self.problem = None, problem
        self.changed.emit()

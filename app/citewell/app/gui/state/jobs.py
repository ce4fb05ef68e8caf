"""Work off the GUI thread. A lane runs its jobs one at a time, and reports back on the GUI's."""

import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal

from citewell.core.errors import CancelledError, CitewellError, describe
from citewell.core.store.knowledge_base import KnowledgeBase

Result = TypeVar("Result")


class Job:
    """The `Progress` of one piece of work. Views poll `status`, so reporting costs nothing."""

    def __init__(self, stage: str, gives_way_to: "Lane | None") -> None:
        self.status = (stage, 0, 0)
        self._cancelled = threading.Event()
        self._gives_way_to = gives_way_to

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        self.status = (stage, done, total)
        # An import pauses for a question, unless the question may be waiting for its model.
        is_pausable = stage.startswith(("Reading", "Embedding", "Indexing"))
        while is_pausable and self._gives_way_to and self._gives_way_to.busy and not self.cancelled:
            self._cancelled.wait(0.05)
        self.check()

    def check(self) -> None:
        if self.cancelled:
            raise CancelledError


class Lane(QObject):
    """One worker thread, with its own connection to the knowledge base."""

    changed = Signal()  # A job was queued, or has ended.
    failed = Signal(str)
    _posted = Signal(object)

    def __init__(self, parent: QObject, gives_way_to: "Lane | None" = None) -> None:
        super().__init__(parent)
        self.jobs: list[Job] = []
        self._gives_way_to = gives_way_to
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._kb: KnowledgeBase | None = None
        self._posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    @property
    def busy(self) -> bool:
        return bool(self.jobs)

    def submit(
        self,
        stage: str,
        work: Callable[[Job], Result],
        on_done: Callable[[Result], object] | None = None,
        on_error: Callable[[str], object] | None = None,
    ) -> Job:
        """Neither callback is called once the job has been cancelled."""
        job = Job(stage, self._gives_way_to)
        self.jobs.append(job)

        def run() -> Result:
            job.check()
            return work(job)

        finish = partial(self._finish, job, on_done, on_error or self.failed.emit)
        self._thread.submit(run).add_done_callback(lambda f: self.post(partial(finish, f)))
        self.changed.emit()
        return job

    def post(self, call: Callable[[], object]) -> None:
        """From a job: run something on the GUI thread."""
        self._posted.emit(call)

    def open(self, path: Path) -> KnowledgeBase:
        """From a job: the lane's connection. It stays open, so its index stays loaded."""
        if self._kb is None or self._kb.path != path:
            self.close()
            self._kb = KnowledgeBase(path)
        return self._kb

    def close(self) -> None:
        """From a job: let go of the knowledge base."""
        if self._kb:
            self._kb.close()
        self._kb = None

    def cancel(self) -> None:
        for job in self.jobs:
            job.cancel()

    def release(self) -> Future[None]:
        """Let go of the knowledge base, after the jobs that are queued."""
        return self._thread.submit(self.close)

    def shut_down(self) -> None:
        self._thread.shutdown()
        self.cancel()  # So that results still on their way are dropped.

    def _call(self, call: Callable[[], object]) -> None:
        call()

    def _finish(
        self,
        job: Job,
        on_done: Callable[[Any], object] | None,
        on_error: Callable[[str], object],
        future: Future[Any],
    ) -> None:
        self.jobs.remove(job)
        try:
            if not job.cancelled:
                result = future.result()
                if on_done:
                    on_done(result)
        except CitewellError as error:
            on_error(str(error))
        except OSError as error:
            on_error(describe(error))
        finally:
            self.changed.emit()

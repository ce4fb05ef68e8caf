"""Work on a thread of its own, one job at a time, that can be watched and cancelled."""

import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from citewell.core.errors import CancelledError, CitewellError, describe
from citewell.core.progress import Notice, Pausable

Result = TypeVar("Result")
OnError = Callable[[str], object]

UNEXPECTED = "Something went wrong in Citewell. What was saved is safe."
_TURN_SECONDS = 0.01
_PATIENCE_SECONDS = 0.2  # The owner may itself be waiting for this job.


class Job:
    """The `Progress` of one piece of work. Views poll `status`, so reporting costs nothing."""

    def __init__(
        self, stage: str, gives_way_to: "Queue | None", on_notice: OnError = lambda notice: None
    ) -> None:
        self._on_notice = on_notice
        self.status = (stage, 0, 0)
        self._cancelled = threading.Event()
        self._gives_way_to, self._gave_way_at = gives_way_to, 0.0

    @property
    def cancelled(self) -> bool:
        return self._cancelled.is_set()

    def cancel(self) -> None:
        self._cancelled.set()

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        self.status = (stage, done, total)
        if isinstance(stage, Notice):
            self._on_notice(stage)
        if self._gives_way_to and isinstance(stage, Pausable):
            self._give_way(self._gives_way_to)
        self.check()

    def check(self) -> None:
        if self.cancelled:
            raise CancelledError

    def _give_way(self, other: "Queue") -> None:
        """Wait for the other queue's jobs, and now and then until its owner's thread is free.

        Sharing Python's lock with a busy thread makes a window draw several times as slowly.
        """
        while other.jobs and not self.cancelled:
            self._cancelled.wait(0.05)
        if time.monotonic() - self._gave_way_at > _TURN_SECONDS and not self.cancelled:
            other.post_and_wait(lambda: None, _PATIENCE_SECONDS)
            self._gave_way_at = time.monotonic()


class Queue:
    """Runs jobs in order on one thread. `post` runs each callback on the owner's thread."""

    def __init__(
        self,
        post: Callable[[Callable[[], object]], object],
        on_error: OnError,
        on_change: Callable[[], object] = lambda: None,
        gives_way_to: "Queue | None" = None,
        on_notice: OnError = lambda notice: None,
    ) -> None:
        self.jobs: list[Job] = []
        self.post, self._on_error, self._on_change = post, on_error, on_change
        self._gives_way_to, self._on_notice = gives_way_to, on_notice
        self._thread = ThreadPoolExecutor(max_workers=1)

    def submit(
        self,
        stage: str,
        work: Callable[[Job], Result],
        on_done: Callable[[Result], object] | None = None,
        on_error: OnError | None = None,
    ) -> Job:
        """Queue some work. Neither callback is called once the job has been cancelled.

        An error that nobody expected reaches `on_error` too, and is then raised.
        """
        job = Job(stage, self._gives_way_to, lambda said: self.post(partial(self._on_notice, said)))
        self.jobs.append(job)

        def run() -> Result:
            job.check()
            return work(job)

        finish = partial(self._finish, job, on_done, on_error)
        self._thread.submit(run).add_done_callback(lambda f: self.post(partial(finish, f)))
        self._on_change()
        return job

    def after_all(self, call: Callable[[], None]) -> Future[None]:
        """Run a call on the queue's thread when the jobs so far have ended. Nothing cancels it."""
        return self._thread.submit(call)

    def post_and_wait(self, call: Callable[[], object], seconds: float) -> None:
        """From a worker, run a call on the owner's thread. Wait at most this long for it."""
        done = threading.Event()

        def run() -> None:
            call()
            done.set()

        self.post(run)
        done.wait(seconds)

    def cancel(self) -> None:
        for job in self.jobs:
            job.cancel()

    def shut_down(self) -> None:
        self._thread.shutdown()
        self.cancel()  # So that results still on their way are dropped.

    def _finish(
        self,
        job: Job,
        on_done: Callable[[Any], object] | None,
        on_error: OnError | None,
        future: Future[Any],
    ) -> None:
        self.jobs.remove(job)
        try:
            if not job.cancelled:
                result = future.result()
                if on_done:
                    on_done(result)
        except CitewellError as error:
            (on_error or self._on_error)(str(error))
        except OSError as error:
            (on_error or self._on_error)(describe(error))
        except Exception:
            if on_error:
                on_error(UNEXPECTED)
            raise
        finally:
            self._on_change()

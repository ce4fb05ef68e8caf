"""Taking turns with other programs that want to write the same model files."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from citewell.core.progress import Progress


@contextmanager
def locked(path: Path, waiting: str, progress: Progress) -> Iterator[None]:
    """Reports `waiting` until the lock is free, so that the wait can be cancelled."""
    lock = FileLock(path)
    while not lock.is_locked:
        try:
            lock.acquire(timeout=0.2)
        except Timeout:
            progress.report(waiting)
    try:
        yield
    finally:
        lock.release()

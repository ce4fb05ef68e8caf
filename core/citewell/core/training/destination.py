"""The folder that a training writes to."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from citewell.core.errors import RequestError
from citewell.core.models import trained

_LOCK = ".training"


def check(out: Path) -> None:
    """It must be new, empty, or hold an unfinished training: nothing is ever overwritten."""
    if not out.exists() or (out / trained.CHECKPOINT).is_dir():
        return
    if not out.is_dir() or any(each.name != _LOCK for each in out.iterdir()):
        held = "a trained model" if (out / trained.MANIFEST).exists() else "other files"
        raise RequestError(f"{out} holds {held} already. Choose a new or empty folder.")


@contextmanager
def claimed(out: Path, is_writer: bool) -> Iterator[Path]:
    out = out.expanduser().resolve()
    if not is_writer:
        yield out
        return
    check(out)
    out.mkdir(parents=True, exist_ok=True)
    lock = FileLock(out / _LOCK)
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise RequestError(
            f"Another training is writing to {out}. Choose another folder."
        ) from None
    try:
        yield out
    finally:
        lock.release()
        (out / _LOCK).unlink(missing_ok=True)

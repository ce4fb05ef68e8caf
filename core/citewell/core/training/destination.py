"""The folder that a training writes to."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from citewell.core.errors import RequestError
from citewell.core.models import trained

_LOCK = ".training"
_SAVED = re.compile(r"(latest|step-\d+)\.safetensors")


def check(out: Path) -> None:
    """Refuse a folder unless it is new, empty or an unfinished training's, so nothing is lost."""
    if not out.exists() or _is_unfinished(out):
        return
    if not out.is_dir() or any(each.name != _LOCK for each in out.iterdir()):
        held = "a trained model" if (out / trained.MANIFEST).exists() else "other files"
        raise RequestError(f"{out} holds {held} already. Choose a new or empty folder.")


def _is_unfinished(out: Path) -> bool:
    """Whether the folder holds a checkpoint of Citewell's.

    Other programs call a folder "checkpoint" too, and finishing a training would delete it.
    """
    checkpoint = out / trained.CHECKPOINT
    if not checkpoint.is_dir():
        return False
    saved = [each.name for each in checkpoint.iterdir() if not each.name.startswith(".")]
    others = [e for e in out.iterdir() if e != checkpoint and not e.name.startswith(".")]
    return all(map(_SAVED.fullmatch, saved)) and bool(saved or not others)


@contextmanager
def claimed(out: Path, is_writer: bool) -> Iterator[Path]:
    """Lock the folder for one training. Of several processes, only the one that writes does so."""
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

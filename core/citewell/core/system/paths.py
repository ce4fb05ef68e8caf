"""Where Citewell keeps its files, and how to replace one."""

import glob
import os
import re
import secrets
import sys
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext, suppress
from pathlib import Path

import platformdirs
import psutil

_SCRATCH = re.compile(r"\.(?:([0-9]{1,9})-)?[0-9a-f]{8}\.part(-wal|-shm|-journal)?$")


def home() -> Path:
    """The folder for knowledge bases and settings. CITEWELL_HOME overrides it."""
    chosen = os.environ.get("CITEWELL_HOME")
    if chosen:
        return Path(chosen).expanduser().absolute()
    return platformdirs.user_data_path("Citewell", appauthor=False)


def module_command(module: str) -> list[str]:
    """How to run one of Citewell's modules in a new process.

    -P keeps the current folder, which may hold anyone's files, off the import path. A packaged
    build has no interpreter, so its console program takes -m itself.
    """
    program = Path(sys.executable)
    if getattr(sys, "frozen", False):
        return [str(program.with_stem("citewell")), "-m", module]
    return [str(program), "-P", "-m", module]


@contextmanager
def replacing(path: Path, *, private: bool = False) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` on success, so that no one sees half a file.

    Only its owner can read a `private` one.
    """
    for left in abandoned(path.parent, glob.escape(path.name)):
        left.unlink(missing_ok=True)
    scratch = scratch_for(path)
    try:
        if private:
            scratch.touch(0o600)
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)


def scratch_for(path: Path) -> Path:
    return path.with_name(f".{path.name}.{os.getpid()}-{secrets.token_hex(4)}.part")


def abandoned(folder: Path, pattern: str) -> Iterator[Path]:
    """Yield the scratch files, with their logs, that killed programs left for matching names."""
    for path in folder.glob(f".{pattern}.*.part*"):
        mark = _SCRATCH.search(path.name)
        if mark and not (mark[1] and psutil.pid_exists(int(mark[1]))):
            yield path


def locked() -> AbstractContextManager[object]:
    """Give the lock to hold while naming a knowledge base or a history. A thread may nest it.

    A read-only home folder can't hold the lock, and nothing in it can be renamed.
    """
    from filelock import FileLock  # Slow to import, and most commands name nothing.

    home().mkdir(parents=True, exist_ok=True)
    return FileLock(home() / "lock", is_singleton=True) if is_writable(home()) else nullcontext()


def is_writable(path: Path) -> bool:
    return os.access(path, os.W_OK, effective_ids=os.access in os.supports_effective_ids)


def make_private(*paths: Path) -> None:
    """Let only the owner use these files, skipping any that is missing or someone else's."""
    for path in paths:
        with suppress(OSError):
            path.chmod(path.stat().st_mode & 0o700)

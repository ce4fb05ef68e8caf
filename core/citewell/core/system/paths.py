"""Where Citewell keeps its files, and how to replace one."""

import glob
import os
import secrets
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import platformdirs

_ABANDONED_SECONDS = 3600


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
def replacing(path: Path) -> Iterator[Path]:
    """Yield a scratch path that becomes `path` on success, so that no one sees half a file."""
    for left in path.parent.glob(f".{glob.escape(path.name)}.*.part"):  # By a killed program.
        with suppress(OSError):
            if time.time() - left.stat().st_mtime > _ABANDONED_SECONDS:
                left.unlink()
    scratch = path.with_name(f".{path.name}.{secrets.token_hex(4)}.part")
    try:
        yield scratch
        with scratch.open("rb+") as written:
            os.fsync(written.fileno())
        scratch.replace(path)
    finally:
        scratch.unlink(missing_ok=True)

"""Recording an error that nobody expected."""

import platform
import traceback
from contextlib import suppress
from datetime import UTC, datetime
from importlib import metadata
from pathlib import Path

_MAX_BYTES = 200_000


def log_path(home: Path) -> Path:
    return home / "errors.log"


def record(home: Path, error: BaseException) -> str:
    """Appends to the log, and returns what it wrote.

    An error's message may quote a document, so only its type and its place in the code are kept.
    """
    when = datetime.now(UTC).isoformat(timespec="seconds")
    lines = [f"{when}  Citewell {metadata.version('citewell')} on {platform.platform()}"]
    seen: list[BaseException] = []
    cause: BaseException | None = error
    while cause and cause not in seen:
        seen.append(cause)
        lines.append(f"{type(cause).__module__}.{type(cause).__qualname__}")
        for frame in traceback.extract_tb(cause.__traceback__):
            lines.append(
                f"    {Path(*Path(frame.filename).parts[-3:])}:{frame.lineno} {frame.name}"
            )
        cause = cause.__cause__ or cause.__context__
    entry, path = "\n".join(lines), log_path(home)
    with suppress(OSError):  # The dialog must still open on a full disk.
        home.mkdir(parents=True, exist_ok=True)
        earlier = path.read_bytes()[-_MAX_BYTES:] if path.exists() else b""
        path.write_bytes(earlier + f"{entry}\n\n".encode(errors="replace"))
    return entry

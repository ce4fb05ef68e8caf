"""Reading files in a child process, with a limit on its memory and on the time for each page."""

import pickle
import queue
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

from citewell.core.errors import UnreadableFileError
from citewell.core.progress import SILENT, Progress
from citewell.core.records.documents import Chunk, Notice
from citewell.core.system import children
from citewell.core.system.paths import module_command
from citewell.core.text.formats import format_of, refuse_early
from citewell.core.text.limits import MEGABYTE, MEMORY_BYTES, SECONDS_A_PAGE
from citewell.core.text.neighbours import OnDisk
from citewell.core.text.parts import Source, Step
from citewell.core.text.worker import Reply

# multiprocessing would import the parent's main module again, and with it Qt.
WORKER_COMMAND = tuple(module_command("citewell.core.text.worker"))

_POLL_SECONDS = 0.1
_REPLIES_AHEAD = 256


class Parser:
    """Reads one file at a time. The child starts with the first file and serves all the rest."""

    def __init__(
        self,
        seconds_a_page: float = SECONDS_A_PAGE,
        command: Sequence[str] = WORKER_COMMAND,
        most_bytes: int = MEMORY_BYTES,
    ) -> None:
        self._seconds_a_page = seconds_a_page
        self._command = command
        self._most_bytes = most_bytes
        self._child: _Child | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        if self._child:
            self._child.stop()
            self._child = None

    def parse(
        self,
        path: Path,
        *,
        password: str | None = None,
        checkpoint: Path | None = None,
        withheld: frozenset[Path] = frozenset(),
        progress: Progress = SILENT,
    ) -> Iterator[Chunk | Notice]:
        """Stream a file's chunks in order, or raise `UnreadableFileError`, perhaps after some.

        Pages read by OCR are kept in the folder `checkpoint`, and are not read again from there.
        No note is embedded from the files and folders in `withheld`.
        """
        refuse_early(path)
        if self._child is None or not self._child.is_ready():
            self.close()
            self._child = _Child(self._command, self._most_bytes)
        child = self._child
        path, checkpoint = path.absolute(), checkpoint and checkpoint.absolute()
        neighbours = OnDisk(path, withheld if format_of(path).reader == "markdown" else frozenset())
        try:
            child.send(Source(path, password, checkpoint, neighbours=neighbours))
            while (reply := child.receive(self._seconds_a_page, progress)) is not None:
                if isinstance(reply, UnreadableFileError):
                    raise reply
                if isinstance(reply, Step):
                    progress.report(reply.stage, reply.done, reply.total)
                else:
                    yield reply
        except BaseException:
            if not child.is_ready():
                child.stop()
            raise


class _Child:
    """A worker process, and the thread that reads its pipe: Windows can't poll one."""

    def __init__(self, command: Sequence[str], most_bytes: int) -> None:
        self._most_bytes, self._next_check = most_bytes, 0.0
        self._process = children.start(command)
        assert self._process.stdin
        assert self._process.stdout
        self._requests, self._pipe = self._process.stdin, self._process.stdout
        self._replies: queue.Queue[Reply] = queue.Queue(_REPLIES_AHEAD)
        self._busy = False
        self._listener = threading.Thread(target=self._listen, name="parser", daemon=True)
        self._listener.start()

    def is_ready(self) -> bool:
        return not self._busy and self._listener.is_alive()

    def send(self, source: Source) -> None:
        self._busy = True
        with suppress(OSError):  # If the child has died, `receive` says so.
            pickle.dump(source, self._requests)
            self._requests.flush()

    def receive(self, seconds: float, progress: Progress) -> Reply:
        # Counting polls leaves out time spent paused in `check`, or with the machine asleep.
        for _ in range(round(seconds / _POLL_SECONDS)):
            progress.check()
            self._check_memory()
            alive = self._listener.is_alive()
            with suppress(queue.Empty):
                reply = self._replies.get(alive, _POLL_SECONDS)
                self._busy = isinstance(reply, Chunk | Notice | Step)
                return reply
            if not alive:
                raise UnreadableFileError(
                    "Reading this file crashed, so it is probably damaged or too large. Open it "
                    "in the program that made it and save a new copy."
                )
        raise UnreadableFileError(
            f"One page or part of this file took over {seconds:g} seconds to read, which is the "
            "time limit. Save a new copy of it, or split it into smaller files."
        )

    def _check_memory(self) -> None:
        """From outside, since only Linux lets a process limit its own."""
        if time.monotonic() < self._next_check:
            return
        self._next_check = time.monotonic() + _POLL_SECONDS
        with suppress(psutil.Error):
            process = psutil.Process(self._process.pid)
            # On Windows, a virtual environment's Python only starts the real one.
            family = [process, *(process.children() if psutil.WINDOWS else ())]
            if sum(each.memory_info().rss for each in family) > self._most_bytes:
                raise UnreadableFileError(
                    f"Reading this file took over {self._most_bytes // MEGABYTE:,} MB of memory, "
                    "which is the limit. Split it into smaller files."
                )

    def stop(self) -> None:
        self._process.kill()
        with suppress(OSError):
            self._requests.close()
        self._process.wait()
        while self._listener.is_alive():  # It may be waiting for room in the queue.
            with suppress(queue.Empty):
                self._replies.get(timeout=0.01)
        self._pipe.close()

    def _listen(self) -> None:
        with suppress(EOFError, OSError, pickle.UnpicklingError):
            while True:
                self._replies.put(pickle.load(self._pipe))

"""Noticing that something in a watched folder has changed. What changed is left to a sync."""

import os
import time
from collections.abc import Callable, Sequence
from pathlib import Path

from watchdog.events import FileSystemEvent, FileSystemEventHandler
from watchdog.observers import Observer
from watchdog.observers.api import BaseObserver

from citewell.core.ingest.walk import exclusion
from citewell.core.store.files import Folder
from citewell.core.text import formats

_QUIET_SECONDS = 1.0  # Saving a file is often a burst: write, delete, rename.
_RESCAN_SECONDS = 300.0  # No event says that a lock is gone, and not every loss of events is told.
_DEAF_SECONDS = 60.0  # For folders that send no events, being past the system's limit.


class Watcher:
    """Call `follow` with the current folders, then `sync_is_due`, every second or so."""

    def __init__(self) -> None:
        self._observer: BaseObserver | None = None
        self._followed: list[tuple[Folder, int | None]] = []
        self._due_at: float | None = None
        self._is_deaf = False

    def follow(self, folders: Sequence[Folder]) -> None:
        """A folder that is new, or that has come back, makes a sync due."""
        followed = [(folder, _identity(folder.path)) for folder in folders]
        if followed == self._followed:
            return
        self.close()
        self._followed, self._is_deaf = followed, False
        self._observer = Observer()
        self._observer.start()
        for folder, identity in followed:
            try:
                if identity is not None:
                    handler = _Handler(folder, self._changed)
                    self._observer.schedule(handler, str(folder.path), recursive=True)
            except OSError:
                self._is_deaf = True
        if followed:
            self._changed()

    def sync_is_due(self) -> bool:
        """True once for each burst of changes, when it has died down, and now and then besides."""
        if self._due_at is None or time.monotonic() < self._due_at:
            return False
        self._due_at = time.monotonic() + (_DEAF_SECONDS if self._is_deaf else _RESCAN_SECONDS)
        return True

    def close(self) -> None:
        if self._observer:
            self._observer.stop()
            self._observer.join()
        self._observer, self._followed, self._due_at = None, [], None

    def _changed(self) -> None:
        self._due_at = time.monotonic() + _QUIET_SECONDS


class _Handler(FileSystemEventHandler):
    def __init__(self, folder: Folder, changed: Callable[[], None]) -> None:
        self._folder, self._changed = folder, changed

    def on_events_lost(self, event: FileSystemEvent) -> None:
        self._changed()

    def on_any_event(self, event: FileSystemEvent) -> None:
        # A sync opens files itself, and the knowledge base may lie in the folder: neither counts.
        if event.event_type not in ("created", "modified", "moved", "deleted"):
            return
        if event.is_directory and event.event_type == "modified":
            return
        for path in (Path(os.fsdecode(p)) for p in (event.src_path, event.dest_path) if p):
            matters = event.is_directory or formats.is_document(path)
            inside = path.is_relative_to(self._folder.path)
            if matters and inside and not exclusion(self._folder, path):
                self._changed()


def _identity(path: Path) -> int | None:
    """Differs when the folder is replaced, or a drive is mounted on it."""
    try:
        stat = path.stat()
    except OSError:
        return None
    return hash((stat.st_dev, stat.st_ino))

"""A queue of jobs that reports on the GUI thread, with its own connection to a knowledge base."""

from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path

from PySide6.QtCore import QObject, Qt, Signal

from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.library import Library
from citewell.core.system.jobs import Queue


class _Signals(QObject):
    changed = Signal()  # A job was queued, or has ended.
    failed = Signal(str)
    noticed = Signal(str)
    posted = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self.posted.connect(self._call, Qt.ConnectionType.QueuedConnection)

    def _call(self, call: Callable[[], object]) -> None:
        call()


class Lane(Queue):
    def __init__(
        self, parent: QObject, library: Library, gives_way_to: Queue | None = None
    ) -> None:
        self._library = library
        signals = _Signals(parent)
        self.changed, self.failed, self.noticed = signals.changed, signals.failed, signals.noticed
        super().__init__(
            signals.posted.emit,
            self.failed.emit,
            self.changed.emit,
            gives_way_to,
            self.noticed.emit,
        )
        self._kb: KnowledgeBase | None = None

    @property
    def busy(self) -> bool:
        return bool(self.jobs)

    def open(self, path: Path) -> KnowledgeBase:
        """Give a running job the lane's connection, which stays open to keep its index loaded."""
        if self._kb is None or self._kb.path != path:
            self._close()
            self._kb = self._library.open_at(path)
        return self._kb

    def release(self) -> Future[None]:
        """Let go of the knowledge base, after the jobs that are queued."""
        return self.after_all(self._close)

    def _close(self) -> None:
        if self._kb:
            self._kb.close()
        self._kb = None

"""Collecting garbage on the window's thread alone.

Python collects on whichever thread is running. If a worker frees a Qt object, it takes a lock of
Qt's and waits for Python's, which the window may hold while it waits for Qt's. Both then freeze.
"""

import gc

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from citewell.core.system.jobs import Queue

_MILLISECONDS = 50
_PATIENCE_SECONDS = 2  # A window that is closing waits for its workers, and answers none.


class GarbageCollector(QObject):
    """Takes over from Python's own schedule, until it is stopped.

    A full collection holds every thread for a fifth of a second once the models are loaded, so
    those wait until the person is in another program.
    """

    def __init__(self, application: QGuiApplication) -> None:
        super().__init__(application)
        self._thresholds = gc.get_threshold()
        gc.set_threshold(0)
        self._timer = QTimer(self, interval=_MILLISECONDS)
        self._timer.timeout.connect(self._collect_young)
        self._timer.start()
        application.applicationStateChanged.connect(self._collect_all)

    def stop(self) -> None:
        self._timer.stop()
        gc.set_threshold(*self._thresholds)
        self.deleteLater()

    def _collect_young(self) -> None:
        if gc.get_count()[0] > self._thresholds[0]:
            gc.collect(1)  # Both young generations, so that no long pass builds up.

    def _collect_all(self, state: Qt.ApplicationState) -> None:
        if state != Qt.ApplicationState.ApplicationActive:
            gc.collect()


def collect_for_worker(lane: Queue) -> None:
    """Have everything collected on the window's thread, and wait for it."""
    lane.post_and_wait(gc.collect, _PATIENCE_SECONDS)

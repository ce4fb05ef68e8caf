"""Driving the real window from a benchmark."""

import threading
import time
from collections.abc import Callable
from itertools import pairwise

from PySide6.QtCore import QEventLoop, QTimer

from citewell.app.gui.application import open_window
from citewell.app.gui.window import MainWindow
from citewell.core.engine import Engine
from citewell.core.store.library import Library


def open_default(reference: str | None = None) -> MainWindow:
    """As the app does, with the models warming in the background."""
    window = open_window(Library(), Engine(), reference)
    window.session.warm_up(None)
    return window


def answer(window: MainWindow, question: str) -> tuple[float, float]:
    """From the moment of asking, so that drawing the new turn counts too."""
    asked, session = threading.Event(), window.session

    def ask() -> None:
        window.asking.ask(question)
        asked.set()

    QTimer.singleShot(0, ask)
    return wait_for(lambda: asked.is_set() and not (session.asking.busy or session.viewing.busy))


def wait_for(condition: Callable[[], bool]) -> tuple[float, float]:
    """The seconds until it holds, and the longest that the GUI thread was kept from its timer."""
    loop, timer, ticks = QEventLoop(), QTimer(interval=5), [time.perf_counter()]

    def tick() -> None:
        ticks.append(time.perf_counter())
        if condition():
            loop.quit()

    timer.timeout.connect(tick)
    timer.start()
    loop.exec()
    timer.stop()
    return ticks[-1] - ticks[0], max(later - earlier for earlier, later in pairwise(ticks))

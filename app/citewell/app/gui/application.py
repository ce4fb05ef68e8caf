"""Starting the window."""

import signal
import sys

from PySide6.QtCore import QEvent, Signal
from PySide6.QtGui import QFileOpenEvent
from PySide6.QtWidgets import QApplication

from citewell.app.gui import crashes
from citewell.app.gui.state.garbage import GarbageCollector
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.prompts import tell
from citewell.app.gui.window import MainWindow
from citewell.core.engine import Engine
from citewell.core.errors import CitewellError
from citewell.core.store.library import Library

_FALLBACK_NAME = "untitled"
# The window waits this long for a busy thread after each call into Qt, and drawing makes many.
_SWITCH_SECONDS = 0.0001


class _Application(QApplication):
    file_opened = Signal(str)  # How macOS passes on a double-clicked file.

    def event(self, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self.file_opened.emit(event.file())
        return super().event(event)


def run(reference: str | None) -> int:
    application = _Application(sys.argv[:1])
    application.setApplicationName("Citewell")
    application.setDesktopFileName("citewell")
    prepare(application)
    window = open_window(Library(), Engine(), reference)
    application.file_opened.connect(window.session.switch)
    window.session.warm_up(window.asking.request.model)
    sys.excepthook = lambda kind, error, traceback: report(window, error)
    signal.signal(signal.SIGINT, lambda *_: window.close())
    return application.exec()


def prepare(application: QApplication) -> None:
    """Set the style, and keep the models' threads from stalling the window."""
    application.setStyle("Fusion")
    sys.setswitchinterval(_SWITCH_SECONDS)
    GarbageCollector(application)


def report(window: MainWindow, error: BaseException) -> None:
    """Tell the person of an error that nothing caught, and log it if it is a bug."""
    home = window.session.library.home
    if isinstance(error, CitewellError):
        tell(window, str(error))
    else:
        text = (
            "Something went wrong in Citewell. What was saved is safe. The details are in "
            f"{crashes.log_path(home)}, which holds no text from your documents."
        )
        tell(window, text, crashes.record(home, error))


def open_window(library: Library, engine: Engine, reference: str | None = None) -> MainWindow:
    """If the current knowledge base won't open, start on another: the window is the way out."""
    problem = None
    try:
        session = Session(library, engine, reference)
    except CitewellError as error:
        if reference is not None:
            raise
        problem = str(error)
        library.open(_FALLBACK_NAME, create=True).close()
        session = Session(library, engine, _FALLBACK_NAME)
    window = MainWindow(session)
    window.show()
    if problem:
        tell(window, problem)
    return window

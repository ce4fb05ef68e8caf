"""Starting the window."""

import signal
import sys
import traceback
from types import TracebackType

from PySide6.QtWidgets import QApplication

from citewell.app.gui.session import Session
from citewell.app.gui.views.main_window import MainWindow
from citewell.app.gui.views.prompts import tell
from citewell.core.engine import Engine
from citewell.core.errors import CitewellError
from citewell.core.store.library import Library

_SPARE = "untitled"


def run(reference: str | None) -> int:
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Citewell")
    application.setStyle("Fusion")
    window = open_window(Library(), Engine(), reference)

    def report(kind: type[BaseException], error: BaseException, _: TracebackType | None) -> None:
        if isinstance(error, CitewellError):
            tell(window, str(error))
        else:
            details = "".join(traceback.format_exception(error))
            tell(window, "Something went wrong in Citewell. What was saved is safe.", details)

    window.session.warm_up(window.asking.request.model)
    sys.excepthook = report
    signal.signal(signal.SIGINT, lambda *_: application.quit())
    return application.exec()


def open_window(library: Library, engine: Engine, reference: str | None = None) -> MainWindow:
    """If the current knowledge base won't open, start on another: the window is the way out."""
    problem = None
    try:
        session = Session(library, engine, reference)
    except CitewellError as error:
        if reference is not None:
            raise
        problem = str(error)
        library.open(_SPARE, create=True).close()
        session = Session(library, engine, _SPARE)
    window = MainWindow(session)
    window.show()
    if problem:
        tell(window, problem)
    return window

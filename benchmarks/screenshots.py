"""Take the manual's pictures of the window, with the sample documents and the real models.

python benchmarks/screenshots.py [NAME...]

They are set in the Inter typeface if it is installed (Debian's fonts-inter).
"""

import os
import shutil
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QMarginsF, Qt
from PySide6.QtGui import QFont, QPageSize, QPdfWriter, QTextDocument
from PySide6.QtWidgets import QAbstractButton, QApplication, QDialog, QWidget

from citewell.app.gui.application import prepare
from citewell.app.gui.state.listing import ListedDocument
from citewell.app.gui.widgets.prose import Prose
from citewell.app.gui.window import MainWindow
from citewell.core.ingest import sample
from citewell.core.store.passages import Selection
from citewell.core.system import settings
from window import answer, open_default, wait_for

IMAGES = Path(__file__).resolve().parent.parent / "docs" / "images"
MEETING = "When is the annual residents' meeting?"


def source(window: MainWindow) -> QWidget:
    window.resize(1280, 520)
    answer(window, "How soon is the deposit returned?")
    window.ask_page.show_source()
    return window


def careful(window: MainWindow) -> QWidget:
    window.asking.prefer(effort="careful")
    answer(window, "The boiler shows F22. What should I do?")
    view = window.ask_page.thread_view.last
    assert view
    assert view.answer_view
    view.answer_view.sources.cards[0].set_open(True)
    _settle(window)
    prose = view.findChildren(Prose)[0]
    prose.setFocus(Qt.FocusReason.TabFocusReason)  # It points at its first sentence.
    return window


def disagreement(window: MainWindow) -> QWidget:
    answer(window, MEETING)
    return window


def compare(window: MainWindow) -> QWidget:
    answer(window, MEETING)
    window.asking.compare()
    return _dialog(window)


def overview(window: MainWindow) -> QWidget:
    model = window.sidebar.model
    names = [each.document.name if isinstance(each, ListedDocument) else "" for each in model.rows]
    window.sidebar.list.setCurrentIndex(model.index(names.index("Lease.pdf")))
    window.sidebar.show_overview()
    return _dialog(window, height=440)


def recheck(window: MainWindow) -> QWidget:
    for number, question in enumerate(("What does code F22 mean?", "What is the rent?")):
        answer(window, question)
        window.asking.talk.pin(number)
    window.asking.start_thread()
    _raise_the_rent(window)
    window.tabs.setCurrentWidget(window.history_page)
    buttons = window.history_page.findChildren(QAbstractButton)
    next(each for each in buttons if each.text() == "Recheck pinned").click()
    return _dialog(window, height=480)


def passages(window: MainWindow) -> QWidget:
    edited = _raise_the_rent(window)
    window.tabs.setCurrentWidget(window.browser)
    _settle(window)
    window.browser.table.selectRow(window.browser.model.rows.index(edited))
    return window


SCENES: dict[str, Callable[[MainWindow], QWidget]] = {
    "source": source,
    "disagreement": disagreement,
    "compare": compare,
    "overview": overview,
    "answer": careful,
    "recheck": recheck,
    "passages": passages,
}


def _raise_the_rent(window: MainWindow) -> int:
    assert window.session.kb
    rent = next(
        each for each in window.session.kb.passages.each(Selection()) if "rent is" in each.text
    )
    window.session.change(lambda kb: kb.edits.edit(rent.id, rent.text.replace("940", "975")), "")
    _settle(window)
    return rent.id


def _dialog(window: MainWindow, height: int = 620) -> QDialog:
    _settle(window)
    (dialog,) = (each for each in window.findChildren(QDialog) if each.isVisible())
    dialog.resize(920, height)
    return dialog


def _settle(window: MainWindow) -> None:
    """Wait until no work has been going on for long enough that all of it has been drawn."""
    last_busy = [time.monotonic()]

    def is_quiet() -> bool:
        if any(lane.busy for lane in window.session.lanes):
            last_busy[0] = time.monotonic()
        return time.monotonic() - last_busy[0] > 1

    wait_for(is_quiet)


def _copy_sample(folder: Path) -> None:
    """The lease becomes a PDF, so that there is a page to show."""
    folder.mkdir()
    for path in sample.documents():
        if path.stem != "Lease":
            shutil.copy(path, folder)
            continue
        document, pdf = QTextDocument(), QPdfWriter(str(folder / "Lease.pdf"))
        pdf.setPageSize(QPageSize(QPageSize.PageSizeId.A5))
        pdf.setPageMargins(QMarginsF())
        document.setMarkdown(path.read_text("utf-8"))
        document.print_(pdf)


def main() -> None:
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    application = QApplication([])
    application.setFont(QFont("Inter", 10))
    prepare(application)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["CITEWELL_HOME"] = scratch
        settings.save(Path(scratch), effort="quick", theme="light", knowledge_base="Home")
        _copy_sample(Path(scratch, "Flat"))
        window = open_default()
        window.notices.setFixedHeight(0)  # They would tell of this computer's downloads.
        window.importing.add([Path(scratch, "Flat")])
        for name in sys.argv[1:] or SCENES:
            window.resize(1080, 600)
            window.activateWindow()
            window.sidebar.list.clearSelection()
            _settle(window)
            shown = SCENES[name](window)
            window.statusBar().clearMessage()
            _settle(window)
            shown.grab().save(str(IMAGES / f"{name}.png"))
            if isinstance(shown, QDialog):
                shown.reject()
            window.asking.prefer(effort="quick")
            window.asking.start_thread()
        window.close()


if __name__ == "__main__":
    main()

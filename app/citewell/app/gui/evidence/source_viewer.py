"""Where a passage came from: its page, or its place in the text."""

import sys
import textwrap
from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QProcess, Qt, QUrl, Signal
from PySide6.QtGui import QDesktopServices, QKeySequence, QShortcut
from PySide6.QtWidgets import QFrame, QPushButton, QStackedWidget, QWidget

from citewell.app.gui.evidence import page_images
from citewell.app.gui.evidence.page_images import LockedError, PageImage
from citewell.app.gui.evidence.page_view import PageView
from citewell.app.gui.evidence.text_view import TextView
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import (
    button,
    column,
    holds_focus,
    label,
    named,
    panel,
    paragraph,
    row,
)
from citewell.app.gui.widgets.prompts import ask_text
from citewell.app.output import phrases
from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Passage
from citewell.core.retrieval import sources
from citewell.core.retrieval.sources import Origin, State
from citewell.core.store.library import Library
from citewell.core.system.jobs import Job

_STATES: dict[State, str] = {
    "changed": "The file has changed since it was imported. This is its text as it was then; "
    "File > Sync Now brings it up to date.",
    "missing": "The file has been moved or deleted, and is no longer at {path}. This is its text "
    "as it was imported. Add it from its new place to see its pages.",
    "superseded": "The file has changed since this answer, and no longer has this passage. This "
    "is the copy that was kept with the answer.",
    "removed": "This document has been removed. This is the copy that was kept with the answer.",
}
_WITHHELD = (
    "This knowledge base came from elsewhere, so the files that it names aren't opened. This is "
    "the text that came with it."
)
_EDITED = "You edited this passage, and the model reads your version. This is the original."


class SourceViewer(QFrame):
    """Shows a passage in its document. `source_places` decides where the viewer goes."""

    dismissed = Signal()

    def __init__(
        self,
        session: Session,
        kb: Path,
        passage: Passage,
        quote: tuple[int, int] | None,
    ) -> None:
        super().__init__()
        self._lane, self._cited = session.viewing, passage
        self._quote, self._password = None if passage.edited else quote, ""
        self.origin: Origin | None = None
        self._is_withheld = False
        self._number, locate = 1, partial(_locate, session.library, kb, passage)
        self._job = session.viewing.submit("Opening", locate, self._show)
        self._place = paragraph(phrases.place(passage), "strong")
        self._notice = paragraph(style="warning")
        self.page, self.text, self._stack = PageView(), TextView(), QStackedWidget()
        for view in (self.text, self.page):
            self._stack.addWidget(view)
        self._count = label(style="quiet")
        tool = self._tool
        self._back = tool("‹", "Previous page", lambda: self._go_to(self._number - 1), "Alt+Left")
        self._on = tool("›", "Next page", lambda: self._go_to(self._number + 1), "Alt+Right")
        smaller = tool("−", "Zoom out", lambda: self.page.zoom(-1), "-")
        larger = tool("+", "Zoom in", lambda: self.page.zoom(1), "+", "=")
        turn = tool("↺", "Turn the page sideways", self.page.turn, "R")
        self._paging = panel(
            row(self._back, self._count, self._on, smaller, larger, turn, spacing=2)
        )
        self._unlock = button("Enter password…", self._ask_password)
        self._actions = [
            button("Open in its own app", self._open),
            button("Show in folder", self._reveal),
        ]
        for widget in (self._notice, self._paging, self._unlock, *self._actions):
            widget.hide()
        footer = row(*self._actions, self._unlock, None, button("Close", self.dismissed.emit))
        header = row(self._place, self._paging)
        self.setLayout(column(header, self._notice, self._stack, footer, margin=12))
        self.setFocusProxy(self.text)

    def cancel(self) -> None:
        """Stop whatever it is still opening."""
        self._job.cancel()

    def _tool(self, sign: str, name: str, action: Callable[[], object], *keys: str) -> QPushButton:
        """Make a button whose keys work only in the viewer, so they can be typed in a question."""
        tool = named(button(sign, action, "tool"), name)
        tool.setToolTip(f"{name} ({keys[0]})")
        shortcut = QShortcut(self)
        shortcut.setContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        shortcut.setKeys([QKeySequence(each) for each in keys])
        shortcut.activated.connect(lambda: tool.click() if tool.isVisible() else None)
        return tool

    def _show(self, located: tuple[Origin, bool]) -> None:
        origin, self._is_withheld = located
        self.origin = origin
        quoted = self._cited.text[slice(*self._quote)] if self._quote else ""
        sought = f"  ·  “{textwrap.shorten(quoted, 80, placeholder='…')}”" * bool(quoted)
        self._place.setText(phrases.place(origin.passage) + sought)
        self._warn("")
        for action in self._actions:
            action.setVisible(origin.can_open)
        if origin.form == "text":
            self.text.show_text(origin, self._quote)
        else:
            self._go_to(origin.passage.source.page or 1)

    def _warn(self, problem: str) -> None:
        assert self.origin
        state = _STATES.get(self.origin.state, "").format(path=self.origin.path)
        state = _WITHHELD if self._is_withheld else state
        has_original = self._cited.edited and self._cited.source.text != self._cited.text
        edited = _EDITED * (has_original and self.origin.state != "note")
        self._notice.setText(" ".join(filter(None, [problem, state, edited])))
        self._notice.setVisible(bool(self._notice.text()))

    def _go_to(self, number: int) -> None:
        assert self.origin
        path, form, password = self.origin.path or Path(), self.origin.form, self._password

        def work(_: Job) -> PageImage | UnreadableFileError:
            try:
                return page_images.render(path, form, number, password)
            except UnreadableFileError as error:
                return error

        self._job.cancel()
        self._job = self._lane.submit("Opening", work, self._show_page)

    def _show_page(self, page: PageImage | UnreadableFileError) -> None:
        assert self.origin
        self._unlock.setVisible(isinstance(page, LockedError))
        self._paging.setVisible(isinstance(page, PageImage))
        if isinstance(page, UnreadableFileError):
            self._warn(str(page))
            self._turn_to(self.text)
            self.text.show_text(self.origin, self._quote)
            return
        source, self._number = self.origin.passage.source, page.number
        self._warn("")
        self._count.setText(f"{page.number} of {page.pages}")
        self._back.setEnabled(page.number > 1)
        self._on.setEnabled(page.number < page.pages)
        self._turn_to(self.page)
        self.page.show_page(page.image, source.boxes if page.number == source.page else ())

    def _turn_to(self, view: QWidget) -> None:
        has_focus = holds_focus(self)
        self._stack.setCurrentWidget(view)
        self.setFocusProxy(view)
        if has_focus:
            view.setFocus()

    def _ask_password(self) -> None:
        def unlock(password: str) -> None:
            self._password = password
            self._go_to(self._cited.source.page or 1)

        ask_text(self, "Password:", unlock, secret=True)

    def _open(self) -> None:
        if self.origin and not QDesktopServices.openUrl(QUrl.fromLocalFile(str(self.origin.path))):
            self._warn("No app is set to open this type of file.")

    def _reveal(self) -> None:
        assert self.origin
        path = self.origin.path or Path()
        selecting = {"win32": ["explorer", "/select,"], "darwin": ["open", "-R"]}.get(sys.platform)
        if selecting:
            QProcess.startDetached(selecting[0], [*selecting[1:], str(path)])
        elif not QDesktopServices.openUrl(QUrl.fromLocalFile(str(path.parent))):
            self._warn(f"No file manager could be started. The file is {path}.")


def _locate(library: Library, path: Path, cited: Passage, job: Job) -> tuple[Origin, bool]:
    """Find where a passage came from, and whether its file is withheld for lack of trust."""
    with library.open_at(path) as kb:
        origin = sources.locate(kb, cited)
        return origin, not origin.path and kb.documents.has_file(cited.document_id)

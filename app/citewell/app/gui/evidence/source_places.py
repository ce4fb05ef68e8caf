"""Where a source opens: beside the answer if the window has room, and otherwise in a dialog."""

from pathlib import Path

from PySide6.QtCore import QSize
from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QDialog, QLineEdit, QSizePolicy, QSplitter, QWidget

from citewell.app.gui.evidence.source_viewer import SourceViewer
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import column, holds_focus, order_tabs, styled
from citewell.app.gui.widgets.prompts import present
from citewell.core.records.documents import Passage

_LEAST_WIDTH = 27  # Of a source, in heights of a line. A narrower page can't be read.


def open_source(
    opener: QWidget, session: Session, kb: Path, passage: Passage, quote: tuple[int, int] | None
) -> None:
    """Show a passage where it came from. `quote` is the range of its text to mark."""
    viewer, beside = (
        SourceViewer(session, kb, passage, quote),
        opener.window().findChild(SourcesBeside),
    )
    if beside and beside.has_room:
        beside.show_source(viewer)
    else:
        _SourceDialog(opener.window(), viewer)


class SourcesBeside(QSplitter):
    """Holds the window's pages, and to their right the source that is open, if any."""

    def __init__(self, pages: QWidget) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self._pages = pages
        self.addWidget(pages)
        self.viewer: SourceViewer | None = None
        self._had_focus: QWidget | None = None

    @property
    def has_room(self) -> bool:
        least = _LEAST_WIDTH * self.fontMetrics().height()
        return self.width() >= max(self._pages.minimumSizeHint().width(), least) + least

    def show_source(self, viewer: SourceViewer) -> None:
        """Show the viewer in place of any other, and focus it unless the person is typing."""
        sizes = self.sizes() if self.viewer else [self.width() // 2] * 2
        self.close_source()
        self.viewer, self._had_focus = styled(viewer, "source_pane"), self.window().focusWidget()
        viewer.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        viewer.dismissed.connect(self.close_source)
        self.addWidget(viewer)
        self.setSizes(sizes)
        order_tabs(viewer)
        if not isinstance(self._had_focus, QLineEdit):
            viewer.setFocus()

    def close_source(self) -> None:
        if viewer := self.viewer:
            self.viewer = None
            viewer.cancel()
            if holds_focus(viewer):
                is_there = self._had_focus in self.window().findChildren(QWidget)
                (self._had_focus if self._had_focus and is_there else self._pages).setFocus()
            viewer.hide()
            viewer.setParent(self.window())  # Out of the splitter now, and deleted later.
            viewer.deleteLater()

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if not self.has_room:
            self.close_source()


class _SourceDialog(QDialog):
    def __init__(self, parent: QWidget, viewer: SourceViewer) -> None:
        super().__init__(parent)
        self.setWindowTitle("Source")
        self.setLayout(column(viewer))
        viewer.dismissed.connect(self.reject)
        self.finished.connect(viewer.cancel)
        present(self, QSize(880, 900))
        viewer.setFocus()

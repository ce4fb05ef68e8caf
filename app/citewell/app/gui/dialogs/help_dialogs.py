"""The manual, the list of shortcuts, and About."""

import re
from collections.abc import Iterator, Sequence
from importlib import metadata
from pathlib import Path

from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QDesktopServices, QKeySequence
from PySide6.QtWidgets import QMainWindow, QMenu, QTextBrowser, QWidget

from citewell import resources
from citewell.app.gui.item_models.table_model import TableModel
from citewell.app.gui.widgets.basics import button, icon, label, list_table, named, paragraph, row
from citewell.app.gui.widgets.prompts import Dialog

_FIRST_PAGE = "using.md"
_PICTURE_WIDTH = 680
_STYLE = """td, th { padding: 4px 8px; text-align: left; } table { margin: 8px 0; }
    h2 { margin-top: 22px; } pre { white-space: pre-wrap; }"""
_OTHER_KEYS = (
    ("Ask", "Stop answering", "Esc"),
    ("Answer", "Go from sentence to sentence", "Arrow keys"),
    ("Answer", "Open the sentence's source", "Enter"),
    ("Source", "Turn the pages", "Alt+Left, Alt+Right"),
    ("Source", "Zoom in or out", "+, -"),
    ("Source", "Turn the page sideways", "R"),
    ("Source", "Close it", "Esc"),
    ("Documents", "Open the overview", "Enter"),
    ("Documents", "Tick or untick", "Space"),
)


def manual_folder() -> Path:
    """Find the manual's pages, in an installed package or else in the checkout."""
    installed = resources.FOLDER / "manual"
    return installed if installed.is_dir() else resources.FOLDER.parents[2] / "docs"


class ManualDialog(Dialog):
    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent, "Citewell's Manual")
        self.text = named(QTextBrowser(openLinks=False), "Manual")
        self.text.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.text.setSearchPaths([str(manual_folder())])
        self.text.document().setDefaultStyleSheet(_STYLE)
        self.text.document().setDocumentMargin(16)
        self.text.anchorClicked.connect(self._follow)
        self._show(_FIRST_PAGE)
        start = button("First page", lambda: self._show(_FIRST_PAGE))
        self.present(self.text, size=(800, 720), extra=[start], modal=False)

    def _show(self, page: str) -> None:
        from markdown_it import MarkdownIt

        source = (manual_folder() / page).read_text("utf-8")
        html = MarkdownIt("commonmark", {"html": False}).enable("table").render(source)
        html = html.replace("<img ", f'<img width="{_PICTURE_WIDTH}" ')
        html = html.replace("<table>", '<table border="1" style="border-collapse: collapse">')
        self.text.setHtml(re.sub(r"(<h\d>)(.*?)(?=</h)", _anchored, html))

    def _follow(self, link: QUrl) -> None:
        if not link.isRelative():
            QDesktopServices.openUrl(link)
        elif not link.path() or (manual_folder() / link.path()).is_file():
            if link.path().endswith(".md"):
                self._show(link.path())
            self.text.scrollToAnchor(link.fragment())


def _anchored(heading: re.Match[str]) -> str:
    name = re.sub(r"<.*?>|[^\w -]", "", heading[2]).lower().replace(" ", "-")
    return f'{heading[1]}<a name="{name}">{heading[2]}</a>'


class _Shortcuts(TableModel):
    titles = ("Where", "Command", "Keys")
    rows: Sequence[tuple[str, str, str]]

    def cells(self, row: int) -> Sequence[str]:
        return self.rows[row]


class ShortcutsDialog(Dialog):
    """Lists the keys. It reads them from the menus, so that it can't fall out of step with them."""

    def __init__(self, window: QMainWindow) -> None:
        super().__init__(window, "Keyboard Shortcuts")
        self.model = _Shortcuts(self)
        menus = {menu.menuAction(): menu for menu in window.findChildren(QMenu)}
        listed = (_shortcuts(menus[action]) for action in window.menuBar().actions())
        self.model.rows = [*(each for menu in listed for each in menu), *_OTHER_KEYS]
        self.present(list_table(self.model, "Shortcuts", (130, 280)), size=(620, 640))


def _shortcuts(menu: QMenu) -> Iterator[tuple[str, str, str]]:
    for action in menu.actions():
        if keys := action.shortcut().toString(QKeySequence.SequenceFormat.NativeText):
            yield menu.title().replace("&", ""), action.text().replace("&", "").rstrip("…"), keys


class AboutDialog(Dialog):
    def __init__(self, parent: QWidget, home: Path) -> None:
        super().__init__(parent, "About Citewell")
        logo = label()
        logo.setPixmap(icon("icon").pixmap(48, 48))
        self.present(
            row(logo, paragraph(f"Citewell {metadata.version('citewell')}", "title"), spacing=14),
            paragraph(
                "Answers from your own documents, with the passages that they rest on. It follows "
                "“Retrieval-Augmented Generation for Knowledge-Intensive NLP Tasks” (Lewis et al., "
                "2020)."
            ),
            paragraph(
                "MIT licence. Built with Qt, under the LGPL. Each model has its own.", "quiet"
            ),
            paragraph(f"Knowledge bases and settings are kept in {home}", "quiet"),
            None,
            size=(480, 260),
        )

"""What the Ask page shows before there is a question."""

from collections.abc import Callable
from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.basics import (
    ElidedButton,
    Item,
    button,
    card,
    column,
    icon,
    label,
    paragraph,
    replace_content,
    row,
    scrolled,
    styled,
)
from citewell.app.gui.widgets.centred import Centred
from citewell.core.history.entries import Heading
from citewell.core.ingest import sample
from citewell.core.records.documents import counted

_MOST_THREADS = 6
_SAMPLE_NOTES = ("", "", "The documents disagree", "Not in these documents")


class Welcome(QWidget):
    def __init__(
        self,
        asking: Asking,
        add_folder: Callable[[], None],
        add_files: Callable[[], None],
        add_sample: Callable[[], None],
    ) -> None:
        super().__init__()
        self._asking, self._session = asking, asking.session
        self._add_folder, self._add_files, self._add_sample = add_folder, add_files, add_sample
        self._threads: list[Heading] = []
        self._shown: object = None
        self._area = scrolled()
        self.setLayout(column(self._area))
        self._session.contents_changed.connect(self._update)
        for signal in (self._session.opened, self._session.erased, self._session.history_changed):
            signal.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        self._take([])
        if self.isVisible():
            self._asking.talk.list_latest(_MOST_THREADS, self._take)

    def _take(self, threads: list[Heading]) -> None:
        self._threads = threads
        self._update()

    def _update(self) -> None:
        documents = len(self._session.contents.documents)
        state = self._session.name, documents, self._threads
        if state != self._shown:
            self._shown = state
            items = self._ready(documents) if documents else self._empty()
            content = Centred()
            content.setLayout(column(*items, *self._earlier(), None, margin=16, spacing=10))
            replace_content(self._area, content)

    def _empty(self) -> list[Item]:
        logo = label()
        logo.setPixmap(icon("icon").pixmap(48, 48))
        return [
            card(
                row(logo, paragraph("Ask your own documents", "title"), spacing=14),
                paragraph(
                    "Add a folder, and Citewell keeps up with its files: PDF, Word, slides, "
                    "spreadsheets, web pages, e-mail, notes or scans. You can also drop them on "
                    "this window. Each answer comes with its sources."
                ),
                paragraph(
                    "Once its models are downloaded, Citewell works offline. Your documents and "
                    "questions stay on this computer.",
                    "quiet",
                ),
                row(
                    button("Add a folder…", self._add_folder, "primary"),
                    button("Add files…", self._add_files),
                    button("Try the sample documents", self._add_sample),
                    None,
                ),
            )
        ]

    def _ready(self, documents: int) -> list[Item]:
        items: list[Item] = [
            paragraph(f"Ask about {counted(documents, 'document')}", "title"),
            paragraph(
                "Ask for a fact, a list, how or why, a summary or a figure from a table, and then "
                "follow it up. Double-click a document for its overview.",
                "quiet",
            ),
        ]
        if self._session.name == sample.NAME:
            items.append(label("Questions to try", "section"))
            for question, note in zip(sample.questions(), _SAMPLE_NOTES, strict=True):
                ask = button(question, partial(self._asking.ask, question), "suggestion")
                items.append(row(ask, paragraph(note, "quiet")))
        return items

    def _earlier(self) -> list[Item]:
        items: list[Item] = [label("Earlier threads", "section")] if self._threads else []
        for each in self._threads:
            name = " ".join(each.thread_name[:120].split())
            reopen = styled(ElidedButton(name, partial(self._asking.reopen, each.thread)), "source")
            items.append(
                row(reopen, None, label(f"{each.asked_at.astimezone():%Y-%m-%d}", "small"))
            )
        return items

"""A document at a glance: a summary, questions that it can answer, and its outline."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QBoxLayout, QSplitter, QWidget

from citewell.app.gui.evidence import typesetting
from citewell.app.gui.evidence.source_places import open_source
from citewell.app.gui.evidence.sources import Sources
from citewell.app.gui.item_models.table_model import TableModel
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.listing import ListedDocument
from citewell.app.gui.state.series import Series
from citewell.app.gui.widgets.basics import (
    ElidedButton,
    Item,
    button,
    column,
    label,
    list_table,
    panel,
    paragraph,
    replace_content,
    row,
    scrolled,
    styled,
)
from citewell.app.gui.widgets.prompts import Dialog
from citewell.core import overview
from citewell.core.overview import Section
from citewell.core.records.answers import Answer
from citewell.core.records.documents import counted
from citewell.core.records.questions import Request
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.system.jobs import Job

_MOST_QUESTIONS = 5


class _Outline(TableModel):
    titles = ("Outline", "Page")
    rows: Sequence[Section]

    def cells(self, row: int) -> Sequence[str]:
        section = self.rows[row]
        heading = " ".join(section.heading.split())
        return "    " * section.depth + heading, str(section.passage.source.page or "")


class OverviewDialog(Dialog):
    """Shows a document's overview, which Quick works out while the dialog is open."""

    def __init__(
        self, parent: QWidget, asking: Asking, titled: ListedDocument, browse: Callable[[], object]
    ) -> None:
        super().__init__(parent, "Overview")
        self._asking, self._session, self._document = asking, asking.session, titled.document
        self._request = replace(asking.request, effort="quick", from_memory=False)
        self._series, self.model = Series(self._session), _Outline(self)
        self._series.setParent(self)
        self.outline = list_table(self.model, "Outline", ())
        header = self.outline.horizontalHeader()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(0, header.ResizeMode.Stretch)
        header.resizeSection(1, 50)
        self.outline.activated.connect(self._open)
        self._area, split = scrolled(), QSplitter(childrenCollapsible=False, handleWidth=0)
        split.addWidget(self._area)
        split.addWidget(self.outline)
        split.setSizes([560, 280])
        self.outline.hide()
        document, path = titled.document, self._session.path
        about = "  ·  ".join(
            filter(None, [titled.title[:200], counted(document.passages, "passage")])
        )
        passages = button("Show its passages", self.accept)
        passages.clicked.connect(lambda: browse())
        written = button("Summarise it in the thread", self._summarise)
        self._series.changed.connect(self._update)
        self._job = self._session.viewing.submit(
            "Opening",
            lambda _: overview.outline(self._session.viewing.open(path), document.id),
            self._start,
        )
        self._is_closed = False
        self._update()
        heading = paragraph(document.name, "heading"), paragraph(about, "small")
        self.present(*heading, split, size=(880, 620), extra=[written, passages])
        layout = self.layout()
        assert isinstance(layout, QBoxLayout)
        layout.setStretchFactor(split, 1)

    def done(self, result: int) -> None:
        self._is_closed = True
        self._job.cancel()
        self._series.cancel()
        super().done(result)

    def _start(self, sections: list[Section]) -> None:
        self.model.reset(sections)
        self.outline.setVisible(bool(sections))
        self.outline.setColumnHidden(1, not any(each.passage.source.page for each in sections))
        engine, request = self._session.engine, self._request

        def summary(kb: KnowledgeBase, job: Job) -> Answer:
            return engine.ask(kb, overview.summary(request, self._document.id), job)

        def subjects(kb: KnowledgeBase, job: Job) -> list[Section]:
            return overview.subjects(engine.loader.reranker(job), sections) if sections else []

        def question(number: int, kb: KnowledgeBase, job: Job) -> str | None:
            chosen = self._series.results[1][number : number + 1]
            return overview.question(engine, kb, request, chosen[0], job) if chosen else None

        def begin(_: Request) -> None:
            questions = (partial(question, number) for number in range(_MOST_QUESTIONS))
            if not self._is_closed:
                self._series.start([summary, subjects, *questions])

        self._asking.when_agreed(request, begin)

    def _update(self) -> None:
        series = self._series
        items: list[Item] = [label("Summary", "section")]
        if series.results:
            items += self._summary(series.results[0])
            questions = dict.fromkeys(filter(None, series.results[2:]))
            items += [label("Questions that it answers", "section")] * bool(questions)
            for text in questions:
                ask = styled(
                    ElidedButton(text, partial(self._ask, text, effort="quick")), "suggestion"
                )
                items.append(row(ask, None))
        if series.problem:
            items.append(paragraph(series.problem, "warning"))
        elif series.is_running or not series.results:
            items.append(label("Finding questions…" if series.results else "Reading…", "quiet"))
        layout = column(*items, None)
        layout.setContentsMargins(0, 0, 12, 0)
        replace_content(self._area, panel(layout))

    def _summary(self, answer: Answer) -> list[Item]:
        if not answer.found:
            return [paragraph("It has no running text to summarise.", "quiet")]
        sources = Sources(answer.citations, self._session, shown=())
        note = paragraph("Key sentences, as they stand. Click one to see it in place.", "small")
        return [sources.prose("Summary", typesetting.unnumbered(answer)), note, sources]

    def _summarise(self) -> None:
        self._ask(overview.summary(self._request, self._document.id).question)

    def _ask(self, question: str, **once: object) -> None:
        self.accept()
        self._asking.ask(
            question, documents=(self._document.id,), task="auto", as_typed=True, **once
        )

    def _open(self, index: QModelIndex) -> None:
        passage = self.model.rows[index.row()].passage
        open_source(self, self._session, self._session.path, passage, None)

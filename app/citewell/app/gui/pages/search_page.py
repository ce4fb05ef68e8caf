"""Retrieval alone, with filters. It needs no generator."""

from dataclasses import replace
from datetime import date

from PySide6.QtCore import QDate
from PySide6.QtWidgets import QCheckBox, QComboBox, QDateEdit, QLineEdit, QWidget

from citewell.app.gui.evidence.passage_card import PassageCard
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.basics import (
    Item,
    button,
    column,
    label,
    named,
    panel,
    paragraph,
    replace_content,
    row,
    scrolled,
    styled,
)
from citewell.app.gui.widgets.plain_text import places
from citewell.core.records.documents import Passage, counted
from citewell.core.records.questions import Request
from citewell.core.retrieval import scope
from citewell.core.store import browsing
from citewell.core.system.jobs import Job

_FOUND = 20
_HINT = "Find passages by meaning and by their words. Tick documents to search only those."


class SearchPage(QWidget):
    def __init__(self, asking: Asking) -> None:
        super().__init__()
        self._asking, self._session = asking, asking.session
        self._job: Job | None = None
        self._searched: Request | None = None
        self.query = styled(QLineEdit(placeholderText="Search the documents"), "question")
        self.query.setAccessibleName("Search the documents")
        self.kind = named(QComboBox(), "Type of document")
        self.kind.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.dated = QCheckBox("Modified from")
        today = QDate.currentDate()
        self.since, self.until = _day("From", today.addYears(-1)), _day("Until", today)
        self.results = scrolled()
        filters = row(self.kind, self.dated, self.since, label("to"), self.until, None)
        top = row(self.query, button("Search", self._search, "primary"))
        self.setLayout(column(top, filters, self.results, margin=16))
        self.query.returnPressed.connect(self._search)
        for signal in (
            self.kind.activated,
            self.dated.toggled,
            self.since.dateChanged,
            self.until.dateChanged,
        ):
            signal.connect(self._search)
        asking.options_changed.connect(self._follow_ticks)
        self._session.contents_changed.connect(self._list_kinds)
        self._session.edited.connect(self._search)
        self._session.opened.connect(self._clear)
        self._session.erased.connect(self._clear)
        self._list_kinds()
        self._clear()

    def _list_kinds(self) -> None:
        kinds = self._session.contents.kinds
        if kinds != tuple(map(self.kind.itemData, range(1, self.kind.count()))) or not kinds:
            chosen = self.kind.currentData()
            self.kind.clear()
            self.kind.addItem("Any type")
            for kind in kinds:
                self.kind.addItem("Notes" if kind == scope.NOTE else kind.upper(), kind)
            self.kind.setCurrentIndex(max(self.kind.findData(chosen), 0))

    def _follow_ticks(self) -> None:
        if self._searched and self._searched.documents != self._asking.request.documents:
            self._search()

    def _clear(self) -> None:
        self.query.clear()
        self._search()

    def _search(self) -> None:
        if self._job:
            self._job.cancel()
        is_dated, session = self.dated.isChecked(), self._session
        for day in (self.since, self.until):
            day.setEnabled(is_dated)
        if not self.query.text().strip() or session.kb is None:
            self._searched = None
            self._show([paragraph(_HINT, "quiet")])
            return
        request = replace(
            self._asking.request,
            question=self.query.text(),
            k=_FOUND,
            task="answer",
            effort="quick",
        )
        kinds = list(filter(None, [self.kind.currentData()]))
        days = (_as_date(self.since), _as_date(self.until)) if is_dated else (None, None)
        within, path = scope.DocumentFilter(request.documents, kinds, *days), session.path
        self._searched = request

        def work(job: Job) -> tuple[list[Passage], set[str]]:
            kb = session.asking.open(path)
            cited = session.engine.search(kb, replace(request, documents=within.ids(kb)), job)
            ids = [each.passage.id for each in cited]
            return [c.passage for c in cited], browsing.words_found(kb.db, request.question, ids)

        self._job = session.asking.submit("Searching", work, self._show_found, self._show_problem)

    def _show_found(self, result: tuple[list[Passage], set[str]]) -> None:
        (found, words), ticked = result, self._asking.request.documents
        where = f" in the {counted(len(ticked), 'ticked document')}" if ticked else ""
        title = (
            f"The {counted(len(found), 'nearest passage')}{where}"
            if found
            else f"No passage matches{where}."
        )
        cards = (
            PassageCard(each, self._session, number=n, marks=places(words, each.text))
            for n, each in enumerate(found, 1)
        )
        self._show([label(title, "section"), *cards])

    def _show_problem(self, problem: str) -> None:
        self._show([paragraph(problem, "warning")])

    def _show(self, items: list[Item]) -> None:
        replace_content(self.results, panel(column(*items, None, spacing=10)))


def _day(name: str, day: QDate) -> QDateEdit:
    edit = named(QDateEdit(day), name)
    edit.setCalendarPopup(True)
    edit.setDisplayFormat("yyyy-MM-dd")
    edit.setKeyboardTracking(False)
    return edit


def _as_date(edit: QDateEdit) -> date:
    return date(edit.date().year(), edit.date().month(), edit.date().day())

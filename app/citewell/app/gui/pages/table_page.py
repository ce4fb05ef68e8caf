"""Many answers in a table: one question put to each document, or a file of questions."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSortFilterProxyModel, Qt
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from citewell.app.gui.evidence import sharing
from citewell.app.gui.evidence.answer_view import AnswerView
from citewell.app.gui.item_models.table_model import Index, Role, TableModel
from citewell.app.gui.state.asking import Asking, worth_keeping
from citewell.app.gui.state.series import Series
from citewell.app.gui.widgets.basics import Item, button, column, list_table, paragraph, row, styled
from citewell.app.gui.widgets.list_and_detail import ListAndDetail
from citewell.app.gui.widgets.prompts import ask_paths
from citewell.app.gui.widgets.series_bar import SeriesBar
from citewell.app.output import phrases
from citewell.app.output.exports import Row
from citewell.core.conversation import Conversation
from citewell.core.errors import RequestError
from citewell.core.history.entries import new_thread
from citewell.core.ingest.question_files import read_questions
from citewell.core.records.questions import Request
from citewell.core.retrieval.scope import each_document
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.system.jobs import Job

_HINT = (
    "Put one question to each document in turn, or to just the ticked ones, or ask a whole file of "
    "questions. Click a heading to sort, and a row to see its passages."
)


class _Rows(TableModel):
    titles = phrases.ROW_TITLES
    rows: list[Row]

    def cells(self, row: int) -> Sequence[str]:
        return phrases.row_cells(self.rows[row].answer, self.rows[row].document)

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role != Role.UserRole:
            return super().data(index, role)
        # What it is sorted by: numbers as numbers, and "not found" after every answer.
        found, text = self.rows[index.row()], self.cells(index.row())[index.column()].casefold()
        if self.titles[index.column()] == "Confidence":
            return (found.answer.confidence or 0.0) if found.source else -1.0
        if self.titles[index.column()] == "Page":
            return (found.source and found.source.passage.source.page) or 0
        return f"{self.titles[index.column()] == 'Answer' and not found.source:d}{text}"


class TablePage(QWidget):
    def __init__(self, asking: Asking) -> None:
        super().__init__()
        self._asking, self._session = asking, asking.session
        self.series = Series(self._session)
        self.question = styled(QLineEdit(placeholderText="When does it renew?"), "question")
        self.question.setAccessibleName("Question for each document")
        self.question.returnPressed.connect(self._ask_each)
        self._model, self._sorted = _Rows(self), QSortFilterProxyModel(self)
        self._model.rows = []
        self._sorted.setSourceModel(self._model)
        self._sorted.setSortRole(Role.UserRole)
        self.table = list_table(self._sorted, "Answers", (190, 170, 240, 90))
        self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)
        self._split = ListAndDetail(self.table, self._detail)
        self._export = button("Export…", lambda: sharing.export(self, self._session, self.rows()))
        tools = row(
            SeriesBar(self.series), button("Ask a file of questions…", self.ask_file), self._export
        )
        tools.setStretch(0, 1)
        top = row(self.question, button("Ask each document", self._ask_each, "primary"))
        self.setLayout(column(top, tools, self._split, margin=16))
        self.series.changed.connect(self._update)
        self._update()

    def rows(self) -> list[Row]:
        """In the order shown."""
        return list(map(self._row, range(self._sorted.rowCount())))

    def ask_file(self) -> None:
        session, request = self._session, self._request()

        def lines(kb: Path, file: Path) -> list[tuple[None, Request]]:
            opened = session.editing.open(kb)
            return [(None, line.narrowed(request, opened)) for line in read_questions(file)]

        def read(paths: list[Path]) -> None:
            kb = session.path
            session.editing.submit("Reading", lambda _: lines(kb, paths[0]), self._start)

        kinds = "Questions (*.txt *.jsonl);;All files (*)"
        ask_paths(
            self, "Ask a File of Questions", QFileDialog.FileMode.ExistingFile, read, kinds=kinds
        )

    def _ask_each(self) -> None:
        request = replace(self._request(), question=self.question.text())
        try:
            request.checked_question()
        except RequestError as error:
            self._session.announced.emit(str(error))
        else:
            self._start(each_document(self._session.contents.documents, request))

    def _request(self) -> Request:
        return replace(self._asking.request, from_memory=False)

    def _start(self, requests: Sequence[tuple[str | None, Request]]) -> None:
        """The answers are kept in the history, as one thread."""
        session, thread = self._session, new_thread()

        def ask(name: str | None, request: Request, kb: KnowledgeBase, job: Job) -> Row:
            unsaved = session.announced.emit
            alone = Conversation(session.engine, lambda: kb, worth_keeping, unsaved, thread)
            return Row(alone.ask(request, job), name)

        def start(agreed: Request) -> None:
            self.table.setColumnHidden(0, all(name for name, _ in requests))
            self.series.start(
                [partial(ask, name, replace(r, effort=agreed.effort)) for name, r in requests]
            )

        self._asking.when_agreed(self._request(), start)

    def _update(self) -> None:
        self._model.follow(self.series.results)
        self._export.setEnabled(bool(self._model.rows))
        if not self._model.rows:
            self.table.setColumnHidden(0, self.table.isColumnHidden(0) or not self.series.total)
            self._split.refresh()

    def _row(self, shown: int) -> Row:
        return self._model.rows[self._sorted.mapToSource(self._sorted.index(shown, 0)).row()]

    def _detail(self, shown: int | None) -> list[Item]:
        if shown is None:
            return [paragraph(_HINT, "quiet")]
        return [AnswerView(self._row(shown).answer, self._session)]

"""A file of questions, with their answers in a table."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import QSortFilterProxyModel, Qt
from PySide6.QtWidgets import QFileDialog, QWidget

from citewell.app.gui.evidence import sharing
from citewell.app.gui.evidence.answer_view import AnswerView
from citewell.app.gui.item_models.table_model import Index, Role, TableModel
from citewell.app.gui.state.asking import Asking, worth_keeping
from citewell.app.gui.state.series import Series
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import Item, button, list_table, paragraph
from citewell.app.gui.widgets.list_and_detail import ListAndDetail
from citewell.app.gui.widgets.prompts import Dialog, ask_paths
from citewell.app.gui.widgets.series_bar import SeriesBar
from citewell.app.output import phrases
from citewell.app.output.exports import Row
from citewell.core.conversation import Conversation
from citewell.core.history.entries import new_thread
from citewell.core.ingest.question_files import read_questions
from citewell.core.records.questions import Request
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.system.jobs import Job

_HINT = "Click a heading to sort, and a row to see its passages."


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


def ask_file(parent: QWidget, asking: Asking) -> None:
    """Ask for a file of questions, and open a dialog that answers them."""
    session, request = asking.session, replace(asking.request, from_memory=False)

    def lines(kb: Path, file: Path) -> list[Request]:
        opened = session.editing.open(kb)
        return [line.narrowed(request, opened) for line in read_questions(file)]

    def start(requests: Sequence[Request], agreed: Request) -> None:
        QuestionsDialog(parent, session, [replace(each, effort=agreed.effort) for each in requests])

    def read(paths: list[Path]) -> None:
        kb = session.path
        session.editing.submit(
            "Reading",
            lambda _: lines(kb, paths[0]),
            lambda requests: asking.when_agreed(request, partial(start, requests)),
        )

    kinds, mode = "Questions (*.txt *.jsonl);;All files (*)", QFileDialog.FileMode.ExistingFile
    ask_paths(parent, "Ask a File of Questions", mode, read, kinds=kinds)


class QuestionsDialog(Dialog):
    """Answers the requests one by one, and keeps the answers in the history as one thread."""

    def __init__(self, parent: QWidget, session: Session, requests: Sequence[Request]) -> None:
        super().__init__(parent, "A File of Questions")
        self._session, self._series, self._thread = session, Series(session), new_thread()
        self._series.setParent(self)
        self._model, self._sorted = _Rows(self), QSortFilterProxyModel(self)
        self._model.rows = []
        self._sorted.setSourceModel(self._model)
        self._sorted.setSortRole(Role.UserRole)
        self.table = list_table(self._sorted, "Answers", (240, 170, 260, 90))
        self.table.horizontalHeader().setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        self.table.setSortingEnabled(True)
        self._split = ListAndDetail(self.table, self._detail)
        export = button("Export…", lambda: sharing.export(self, session, self.rows()))
        self._series.changed.connect(self._update)
        self.finished.connect(self._series.cancel)
        self.present(
            SeriesBar(self._series), self._split, size=(940, 620), extra=[export], modal=False
        )
        self._series.start([partial(self._ask, each) for each in requests])

    def rows(self) -> list[Row]:
        """List the answers in the order that the table shows them."""
        return list(map(self._row, range(self._sorted.rowCount())))

    def _ask(self, request: Request, kb: KnowledgeBase, job: Job) -> Row:
        engine, unsaved = self._session.engine, self._session.announced.emit
        alone = Conversation(engine, lambda: kb, worth_keeping, unsaved, self._thread)
        return Row(alone.ask(request, job))

    def _update(self) -> None:
        self._model.follow(self._series.results)
        if not self._model.rows:
            self._split.refresh()

    def _row(self, shown: int) -> Row:
        return self._model.rows[self._sorted.mapToSource(self._sorted.index(shown, 0)).row()]

    def _detail(self, shown: int | None) -> list[Item]:
        if shown is None:
            return [paragraph(_HINT, "quiet")]
        return [AnswerView(self._row(shown).answer, self._session)]

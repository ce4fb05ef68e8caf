"""The Grid page's columns and cells, and the work of filling them one at a time.

Each cell is a job of its own, so a question that is typed meanwhile waits only for the one in hand.
"""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Signal

from citewell.app.gui.state.asking import Asking
from citewell.core.answerers.collection import cells
from citewell.core.errors import RequestError
from citewell.core.records.documents import Document
from citewell.core.records.grids import Cell, Grid, GridRow
from citewell.core.records.questions import Request
from citewell.core.retrieval import scope
from citewell.core.store.grid import Place
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.system.jobs import Job


class GridState(QObject):
    replaced = Signal()  # The rows or the columns have changed.
    filled = Signal(object)  # A GridRow, with one more cell.
    progressed = Signal()

    def __init__(self, asking: Asking) -> None:
        super().__init__(asking)
        self._asking, self._session = asking, asking.session
        self.columns: tuple[str, ...] = ()
        self._pending_columns: tuple[str, ...] | None = None  # None means the saved ones.
        self.rows: dict[int, GridRow] = {}  # By document id.
        self.only: tuple[int, ...] | None = None  # An answer's documents, in place of those ticked.
        self.request, self.problem, self.is_running = self._current_request(), "", False
        self._unfilled, self._seconds_a_cell = deque[Place](), 0.0
        self._job: Job | None = None
        self._loading: Job | None = None
        self._documents: Sequence[Document] = ()  # As they were when the grid was last read.
        self._is_stale = False
        self._session.opened.connect(self._start_afresh)
        self._session.erased.connect(self._start_afresh)
        self._session.contents_changed.connect(self._follow_contents)
        asking.options_changed.connect(self._follow_options)

    @property
    def left(self) -> int:
        return len(self._unfilled)

    @property
    def seconds_left(self) -> float:
        return self._seconds_a_cell * self.left

    def add(self, questions: Sequence[str], only: tuple[int, ...] | None = None) -> None:
        self.only = only or self.only
        self._set_columns(
            [
                *(self.columns if self._pending_columns is None else self._pending_columns),
                *questions,
            ]
        )

    def reword(self, column: int, question: str) -> None:
        self._set_columns([*self.columns[:column], question, *self.columns[column + 1 :]])

    def remove(self, column: int) -> None:
        gone = self.columns[column]
        self._pending_columns = tuple(each for each in self.columns if each != gone)
        self.stop()
        self._write(partial(_save_columns, self._pending_columns, [gone]))
        self._load()

    def show_all(self) -> None:
        self.only = None
        self._follow_options()

    def correct(self, place: Place, answer: str | None) -> None:
        """Correct a cell or, with None, take its correction back."""
        if answer is None:
            self._write(lambda kb: kb.grid.uncorrect(place))
        else:
            self._write(lambda kb: cells.correct(kb, *place, answer))

    def fill(self) -> None:
        def start(agreed: Request) -> None:
            self.request, self.problem, self.is_running = agreed, "", True
            self._load()
            self.progressed.emit()

        self._asking.when_agreed(self._current_request(), start)

    def stop(self, problem: str = "") -> None:
        """Stop filling. The cells that have been filled stay."""
        if self._job:
            self._job.cancel()
        self._job, self.is_running, self.problem = None, False, problem
        if self._is_stale:
            self._load()
        self.progressed.emit()

    def _current_request(self) -> Request:
        asked = self._asking.request
        return replace(asked, task="auto", documents=self.only or asked.documents)

    def _set_columns(self, typed: Sequence[str]) -> None:
        try:
            self._pending_columns = cells.columns_of(typed)
        except RequestError as error:
            self._session.announced.emit(str(error))
        else:
            self._write(partial(_save_columns, self._pending_columns, []))
            self._load()
            self.fill()

    def _write(self, action: Callable[[KnowledgeBase], object]) -> None:
        lane, path = self._session.editing, self._session.path
        say = self._session.announced.emit
        lane.submit("Saving", lambda _: action(lane.open(path)), lambda _: self._load(), say)

    def _start_afresh(self) -> None:
        self._pending_columns, self.only, self.is_running, self._is_stale = None, None, False, True
        self.request = self._current_request()
        if self._loading:
            self._loading.cancel()
        self._show((Grid((), ()), 0.0))
        self.stop()

    def _follow_options(self) -> None:
        if self._current_request() != self.request:
            self.request, self._is_stale = self._current_request(), True
            self.stop()

    def _follow_contents(self) -> None:
        """Read the grid again after a change to the knowledge base.

        Saving a cell is a change too, so while the grid fills only a change of documents counts.
        """
        self._is_stale = True
        if not self.is_running or self._session.contents.documents != self._documents:
            self._load()

    def _load(self) -> None:
        if self._loading:
            self._loading.cancel()
        if self._session.kb:
            self._documents, self._is_stale = self._session.contents.documents, False
            work = partial(
                self._read, self._session.path, self.request, self._pending_columns, self._documents
            )
            self._loading = self._session.viewing.submit("Listing", work, self._show)

    def _read(
        self,
        path: Path,
        request: Request,
        columns: Sequence[str] | None,
        documents: Sequence[Document],
        job: Job,
    ) -> tuple[Grid, float]:
        kb = self._session.viewing.open(path)
        columns = kb.grid.columns() if columns is None else columns
        grid = cells.kept(
            kb, request, columns, scope.covered(documents, request) if columns else ()
        )
        return grid, cells.seconds_a_cell(kb, request)

    def _show(self, found: tuple[Grid, float]) -> None:
        (grid, self._seconds_a_cell), self._loading = found, None
        self._unfilled = deque((grid.rows[r].document_id, grid.columns[c]) for r, c in grid.gaps())
        self.columns, self.rows = grid.columns, {row.document_id: row for row in grid.rows}
        self.replaced.emit()
        self._next()

    def _next(self) -> None:
        if self.is_running and not (self._job or self._loading):
            if not self._unfilled:
                self.stop()
                return
            place = self._unfilled[0]
            work = partial(self._ask, self._session.path, self.request, place)
            self._job = self._session.asking.submit(
                "Asking", work, partial(self._take_cell, place), self.stop
            )
        self.progressed.emit()

    def _ask(self, path: Path, request: Request, place: Place, job: Job) -> tuple[Cell, float]:
        kb = self._session.asking.open(path)
        cell = self._session.engine.cell(kb, replace(request, question=place[1]), place[0], job)
        return cell, cells.seconds_a_cell(kb, request)

    def _take_cell(self, place: Place, found: tuple[Cell, float]) -> None:
        (cell, self._seconds_a_cell), self._job = found, None
        if place in self._unfilled:  # It isn't if a fresh read of the grid found it.
            self._unfilled.remove(place)
            row = self.rows[place[0]]
            own = (
                cell if q == place[1] else c for q, c in zip(self.columns, row.cells, strict=True)
            )
            self.rows[place[0]] = replace(row, cells=tuple(own))
            self.filled.emit(self.rows[place[0]])
        self._next()


def _save_columns(columns: Sequence[str], forgotten: Sequence[str], kb: KnowledgeBase) -> None:
    with kb.db.writing():
        kb.grid.set_columns(columns)
        kb.grid.forget(forgotten)

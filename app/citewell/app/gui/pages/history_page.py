"""Earlier answers with their evidence, and the pinned questions."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QTimer
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QLineEdit, QTableView, QWidget

from citewell.app.gui.dialogs.recheck_dialog import RecheckDialog
from citewell.app.gui.dialogs.thread_name import ask_thread_name
from citewell.app.gui.evidence import sharing
from citewell.app.gui.evidence.answer_view import AnswerView
from citewell.app.gui.item_models.table_model import Index, Role, TableModel
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.series import Series
from citewell.app.gui.widgets.basics import (
    Item,
    button,
    column,
    list_table,
    paragraph,
    row,
    selected_rows,
)
from citewell.app.gui.widgets.list_and_detail import ListAndDetail
from citewell.app.gui.widgets.plain_text import tooltip
from citewell.app.gui.widgets.prompts import confirm
from citewell.app.output import phrases
from citewell.app.output.exports import Row
from citewell.core.engine import Engine
from citewell.core.history.entries import Entry, Heading
from citewell.core.history.recheck import Recheck, recheck
from citewell.core.records.answers import Answer
from citewell.core.records.documents import counted
from citewell.core.records.questions import Effort, Request
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.system.jobs import Job

_LONGEST_TIP = 600  # Characters.
_ROOM_FOR_THREADS = 50  # In heights of a line.
_HINT = (
    "Each answer is kept here with the passages as they were then. Pin the questions that matter, "
    "and recheck them after the documents change."
)


class _Headings(TableModel):
    titles = ("Asked", "Question", "Answer", "Thread")
    rows: Sequence[Heading]

    def cells(self, row: int) -> Sequence[str]:
        when, pin, question, said = phrases.history_cells(self.rows[row])
        return when, f"{pin} {question}".strip(), said, self.rows[row].thread_name

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        if role == Role.ToolTipRole and index.isValid():
            return tooltip(super().data(index)[:_LONGEST_TIP])
        return super().data(index, role)


class _Columns(QObject):
    """Shares a table's width among its columns, and gives each row two lines.

    A narrow table has no room for the threads' names, and leaves them out.
    """

    def __init__(self, table: QTableView) -> None:
        super().__init__(table)
        self._table = table
        table.setWordWrap(True)
        table.viewport().installEventFilter(self)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.FontChange):
            table, metrics = self._table, self._table.fontMetrics()
            day = metrics.horizontalAdvance("0000-00-00 0")
            rest = table.viewport().width() - day
            thread = rest // 5 if rest > _ROOM_FOR_THREADS * metrics.height() else 0
            table.setColumnHidden(3, not thread)
            for number, width in enumerate((day, *[(rest - thread) // 2] * 2, thread)):
                table.setColumnWidth(number, width)
            table.verticalHeader().setDefaultSectionSize(2 * metrics.lineSpacing() + 10)
        return False


class HistoryPage(QWidget):
    def __init__(self, asking: Asking) -> None:
        super().__init__()
        self._asking = asking
        self._session = session = asking.session
        self.search = QLineEdit(placeholderText="Search the history", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the history")
        self._pinned = QCheckBox("Pinned only")
        self.model, self._series = _Headings(self), Series(session)
        self.table = list_table(self.model, "History", ())
        _Columns(self.table)
        self.table.activated.connect(self._open_thread)
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._opening: Job | None = None
        self._split = ListAndDetail(self.table, self._detail)
        self._pin = button("Pin", self._toggle_pin)
        self._for_chosen = [
            button("Open thread", self._open_thread),
            self._pin,
            button("Delete…", self._delete),
        ]
        export = button("Export…", lambda: self.with_rows(partial(sharing.export, self, session)))
        tools = row(*self._for_chosen, export, None, button("Recheck pinned", self._recheck))
        self.setLayout(column(row(self.search, self._pinned), tools, self._split, margin=16))
        pause = QTimer(self, singleShot=True, interval=150)
        self.search.textChanged.connect(lambda: pause.start())
        signals = pause.timeout, self._pinned.toggled, self._series.changed
        for signal in (*signals, session.opened, session.erased, session.history_changed):
            signal.connect(self._reload)
        self.table.selectionModel().selectionChanged.connect(self._enable)

    def with_rows(self, use: Callable[[Sequence[Row]], object]) -> None:
        """Read the chosen answers, or else all that are listed, and pass them to `use`."""
        ids = [heading.id for heading in self._chosen() or self.model.rows]
        self._session.read_history(
            lambda entries: [Row(each.answer) for each in entries.each(ids)], use
        )

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        wanted = self.search.text(), self._pinned.isChecked()
        if self.isVisible() and self._session.kb:
            self._session.read_history(lambda entries: entries.headings(*wanted), self._show)
        else:
            self._show([])

    def _show(self, headings: list[Heading]) -> None:
        chosen = {heading.id for heading in self._chosen()}
        self.model.reset(headings)
        if kept := [n for n, heading in enumerate(headings) if heading.id in chosen]:
            self.table.selectRow(kept[0])
        self._split.refresh()
        self._enable()

    def _enable(self) -> None:
        chosen = self._chosen()
        self._pin.setText("Unpin" if chosen and all(each.pinned for each in chosen) else "Pin")
        for action in self._for_chosen:
            action.setEnabled(bool(chosen))

    def _chosen(self) -> list[Heading]:
        return selected_rows(self.table, self.model.rows)

    def _detail(self, number: int | None) -> list[Item]:
        if self._opening:
            self._opening.cancel()
        if number is None:
            return [paragraph(_HINT, "quiet")]
        entry_id = self.model.rows[number].id
        self._opening = self._session.read_history(
            lambda entries: entries.one(entry_id).answer,
            self._show_answer,
            lambda problem: self._split.show_details([paragraph(problem, "warning")]),
        )
        return []

    def _show_answer(self, answer: Answer) -> None:
        actions = [
            button("Copy", partial(sharing.copy, self._session, [Row(answer)]), "link"),
            button("Ask again", partial(self._asking.ask, answer.question, as_typed=True), "link"),
            button("Rename thread…", self._rename, "link"),
        ]
        self._split.show_details([AnswerView(answer, self._session, actions=actions)])

    def _open_thread(self) -> None:
        for heading in self._chosen()[:1]:
            self._asking.reopen(heading.thread)

    def _rename(self) -> None:
        for heading in self._chosen()[:1]:
            ask_thread_name(self, self._session, heading.thread, heading.thread_name)

    def _toggle_pin(self) -> None:
        chosen = self._chosen()
        pinned = not all(each.pinned for each in chosen)
        self._session.change_history(
            lambda entries: entries.pin([each.id for each in chosen], pinned)
        )

    def _delete(self) -> None:
        ids = [each.id for each in self._chosen()]
        text = f"Delete {counted(len(ids), 'answer')} from the history?"
        confirm(
            self,
            text,
            "Delete",
            lambda: self._session.change_history(lambda entries: entries.delete(ids)),
        )

    def _recheck(self) -> None:
        self._session.read_history(
            lambda entries: list(entries.all(pinned_only=True)), self._start_recheck
        )

    def _start_recheck(self, pinned: list[Entry]) -> None:
        if not pinned:
            self._session.announced.emit("Pin some questions first.")
            return
        engine = self._session.engine
        effort: Effort = (
            "careful" if any(e.request.effort == "careful" for e in pinned) else "quick"
        )

        def start(agreed: Request) -> None:
            allowed = [each for each in pinned if each.request.effort in ("quick", agreed.effort)]
            self._series.start([partial(_rechecked, engine, entry, agreed) for entry in allowed])
            RecheckDialog(self, self._session, self._series)

        self._asking.when_agreed(replace(self._asking.request, effort=effort), start)


def _rechecked(engine: Engine, entry: Entry, now: Request, kb: KnowledgeBase, job: Job) -> Recheck:
    """Recheck with the present writer, since the status bar names only that one's server."""
    request = replace(
        entry.request,
        writer=now.writer,
        writer_model=now.writer_model,
        writer_key_env=now.writer_key_env,
    )
    return recheck(engine, kb, replace(entry, request=request), job)

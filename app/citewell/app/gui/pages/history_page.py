"""Earlier answers with their evidence, and the pinned questions."""

from collections.abc import Callable, Sequence
from functools import partial

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QAbstractItemView, QCheckBox, QLineEdit, QWidget

from citewell.app.gui.dialogs.recheck_dialog import RecheckDialog
from citewell.app.gui.evidence import sharing
from citewell.app.gui.evidence.answer_view import answer_view
from citewell.app.gui.item_models.table_model import TableModel
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.jobs import Job
from citewell.app.gui.state.series import Series
from citewell.app.gui.widgets.basics import Item, button, column, list_table, paragraph, row
from citewell.app.gui.widgets.list_and_detail import ListAndDetail
from citewell.app.gui.widgets.prompts import confirm
from citewell.app.output import phrases
from citewell.app.output.exports import Row
from citewell.core.engine import Engine
from citewell.core.errors import CitewellError
from citewell.core.history.entries import Entries, Entry, Heading
from citewell.core.history.file import History
from citewell.core.history.recheck import Recheck, recheck
from citewell.core.records.documents import counted
from citewell.core.store.knowledge_base import KnowledgeBase

_HINT = (
    "Each answer is kept here with the passages as they were then. Pin the questions that matter, "
    "and recheck them after the documents change."
)


class _Headings(TableModel):
    titles = phrases.HISTORY_TITLES
    rows: Sequence[Heading]

    def cells(self, row: int) -> Sequence[str]:
        return phrases.history_cells(self.rows[row])


class HistoryPage(QWidget):
    asked_again = Signal(str)

    def __init__(self, asking: Asking) -> None:
        super().__init__()
        self._session = session = asking.session
        self.search = QLineEdit(placeholderText="Search the history", clearButtonEnabled=True)
        self.search.setAccessibleName("Search the history")
        self._pinned = QCheckBox("Pinned only")
        self.model, self._series = _Headings(self), Series(session)
        self.table = list_table(self.model, "History", (130, 55, 300))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._split = ListAndDetail(self.table, self._detail)
        self._pin = button("Pin", self._toggle_pin)
        self._for_chosen = [self._pin, button("Delete…", self._delete)]
        export = button("Export…", lambda: sharing.export(self, session, self.rows()))
        tools = row(*self._for_chosen, export, None, button("Recheck pinned", self._recheck))
        self.setLayout(column(row(self.search, self._pinned), tools, self._split, margin=16))
        pause = QTimer(self, singleShot=True, interval=150)
        self.search.textChanged.connect(lambda: pause.start())
        signals = pause.timeout, self._pinned.toggled, self._series.changed, asking.answered
        for signal in (*signals, session.opened, session.erased):
            signal.connect(self._reload)
        self.table.selectionModel().selectionChanged.connect(self._enable)

    def rows(self) -> list[Row]:
        """The chosen answers, or else all that are listed."""
        return [Row(entry.answer) for entry in self._entries(self._chosen() or self.model.rows)]

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()

    def _reload(self) -> None:
        path, wanted = self._session.path, (self.search.text(), self._pinned.isChecked())

        def work(_: object) -> list[Heading]:
            with History(path) as history:
                return history.entries.headings(*wanted)

        if self.isVisible() and self._session.kb:
            self._session.listing.submit("Listing", work, self._show, self._session.announced.emit)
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
        numbers = sorted(index.row() for index in self.table.selectionModel().selectedRows())
        return [self.model.rows[number] for number in numbers]

    def _entries(self, headings: Sequence[Heading]) -> list[Entry]:
        with History(self._session.path) as history:
            return list(history.entries.each(heading.id for heading in headings))

    def _detail(self, number: int | None) -> list[Item]:
        try:
            entries = [] if number is None else self._entries([self.model.rows[number]])
        except CitewellError as error:
            return [paragraph(str(error), "warning")]
        if not entries:
            return [paragraph(_HINT, "quiet")]
        answer = entries[0].answer
        actions = [
            button("Copy", partial(sharing.copy, self._session, [Row(answer)]), "link"),
            button("Ask again", partial(self.asked_again.emit, answer.question), "link"),
        ]
        return answer_view(answer, self._session, actions=actions)

    def _change(self, action: Callable[[Entries], object]) -> None:
        path = self._session.path

        def work(_: object) -> None:
            with History(path) as history:
                action(history.entries)

        self._session.editing.submit("Saving", work, lambda _: self._reload())

    def _toggle_pin(self) -> None:
        chosen = self._chosen()
        pinned = not all(each.pinned for each in chosen)
        self._change(lambda entries: entries.pin([each.id for each in chosen], pinned))

    def _delete(self) -> None:
        ids = [each.id for each in self._chosen()]
        text = f"Delete {counted(len(ids), 'answer')} from the history?"
        confirm(self, text, "Delete", lambda: self._change(lambda entries: entries.delete(ids)))

    def _recheck(self) -> None:
        with History(self._session.path) as history:
            pinned = list(history.entries.all(pinned_only=True))
        if not pinned:
            self._session.announced.emit("Pin some questions first.")
            return
        engine = self._session.engine
        self._series.start([partial(_rechecked, engine, entry) for entry in pinned])
        RecheckDialog(self, self._session, self._series)


def _rechecked(engine: Engine, entry: Entry, kb: KnowledgeBase, job: Job) -> Recheck:
    return recheck(engine, kb, entry, job)

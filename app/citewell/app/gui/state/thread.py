"""The conversation on screen, and what the history holds of it."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

from PySide6.QtCore import QObject, Signal

from citewell.app.gui.state.session import Session
from citewell.core.advice import Advice
from citewell.core.history.entries import Entry, Heading, new_thread
from citewell.core.records.answers import Answer, Citation
from citewell.core.records.events import CellFilled
from citewell.core.records.questions import Request


@dataclass(frozen=True)
class Exchange:
    """A question, and as much as has come of it."""

    request: Request  # Its question is as it was typed.
    understood: str = ""
    passages: tuple[Citation, ...] = ()
    early: Answer | None = None
    draft: str = ""  # What has been written so far.
    filled: tuple[CellFilled, ...] = ()  # The latest cells of a grid.
    answer: Answer | None = None
    problem: str = ""  # Why there will be no answer.
    advice: Advice | None = None
    entry_id: int | None = None
    is_pinned: bool = False
    is_reopened: bool = False  # From the history, so it stays as it was.

    @classmethod
    def of(cls, entry: Entry) -> "Exchange":
        answer, heading = entry.answer, entry.heading
        return cls(
            replace(entry.request, question=answer.asked, history=()),
            answer.question,
            answer=answer,
            entry_id=heading.id,
            is_pinned=heading.pinned,
            is_reopened=True,
        )

    @property
    def is_running(self) -> bool:
        return not (self.answer or self.problem)

    @property
    def is_new(self) -> bool:
        return self == Exchange(self.request)


class Thread(QObject):
    replaced = Signal()  # By a new or a reopened one.
    added = Signal()
    changed = Signal(int)  # The number of an exchange.
    text_added = Signal(str)  # To the last one's draft.
    renamed = Signal()
    pins_changed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self.key, self._name = new_thread(), ""
        self.exchanges: list[Exchange] = []
        session.history_changed.connect(self._follow_history)

    @property
    def name(self) -> str:
        return self._name or next((each.request.question for each in self.exchanges), "")

    @property
    def is_saved(self) -> bool:
        return any(each.entry_id for each in self.exchanges)

    @property
    def live(self) -> Exchange | None:
        """The last exchange, unless it came from the history. Only it can be answered again."""
        return next((each for each in self.exchanges[-1:] if not each.is_reopened), None)

    def start(self, entries: Sequence[Entry] = ()) -> None:
        self.key = entries[0].heading.thread if entries else new_thread()
        self._name = entries[0].heading.thread_name if entries else ""
        self.exchanges = list(map(Exchange.of, entries))
        self.replaced.emit()

    def begin(self, request: Request, again: bool) -> None:
        if again:
            self.exchanges[-1] = Exchange(request)
            self.changed.emit(len(self.exchanges) - 1)
        else:
            self.exchanges.append(Exchange(request))
            self.added.emit()

    def update(self, **fields: Any) -> None:
        """Change fields of the last exchange."""
        self.exchanges[-1] = replace(self.exchanges[-1], **fields)
        self.changed.emit(len(self.exchanges) - 1)

    def write(self, text: str) -> None:
        self.exchanges[-1] = replace(self.exchanges[-1], draft=self.exchanges[-1].draft + text)
        self.text_added.emit(text)

    def pin(self, number: int) -> None:
        """Pin an exchange, or unpin it if it is pinned."""
        exchange = self.exchanges[number]
        ids = [exchange.entry_id] if exchange.entry_id else []
        self._session.change_history(lambda entries: entries.pin(ids, not exchange.is_pinned))

    def list_latest(self, most: int, then: Callable[[list[Heading]], object]) -> None:
        self._session.read_history(lambda entries: entries.latest_threads(most), then)

    def _follow_history(self) -> None:
        key = self.key
        self._session.read_history(
            lambda entries: entries.in_thread(key), lambda saved: self._take(key, saved)
        )

    def _take(self, key: str, saved: Sequence[Heading]) -> None:
        if key == self.key:
            pinned = {heading.id for heading in saved if heading.pinned}
            self.exchanges = [replace(e, is_pinned=e.entry_id in pinned) for e in self.exchanges]
            self._name = saved[0].thread_name if saved else ""
            self.renamed.emit()
            self.pins_changed.emit()

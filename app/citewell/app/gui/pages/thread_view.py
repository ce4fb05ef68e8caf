"""The turns of the thread, under its name."""

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QWidget

from citewell.app.gui.dialogs.thread_name import ask_thread_name
from citewell.app.gui.pages.exchange_view import ExchangeView
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.basics import ElidedLabel, button, column, row, tab_stops
from citewell.app.gui.widgets.lazy_column import LazyColumn
from citewell.app.gui.widgets.prose import Piece


class ThreadView(QWidget):
    focus_lost = Signal()

    def __init__(self, asking: Asking) -> None:
        super().__init__()
        self._asking, self._talk = asking, asking.talk
        self._name = ElidedLabel("", "section")
        self._rename = button("Rename…", self.rename, "link")
        new = button("New thread", asking.start_thread, "link")
        self.turns = LazyColumn("Thread", lambda number: ExchangeView(asking, number))
        header = row(self._name, self._rename, new, spacing=4)
        header.setStretch(0, 1)
        header.setContentsMargins(16, 2, 12, 0)
        self.setLayout(column(header, self.turns, spacing=2))
        self.turns.focus_lost.connect(self.focus_lost)
        self._talk.replaced.connect(self._replaced)
        self._talk.added.connect(self._added)
        self._talk.changed.connect(self._changed)
        self._talk.text_added.connect(self._write)
        self._talk.renamed.connect(self._show_name)
        self._talk.pins_changed.connect(self._show_pins)

    @property
    def last(self) -> ExchangeView | None:
        view = self.turns.items.get(len(self._talk.exchanges) - 1)
        return view if isinstance(view, ExchangeView) else None

    def rename(self) -> None:
        if self._talk.is_saved:
            ask_thread_name(self.window(), self._asking.session, self._talk.key, self._talk.name)

    def step(self, by: int) -> None:
        """Move the keyboard to an earlier or a later turn, and past the last to the question."""
        count, focused = len(self._talk.exchanges), self.window().focusWidget()
        within = (
            n for n, view in self.turns.items.items() if focused and view.isAncestorOf(focused)
        )
        number = max(0, next(within, count) + by)
        if number >= count:
            self.focus_lost.emit()
            return
        self.turns.hold(number)
        stops = [each for each in tab_stops(self.turns.items[number]) if each.isVisible()]
        (stops[0] if stops else self.turns).setFocus()

    def _replaced(self) -> None:
        self.turns.reset(len(self._talk.exchanges))
        self._show_name()

    def _added(self) -> None:
        self.turns.rebuild(len(self._talk.exchanges) - 2)  # It can no longer be changed.
        self.turns.append()
        self._show_name()

    def _changed(self, number: int) -> None:
        self.turns.rebuild(number)
        if self._talk.exchanges[number].is_new:
            self.turns.hold(number)

    def _write(self, text: str) -> None:
        view = self.last
        if view and view.draft and self._talk.exchanges[-1].draft != text:
            view.draft.add(Piece(text, "quiet"))
        else:
            self.turns.rebuild(len(self._talk.exchanges) - 1)

    def _show_name(self) -> None:
        self._name.setText(" ".join(self._talk.name[:300].split()))
        self._rename.setEnabled(self._talk.is_saved)

    def _show_pins(self) -> None:
        for view in self.turns.items.values():
            if isinstance(view, ExchangeView):
                view.show_pin()

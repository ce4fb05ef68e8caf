"""The Thread menu."""

from collections.abc import Callable
from functools import partial

from PySide6.QtWidgets import QMenu, QWidget

from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.menu_items import command


class ThreadMenu(QMenu):
    def __init__(
        self,
        window: QWidget,
        asking: Asking,
        rename: Callable[[], object],
        step: Callable[[int], object],
    ) -> None:
        super().__init__("Th&read", window)
        self._talk = asking.talk
        command(self, "&New Thread", asking.start_thread, "Ctrl+N")
        self._rename = command(self, "&Rename…", rename)
        self.addSeparator()
        command(self, "&Earlier Answer", partial(step, -1), "Alt+Up")
        command(self, "&Later Answer", partial(step, 1), "Alt+Down")
        self._pin = command(self, "&Pin or Unpin the Last Answer", self._pin_last, "Ctrl+Shift+P")
        for signal in (self._talk.replaced, self._talk.added, self._talk.changed):
            signal.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self._rename.setEnabled(self._talk.is_saved)
        self._pin.setEnabled(any(each.entry_id for each in self._talk.exchanges[-1:]))

    def _pin_last(self) -> None:
        self._talk.pin(len(self._talk.exchanges) - 1)

"""Things that wait for the person's choice, above the pages. They take no focus."""

from collections.abc import Callable, Mapping
from functools import partial

from PySide6.QtWidgets import QWidget

from citewell.app.gui.widgets.basics import announce, button, column, panel, paragraph, row


class Notices(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._column = column(spacing=0)
        self.setLayout(self._column)
        self._shown: dict[str, tuple[str, QWidget]] = {}
        self._dismissed: dict[str, str] = {}

    def put(
        self, key: str, text: str, actions: Mapping[str, Callable[[], object]], refusal: str
    ) -> None:
        """In place of any with that key. Once refused, it returns only with another text."""
        if self._dismissed.get(key) == text or self._shown.get(key, ("",))[0] == text:
            return
        self.remove(key)
        links = [button(name, run, "link") for name, run in actions.items()]
        links.append(button(refusal, partial(self.dismiss, key), "link"))
        layout = row(paragraph(text), *links, spacing=4)
        layout.setContentsMargins(16, 4, 12, 4)
        self._shown[key] = text, panel(layout, "notice")
        self._column.addWidget(self._shown[key][1])
        announce(self, text)

    def dismiss(self, key: str) -> None:
        if key in self._shown:
            self._dismissed[key] = self._shown[key][0]
        self.remove(key)

    def remove(self, key: str, forget: bool = False) -> None:
        """`forget` lets one that was refused be put again."""
        if forget:
            self._dismissed.pop(key, None)
        if key in self._shown:
            notice = self._shown.pop(key)[1]
            notice.hide()
            notice.deleteLater()

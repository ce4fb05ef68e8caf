"""The Decoding menu. Any change answers the current question again."""

from typing import get_args

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from citewell.app.gui.dialogs.model_picker import ModelPicker
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.menu_items import command, request_choice
from citewell.core.models import catalog, trained
from citewell.core.models.catalog import ModelSpec
from citewell.core.records.questions import Decoding, Retrieval


class DecodingMenu(QMenu):
    def __init__(self, window: QWidget, asking: Asking) -> None:
        super().__init__("&Decoding", window)
        self._window, self._asking = window, asking
        decodings = request_choice(
            self, asking, "decoding", {each.value: each for each in Decoding}
        )
        for number, action in enumerate(decodings, 1):
            action.setShortcut(QKeySequence(f"Ctrl+{number}"))
        self.addSeparator()
        request_choice(
            self.addMenu("Passages (&k)"), asking, "k", _numbers(1, 2, 3, 5, 8, 10, 15, 20)
        )
        request_choice(self.addMenu("&Beams"), asking, "beams", _numbers(1, 2, 4, 8))
        modes = {mode.title(): mode for mode in get_args(Retrieval)}
        request_choice(self.addMenu("&Retrieval"), asking, "retrieval", modes)
        command(self, "&Model…", self._choose_model)
        self.addSeparator()
        self._compare = command(self, "&Compare…", asking.compare, "Ctrl+4")
        self._compare.setEnabled(False)
        asking.started.connect(lambda: self._compare.setEnabled(True))

    def _choose_model(self) -> None:
        asking = self._asking
        current = asking.request.model or catalog.find_generator().name
        own = [
            ModelSpec(str(folder), str(folder), about="Trained by you")
            for folder in trained.finished(asking.session.library.models)
        ]
        presets = [*catalog.generators(), *own]
        ModelPicker(self._window, "Model", presets, current, lambda name: asking.choose(model=name))


def _numbers(*values: int) -> dict[str, int]:
    return {str(value): value for value in values}

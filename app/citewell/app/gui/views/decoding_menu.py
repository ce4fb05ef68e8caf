"""The Decoding menu. Any change answers the current question again."""

from typing import Any, get_args

from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from citewell.app.gui.asking import Asking
from citewell.app.gui.views.menu_items import choice, command
from citewell.app.gui.views.prompts import ask_paths
from citewell.core.answers import Decoding, Retrieval
from citewell.core.models import catalog


class DecodingMenu(QMenu):
    def __init__(self, window: QWidget, asking: Asking) -> None:
        super().__init__("&Decoding", window)
        self._window, self._asking = window, asking
        decodings = self._option(self, "decoding", {each.value: each for each in Decoding})
        for number, action in enumerate(decodings, 1):
            action.setShortcut(QKeySequence(f"Ctrl+{number}"))
        self.addSeparator()
        self._option(self.addMenu("Passages (&k)"), "k", _numbers(1, 2, 3, 5, 8, 10, 15, 20))
        self._option(self.addMenu("&Beams"), "beams", _numbers(1, 2, 4, 8))
        modes = {mode.title(): mode for mode in get_args(Retrieval)}
        self._option(self.addMenu("&Retrieval"), "retrieval", modes)
        models, default = self.addMenu("&Model"), catalog.find_generator()
        presets = {
            f"{spec.name} ({spec.megabytes:,} MB)": None if spec == default else spec.name
            for spec in catalog.generators()
        }
        self._option(models, "model", presets)
        command(models, "From a &Folder…", self._choose_folder)
        self.addSeparator()
        self._compare = command(self, "&Compare…", asking.compare, "Ctrl+4")
        self._compare.setEnabled(False)
        asking.started.connect(lambda: self._compare.setEnabled(True))

    def _option(self, menu: QMenu, field: str, options: dict[str, Any]) -> list[QAction]:
        return choice(
            menu,
            options,
            lambda: getattr(self._asking.request, field),
            lambda value: self._asking.choose(**{field: value}),
        )

    def _choose_folder(self) -> None:
        ask_paths(
            self._window,
            "Choose a Model's Folder",
            QFileDialog.FileMode.Directory,
            lambda paths: self._asking.choose(model=str(paths[0])),
        )


def _numbers(*values: int) -> dict[str, int]:
    return {str(value): value for value in values}

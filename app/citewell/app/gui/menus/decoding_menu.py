"""The Decoding menu. A change to how passages are read answers the last question again."""

from functools import partial
from typing import get_args

from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QMenu, QWidget

from citewell.app.gui.dialogs.model_picker import ModelPicker
from citewell.app.gui.dialogs.server_dialog import ServerDialog
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.widgets.menu_items import command, request_choice
from citewell.core.models import catalog, trained
from citewell.core.models.catalog import ModelSpec
from citewell.core.records.questions import Decoding, Retrieval
from citewell.core.system import servers


class DecodingMenu(QMenu):
    def __init__(self, window: QWidget, asking: Asking) -> None:
        super().__init__("&Decoding", window)
        self._window, self._asking = window, asking
        live = partial(request_choice, is_live=True)
        decodings = live(self, asking, "decoding", {each.value: each for each in Decoding})
        for number, action in enumerate(decodings, 1):
            action.setShortcut(QKeySequence(f"Ctrl+{number}"))
        self.addSeparator()
        live(self.addMenu("Passages (&k)"), asking, "k", _numbers(1, 2, 3, 5, 8, 10, 15, 20))
        live(self.addMenu("&Beams"), asking, "beams", _numbers(1, 2, 4, 8))
        modes = {mode.title(): mode for mode in get_args(Retrieval)}
        live(self.addMenu("&Retrieval"), asking, "retrieval", modes)
        command(self, "&Model…", self._choose_model)
        command(self, "&Writer…", self._choose_writer)
        self.addSeparator()
        self._compare = command(self, "&Compare…", asking.compare, "Ctrl+4")
        for signal in (asking.talk.added, asking.talk.replaced):
            signal.connect(self._enable)
        self._enable()

    def _enable(self) -> None:
        self._compare.setEnabled(bool(self._asking.talk.exchanges))

    def _choose_model(self) -> None:
        asking, default = self._asking, catalog.find_generator().name
        own = [
            ModelSpec(str(folder), str(folder), about="Trained by you", tested=True)
            for folder in trained.finished(asking.session.library.models)
        ]

        def use(name: str) -> None:
            asking.choose(model=None if name in ("", default) else name)

        presets, current = [*catalog.generators(), *own], asking.request.model or default
        ModelPicker(self._window, "Model", presets, current, use, self._choose_server)

    def _choose_writer(self) -> None:
        asking, current = self._asking, self._asking.request.writer or catalog.find_writer().name

        def use(name: str) -> None:
            if not servers.is_server(name):
                asking.prefer(writer=name or None, writer_model=None, writer_key_env=None)
                asking.downloads.look_for_spare(asking.request)
            elif name != current:  # Only that dialog asks for consent.
                ServerDialog(self._window, asking).address.setText(name)

        ModelPicker(self._window, "Writer", catalog.writers(), current, use, self._choose_server)

    def _choose_server(self) -> None:
        ServerDialog(self._window, self._asking)


def _numbers(*values: int) -> dict[str, int]:
    return {str(value): value for value in values}

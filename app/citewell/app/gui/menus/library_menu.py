"""The Knowledge Base menu."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QMenu, QWidget

from citewell.app.gui.dialogs.model_picker import ModelPicker
from citewell.app.gui.dialogs.trust_prompt import ask_to_trust
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.importing import Importing
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.menu_items import command
from citewell.app.gui.widgets.plain_text import caption
from citewell.app.gui.widgets.prompts import ask_paths, ask_text, confirm
from citewell.app.output import phrases
from citewell.core.ingest.embedding import Estimate
from citewell.core.models import catalog
from citewell.core.store.companions import SUFFIX

_KINDS = f"Knowledge bases (*{SUFFIX})"


class LibraryMenu(QMenu):
    def __init__(
        self, window: QWidget, session: Session, asking: Asking, importing: Importing
    ) -> None:
        super().__init__("&Knowledge Base", window)
        self._window, self._session = window, session
        self._asking, self._importing = asking, importing
        command(self, "&New…", self._new)
        command(self, "&Open File…", self._open)
        command(self, "&Rename…", self._rename)
        command(self, "D&uplicate…", self._duplicate)
        command(self, "&Delete…", self._delete)
        self.addSeparator()
        command(self, "&Import…", self._import)
        command(self, "&Export for Sharing…", partial(self._export, with_history=False))
        command(self, "&Back Up with History…", partial(self._export, with_history=True))
        self._trust = command(self, "Trust T&his One…", partial(ask_to_trust, window, session))
        self.addSeparator()
        self.others = self.addMenu("Ask &Side by Side With")
        command(self, "&Change Encoder…", self._choose_encoder)
        self.aboutToShow.connect(self._update)
        importing.estimated.connect(self._confirm_encoder)

    def _new(self) -> None:
        def create(name: str) -> None:
            self._session.make("Creating", lambda library: library.create(name.strip()))

        ask_text(self._window, "Name of the new knowledge base:", create)

    def _open(self) -> None:
        def use(paths: list[Path]) -> None:
            self._session.switch(str(paths[0]))

        mode = QFileDialog.FileMode.ExistingFile
        ask_paths(self._window, "Open Knowledge Base", mode, use, kinds=_KINDS)

    def _rename(self) -> None:
        def rename(name: str) -> None:
            if name.strip() != self._session.name:
                self._session.rename(name.strip())

        ask_text(self._window, "New name:", rename, value=self._session.path.stem)

    def _duplicate(self) -> None:
        source = self._session.name

        def duplicate(name: str) -> None:
            self._session.make("Copying", lambda library: library.duplicate(source, name.strip()))

        value = f"{self._session.path.stem} copy"
        ask_text(self._window, "Name of the copy:", duplicate, value=value)

    def _delete(self) -> None:
        text = (
            f"Delete '{self._session.name}', with its edits, notes and history? "
            "Your files are left alone."
        )
        confirm(self._window, text, "Delete", self._session.delete)

    def _import(self) -> None:
        def name(paths: list[Path]) -> None:
            ask_text(self._window, "Import it as:", partial(load, paths[0]), value=paths[0].stem)

        def load(path: Path, name: str) -> None:
            self._session.make("Importing", lambda library: library.import_file(path, name.strip()))

        mode = QFileDialog.FileMode.ExistingFile
        ask_paths(self._window, "Import Knowledge Base", mode, name, kinds=_KINDS)

    def _export(self, with_history: bool) -> None:
        ask_paths(
            self._window,
            "Back Up with History" if with_history else "Export for Sharing",
            QFileDialog.FileMode.AnyFile,
            lambda paths: self._session.export(paths[0], with_history),
            kinds=_KINDS,
            save_as=self._session.path.name,
        )

    def _update(self) -> None:
        self._trust.setEnabled(not self._session.contents.is_trusted)
        self.others.clear()
        for name in self._session.library.names():
            if name != self._session.name:
                command(self.others, caption(name), partial(self._asking.contrast, name))
        self.others.setEnabled(bool(self.others.actions() and self._asking.talk.exchanges))

    def _choose_encoder(self) -> None:
        kb = self._session.kb
        stored = (kb.vectors.encoder("next") or kb.vectors.encoder()) if kb else None
        current = stored.name if stored else catalog.find_encoder().name

        def estimate(name: str) -> None:
            self._importing.estimate_encoder(name or catalog.find_encoder().name)

        ModelPicker(self._window, "Encoder", catalog.encoders(), current, estimate)

    def _confirm_encoder(self, name: str, estimate: Estimate) -> None:
        change = partial(self._importing.change_encoder, name)
        confirm(self._window, phrases.encoder_cost(name, estimate), "Change Encoder", change)

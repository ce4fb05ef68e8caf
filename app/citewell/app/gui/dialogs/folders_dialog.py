"""The watched folders, and what each leaves out."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from citewell.app.gui.item_models.table_model import TableModel
from citewell.app.gui.state.importing import Importing
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import button, list_table, paragraph
from citewell.app.gui.widgets.prompts import Dialog, ask_text
from citewell.core.store.files import Folder

_ABOUT = (
    "While this window is open, new, changed, moved and deleted files in these folders take "
    "effect by themselves. A folder that is only unavailable keeps its documents, and "
    "you are asked before most of a folder's are removed."
)


class FolderModel(TableModel):
    titles = ("Folder", "Excluded")
    rows: Sequence[Folder]

    def cells(self, row: int) -> Sequence[str]:
        return str(self.rows[row].path), ", ".join(self.rows[row].excludes)


class FoldersDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, importing: Importing) -> None:
        super().__init__(parent, "Watched Folders")
        self._session, self._importing = session, importing
        self.model = FolderModel(self)
        self.table = list_table(self.model, "Folders", widths=(420,))
        self._actions = [button("Exclude…", self._exclude), button("Stop watching", self._unwatch)]
        session.contents_changed.connect(self._reload)
        self._reload()
        self.present(paragraph(_ABOUT), self.table, size=(700, 340), extra=self._actions)

    def _reload(self) -> None:
        if self.model.rows != self._session.contents.folders:
            self.model.reset(self._session.contents.folders)
            self.table.selectRow(0)
        for action in self._actions:
            action.setEnabled(bool(self.model.rows))

    def _exclude(self) -> None:
        folder = self.model.rows[self.table.currentIndex().row()]

        def save(text: str) -> None:
            patterns = [pattern.strip() for pattern in text.split(",") if pattern.strip()]
            self._importing.exclude(folder.path, patterns)

        prompt = "Names or paths to leave out, with commas between (drafts, *.csv):"
        ask_text(self, prompt, save, value=", ".join(folder.excludes))

    def _unwatch(self) -> None:
        path = self.model.rows[self.table.currentIndex().row()].path
        self._session.change(lambda kb: kb.files.unwatch(path), "Its documents stay.")

"""Choosing a model by its size, licence and speed."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from citewell.app.gui.item_models.table_model import TableModel
from citewell.app.gui.widgets.basics import button, list_table, paragraph, row
from citewell.app.gui.widgets.prompts import Button, Dialog, ask_paths
from citewell.core.models.catalog import ModelSpec

_NOTE = "A model downloads when it is first used. Speeds are relative to the default's."


class _Presets(TableModel):
    titles = ("Model", "Download", "Licence", "Speed", "About")
    rows: Sequence[ModelSpec]

    def cells(self, row: int) -> Sequence[str]:
        spec = self.rows[row]
        if spec.megabytes is None:
            return Path(spec.name).name, "", "", "", spec.about
        return spec.name, f"{spec.megabytes:,} MB", spec.licence or "", spec.speed, spec.about


class ModelPicker(Dialog):
    """Presets that have never been run aren't listed, though their names can be typed."""

    def __init__(
        self,
        parent: QWidget,
        title: str,
        presets: Sequence[ModelSpec],
        current: str,
        then: Callable[[str], object],
        use_server: Callable[[], object] | None = None,
    ) -> None:
        super().__init__(parent, title, Button.Ok | Button.Cancel)
        model = _Presets(self)
        model.rows = presets = [each for each in presets if each.tested]
        self.table = list_table(model, "Presets", (190, 90, 130, 80))
        self.name = QLineEdit(current, placeholderText="A preset, a Hugging Face name or a folder")
        self.name.setAccessibleName("Model")
        for number, spec in enumerate(presets):
            if spec.name == current:
                self.table.selectRow(number)
        self.table.selectionModel().currentRowChanged.connect(
            lambda index: self.name.setText(presets[index.row()].name)
        )
        self.table.doubleClicked.connect(self.accept)
        self.accepted.connect(lambda: then(self.name.text().strip()))
        naming = row(self.name, button("Folder…", self._browse))
        extra = [button("Use a server as the writer…", use_server)] if use_server else []
        for each in extra:
            each.clicked.connect(self.reject)
        content = self.table, paragraph(_NOTE, "quiet"), naming
        self.present(*content, size=(920, 420), extra=extra)

    def _browse(self) -> None:
        def show(paths: list[Path]) -> None:
            self.name.setText(str(paths[0]))

        ask_paths(self, "Choose a Model's Folder", QFileDialog.FileMode.Directory, show)

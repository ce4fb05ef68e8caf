"""The right answers that the person has given."""

from collections.abc import Sequence

from PySide6.QtWidgets import QAbstractItemView, QWidget

from citewell.app.gui.dialogs.correction_dialog import CorrectionDialog
from citewell.app.gui.item_models.table_model import TableModel
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import button, list_table, paragraph, selected_rows
from citewell.app.gui.widgets.prompts import Dialog, confirm
from citewell.app.output import keeping_phrases
from citewell.core.history import correcting
from citewell.core.history.corrections import Correction
from citewell.core.records.documents import counted

_ABOUT = "Each is a pair to train on. One that has a note works at once too."


class _Corrections(TableModel):
    titles = keeping_phrases.CORRECTION_TITLES
    rows: Sequence[Correction]

    def cells(self, row: int) -> Sequence[str]:
        return keeping_phrases.correction_cells(self.rows[row])


class CorrectionsDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Corrections")
        self._session, self.model = session, _Corrections(self)
        self.table = list_table(self.model, "Corrections", widths=(310, 220, 80))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self._delete_button = button("Delete…", self._delete)
        self.table.selectionModel().selectionChanged.connect(self._enable)
        session.edited.connect(self._reload)
        self._reload()
        self._enable()
        add = button("Add…", lambda: CorrectionDialog(self, session))
        content = paragraph(_ABOUT), self.table
        self.present(*content, size=(780, 420), extra=[add, self._delete_button])

    def done(self, result: int) -> None:
        self._job.cancel()
        super().done(result)

    def _reload(self) -> None:
        self._job = self._session.read_corrections(self._show)

    def _show(self, corrections: list[Correction]) -> None:
        self.model.reset(corrections)
        self.table.selectRow(0)
        self._enable()

    def _enable(self) -> None:
        self._delete_button.setEnabled(self.table.selectionModel().hasSelection())

    def _delete(self) -> None:
        ids = [each.id for each in selected_rows(self.table, self.model.rows)]
        what = counted(len(ids), "correction")

        def delete() -> None:
            self._session.change(lambda kb: correcting.delete(kb, ids), f"Deleted {what}.")

        confirm(self, f"Delete {what}, with any note?", "Delete", delete)

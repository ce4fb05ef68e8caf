"""Edits, mutes and deletions that are waiting for their text to return."""

from collections.abc import Sequence

from PySide6.QtWidgets import QAbstractItemView, QPlainTextEdit, QWidget

from citewell.app.gui.item_models.table_model import TableModel
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import button, list_table, named, paragraph, selected_rows
from citewell.app.gui.widgets.prompts import Dialog, confirm
from citewell.app.output import keeping_phrases
from citewell.core.records.documents import KeptChange, counted

_ABOUT = (
    "When a file or its text goes, your changes to it are kept here, and are put back if the text "
    "returns under any name. One that is back in another file is also kept for the first."
)


class _Changes(TableModel):
    titles = keeping_phrases.KEPT_TITLES
    rows: Sequence[KeptChange]

    def cells(self, row: int) -> Sequence[str]:
        return keeping_phrases.kept_cells(self.rows[row])


class KeptDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session) -> None:
        super().__init__(parent, "Kept Changes")
        self._session, self.model = session, _Changes(self)
        self.table = list_table(self.model, "Kept changes", widths=(170, 110, 160))
        self.table.setSelectionMode(QAbstractItemView.SelectionMode.ExtendedSelection)
        self.detail = named(QPlainTextEdit(readOnly=True, tabChangesFocus=True), "The change")
        self.detail.setMaximumHeight(150)
        self._discard_button = button("Discard…", self._discard)
        self.table.selectionModel().selectionChanged.connect(self._show_chosen)
        session.contents_changed.connect(self._reload)
        self._reload()
        content = paragraph(_ABOUT), self.table, self.detail
        self.present(*content, size=(820, 500), extra=[self._discard_button])

    def _reload(self) -> None:
        if self.model.rows != self._session.contents.kept:
            self.model.reset(self._session.contents.kept)
            self.table.selectRow(0)
        self._show_chosen()

    def _show_chosen(self) -> None:
        chosen = selected_rows(self.table, self.model.rows)
        self._discard_button.setEnabled(bool(chosen))
        self.detail.setPlainText(_described(chosen[0]) if chosen else "")

    def _discard(self) -> None:
        ids = [each.id for each in selected_rows(self.table, self.model.rows)]
        what = counted(len(ids), "kept change")

        def discard() -> None:
            self._session.change(lambda kb: kb.kept.discard(ids), f"Discarded {what}.")

        confirm(self, f"Discard {what}? This can't be undone.", "Discard", discard)


def _described(change: KeptChange) -> str:
    yours = [f"Yours: {change.edited_text}"] if change.edited_text else []
    return "\n\n".join(
        [change.path or change.document, *yours, f"The file's: {change.source.text}"]
    )

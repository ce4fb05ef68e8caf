"""What happened to every file, with the ones that need attention first."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QModelIndex
from PySide6.QtWidgets import QWidget

from citewell.app.gui.item_models.table_model import TableModel
from citewell.app.gui.state.importing import Importing
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import button, list_table, paragraph
from citewell.app.gui.widgets.prompts import Dialog, ask_text
from citewell.app.output import phrases
from citewell.core.records.documents import FileReport


class ReportModel(TableModel):
    titles = ("File", "Result", "Passages", "Note")
    rows: Sequence[FileReport]

    def cells(self, row: int) -> Sequence[str]:
        report = self.rows[row]
        passages = f"{report.passages:,}" if report.passages else ""
        return Path(report.path).name, report.status, passages, report.message or ""


class ImportReport(Dialog):
    def __init__(
        self, parent: QWidget, session: Session, importing: Importing, reports: Sequence[FileReport]
    ) -> None:
        super().__init__(parent, "Import Report")
        self._session, self._importing = session, importing
        self.model = ReportModel(self)
        self.model.rows = sorted(reports, key=lambda r: (r.status != "failed", not r.message))
        self._failed = [Path(report.path) for report in reports if report.status == "failed"]
        self._detail = paragraph()
        table = list_table(self.model, "Files", widths=(230, 80, 75))
        table.selectionModel().currentRowChanged.connect(self._show_detail)
        table.selectRow(0)
        extra = []
        if self._failed:
            extra = [button("Try again", self._retry), button("Forget failures", self._forget)]
        if any("password" in (r.message or "") for r in reports if r.status == "failed"):
            extra.insert(0, button("Enter password…", self._ask_password))
        summary = paragraph(phrases.import_summary(reports), "strong")
        self.present(summary, table, self._detail, size=(820, 440), extra=extra)

    def _show_detail(self, index: QModelIndex) -> None:
        report = self.model.rows[index.row()]
        self._detail.setText(f"{report.path}\n{report.message or ''}")

    def _ask_password(self) -> None:
        ask_text(self, "Password (it isn't saved):", self._retry, secret=True)

    def _retry(self, password: str | None = None) -> None:
        self._importing.add(self._failed, password)
        self.accept()

    def _forget(self) -> None:
        failed = self._failed
        self._session.change(lambda kb: kb.documents.remove([], failed), "Failures forgotten.")
        self.accept()

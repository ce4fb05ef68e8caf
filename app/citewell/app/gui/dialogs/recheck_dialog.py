"""The pinned questions, asked again."""

from collections.abc import Sequence

from PySide6.QtWidgets import QWidget

from citewell.app.gui.evidence.answer_view import AnswerView
from citewell.app.gui.item_models.table_model import TableModel
from citewell.app.gui.state.series import Series
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import Item, column, label, list_table, panel, paragraph, row
from citewell.app.gui.widgets.list_and_detail import ListAndDetail
from citewell.app.gui.widgets.prompts import Dialog
from citewell.app.gui.widgets.series_bar import SeriesBar
from citewell.app.output import phrases
from citewell.core.history.recheck import Recheck


class _Rechecks(TableModel):
    titles = ("Question", "Changed", "Answer")
    rows: list[Recheck]

    def cells(self, row: int) -> Sequence[str]:
        result = self.rows[row]
        return result.after.question, "Yes" if result.reason else "No", phrases.change(result)


class RecheckDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, series: Series) -> None:
        super().__init__(parent, "Pinned Questions")
        self._session, self._series, self.model = session, series, _Rechecks(self)
        self.model.rows = []
        self.table = list_table(self.model, "Pinned questions", (330, 80))
        self._summary = paragraph(style="strong")
        series.changed.connect(self._update)
        self.finished.connect(series.cancel)
        top = row(self._summary, SeriesBar(series))
        split = ListAndDetail(self.table, self._detail)
        split.setSizes([140, 380])
        self.present(top, split, size=(980, 620))

    def _update(self) -> None:
        self.model.follow(self._series.results)
        self._summary.setText(phrases.recheck_summary(self.model.rows))
        changed = [number for number, result in enumerate(self.model.rows) if result.reason]
        if changed and not self.table.currentIndex().isValid():
            self.table.selectRow(changed[0])

    def _detail(self, number: int | None) -> list[Item]:
        if number is None:
            return []
        result, sides = self.model.rows[number], row(spacing=16)
        for title, answer in (("Before", result.before), ("Now", result.after)):
            side = column(label(title, "section"), AnswerView(answer, self._session), None)
            half = panel(side)
            half.setMinimumWidth(1)
            sides.addWidget(half, stretch=1)
        return [paragraph(result.reason or "The answer is the same.", "strong"), sides]

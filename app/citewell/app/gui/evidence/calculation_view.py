"""The working behind a figure: what was done, and to which rows."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from PySide6.QtGui import QColor
from PySide6.QtWidgets import QAbstractScrollArea, QSizePolicy, QWidget

from citewell.app.gui import theme
from citewell.app.gui.evidence import sharing
from citewell.app.gui.evidence.query_form import QueryForm
from citewell.app.gui.evidence.sources import Sources
from citewell.app.gui.item_models.table_model import Index, Role, TableModel
from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.basics import (
    Item,
    button,
    column,
    join_tab_order,
    list_table,
    paragraph,
    row,
)
from citewell.app.gui.widgets.prose import Line, Piece, Prose
from citewell.core.records.answers import Answer
from citewell.core.records.bodies import Calculated
from citewell.core.records.calculations import Calculation, UsedRow
from citewell.core.records.documents import counted

_ROWS_IN_SIGHT = 6
_WIDEST_COLUMN = 260


class _UsedRows(TableModel):
    rows: Sequence[UsedRow]

    def cells(self, row: int) -> Sequence[str]:
        return (*self.rows[row].cells, *[""] * len(self.titles))

    def data(self, index: Index, role: int = Role.DisplayRole) -> Any:
        colours: dict[int, str] = {
            Role.BackgroundRole: theme.MARKER,
            Role.ForegroundRole: theme.INK,
        }
        if role in colours and index.isValid() and index.column() in self.rows[index.row()].marked:
            return QColor(colours[role])
        return super().data(index, role)


class CalculationView(QWidget):
    """Shows how a figure was calculated, with a form in which to change the calculation.

    If Citewell wasn't sure what to calculate, it shows the form alone.
    """

    def __init__(self, answer: Answer, session: Session, sources: Sources) -> None:
        super().__init__()
        assert answer.calculation
        self._answer, self._session, self._sources = answer, session, sources
        self._form: QueryForm | None = None
        self._working = QWidget()
        self._column = column(self._working, spacing=6)
        self.setLayout(self._column)
        if answer.calculation.is_proposal:
            self._open_form()
            return
        self._show(answer.calculation)
        if answer.calculation.query:
            self._change = button("Change the calculation", self._toggle_form, "link")
            self._column.insertLayout(0, row(self._change, None))

    def _toggle_form(self) -> None:
        if self._form is None:
            join_tab_order(self._change, self._open_form())
        else:
            self._form.setVisible(self._form.isHidden())

    def _open_form(self) -> QueryForm:
        assert self._answer.calculation
        self._form = QueryForm(self._answer.calculation, self._session)
        self._form.calculated.connect(self._show)
        self._column.insertWidget(self._column.indexOf(self._working), self._form)
        return self._form

    def _show(self, working: Calculation | None) -> None:
        """Replace the description and rows on show. With None, there is no figure to explain."""
        old, self._working = self._working, QWidget()
        if working:
            self._working.setLayout(column(*self._items(working), spacing=6))
        self._column.replaceWidget(old, self._working)
        old.hide()
        old.deleteLater()
        if self._form:
            join_tab_order(self._form, self._working)

    def _items(self, working: Calculation) -> list[Item]:
        items: list[Item] = [paragraph(working.operation)]
        if not working.query:  # A query's SQL is left to the details.
            code = [Line((Piece(each),), "code") for each in working.expression.splitlines()]
            items.append(Prose("Working", code, style="aside"))
        count = f"{counted(working.row_count, 'row')} went into it."
        if not working.rows:
            return [*items, paragraph(count, "small")]
        self._show_rows(working)
        part = f" These are the first {len(working.rows):,}."
        about = f"{count}{part * (len(working.rows) < working.row_count)} Click one to see it."
        answer = replace(self._answer, body=Calculated(working))
        export = button(
            "Export rows…", lambda: sharing.export_rows(self, self._session, answer), "link"
        )
        return [*items, self.table, row(paragraph(about, "small"), export)]

    def _show_rows(self, working: Calculation) -> None:
        self._model = model = _UsedRows(self._working)
        width = max(len(working.columns), *(len(each.cells) for each in working.rows))
        model.titles, model.rows = (*working.columns, *[""] * width)[:width], working.rows
        self.table = table = list_table(model, "Rows that went into the figure", ())
        table.ensurePolished()
        header = table.horizontalHeader()
        header.setResizeContentsPrecision(_ROWS_IN_SIGHT)
        header.setMaximumSectionSize(_WIDEST_COLUMN)
        header.setStretchLastSection(False)  # So that the last is sized too, as it may move.
        table.resizeColumnsToContents()
        table.setSizeAdjustPolicy(QAbstractScrollArea.SizeAdjustPolicy.AdjustIgnored)
        table.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        height = min(len(working.rows), _ROWS_IN_SIGHT) * table.rowHeight(0)
        around = header.sizeHint() + table.horizontalScrollBar().sizeHint()
        table.setFixedHeight(height + around.height() + 2)
        if marked := working.rows[0].marked:
            header.moveSection(max(marked), min(max(marked), 2))  # To bring it into sight.
        header.setStretchLastSection(True)
        table.clicked.connect(self._open)
        table.activated.connect(self._open)

    def _open(self, index: Index) -> None:
        used = self._model.rows[index.row()]
        self._sources.show_source(used.passage_id, *sorted(used.cells, key=len, reverse=True))

"""The grid: each of some questions put to each document."""

from functools import partial

from PySide6.QtWidgets import QLineEdit, QProgressBar, QWidget

from citewell.app.gui.evidence import grid_view, sharing
from citewell.app.gui.evidence.passage_card import PassageCard
from citewell.app.gui.item_models.grid_model import GridModel
from citewell.app.gui.state.asking import Asking
from citewell.app.gui.state.grid import GridState
from citewell.app.gui.widgets.basics import Item, button, column, named, paragraph, row, styled
from citewell.app.gui.widgets.list_and_detail import ListAndDetail
from citewell.app.gui.widgets.prompts import ask_text
from citewell.app.output import forms
from citewell.app.output.exports import Row
from citewell.core.answerers.collection.cells import duration
from citewell.core.answerers.collection.grid import tabulated
from citewell.core.records.documents import counted
from citewell.core.records.grids import Cell, Grid, GridRow
from citewell.core.store.grid import Place

_HINT = (
    "Each column is a question, and is put to each document, or to just the ticked ones. Choose a "
    "cell to see its passage, to correct it or to reword its column. A question mark shows an "
    "unsure answer. Cells are kept, so a new or changed file costs only its own row."
)
_CORRECT = "The right answer. Leave it empty if the document doesn't say."


class GridPage(QWidget):
    def __init__(self, asking: Asking) -> None:
        super().__init__()
        self._session, self.state, self.model = asking.session, GridState(asking), GridModel(self)
        hint = "A question for each document, or a name such as “notice period”"
        self.question = named(styled(QLineEdit(placeholderText=hint), "question"), "New column")
        self.question.returnPressed.connect(self._add)
        self.table = grid_view.grid_table(self.model)
        self._split = ListAndDetail(self.table, self._detail)
        self._split.setSizes([330, 220])
        self._status = paragraph(style="quiet")
        self._bar = named(QProgressBar(textVisible=False), "Progress")
        self._bar.setFixedWidth(120)
        self._all = button("Show all documents", self.state.show_all, "link")
        self._stop, self._fill = button("Stop", self.state.stop), button("Fill", self.state.fill)
        self._export = button("Export…", self.export)
        tools = row(self._status, self._all, self._bar, self._stop, self._fill, self._export)
        top = row(self.question, button("Add column", self._add, "primary"))
        self.setLayout(column(top, tools, self._split, margin=16))
        self.table.selectionModel().currentColumnChanged.connect(self._split.refresh)
        self.state.replaced.connect(self._show)
        self.state.filled.connect(self._update_row)
        self.state.progressed.connect(self._show_progress)
        self._show_progress()
        self._split.refresh()

    def take_up(self, grid: Grid) -> None:
        """Add an answer's columns, and show its documents."""
        self.state.add(grid.columns, tuple(each.document_id for each in grid.rows))

    def rows(self) -> list[Row]:
        """Give the grid as one answer, in the order shown, for the commands to copy and export."""
        kb, state = self._session.kb, self.state
        return (
            [Row(tabulated(kb, state.request, self.model.grid))] if kb and self.model.rows else []
        )

    def export(self) -> None:
        sharing.export_grid(self, self._session, self.model.grid)

    def _add(self) -> None:
        self.state.add([self.question.text()])
        self.question.clear()

    def _chosen(self) -> Place | None:
        index = self.table.currentIndex()
        if not index.isValid() or not index.column():
            return None
        return self.model.rows[index.row()].document_id, self.model.titles[index.column()]

    def _show(self) -> None:
        """Show the state's grid, unless it is already on show. The chosen cell stays chosen."""
        state, model, chosen = self.state, self.model, self._chosen()
        if state.columns == model.titles[1:] and state.rows == {
            r.document_id: r for r in model.rows
        }:
            return
        model.show(state.columns, list(state.rows.values()))
        if (
            chosen
            and chosen[1] in state.columns
            and (place := model.place_of(chosen[0])) is not None
        ):
            self.table.setCurrentIndex(model.index(place, 1 + state.columns.index(chosen[1])))
        self._split.refresh()

    def _update_row(self, changed: GridRow) -> None:
        before = self.model.cell(self.table.currentIndex())
        self.model.update(changed)
        if self.model.cell(self.table.currentIndex()) != before:
            self._split.refresh()

    def _show_progress(self) -> None:
        state = self.state
        total, effort = len(state.rows) * len(state.columns), state.request.effort.title()
        said = f"{counted(len(state.rows), 'document')}, answered by {effort}." * bool(total)
        if state.left:
            rest = f"The rest will take {duration(state.seconds_left)} at {effort}."
            said = f"{total - state.left:,} of {counted(total, 'cell')} filled. {rest}"
        self._status.setText(f"{said} {state.problem}".strip())
        self._bar.setRange(0, total)
        self._bar.setValue(total - state.left)
        for widget in (self._bar, self._stop):
            widget.setVisible(state.is_running)
        self._fill.setVisible(bool(state.left) and not state.is_running)
        self._all.setVisible(state.only is not None)
        self._export.setEnabled(bool(total))

    def _detail(self, _: int | None) -> list[Item]:
        if not (place := self._chosen()):
            return [paragraph(_HINT, "quiet")]
        index, state = self.table.currentIndex(), self.state
        cell, number = self.model.cell(index), index.column() - 1
        said = (cell.answer or "") if cell else ""
        correct = partial(ask_text, self, _CORRECT, partial(state.correct, place), value=said)
        reword = partial(ask_text, self, "The column's question", partial(state.reword, number))
        links = [
            button("Correct…", correct, "link"),
            button("Reword column…", partial(reword, value=place[1]), "link"),
            button("Remove column", partial(state.remove, number), "link"),
        ]
        if cell and cell.is_corrected:
            links.insert(1, button("Take back", partial(state.correct, place, None), "link"))
        where = paragraph(f"{self.model.rows[index.row()].document}: {place[1]}", "quiet")
        answer = paragraph(
            forms.cell_text(cell) or "Not asked yet", "heading" if len(said) < 80 else ""
        )
        return [row(where, *links, spacing=2), answer, *(self._evidence(cell) if cell else ())]

    def _evidence(self, cell: Cell) -> list[Item]:
        kb, note = self._session.kb, forms.cell_note(cell)
        said = (
            f"You {note.replace('corrected', 'corrected this')}."
            if cell.is_corrected
            else f"Confidence: {note}"
        )
        items: list[Item] = (
            [paragraph(said, "warning" if cell.is_outdated else "quiet")] if note else []
        )
        for passage in kb.passages.get([cell.passage_id]) if kb and cell.passage_id else ():
            items.append(
                PassageCard(passage, self._session, marks=[cell.marked] if cell.marked else [])
            )
        return items

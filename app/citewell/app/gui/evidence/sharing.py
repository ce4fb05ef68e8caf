"""Getting answers out of the window: to the clipboard, or to a file."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.prompts import ask_paths
from citewell.app.output import exports, grid_files
from citewell.app.output.exports import Row
from citewell.core.records.answers import Answer
from citewell.core.records.documents import counted
from citewell.core.records.grids import Grid

_KINDS = "Web page (*.html);;Markdown (*.md);;Spreadsheet (*.csv);;JSON (*.json)"
_ROW_KINDS = "Spreadsheet (*.csv)"
_GRID_KINDS = "Workbook (*.xlsx);;Spreadsheet (*.csv)"


def copy(session: Session, rows: Sequence[Row]) -> None:
    if rows:
        QGuiApplication.clipboard().setText("\n\n".join(map(exports.as_text, rows)))
    session.announced.emit("Copied, with its citations." if rows else "There is no answer to copy.")


def export(parent: QWidget, session: Session, rows: Sequence[Row]) -> None:
    """Ask for a file, and write these answers to it."""

    def write(path: Path, force: bool) -> None:
        exports.write(path, rows, force)

    if rows:
        what = counted(len(rows), "answer")
        _export(parent, session, write, what, "Export Answers", _KINDS, "answers.html")
    else:
        session.announced.emit("There is no answer to export.")


def export_rows(parent: QWidget, session: Session, answer: Answer) -> None:
    """Ask for a file, and write the rows that went into the answer's calculation to it."""

    def write(path: Path, force: bool) -> None:
        exports.write_rows(path, answer, force)

    _export(parent.window(), session, write, "the rows", "Export Rows", _ROW_KINDS, "rows.csv")


def export_grid(parent: QWidget, session: Session, grid: Grid) -> None:
    """Ask for a file, and write the grid to it, with the passage behind each cell."""
    kb = session.path

    def write(path: Path, force: bool) -> None:
        ids = [
            cell.passage_id for each in grid.rows for cell in each.cells if cell and cell.passage_id
        ]
        passages = session.editing.open(kb).passages.get(ids)
        grid_files.write(path, grid, {each.id: each for each in passages}, force)

    _export(
        parent.window(), session, write, "the grid", "Export the Grid", _GRID_KINDS, "grid.xlsx"
    )


def _export(
    parent: QWidget,
    session: Session,
    write: Callable[[Path, bool], None],
    what: str,
    title: str,
    kinds: str,
    name: str,
) -> None:
    """Ask for a path, and call `write` off the GUI thread with it and whether to replace it."""

    def chosen(paths: list[Path]) -> None:
        is_agreed = paths[0].exists()  # `ask_paths` has asked about it.
        session.editing.submit(
            "Exporting",
            lambda _: write(paths[0], is_agreed),
            lambda _: session.announced.emit(f"Exported {what} to {paths[0]}"),
        )

    ask_paths(parent, title, QFileDialog.FileMode.AnyFile, chosen, kinds=kinds, save_as=name)

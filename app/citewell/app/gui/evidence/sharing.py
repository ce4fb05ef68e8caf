"""Getting answers out of the window: to the clipboard, or to a file."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QFileDialog, QWidget

from citewell.app.gui.state.session import Session
from citewell.app.gui.widgets.prompts import ask_paths
from citewell.app.output import exports
from citewell.app.output.exports import Row
from citewell.core.records.answers import Answer
from citewell.core.records.documents import counted

_KINDS = "Web page (*.html);;Markdown (*.md);;Spreadsheet (*.csv);;JSON (*.json)"


def copy(session: Session, rows: Sequence[Row]) -> None:
    if rows:
        QGuiApplication.clipboard().setText("\n\n".join(map(exports.as_text, rows)))
    session.announced.emit("Copied, with its citations." if rows else "There is no answer to copy.")


def export_rows(parent: QWidget, session: Session, answer: Answer) -> None:
    """Those that went into a calculation."""

    def write(paths: list[Path]) -> None:
        is_agreed = paths[0].exists()  # `ask_paths` has asked about it.
        session.editing.submit(
            "Exporting",
            lambda _: exports.write_rows(paths[0], answer, force=is_agreed),
            lambda _: session.announced.emit(f"Exported the rows to {paths[0]}"),
        )

    mode, kinds = QFileDialog.FileMode.AnyFile, "Spreadsheet (*.csv)"
    ask_paths(parent.window(), "Export Rows", mode, write, kinds=kinds, save_as="rows.csv")


def export(parent: QWidget, session: Session, rows: Sequence[Row]) -> None:
    def write(paths: list[Path]) -> None:
        done = f"Exported {counted(len(rows), 'answer')} to {paths[0]}"
        is_agreed = paths[0].exists()  # `ask_paths` has asked about it.
        session.editing.submit(
            "Exporting",
            lambda _: exports.write(paths[0], rows, force=is_agreed),
            lambda _: session.announced.emit(done),
        )

    if rows:
        mode = QFileDialog.FileMode.AnyFile
        ask_paths(parent, "Export Answers", mode, write, kinds=_KINDS, save_as="answers.html")
    else:
        session.announced.emit("There is no answer to export.")

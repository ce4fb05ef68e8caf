"""Small dialogs. None blocks: each calls back when it is accepted."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtWidgets import (
    QDialog,
    QDialogButtonBox,
    QFileDialog,
    QInputDialog,
    QLineEdit,
    QMessageBox,
    QWidget,
)

from citewell.app.gui.widgets.basics import Item, column, row

Button = QDialogButtonBox.StandardButton


class Dialog(QDialog):
    """A titled column of content above a row of buttons. It is deleted when it closes."""

    def __init__(self, parent: QWidget, title: str, buttons: Button = Button.Close) -> None:
        super().__init__(parent)
        self.setWindowTitle(title)
        self.buttons = QDialogButtonBox(buttons)
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def present(
        self, *content: Item, size: tuple[int, int], extra: Sequence[Item] = (), modal: bool = True
    ) -> None:
        self.setLayout(column(*content, row(*extra, self.buttons), margin=16, spacing=10))
        present(self, QSize(*size), modal)


def present(dialog: QDialog, size: QSize, modal: bool = True) -> None:
    """Open a dialog at that size, as far as the screen allows. It is deleted when it closes."""
    dialog.resize(size.boundedTo(dialog.screen().availableSize() * 0.92))
    _open(dialog, modal)


def tell(parent: QWidget, text: str, details: str = "") -> None:
    _open(_message(parent, QMessageBox.Icon.Warning, text, details))


def confirm(
    parent: QWidget,
    text: str,
    verb: str,
    then: Callable[[], object],
    otherwise: tuple[str, Callable[[], object]] = ("Cancel", lambda: None),
    details: str = "",
) -> None:
    """Ask before doing something. `otherwise` is the default, and what closing the dialog means."""
    box = _message(parent, QMessageBox.Icon.Question, text, details)
    agree = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    box.setDefaultButton(box.addButton(otherwise[0], QMessageBox.ButtonRole.RejectRole))
    box.finished.connect(lambda: (then if box.clickedButton() is agree else otherwise[1])())
    _open(box)


def ask_text(
    parent: QWidget,
    prompt: str,
    then: Callable[[str], object],
    *,
    value: str = "",
    secret: bool = False,
) -> None:
    """Ask for a line of text. `prompt` must be our own words, since this dialog renders markup."""
    dialog = QInputDialog(parent)
    dialog.setWindowTitle("Citewell")
    dialog.setLabelText(prompt)
    if secret:
        dialog.setTextEchoMode(QLineEdit.EchoMode.Password)
    dialog.setTextValue(value)
    dialog.accepted.connect(lambda: then(dialog.textValue()))
    _open(dialog)


def ask_paths(
    parent: QWidget,
    title: str,
    mode: QFileDialog.FileMode,
    then: Callable[[list[Path]], object],
    *,
    kinds: str = "",
    save_as: str = "",
) -> None:
    """Ask for files or a folder. With `save_as`, also ask before passing on a file that exists."""

    def accept() -> None:
        paths = [Path(name) for name in dialog.selectedFiles()]
        if save_as and paths[0].exists():
            confirm(parent, f"{paths[0]} exists. Replace it?", "Replace", lambda: then(paths))
        else:
            then(paths)

    dialog = QFileDialog(parent, title, filter=kinds)
    dialog.setFileMode(mode)
    if save_as:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(save_as).suffix)
        # A system's own dialog would ask about the name as typed, before Qt adds that ending.
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)
        dialog.selectFile(save_as)
        dialog.filterSelected.connect(lambda kind: _retype(dialog, kind))
    dialog.accepted.connect(accept)
    _open(dialog)


def _retype(dialog: QFileDialog, kind: str) -> None:
    """Give the name the ending of the chosen kind of file, such as "Markdown (*.md)"."""
    suffix = kind.rpartition("*")[2].rstrip(")")
    dialog.setDefaultSuffix(suffix)
    for name in dialog.selectedFiles()[:1]:
        dialog.selectFile(Path(name).with_suffix(suffix).name)


def _message(parent: QWidget, icon: QMessageBox.Icon, text: str, details: str) -> QMessageBox:
    box = QMessageBox(icon, "Citewell", "", parent=parent)
    box.setTextFormat(Qt.TextFormat.PlainText)
    box.setText(text)
    box.setDetailedText(details)
    return box


def _open(dialog: QDialog, modal: bool = True) -> None:
    dialog.finished.connect(dialog.deleteLater)
    (dialog.open if modal else dialog.show)()

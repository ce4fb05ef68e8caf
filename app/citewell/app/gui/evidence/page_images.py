"""A page of a PDF or a scan as a picture. Call it off the GUI thread."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QImage
from PySide6.QtPdf import QPdfDocument, QPdfDocumentRenderOptions

from citewell.core.errors import UnreadableFileError
from citewell.core.retrieval.sources import Form

_LONGEST_SIDE = 2400


class LockedError(UnreadableFileError):
    """Citewell doesn't keep passwords, so it has to ask again."""


@dataclass(frozen=True)
class PageImage:
    image: QImage
    number: int
    pages: int


def render(path: Path, form: Form, number: int, password: str) -> PageImage:
    return _pdf(path, number, password) if form == "pdf" else _scan(path, number)


def _pdf(path: Path, number: int, password: str) -> PageImage:
    document = QPdfDocument()
    document.setPassword(password)
    try:
        error = document.load(str(path))
        if error == QPdfDocument.Error.IncorrectPassword:
            raise LockedError("This PDF needs its password before its pages can be shown.")
        if error != QPdfDocument.Error.None_ or number > document.pageCount():
            raise UnreadableFileError("This PDF's pages can't be shown. Open it in its own app.")
        longest = QSize(_LONGEST_SIDE, _LONGEST_SIDE)
        size = document.pagePointSize(number - 1).scaled(
            longest, Qt.AspectRatioMode.KeepAspectRatio
        )
        options = QPdfDocumentRenderOptions()
        options.setRenderFlags(QPdfDocumentRenderOptions.RenderFlag.Annotations)
        image = document.render(number - 1, size.toSize(), options)
        return PageImage(image, number, document.pageCount())
    finally:
        document.close()


def _scan(path: Path, number: int) -> PageImage:
    """Turned as it was for OCR, so that the stored boxes fit."""
    from citewell.core.text import pictures

    try:
        with path.open("rb") as stream, pictures.opened(stream) as picture:
            picture.seek(number - 1)
            shown, pages = pictures.as_shown(picture), pictures.pages(picture)
    except (OSError, EOFError) as error:
        raise UnreadableFileError("This image can't be shown. Open it in its own app.") from error
    shown.thumbnail((_LONGEST_SIDE, _LONGEST_SIDE))
    pixels = shown.tobytes()
    image = QImage(pixels, shown.width, shown.height, 3 * shown.width, QImage.Format.Format_RGB888)
    return PageImage(image.copy(), number, pages)

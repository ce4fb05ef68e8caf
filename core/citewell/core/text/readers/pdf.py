"""PDF: each page from its characters or, where it is only a picture of them, by OCR."""

from collections.abc import Generator, Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import BinaryIO

import pypdfium2 as pdfium
from pypdfium2 import raw

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Notice
from citewell.core.text.layout import ocr
from citewell.core.text.layout.annotations import Annotations, take_annotations
from citewell.core.text.layout.fonts import Fonts, has_unmapped_letters, is_mostly_unmapped
from citewell.core.text.layout.fragments import Sheet, text_of
from citewell.core.text.layout.insets import insets
from citewell.core.text.layout.pages import page_parts
from citewell.core.text.layout.paint import Paint
from citewell.core.text.layout.rendering import rendered
from citewell.core.text.layout.text_layer import text_layer
from citewell.core.text.layout.words import Words
from citewell.core.text.parts import Omissions, Page, Part, Source, Step
from citewell.core.text.picture_text import PictureReader
from citewell.core.text.scripts import tidy
from citewell.core.text.titles import declared_title

_LONGEST_STAMP = 400  # Characters that a scanner, a fax or a court may add to a scanned page.
_SCANNED_SHARE = 0.25


def read(source: Source) -> Iterator[Part]:
    with source.open() as stream, closing(_open(stream, source.password)) as document:
        yield declared_title(document.get_metadata_value("Title"))
        omissions = Omissions(["attached files"] if document.count_attachments() else [])
        document.init_forms()
        yield from page_parts(_Reader(source, omissions).sheets(document))
        yield omissions


def _open(stream: BinaryIO, password: str | None) -> pdfium.PdfDocument:
    # One password serves a whole import, so a file that needs none must open despite it.
    for attempt in dict.fromkeys((password, None)):
        try:
            return pdfium.PdfDocument(stream, attempt)
        except pdfium.PdfiumError as error:
            if error.err_code == raw.FPDF_ERR_SECURITY:
                raise UnreadableFileError(
                    "This PDF is locked by a certificate or by copy protection. "
                    "Ask its sender for an unlocked copy."
                ) from error
            if error.err_code != raw.FPDF_ERR_PASSWORD:
                raise
    fault = "The password is wrong for this PDF" if password else "This PDF needs a password"
    raise UnreadableFileError(f"{fault}. Add it again with its password.")


class _Reader:
    """Reads one document's pages, and keeps what it learns of its fonts and pictures."""

    def __init__(self, source: Source, omissions: Omissions) -> None:
        self._checkpoint, self._omissions = source.checkpoint, omissions
        self._fonts, self._pictures = Fonts(), PictureReader(source, omissions)

    def sheets(self, document: pdfium.PdfDocument) -> Iterator[Sheet | Step | Notice]:
        total = len(document)
        for index in range(total):
            place = Page(index + 1, tidy(document.get_page_label(index)) or None)
            try:
                page, added = _load(document, index, self._omissions)
            except pdfium.PdfiumError:
                yield Sheet(place, 1, ())  # It is reported as empty, and the others are still read.
                continue
            with closing(page):
                sheet = yield from self._sheet(
                    page, place, added, Step("Reading", index + 1, total)
                )
            if has_unmapped_letters(text_of(sheet.fragments)):
                self._omissions.add("characters that a font doesn't name")
            yield replace(sheet, comments=tuple(added.comments))

    def _sheet(
        self, page: pdfium.PdfPage, place: Page, added: Annotations, step: Step
    ) -> Generator[Step | Notice, None, Sheet]:
        words = Words(page, added.strikes)
        sheet = text_layer(words, place, added, self._fonts, self._omissions)
        legible = _legible_characters(sheet)
        if legible == 0 or (legible < _LONGEST_STAMP and _is_scanned(page, words.paint)):
            yield replace(step, stage=ocr.STAGE)
            seen = ocr.recognised(place, partial(rendered, page), self._checkpoint)
            return seen if _legible_characters(seen) > 1.2 * legible else sheet
        yield step
        found = []
        for part in insets(page, words.paint, sheet, self._pictures, self._omissions):
            if isinstance(part, Sheet):
                found.append(part)
            else:
                yield replace(step, stage=part.stage) if isinstance(part, Step) else part
        return replace(sheet, insets=tuple(found))


def _load(
    document: pdfium.PdfDocument, index: int, omissions: Omissions
) -> tuple[pdfium.PdfPage, Annotations]:
    page = document[index]
    if not raw.FPDFPage_GetAnnotCount(page):
        return page, Annotations()
    with closing(page):
        added = take_annotations(page, document.formenv, omissions)
    return document[index], added


def _legible_characters(sheet: Sheet) -> int:
    """0 if the fonts don't say which letters their shapes are."""
    text = text_of((*sheet.fragments, *sheet.asides))
    return 0 if is_mostly_unmapped(text) else len(text)


def _is_scanned(page: pdfium.PdfPage, paint: Paint) -> bool:
    area = sum((right - left) * (bottom - top) for _, (left, top, right, bottom) in paint.pictures)
    return bool(area > _SCANNED_SHARE * page.get_width() * page.get_height())

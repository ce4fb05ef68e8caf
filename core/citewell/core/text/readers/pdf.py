"""PDF: each page from its characters or, where it is only a picture of them, by OCR."""

import re
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import BinaryIO

import pypdfium2 as pdfium
from PIL import Image
from pypdfium2 import raw

from citewell.core.errors import UnreadableFileError
from citewell.core.text.layout import ocr
from citewell.core.text.layout.annotations import Annotations, take_annotations
from citewell.core.text.layout.fragments import Sheet, text_of
from citewell.core.text.layout.pages import page_parts
from citewell.core.text.layout.text_layer import text_layer
from citewell.core.text.parts import Omissions, Page, Part, Source, Step
from citewell.core.text.scripts import tidy
from citewell.core.text.titles import declared_title

_LONGEST_STAMP = 400  # Characters that a scanner, a fax or a court may add to a scanned page.
_SCANNED_SHARE = 0.25
_UNMAPPED = re.compile("[\ufffd\ue000-\uf8ff\x80-\x9f]")


def read(source: Source) -> Iterator[Part]:
    with source.open() as stream, closing(_open(stream, source.password)) as document:
        yield declared_title(document.get_metadata_value("Title"))
        omissions = Omissions(["attached files"] if document.count_attachments() else [])
        document.init_forms()
        yield from page_parts(_sheets(document, source, omissions))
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


def _sheets(
    document: pdfium.PdfDocument, source: Source, omissions: Omissions
) -> Iterator[Sheet | Step]:
    total = len(document)
    for index in range(total):
        place = Page(index + 1, tidy(document.get_page_label(index)) or None)
        try:
            page, added = _load(document, index, omissions)
        except pdfium.PdfiumError:
            yield Sheet(place, 1, ())  # The others are still read, and this is reported as empty.
            continue
        with closing(page):
            sheet = text_layer(page, place, added, omissions)
            legible = _legible_characters(sheet)
            needs_ocr = legible == 0 or (legible < _LONGEST_STAMP and _is_scanned(page))
            yield Step(ocr.STAGE if needs_ocr else "Reading", index + 1, total)
            if needs_ocr:
                seen = ocr.recognised(place, partial(_rendered, page), source.checkpoint)
                if _legible_characters(seen) > 1.2 * legible:
                    sheet = seen
            elif any(page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])) and not _is_scanned(page):
                omissions.add("pictures")
        yield replace(sheet, comments=tuple(added.comments))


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
    return 0 if len(_UNMAPPED.findall(text)) > len(text) / 3 else len(text)


def _is_scanned(page: pdfium.PdfPage) -> bool:
    area = 0.0
    for picture in page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE]):
        # A picture inside a group is measured in the group's units, so measure the group.
        while picture.container is not None:
            picture = picture.container
        left, bottom, right, top = picture.get_bounds()
        area += (right - left) * (top - bottom)
    return bool(area > _SCANNED_SHARE * page.get_width() * page.get_height())


def _rendered(page: pdfium.PdfPage) -> Image.Image:
    with closing(page.render(scale=ocr.LONGEST_SIDE / max(page.get_size()))) as bitmap:
        image: Image.Image = bitmap.to_pil().copy()
    return image

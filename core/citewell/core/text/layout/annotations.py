"""What people add to a PDF page: ticks, typed text, strikes and comments."""

import ctypes
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from citewell.core.records.documents import Box
from citewell.core.text.parts import Block, Omissions, comment
from citewell.core.text.scripts import tidy

_PRINTED = (raw.FPDF_ANNOT_WIDGET, raw.FPDF_ANNOT_FREETEXT, raw.FPDF_ANNOT_STAMP)
_BOXES = (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON)
_UNSEEN = raw.FPDF_ANNOT_FLAG_HIDDEN | raw.FPDF_ANNOT_FLAG_NOVIEW


@dataclass
class Annotations:
    """Boxes are in points from the top left of the page, before it is turned."""

    ticks: list[tuple[Box, bool]] = field(default_factory=list)
    typed: list[tuple[Box, str]] = field(default_factory=list)  # Where the file gives no drawing.
    strikes: list[Box] = field(default_factory=list)
    links: list[tuple[Box, str]] = field(default_factory=list)
    comments: list[Block] = field(default_factory=list)


def take_annotations(page: pdfium.PdfPage, form: Any, omissions: Omissions) -> Annotations:
    """Those that draw text are merged into the page, which has to be loaded again to show it."""
    found, has_text = Annotations(), False
    for mark in _shown(page):
        kind = raw.FPDFAnnot_GetSubtype(mark)
        is_field = kind == raw.FPDF_ANNOT_WIDGET
        role = raw.FPDFAnnot_GetFormFieldType(form, mark) if is_field and form else None
        is_drawn = kind in _PRINTED and role != raw.FPDF_FORMFIELD_PUSHBUTTON
        if role in _BOXES:
            state = _string(raw.FPDFAnnot_GetStringValue, mark, b"AS")
            is_ticked = state != "Off" if state else bool(raw.FPDFAnnot_IsChecked(form, mark))
            found.ticks.append((_box(page, _corners(mark)), is_ticked))
            is_drawn = False
        elif kind in _PRINTED and not _string(raw.FPDFAnnot_GetAP, mark, 0):
            value = _string(raw.FPDFAnnot_GetFormFieldValue, form, mark) if role else _text(mark)
            found.typed += [(_box(page, _corners(mark)), value)] if value else []
            is_drawn = False
        elif kind == raw.FPDF_ANNOT_FILEATTACHMENT:
            omissions.add("attached files")
        elif kind == raw.FPDF_ANNOT_LINK:
            found.links += _links(page, mark)
        elif kind not in (*_PRINTED, raw.FPDF_ANNOT_POPUP):
            author = _string(raw.FPDFAnnot_GetStringValue, mark, b"T")
            found.comments.append(comment(author, _text(mark)))
            if kind == raw.FPDF_ANNOT_STRIKEOUT:
                found.strikes += (_box(page, corners) for corners in _quadrilaterals(mark))
        if not is_drawn:
            raw.FPDFAnnot_SetFlags(mark, raw.FPDF_ANNOT_FLAG_HIDDEN)
        has_text |= is_drawn
    if has_text:
        raw.FPDFPage_Flatten(page, raw.FLAT_NORMALDISPLAY)
    return found


def _shown(page: pdfium.PdfPage) -> Iterator[Any]:
    for index in range(raw.FPDFPage_GetAnnotCount(page)):
        if mark := raw.FPDFPage_GetAnnot(page, index):
            if raw.FPDFAnnot_GetFlags(mark) & _UNSEEN:
                raw.FPDFAnnot_SetFlags(mark, raw.FPDF_ANNOT_FLAG_HIDDEN)
            else:
                yield mark
            raw.FPDFPage_CloseAnnot(mark)


def _links(page: pdfium.PdfPage, mark: Any) -> list[tuple[Box, str]]:
    """A box for each line of a link that leads out of the document."""
    action = raw.FPDFLink_GetAction(raw.FPDFAnnot_GetLink(mark))
    if not action or raw.FPDFAction_GetType(action) != raw.PDFACTION_URI:
        return []
    buffer = ctypes.create_string_buffer(raw.FPDFAction_GetURIPath(page.pdf, action, None, 0))
    raw.FPDFAction_GetURIPath(page.pdf, action, buffer, len(buffer))
    address = buffer.value.decode(errors="replace")
    return [(_box(page, corners), address) for corners in _quadrilaterals(mark)]


def _text(mark: Any) -> str:
    return _string(raw.FPDFAnnot_GetStringValue, mark, b"Contents")


def _string(getter: Any, *arguments: Any) -> str:
    buffer = ctypes.create_string_buffer(getter(*arguments, None, 0))
    getter(*arguments, ctypes.cast(buffer, ctypes.POINTER(raw.FPDF_WCHAR)), len(buffer))
    return tidy(buffer.raw.decode("utf-16-le", "replace"))


def _corners(mark: Any) -> list[tuple[float, float]]:
    edges = raw.FS_RECTF()
    raw.FPDFAnnot_GetRect(mark, edges)
    return [(edges.left, edges.top), (edges.right, edges.bottom)]


def _quadrilaterals(mark: Any) -> Iterator[list[tuple[float, float]]]:
    count, at = raw.FPDFAnnot_CountAttachmentPoints(mark), raw.FS_QUADPOINTSF()
    for index in range(count):
        raw.FPDFAnnot_GetAttachmentPoints(mark, index, at)
        yield [(at.x1, at.y1), (at.x2, at.y2), (at.x3, at.y3), (at.x4, at.y4)]
    if not count:
        yield _corners(mark)


def _box(page: pdfium.PdfPage, corners: list[tuple[float, float]]) -> Box:
    left, _, _, top = page.get_bbox()
    xs, ys = [x - left for x, _ in corners], [top - y for _, y in corners]
    return min(xs), min(ys), max(xs), max(ys)

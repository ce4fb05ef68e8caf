"""The pictures on a PDF page that has text of its own, such as a scanned letter in the minutes."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import partial

import pypdfium2 as pdfium

from citewell.core.records.documents import Box, Notice
from citewell.core.text.layout import ocr
from citewell.core.text.layout.fragments import Fragment, Sheet, meets, text_of, turned, union
from citewell.core.text.layout.paint import Paint
from citewell.core.text.layout.rendering import rendered
from citewell.core.text.parts import Omissions, Step
from citewell.core.text.picture_text import PictureReader

# In characters. A picture under more text is a background, or a scan that has been read already.
_LONGEST_OVERLAY = 200
_MOST_STRIPS = 200  # A page with more pictures is a drawing that is made of them.
_SEAM, _THINNEST = 1.0, 6.0  # In points. A thinner picture is a line.


@dataclass(frozen=True, slots=True)
class _Picture:
    box: Box  # In points from the top left of the page, before it is turned.
    strips: tuple[pdfium.PdfImage, ...]


def insets(
    page: pdfium.PdfPage, paint: Paint, sheet: Sheet, reader: PictureReader, omissions: Omissions
) -> Iterator[Sheet | Step | Notice]:
    """Yield a sheet for each picture that has text, with its boxes on the page that holds it.

    The page is drawn, and not the picture, so that it is turned, masked and cropped as it is shown.
    """
    if len(paint.pictures) > _MOST_STRIPS:
        omissions.add("pictures")
        return
    strips = [_Picture(box, (pdfium.PdfImage(item, page),)) for item, box in paint.pictures]
    pictures = []
    for picture in _joined(strips, _is_next_strip):
        if len(text_of(_overlay(sheet, _as_shown(picture.box, page)))) <= _LONGEST_OVERLAY:
            pictures.append(picture)
        elif paint.has_painted_text:
            omissions.add("pictures")
    for picture in _joined(pictures, _is_stacked):
        box, pixels = _as_shown(picture.box, page), _pixels(picture)
        shown = (box[2] - box[0]) * page.get_width(), (box[3] - box[1]) * page.get_height()
        if min(shown) < _THINNEST or not reader.may_hold_text(pixels, shown):
            continue
        share, overlay = max(shown) / max(page.get_size()), _overlay(sheet, box)
        longest = round(min(max(*pixels, share * ocr.LONGEST_SIDE), ocr.LONGEST_SIDE))
        content = b"".join(bytes(strip.get_data()) for strip in picture.strips)
        for part in reader.sheets(content, partial(rendered, page, box, longest)):
            yield _on_page(part, box, overlay) if isinstance(part, Sheet) else part


def _joined(pictures: Sequence[_Picture], are_one: Callable[[Box, Box], bool]) -> list[_Picture]:
    """Make one picture of each run of them that belong together."""
    joined: list[_Picture] = []
    for picture in pictures:
        if joined and are_one(joined[-1].box, picture.box):
            last = joined.pop()
            picture = _Picture(union((last.box, picture.box)), last.strips + picture.strips)
        joined.append(picture)
    return joined


def _is_stacked(a: Box, b: Box) -> bool:
    """Whether one picture lies on the other, as on its shadow or frame. Drawing one shows both."""
    return _is_inside(a, b) or _is_inside(b, a)


def _pixels(picture: _Picture) -> tuple[int, int]:
    try:
        sizes = [strip.get_px_size() for strip in picture.strips]
    except pdfium.PdfiumError:
        return 0, 0
    return max(width for width, _ in sizes), sum(height for _, height in sizes)


def _overlay(sheet: Sheet, box: Box) -> list[Fragment]:
    return [each for each in sheet.fragments if _is_inside(each.box, box)]


def _is_next_strip(a: Box, b: Box) -> bool:
    """Whether two pictures are adjoining strips of one, as printer drivers cut them."""
    is_aligned = abs(a[0] - b[0]) < _SEAM and abs(a[2] - b[2]) < _SEAM
    return is_aligned and min(abs(a[3] - b[1]), abs(a[1] - b[3])) < _SEAM


def _as_shown(box: Box, page: pdfium.PdfPage) -> Box:
    """Convert a box to fractions of the page as it is turned, clipped to the page."""
    left, bottom, right, top = page.get_bbox()
    sizes = (right - left, top - bottom) * 2
    a, b, c, d = (min(max(edge / size, 0), 1) for edge, size in zip(box, sizes, strict=True))
    return turned((a, b, c, d), page.get_rotation() // 90)


def _is_inside(inner: Box, outer: Box) -> bool:
    return meets(((inner[0] + inner[2]) / 2, (inner[1] + inner[3]) / 2) * 2, outer)


def _on_page(inset: Sheet, box: Box, overlay: Sequence[Fragment]) -> Sheet:
    """Move a picture's text to its place on the page, dropping words that the page already has."""
    left, top, right, bottom = box

    def placed(fragments: Sequence[Fragment]) -> Iterator[Fragment]:
        for each in fragments:
            xs = [left + share * (right - left) for share in each.box[::2]]
            ys = [top + share * (bottom - top) for share in each.box[1::2]]
            at = xs[0], ys[0], xs[1], ys[1]
            if not any(_is_inside(at, other.box) for other in overlay):
                yield replace(each, box=at)

    return replace(
        inset, fragments=tuple(placed(inset.fragments)), asides=tuple(placed(inset.asides))
    )

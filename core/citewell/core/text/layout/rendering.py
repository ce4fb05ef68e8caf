"""Drawing a PDF page, or part of one, for OCR."""

from contextlib import closing
from functools import cached_property

import pypdfium2 as pdfium
from PIL import Image

from citewell.core.records.documents import Box
from citewell.core.text.layout import ocr
from citewell.core.text.layout.fragments import turned

_WHOLE = (0.0, 0.0, 1.0, 1.0)
_PADDING = 0.15  # Of a line's height. The recogniser was trained on lines with some room.


def rendered(page: pdfium.PdfPage, box: Box = _WHOLE, longest: int | None = None) -> Image.Image:
    """Draw the page as it is shown, or the part in `box`, whose edges are fractions of its size."""
    width, height = page.get_size()
    left, top, right, bottom = box
    scale = (longest or ocr.LONGEST_SIDE) / max((right - left) * width, (bottom - top) * height)
    crop = left * width, (1 - bottom) * height, (1 - right) * width, top * height
    with closing(page.render(scale=scale, crop=crop)) as bitmap:
        image: Image.Image = bitmap.to_pil().copy()
    return image


class PageImage:
    """Cuts words out of a picture of the page, which is drawn only when first needed."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page

    def cut_out(self, box: Box, quarters: int) -> Image.Image:
        """Return an upright picture of the words in a box.

        `quarters` are the clockwise turns of the unrotated page that make the words upright.
        """
        quarters -= self._page.get_rotation() // 90
        width, height = self._whole.size
        left, top, right, bottom = box[0] * width, box[1] * height, box[2] * width, box[3] * height
        upright = turned((left, top, right, bottom), quarters)
        room = max(1, _PADDING * (upright[3] - upright[1]))
        edges = max(left - room, 0), max(top - room, 0), right + room, bottom + room
        return self._whole.crop(edges).rotate(-90 * quarters, expand=True)

    @cached_property
    def _whole(self) -> Image.Image:
        return rendered(self._page)

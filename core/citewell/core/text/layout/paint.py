"""What a PDF page paints besides text, and what that does: strikes, hides or ticks it."""

import ctypes
from collections.abc import Iterator
from contextlib import closing
from typing import Any

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from citewell.core.records.documents import Box
from citewell.core.text.layout.fragments import meets
from citewell.core.text.layout.paths import RECTANGLE_SEGMENTS, straight_strokes

_THICKEST_RULE, _SMALLEST_BOX, _LARGEST_BOX = 4.0, 6.0, 18.0  # In points.
_MOST_SHAPES = 500  # A page with more is a chart or a map.
_MOST_PATHS = 5_000  # More than a table has cells.
_RENDERED_SIDE = 1_400  # In pixels.
_FAINTEST = 8  # Of 255 shades.
_UNPAINTED = (raw.FPDF_TEXTRENDERMODE_INVISIBLE, raw.FPDF_TEXTRENDERMODE_CLIP)


class Paint:
    """Boxes are in points from the top left of the page, before it is turned."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._page = page
        self._left, _, _, self._top = page.get_bbox()
        self.rules: list[Box] = []  # Thin straight lines, each drawn by itself.
        self.pictures: list[tuple[Any, Box]] = []
        self._shapes: list[tuple[Any, pdfium.PdfMatrix]] = []  # Other paths, with their groups'.
        self._small: list[tuple[Any, Box]] = []  # Paths that could be a form's box, or its tick.
        self._unpainted: set[int] = set()  # Text objects, by address.
        self._doubtful: dict[int, tuple[Any, Box]] = {}  # Those that are white, or under a shape.
        texts: list[tuple[Any, Box]] = []
        covers: list[tuple[int, Box]] = []  # Each with the number of texts painted before it.
        for item, kind, box, matrix in self._objects(page.raw, pdfium.PdfMatrix(), is_form=False):
            if kind == raw.FPDF_PAGEOBJ_TEXT:
                texts.append((item, box))
            elif kind == raw.FPDF_PAGEOBJ_IMAGE:
                self.pictures.append((item, box))
            elif _is_thin(box):
                self.rules.append(box)
            else:
                self._shapes.append((item, matrix))
                covers += [(len(texts), box)] * _mode(item)[0]
            if (
                kind == raw.FPDF_PAGEOBJ_PATH
                and max(box[2] - box[0], box[3] - box[1]) < _LARGEST_BOX
            ):
                self._small.append((item, box))
        self.fills = [box for _, box in covers]
        self._sort(texts, covers)
        self._difference: Any = self._marks_of_doubtful() if self._doubtful else None
        # PDFium drops a character that is printed over its like, as in a figure typed over another.
        gone = [
            item
            for item, box in self._doubtful.values()
            if box[3] - box[1] > 1 and self._is_unmarked(box)
        ]
        for item in gone:
            raw.FPDFPageObj_SetIsActive(item, False)
        self.has_removed_text = bool(gone)

    def ticks(self) -> list[tuple[Box, bool]]:
        """A printed form's boxes, and whether each is marked. With none marked they say nothing."""
        if len(self._small) > _MOST_SHAPES:
            return []
        frames = dict.fromkeys(box for path, box in self._small if _is_frame(path, box))
        ticks = [(box, any(_is_mark(*each, box) for each in self._small)) for box in frames]
        return ticks if any(is_marked for _, is_marked in ticks) else []

    def strokes(self) -> Iterator[Box]:
        """Every level or upright line, including the sides of boxes and the parts of a grid."""
        yield from self.rules
        yield from (box for _, box in self.pictures if _is_thin(box))  # As dvips draws a line.
        for path, matrix in self._shapes[:_MOST_PATHS]:
            for bounds in straight_strokes(path, matrix, is_outlined=_mode(path)[1]):
                if _is_thin(box := self._from_top(*bounds)):
                    yield box

    def is_layer(self, owner: int) -> bool:
        """Whether a text object only says what something else on the page looks like."""
        return owner in self._unpainted

    def hides(self, owner: int, box: Box) -> bool:
        """Whether a word of a text object leaves no mark. A scan's invisible layer stands."""
        if owner in self._unpainted:
            return self.has_painted_text and not any(meets(box, at) for _, at in self.pictures)
        return owner in self._doubtful and self._is_unmarked(box)

    def _is_unmarked(self, box: Box) -> bool:
        scale = _RENDERED_SIDE / max(self._page.get_size())
        inset = (box[3] - box[1]) / 5  # A word's box reaches into the lines above and below.
        left, top, right, bottom = (
            max(0, round(edge * scale)) for edge in (box[0], box[1] + inset, box[2], box[3] - inset)
        )
        return not self._difference[top : bottom + 1, left : right + 1].any()

    def _sort(self, texts: list[tuple[Any, Box]], covers: list[tuple[int, Box]]) -> None:
        counts = np.array([count for count, _ in covers], dtype=int)
        left, top, right, bottom = np.array([box for _, box in covers]).reshape(-1, 4).T
        for index, (item, box) in enumerate(texts):
            if raw.FPDFTextObj_GetTextRenderMode(item) in _UNPAINTED or _colour(item)[3] == 0:
                self._unpainted.add(address(item))
                continue
            middle = (box[1] + box[3]) / 2
            is_covered = len(covers) and np.any(
                (counts > index)
                & (left < box[2])
                & (right > box[0])
                & (top < middle)
                & (bottom > middle)
            )
            if is_covered or min(_colour(item)[:3]) >= 255 - _FAINTEST:
                self._doubtful[address(item)] = item, box
        self.has_painted_text = len(self._unpainted) < len(texts) / 2

    def _marks_of_doubtful(self) -> Any:
        """The pixels that change when those texts are taken away."""
        pictures = []
        for is_active in (False, True):
            for item, _ in self._doubtful.values():
                raw.FPDFPageObj_SetIsActive(item, is_active)
            scale = _RENDERED_SIDE / max(self._page.get_size())
            upright = -self._page.get_rotation() % 360
            with closing(self._page.render(scale, upright, grayscale=True)) as bitmap:
                pictures.append(bitmap.to_numpy().astype(np.int16))
        return np.abs(pictures[0] - pictures[1]) > _FAINTEST

    def _objects(
        self, holder: Any, matrix: pdfium.PdfMatrix, *, is_form: bool
    ) -> Iterator[tuple[Any, int, Box, pdfium.PdfMatrix]]:
        """In the order of painting. What is inside a group is measured in the group's units."""
        count = raw.FPDFFormObj_CountObjects if is_form else raw.FPDFPage_CountObjects
        fetch = raw.FPDFFormObj_GetObject if is_form else raw.FPDFPage_GetObject
        edges = [ctypes.c_float() for _ in range(4)]
        for index in range(count(holder)):
            item = fetch(holder, index)
            kind = raw.FPDFPageObj_GetType(item)
            if kind == raw.FPDF_PAGEOBJ_FORM:
                own = raw.FS_MATRIX()
                raw.FPDFPageObj_GetMatrix(item, own)
                inner = pdfium.PdfMatrix.from_raw(own).multiply(matrix)
                yield from self._objects(item, inner, is_form=True)
            elif raw.FPDFPageObj_GetBounds(item, *edges):
                bounds = [edge.value for edge in edges]
                box = self._from_top(*(matrix.on_rect(*bounds) if is_form else bounds))
                yield item, kind, box, matrix

    def _from_top(self, left: float, bottom: float, right: float, top: float) -> Box:
        return left - self._left, self._top - top, right - self._left, self._top - bottom


def address(item: Any) -> int:
    return ctypes.addressof(item.contents) if item else 0


def _colour(item: Any) -> list[int]:
    """Red, green, blue and opacity. Outlined text is visible whatever it is filled with."""
    parts = [ctypes.c_uint(part) for part in (0, 0, 0, 255)]
    if raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_FILL:
        raw.FPDFPageObj_GetFillColor(item, *parts)
    return [part.value for part in parts]


def _mode(path: Any) -> tuple[bool, bool]:
    """Whether it is filled, and whether it is outlined."""
    fill, stroke = ctypes.c_int(), ctypes.c_int()
    raw.FPDFPath_GetDrawMode(path, fill, stroke)
    return bool(fill.value), bool(stroke.value)


def _is_thin(box: Box) -> bool:
    return min(box[2] - box[0], box[3] - box[1]) <= _THICKEST_RULE


def _is_frame(path: Any, box: Box) -> bool:
    width, height = box[2] - box[0], box[3] - box[1]
    is_square = width > _SMALLEST_BOX and abs(width - height) < 1
    return is_square and raw.FPDFPath_CountSegments(path) == RECTANGLE_SEGMENTS and _mode(path)[1]


def _is_mark(path: Any, box: Box, frame: Box) -> bool:
    """Whether it lies in the frame, and is neither the frame itself nor its background."""
    margins = (box[0] - frame[0], box[1] - frame[1], frame[2] - box[2], frame[3] - box[3])
    is_backing = max(margins) < 2 and raw.FPDFPath_CountSegments(path) == RECTANGLE_SEGMENTS
    return min(margins) > -2 and not is_backing and min(box[2] - box[0], box[3] - box[1]) > 2.5

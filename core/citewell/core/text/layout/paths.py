"""The straight parts of a path that a PDF page draws."""

import ctypes
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import pypdfium2 as pdfium
from pypdfium2 import raw

from citewell.core.records.documents import Box

_MOST_SEGMENTS = 2_000  # A longer path is a curve on a chart or a coast on a map.
RECTANGLE_SEGMENTS = 5  # A move and four lines.
_ASKEW = 0.5  # In points.

Point = tuple[float, float]


def straight_strokes(path: Any, outer: pdfium.PdfMatrix, *, is_outlined: bool) -> Iterator[Box]:
    """The level and upright sides of an outlined path, or the separate pieces of a filled one.

    Each is given by its least and greatest x and y on the page. `outer` places the path's group.
    """
    count = raw.FPDFPath_CountSegments(path)
    if count > _MOST_SEGMENTS or (count <= RECTANGLE_SEGMENTS and not is_outlined):
        return
    for piece in _pieces(path, count, outer):
        if not is_outlined:
            yield _bounds(piece)
            continue
        for a, b in pairwise(piece):
            if min(abs(a[0] - b[0]), abs(a[1] - b[1])) < _ASKEW:
                yield _bounds([a, b])


def _pieces(path: Any, count: int, outer: pdfium.PdfMatrix) -> list[list[Point]]:
    """The runs of points that straight lines join."""
    own, x, y = raw.FS_MATRIX(), ctypes.c_float(), ctypes.c_float()
    raw.FPDFPageObj_GetMatrix(path, own)
    matrix = pdfium.PdfMatrix.from_raw(own).multiply(outer)
    pieces: list[list[Point]] = []
    for index in range(count):
        segment = raw.FPDFPath_GetPathSegment(path, index)
        raw.FPDFPathSegment_GetPoint(segment, x, y)
        if not pieces or raw.FPDFPathSegment_GetType(segment) != raw.FPDF_SEGMENT_LINETO:
            pieces.append([])
        pieces[-1].append(matrix.on_point(x.value, y.value))
    return [piece for piece in pieces if len(piece) > 1]


def _bounds(points: list[Point]) -> Box:
    xs, ys = zip(*points, strict=True)
    return min(xs), min(ys), max(xs), max(ys)

"""Finding the lines in a picture, with PP-OCR's detector.

The model marks a thin core along each line (Liao et al., 2020, arXiv:1911.08947). Each patch of
marks is fitted with a rectangle, which is then widened to take in the letters.
"""

import cmath
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray
from PIL import Image

Corners = tuple[complex, ...]  # Clockwise from the top left, as x + iy.
Run = tuple[int, int, int]  # A row, and the columns at which its marks start and have ended.

_LONGEST_SIDE = 1_280  # Finding a line takes fewer pixels than reading it.
_SHORTEST_SIDE, _GRID = 736, 32
# The model's own settings.
_MARK, _LEAST_MEAN, _WIDENING, _THINNEST = 0.3, 0.5, 1.6, 3
_ELONGATED = 0.8  # A rounder patch, such as one digit's, has no direction of its own.
_MOST_LINES = 1_000


class Detector:
    def __init__(self, session: Any) -> None:
        self._session = session

    def lines(self, image: Image.Image) -> list[Corners]:
        """A small picture is enlarged, since the model expects letters of some size."""
        scale = min(_LONGEST_SIDE / max(image.size), max(_SHORTEST_SIDE / min(image.size), 1))
        width, height = (max(round(side * scale / _GRID), 1) * _GRID for side in image.size)
        pixels = np.asarray(image.resize((width, height), Image.Resampling.BILINEAR), np.float32)
        inputs = pixels.transpose(2, 0, 1)[None, ::-1] / 127.5 - 1  # Blue comes first.
        chances = self._session.run(None, {"x": inputs})[0][0, 0]

        def placed(at: complex) -> complex:
            x, y = min(max(at.real / width, 0), 1), min(max(at.imag / height, 0), 1)
            return complex(x * image.width, y * image.height)

        return [tuple(map(placed, corners)) for corners in rectangles(chances)[:_MOST_LINES]]


def rectangles(chances: NDArray[np.float32]) -> list[Corners]:
    """From each pixel's chance of being in a line's core."""
    marks = chances > _MARK
    marks[1:] |= marks[:-1]  # To close hairline breaks.
    marks[:, 1:] |= marks[:, :-1]
    return list(filter(None, (_rectangle(patch, chances) for patch in _patches(marks))))


def _patches(marks: NDArray[np.bool_]) -> Iterator[list[Run]]:
    """Runs that touch, even by a corner, are of one patch."""
    patch_of: dict[Run, list[Run]] = {}
    above: list[Run] = []
    for row, changes in enumerate(np.diff(marks, prepend=False, append=False)):
        runs = [(row, start, end) for start, end in np.flatnonzero(changes).reshape(-1, 2).tolist()]
        for run in runs:
            patch_of[run] = [run]
            for other in (each for each in above if each[1] <= run[2] and run[1] <= each[2]):
                small, large = sorted((patch_of[run], patch_of[other]), key=len)
                if small is not large:
                    large += small
                    patch_of.update(dict.fromkeys(small, large))
        above = runs
    return iter({id(patch): patch for patch in patch_of.values()}.values())


def _rectangle(patch: list[Run], chances: NDArray[np.float32]) -> Corners | None:
    points = np.concatenate([np.arange(start, end) + 1j * row for row, start, end in patch])
    # Squaring doubles each angle, so that the two ends of a line pull the same way.
    squares = (points - points.mean()) ** 2
    is_elongated = abs(squares.sum()) > _ELONGATED * np.abs(squares).sum()
    along = cmath.exp(1j * cmath.phase(squares.sum() ** 2) / 4) if is_elongated else 1
    upright = points / along
    left, right = upright.real.min().item(), upright.real.max().item()
    top, bottom = upright.imag.min().item(), upright.imag.max().item()
    width, height = right - left, bottom - top
    mean = chances[points.imag.astype(int), points.real.astype(int)].mean()
    if min(width, height) < _THINNEST or mean < _LEAST_MEAN:
        return None
    more = _WIDENING * width * height / (2 * (width + height))
    left, top, right, bottom = left - more, top - more, right + more, bottom + more
    corners = (left, top), (right, top), (right, bottom), (left, bottom)
    return tuple(complex(*corner) * along for corner in corners)

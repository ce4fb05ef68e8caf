"""The lines that are drawn on a scan: those that strike out words, and those that rule tables."""

import math
from collections.abc import Iterable, Iterator
from functools import reduce
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageChops, ImageStat

from citewell.core.records.documents import Box
from citewell.core.text.layout.rules import joined_spans

Ink = NDArray[np.bool_]  # [rows, columns]
Span = tuple[float, float]

# Chosen on lines of real pages drawn as poor scans, and on figures struck out in many fonts.
_HEIGHT = 40  # In pixels. A line's picture is scaled to this, and the next few are in its units.
_SHORTEST_STRIKE = 27  # About two digits, and longer than any letter's own bar.
_LONG_STRIKE = 45  # Letters that run together in a blurred scan don't make so long a line.
_WORD_GAP, _LETTER = 5, 10
_MARGIN, _CLEARANCE = 8, 2
_SMALLEST_LINE = 22  # In its own pixels. Smaller letters blur into strokes.
# A line drawn by hand isn't level.
_SLOPES = (0.0, 0.02, -0.02, 0.05, -0.05, 0.09, -0.09, 0.14, -0.14, 0.2, -0.2)
_LEAST_CROSSED = 0.18  # Of a strike's length: this much has letters above it, and as much below.
_LEAST_BARE = 0.1  # And this much runs between letters, where it is the only ink.
_SHORTEST_RULE = 1 / 50  # Of a page's longer side: more than the height of a line of text.
_RULE_CONTRAST = 40  # Of 255 shades.
_SAMPLED_COLUMNS, _SAMPLED_EDGES = 4, 50_000  # Every fourth column, and no more edges than this.


def struck_spans(line: Image.Image) -> list[Span]:
    """Find the struck-out words in the picture of a line, as shares of its length."""
    if line.height < _SMALLEST_LINE:
        return []
    width = max(1, round(_HEIGHT * line.width / line.height))
    ink = _ink(line.resize((width, _HEIGHT), Image.Resampling.BILINEAR))
    letters, struck = ink.copy(), np.zeros(width, bool)
    for rows, columns in _strokes(ink):
        if (stroke := _strike(ink, rows, columns)) is not None:
            start, end = columns[0], columns[-1]
            if end - start > _LONG_STRIKE:
                start, end = _followed(ink, rows[0], start, -1), _followed(ink, rows[-1], end, 1)
            struck[start : end + 1] = True
            letters[:, columns] &= ~stroke
    if not struck.any():
        return []
    is_blank = np.asarray(~letters[_HEIGHT // 6 : -_HEIGHT // 6].any(axis=0))
    spaces = [run[1:] for run in _runs(is_blank[None], _WORD_GAP)] + [(0, 0), (width, width)]
    spans = (_whole_words(start, end, spaces) for _, start, end in _runs(struck[None], 1))
    return [(start / width, end / width) for start, end in joined_spans(filter(None, spans), 0)]


def exact_skew(page: Image.Image, rough: float) -> float:
    """The angle near `rough` along which the page's edges line up best, in radians.

    Short lines of text give it only to half a degree, over which a long rule drifts by a row.
    """
    shades = np.asarray(page.convert("L"), np.int16)[:, ::_SAMPLED_COLUMNS]
    y, x = np.nonzero(np.abs(np.diff(shades, axis=0)) > _RULE_CONTRAST)
    if not len(y):
        return rough
    step = 1 + len(y) // _SAMPLED_EDGES
    y, x = y[::step], x[::step] * _SAMPLED_COLUMNS

    def sharpness(angle: float) -> int:
        heights = np.rint(y - math.tan(angle) * x).astype(int)
        return int((np.bincount(heights - heights.min()) ** 2).sum())

    return max(
        (rough + math.radians(tenths / 10) for tenths in sorted(range(-10, 11), key=abs)),
        key=sharpness,
    )


def rule_strokes(page: Image.Image, texts: Iterable[Box]) -> Iterator[Box]:
    """The long straight strokes on an upright page, in pixels, other than those of its `texts`."""
    shades = np.asarray(page.convert("L"), np.int16)
    is_free = np.ones(shades.shape, bool)
    for box in texts:
        left, top, right, bottom = (max(round(edge), 0) for edge in box)
        is_free[top:bottom, left:right] = False
    shortest, reach = round(_SHORTEST_RULE * max(page.size)), max(3, max(page.size) // 400)
    for is_level, grid, free in ((True, shades, is_free), (False, shades.T, is_free.T)):
        # Darker than both sides, so that a shaded band or a picture is no rule.
        sides = np.minimum(np.roll(grid, reach, axis=0), np.roll(grid, -reach, axis=0))
        ridge = (sides - grid > _RULE_CONTRAST) & free
        for at, start, end in _runs(ridge | np.roll(ridge, 1, axis=0), shortest):
            yield (start, at, end, at) if is_level else (at, start, at, end)


def _ink(line: Image.Image) -> Ink:
    """Mark the inked pixels. The darkest channel is used, so that a red or blue pen shows too."""
    darkest = reduce(ImageChops.darker, line.convert("RGB").split())
    contrast = np.abs(np.asarray(darkest, np.int16) - ImageStat.Stat(darkest).median[0])
    ink: Ink = contrast > 0.4 * contrast.max()
    return ink


def _runs(ink: Ink, shortest: int) -> list[tuple[int, int, int]]:
    """Each long enough run of ink along a row, as the row, its start and its end."""
    rows, edges = np.nonzero(np.diff(ink, prepend=False, append=False))
    runs = np.stack((rows[::2], edges[::2], edges[1::2]), axis=1)
    return list(map(tuple, runs[runs[:, 2] - runs[:, 1] >= shortest].tolist()))


def _strokes(ink: Ink) -> Iterator[tuple[NDArray[np.int_], NDArray[np.int_]]]:
    """The rows and columns of each long unbroken stroke, clear of the picture's top and bottom.

    Each column is held as the bits of one number, so that every slope is tried at once.
    """
    band = ink[_MARGIN:-_MARGIN].copy()
    band[0] = False  # A slope wraps around the band, and a stroke mustn't.
    rows, columns = np.arange(len(band)), np.arange(ink.shape[1])
    bits = (1 << rows) @ band
    drifts = np.rint(np.outer(_SLOPES, columns)).astype(int) % len(band)  # [slopes, columns]
    sheared = ((bits | bits << len(band)) >> drifts) & (2 ** len(band) - 1)
    unbroken = sheared
    for step in (1, 2, 4, 8, _SHORTEST_STRIKE - 16):
        unbroken = unbroken[:, :-step] & unbroken[:, step:]
    for slope in np.flatnonzero(unbroken.any(axis=1)):
        for row, start, end in _runs((sheared[slope] >> rows[:, None]) & 1 > 0, _SHORTEST_STRIKE):
            yield (row + drifts[slope, start:end]) % len(band) + _MARGIN, columns[start:end]


def _followed(ink: Ink, row: int, column: int, step: int) -> int:
    """Follow a wavering stroke left or right from a point, and return its last column."""
    rows = {row}
    while rows and 0 <= column + step < ink.shape[1]:
        column += step
        near = {at + change for at in rows for change in (-1, 0, 1)}
        rows = {at for at in near if abs(at - row) <= _CLEARANCE and ink[at, column]}
    return column - step * (not rows)


def _strike(ink: Ink, rows: NDArray[np.int_], columns: NDArray[np.int_]) -> Ink | None:
    """The stroke's own pixels, if it crosses letters. A dash or an underline doesn't."""
    heights, under = np.arange(_HEIGHT)[:, None], ink[:, columns]
    top = np.where(~under & (heights < rows), heights, -1).max(axis=0) + 1
    bottom = np.where(~under & (heights > rows), heights, _HEIGHT).min(axis=0)
    thickness = np.percentile(bottom - top, 20)
    inner = under & (abs(heights - _HEIGHT / 2) < 0.38 * _HEIGHT)
    reach = thickness / 2 + _CLEARANCE
    is_thin = bottom - top <= thickness + 1
    middle = np.interp(columns, columns[is_thin], ((top + bottom - 1) / 2)[is_thin])
    above = (inner & (heights < middle - reach)).any(axis=0)
    below = (inner & (heights > middle + reach)).any(axis=0)
    bare = ~above & ~below
    crosses = min(above.mean(), below.mean()) > _LEAST_CROSSED and thickness < _HEIGHT / 6
    gaps = sum(a != b for a, b in pairwise(bare.tolist()))
    if crosses and bare.mean() > _LEAST_BARE and gaps > 2:
        stroke: Ink = abs(heights - middle) <= reach
        return stroke
    return None


def _whole_words(start: int, end: int, spaces: list[tuple[int, int]]) -> Span | None:
    """Move a stroke's ends to the spaces beside them, since part of a figure is another figure.

    A short stroke that ends inside a word is only letters that have run together.
    """

    def space_near(place: int) -> tuple[int, int] | None:
        distances = {space: max(space[0] - place, place - space[1], 0) for space in spaces}
        nearest = min(spaces, key=lambda space: distances[space] - (space[1] - space[0]) / 2)
        return nearest if distances[nearest] <= _LETTER else None

    before, after = space_near(start), space_near(end)
    if before == after is not None or (not (before and after) and end - start <= _LONG_STRIKE):
        return None
    # A stroke that fades or wavers is lost before its word ends.
    before = before or max((s for s in spaces if start - _LONG_STRIKE < s[1] < start), default=None)
    after = after or min((s for s in spaces if end < s[0] < end + _LONG_STRIKE), default=None)
    # The stroke's own ends go too, or they would be read as dashes.
    first = min(max(start - 1, before[0]), before[1]) if before else start
    return first, max(min(end + 1, after[1]), after[0]) if after else end

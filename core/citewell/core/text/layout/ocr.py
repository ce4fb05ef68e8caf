"""A picture of a page as a sheet: set upright, read, and kept so that an import can resume."""

import cmath
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from statistics import median

import msgspec
from PIL import Image

from citewell.core.system.paths import replacing
from citewell.core.text.layout.charts import with_charts_read
from citewell.core.text.layout.fragments import (
    LEAST_SLANT,
    Fragment,
    Sheet,
    lines_of,
    turned,
    union,
)
from citewell.core.text.layout.grids import in_cells
from citewell.core.text.layout.recognition import OcrLine, ocr_lines
from citewell.core.text.layout.rules import Ruling
from citewell.core.text.layout.scan_ink import exact_skew, rule_strokes
from citewell.core.text.parts import Omissions, Page

STAGE = "Reading by OCR"
LONGEST_SIDE = 2_000  # In pixels: about 180 to the inch on a letter or A4 page.

_BLANK_CONTRAST = 24
LEAST_SCORE = 0.6
_UPRIGHT_SCORE = 0.9
# The detector pads each line by this share of its box's height, enough to close a narrow gutter.
_PADDING = complex(0.5, 0.25)
_RULE_SLACK = 0.25  # In ems, as for a PDF's rules beside type of ten points.


def recognised(page: Page, render: Callable[[], Image.Image], checkpoint: Path | None) -> Sheet:
    """Read the page that `render` draws, unless an earlier run left the result in `checkpoint`."""
    page = replace(page, ocr=True)
    saved = checkpoint and checkpoint / f"page-{page.number}.json"
    if saved:
        with suppress(OSError, msgspec.DecodeError):
            return replace(msgspec.json.decode(saved.read_bytes(), type=Sheet), page=page)
    image = render()
    if _is_blank(image):
        return Sheet(page, image.height, ())
    sheet = _read(page, image)
    if saved:
        with suppress(OSError):  # With a full disk the scan still reads; it only can't resume.
            saved.parent.mkdir(parents=True, exist_ok=True)
            with replacing(saved, private=True) as scratch:
                scratch.write_bytes(msgspec.json.encode(sheet))
    return sheet


def _is_blank(image: Image.Image) -> bool:
    shades = [shade for shade, count in enumerate(image.convert("L").histogram()) if count]
    return shades[-1] - shades[0] < _BLANK_CONTRAST or min(image.size) < 8


def _read(page: Page, image: Image.Image) -> Sheet:
    quarters, readings = _upright_readings(image)
    omissions = Omissions("struck-out text" for each in readings if each.had_strike)
    image = image.rotate(-90 * quarters, expand=True)
    readings = [each for each in readings if each.score >= LEAST_SCORE and each.text]
    if not readings:
        return Sheet(page, image.height, (), omissions=tuple(omissions))
    skew = exact_skew(image, _rough_skew(readings))
    level, slanted = [], {}
    for reading in readings:
        fragment = _fragment(reading, skew, image.size, quarters)
        if abs(cmath.phase(reading.along) - skew) > LEAST_SLANT:
            slanted[fragment.text] = fragment
        else:
            level.append(fragment)
    ordered = enumerate(fragment for line in lines_of(level) for fragment in line)
    fragments = [replace(each, order=order) for order, each in ordered]
    fragments = _with_drawing(fragments, image, skew, omissions)
    asides, left_out = tuple(slanted.values()), tuple(omissions)
    return Sheet(
        page, image.height, tuple(fragments), asides, width=image.width, omissions=left_out
    )


def _rough_skew(readings: list[OcrLine]) -> float:
    """Estimate the angle of the page's lines.

    Nearly level ones are preferred, since a tiled watermark may outnumber them.
    """
    level = [each for each in readings if abs(cmath.phase(each.along)) < LEAST_SLANT]
    if len({each.text for each in level}) >= len({each.text for each in readings}) / 3:
        readings = level
    longest = sorted(readings, key=lambda each: -abs(each.along))[: len(readings) // 2 + 1]
    return median(cmath.phase(each.along) for each in longest)


def _fragment(reading: OcrLine, skew: float, size: tuple[int, int], quarters: int) -> Fragment:
    """Make a line's fragment, with edges on the straightened page and a box on the original."""
    pivot = complex(*size) / 2
    centre = (sum(reading.corners) / 4 - pivot) * cmath.rect(1, -skew) + pivot
    half = (complex(abs(reading.along), reading.height) - reading.height * _PADDING) / 2
    first, last = centre - half, centre + half
    box = union((at.real / size[0], at.imag / size[1]) * 2 for at in reading.corners)
    shown = turned(box, -quarters)
    return Fragment(reading.text, first.real, first.imag, last.real, last.imag, shown, 0)


def _with_drawing(
    fragments: list[Fragment], image: Image.Image, skew: float, omissions: Omissions
) -> list[Fragment]:
    """Find the lines drawn on a scan, and use them to read its charts and ruled tables."""
    straight = image.convert("L").rotate(
        math.degrees(skew), Image.Resampling.BILINEAR, fillcolor=255
    )
    slack = _RULE_SLACK * median(each.size for each in fragments)
    ruling = Ruling.of(rule_strokes(straight, [each.edges for each in fragments]), slack)
    return in_cells(with_charts_read(fragments, ruling, (), omissions), ruling, (), slack)


def _upright_readings(image: Image.Image) -> tuple[int, list[OcrLine]]:
    """Scans come sideways and upside down. Turn the page until it reads well, or keep the best."""
    first = ocr_lines(image)
    tall = sum(each.height - abs(each.along) for each in first) > 0
    tried = {} if tall else {0: first}
    for quarters in (3, 1) if tall else (2,):
        if any(_score(readings) >= _UPRIGHT_SCORE for readings in tried.values()) or not first:
            break
        tried[quarters] = ocr_lines(image.rotate(-90 * quarters, expand=True))
    return max(tried.items(), key=lambda attempt: _score(attempt[1]))


def _score(readings: list[OcrLine]) -> float:
    lengths = sum(abs(each.along) for each in readings)
    return sum(each.score * abs(each.along) for each in readings) / max(lengths, 1)

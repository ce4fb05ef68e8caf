"""A picture of a page as a sheet: set upright, read, and kept so that an import can resume."""

import cmath
import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import astuple, replace
from pathlib import Path
from statistics import median

from PIL import Image

from citewell.core.system.paths import replacing
from citewell.core.text.layout.fragments import Fragment, Sheet, lines_of, turned, union
from citewell.core.text.layout.recognition import Reading, readings_of
from citewell.core.text.parts import Page

STAGE = "Reading by OCR"
LONGEST_SIDE = 2_000  # In pixels: about 180 to the inch on a letter or A4 page.

_BLANK_CONTRAST = 24
_LEAST_SCORE = 0.6
_UPRIGHT_SCORE = 0.9
# The detector pads each line by this share of its box's height, enough to close a narrow gutter.
_PADDING = complex(0.5, 0.25)


def recognised(page: Page, render: Callable[[], Image.Image], checkpoint: Path | None) -> Sheet:
    """Read the page that `render` draws, unless an earlier run left the result in `checkpoint`."""
    page = replace(page, ocr=True)
    saved = checkpoint and checkpoint / f"page-{page.number}.json"
    if saved:
        with suppress(OSError, ValueError, TypeError):
            height, rows = json.loads(saved.read_bytes())
            fragments = (Fragment(*row) for row in rows)
            return Sheet(page, height, tuple(replace(f, box=union([f.box])) for f in fragments))
    image = render()
    if _is_blank(image):
        return Sheet(page, image.height, ())
    sheet = _read(page, image)
    if saved:
        with suppress(OSError):  # With a full disk the scan still reads; it only can't resume.
            saved.parent.mkdir(parents=True, exist_ok=True)
            with replacing(saved, private=True) as scratch:
                scratch.write_text(json.dumps([sheet.height, list(map(astuple, sheet.fragments))]))
    return sheet


def _is_blank(image: Image.Image) -> bool:
    shades = [shade for shade, count in enumerate(image.convert("L").histogram()) if count]
    return shades[-1] - shades[0] < _BLANK_CONTRAST or min(image.size) < 8


def _read(page: Page, image: Image.Image) -> Sheet:
    quarters, readings = _upright_readings(image)
    width, height = image.size[::-1] if quarters % 2 else image.size
    readings = [each for each in readings if each.score >= _LEAST_SCORE and each.text]
    if not readings:
        return Sheet(page, height, ())
    longest = sorted(readings, key=lambda each: -abs(each.along))[: len(readings) // 2 + 1]
    unskew = cmath.rect(1, -median(cmath.phase(each.along) for each in longest))
    fragments = []
    for reading in readings:
        centre = sum(reading.corners) / 4 * unskew
        half = (complex(abs(reading.along), reading.height) - reading.height * _PADDING) / 2
        first, last = centre - half, centre + half
        box = union((at.real / width, at.imag / height) * 2 for at in reading.corners)
        shown = turned(box, -quarters)
        fragments.append(
            Fragment(reading.text, first.real, first.imag, last.real, last.imag, shown, 0)
        )
    ordered = enumerate(fragment for line in lines_of(fragments) for fragment in line)
    return Sheet(page, height, tuple(replace(each, order=order) for order, each in ordered))


def _upright_readings(image: Image.Image) -> tuple[int, list[Reading]]:
    """Scans come sideways and upside down. Turn the page until it reads well, or keep the best."""
    first = readings_of(image)
    tall = sum(each.height - abs(each.along) for each in first) > 0
    tried = {} if tall else {0: first}
    for quarters in (3, 1) if tall else (2,):
        if any(_score(readings) >= _UPRIGHT_SCORE for readings in tried.values()) or not first:
            break
        tried[quarters] = readings_of(image.rotate(-90 * quarters, expand=True))
    return max(tried.items(), key=lambda attempt: _score(attempt[1]))


def _score(readings: list[Reading]) -> float:
    lengths = sum(abs(each.along) for each in readings)
    return sum(each.score * abs(each.along) for each in readings) / max(lengths, 1)

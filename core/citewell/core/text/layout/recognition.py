"""The lines of text in a picture, found with the models that come inside the rapidocr package."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from citewell.core.system.native import cores

if TYPE_CHECKING:
    from citewell.core.text.layout.recogniser import Recogniser

_DETECTOR, _RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
_DETECTED_SIDE = 1_280  # Finding a line takes fewer pixels than reading it.
_NARROWEST_GUTTER = 0.7  # As a share of a line's box's height.


@dataclass(frozen=True, slots=True)
class Reading:
    text: str
    score: float
    corners: tuple[complex, ...]  # Clockwise from the top left, as x + iy.

    @property
    def along(self) -> complex:
        return self.corners[1] - self.corners[0]

    @property
    def height(self) -> float:
        return abs(self.corners[3] - self.corners[0])


def readings_of(picture: Image.Image) -> list[Reading]:
    """A line for each core is faster than every core on a padded batch."""
    image, (detector, recogniser) = picture.convert("RGB"), _engines()
    sketch = image.copy()
    sketch.thumbnail((_DETECTED_SIDE, _DETECTED_SIDE), Image.Resampling.BILINEAR)
    boxes = getattr(detector(sketch), "boxes", None)
    across, down = image.width / sketch.width, image.height / sketch.height

    def read(box: Any) -> list[Reading]:
        line = Reading("", 0.0, tuple(complex(x * across, y * down) for x, y in box))
        pieces = _parted(image, line)
        return [Reading(*recogniser.read(_cut_out(image, each)), each.corners) for each in pieces]

    with ThreadPoolExecutor(cores()) as threads:
        lines = threads.map(read, () if boxes is None else boxes.tolist())
        return [piece for line in lines for piece in line if piece.text]


def _parted(image: Image.Image, line: Reading) -> Iterator[Reading]:
    """The detector runs across a narrow gutter, so each side of one is read by itself."""
    top_left, top_right, bottom_right, bottom_left = line.corners
    edges = [0.0, *(edge for gutter in _gutters(_cut_out(image, line)) for edge in gutter), 1.0]
    for start, end in list(pairwise(edges))[::2]:
        top = [top_left + share * (top_right - top_left) for share in (start, end)]
        bottom = [bottom_left + share * (bottom_right - bottom_left) for share in (end, start)]
        yield replace(line, corners=(*top, *bottom))


def _cut_out(image: Image.Image, line: Reading) -> Image.Image:
    size = max(1, round(abs(line.along))), max(1, round(line.height))
    quad = [part for at in (0, 3, 2, 1) for part in (line.corners[at].real, line.corners[at].imag)]
    return image.transform(size, Image.Transform.QUAD, quad, Image.Resampling.BICUBIC)


def _gutters(strip: Image.Image) -> list[tuple[float, float]]:
    """The wide stretches with no ink, less a line's usual padding, as shares of its length."""
    width, height = strip.size
    shades = np.asarray(strip.convert("L"), dtype=int)[height // 5 : height - height // 5]
    contrast = np.abs(shades - np.median(shades)).max(axis=0)
    ink = "".join(np.where(contrast > contrast.max() / 3, "#", " "))
    blanks = re.finditer(f"(?<=#) {{{round(_NARROWEST_GUTTER * height)},}}(?=#)", ink)
    padding = height / 4
    return [((gap.start() + padding) / width, (gap.end() - padding) / width) for gap in blanks]


@cache
def _engines() -> tuple[Any, "Recogniser"]:
    # ONNX Runtime reports on its use to Microsoft, unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR  # Slow to import, and most PDFs never need it.

    from citewell.core.text.layout.recogniser import Recogniser

    models = files("rapidocr") / "models"
    settings = {
        "Det.model_path": str(models / _DETECTOR),  # So that it has nothing to download.
        "EngineConfig.onnxruntime.intra_op_num_threads": cores(),
        "Global.use_cls": False,
        "Global.use_rec": False,
        "Global.log_level": "error",
    }
    return RapidOCR(params=settings), Recogniser((models / _RECOGNISER).read_bytes())

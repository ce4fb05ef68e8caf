"""The lines of text in a picture, found with the models that come inside the rapidocr package."""

import os
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from importlib.resources import files
from itertools import pairwise
from typing import Any

import numpy as np
from PIL import Image

from citewell.core.text.scripts import tidy

_MODELS = {"Det": "PP-OCRv6_det_small.onnx", "Rec": "PP-OCRv6_rec_small.onnx"}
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
    image = picture.convert("RGB")
    found = _engine()(image, use_det=True)
    if not getattr(found, "txts", None):
        return []
    lines = (
        Reading(tidy(text), float(score), tuple(complex(x, y) for x, y in corners))
        for text, score, corners in zip(found.txts, found.scores, found.boxes, strict=True)
    )
    return [piece for line in lines for piece in _parted(image, line)]


def _parted(image: Image.Image, line: Reading) -> Iterator[Reading]:
    """The detector runs across a narrow gutter, so read each side of one again by itself."""
    gutters = _gutters(_cut_out(image, line))
    if not gutters:
        yield line
        return
    top_left, top_right, bottom_right, bottom_left = line.corners
    edges = [0.0, *(edge for gutter in gutters for edge in gutter), 1.0]
    for start, end in list(pairwise(edges))[::2]:
        top = [top_left + share * (top_right - top_left) for share in (start, end)]
        bottom = [bottom_left + share * (bottom_right - bottom_left) for share in (end, start)]
        piece = replace(line, corners=(*top, *bottom))
        found = _engine()(_cut_out(image, piece), use_det=False)
        yield replace(piece, text=tidy(found.txts[0]), score=float(found.scores[0]))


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
def _engine() -> Any:
    # ONNX Runtime reports on its use to Microsoft, unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    from rapidocr import RapidOCR  # Slow to import, and most PDFs never need it.

    # Given each model's path, rapidocr has nothing to look up or download.
    paths = {
        f"{stage}.model_path": str(files("rapidocr") / "models" / name)
        for stage, name in _MODELS.items()
    }
    settings = {"Global.use_cls": False, "Global.text_score": 0.0, "Global.log_level": "error"}
    return RapidOCR(params=paths | settings)

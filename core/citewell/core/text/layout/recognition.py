"""The lines of text in a picture, found with the models that come inside the rapidocr package."""

import os
import re
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from functools import cache
from importlib import metadata
from itertools import pairwise
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from PIL import Image

from citewell.core.system.native import cores
from citewell.core.text.layout.detector import Corners, Detector
from citewell.core.text.layout.scan_ink import struck_spans

if TYPE_CHECKING:
    from citewell.core.text.layout.recogniser import Recogniser

_DETECTOR, _RECOGNISER = "PP-OCRv6_det_small.onnx", "PP-OCRv6_rec_small.onnx"
_NARROWEST_GUTTER = 0.7  # As a share of a line's box's height.
_THINNEST_LINE = 8  # In pixels. No smaller type is legible.


@dataclass(frozen=True, slots=True)
class OcrLine:
    """A line of text that OCR found, with the mean probability of its characters."""

    text: str
    score: float
    corners: Corners
    had_strike: bool = False  # Words that were struck out have been left out of its text.

    @property
    def along(self) -> complex:
        return self.corners[1] - self.corners[0]

    @property
    def height(self) -> float:
        return abs(self.corners[3] - self.corners[0])


def ocr_lines(picture: Image.Image) -> list[OcrLine]:
    """A line for each core is faster than every core on a padded batch."""
    image, (detector, recogniser) = picture.convert("RGB"), _engines()

    def read(corners: Corners) -> list[OcrLine]:
        pieces = _parted(image, OcrLine("", 0.0, corners))
        return [
            _read_around_strikes(recogniser, _cut_out(image, each), each.corners) for each in pieces
        ]

    with ThreadPoolExecutor(cores()) as threads:
        lines = threads.map(read, detector.lines(image))
        return [piece for line in lines for piece in line if piece.text or piece.had_strike]


def line_reading(line: Image.Image) -> tuple[str, float]:
    """The text in the picture of one line, and the mean probability of its characters."""
    if min(line.size) < _THINNEST_LINE:
        return "", 0.0
    return _engines()[1].read(line.convert("RGB"))


def _read_around_strikes(recogniser: "Recogniser", line: Image.Image, corners: Corners) -> OcrLine:
    """Read each stretch that isn't struck out. The model itself reads straight through a strike."""
    spans = struck_spans(line)
    if not spans:
        return OcrLine(*recogniser.read(line), corners)
    edges = [0, *(round(share * line.width) for span in spans for share in span), line.width]
    stretches = (
        line.crop((start, 0, end, line.height))
        for start, end in list(pairwise(edges))[::2]
        if end - start > 0.7 * line.height
    )
    read = [each for each in map(recogniser.read, stretches) if each[0]]
    score = min((score for _, score in read), default=1.0)
    return OcrLine(" ".join(text for text, _ in read), score, corners, had_strike=True)


def _parted(image: Image.Image, line: OcrLine) -> Iterator[OcrLine]:
    """The detector runs across a narrow gutter, so each side of one is read by itself."""
    top_left, top_right, bottom_right, bottom_left = line.corners
    edges = [0.0, *(edge for gutter in _gutters(_cut_out(image, line)) for edge in gutter), 1.0]
    for start, end in list(pairwise(edges))[::2]:
        top = [top_left + share * (top_right - top_left) for share in (start, end)]
        bottom = [bottom_left + share * (bottom_right - bottom_left) for share in (end, start)]
        yield replace(line, corners=(*top, *bottom))


def _cut_out(image: Image.Image, line: OcrLine) -> Image.Image:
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
def _engines() -> tuple[Detector, "Recogniser"]:
    """rapidocr's own code is never imported, so a packaged build needs no OpenCV."""
    from citewell.core.text.layout.recogniser import Recogniser, quantised  # Most PDFs need none.

    models = Path(str(metadata.distribution("rapidocr").locate_file("rapidocr/models")))
    recogniser, characters = quantised((models / _RECOGNISER).read_bytes())
    detector = Detector(_session((models / _DETECTOR).read_bytes(), cores()))
    return detector, Recogniser(_session(recogniser, 1), characters)


def _session(model: bytes, threads: int) -> Any:
    # ONNX Runtime reports on its use to Microsoft, unless this is set before it is imported.
    os.environ["ORT_DISABLE_TELEMETRY"] = "1"
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = threads, 4
    options.enable_mem_pattern = False  # Nearly every picture has another size.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(model, options, providers=["CPUExecutionProvider"])

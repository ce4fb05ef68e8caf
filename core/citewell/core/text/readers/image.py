"""Photos and scans, by OCR. Each frame of a TIFF is a page."""

from collections.abc import Iterator
from functools import partial

from PIL import Image, ImageOps

from citewell.core.errors import UnreadableFileError
from citewell.core.text.layout import ocr
from citewell.core.text.layout.fragments import Sheet
from citewell.core.text.layout.pages import page_parts
from citewell.core.text.limits import IMAGE_PIXELS
from citewell.core.text.parts import Page, Part, Source, Step

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF")


def read(source: Source) -> Iterator[Part]:
    return page_parts(_sheets(source))


def _sheets(source: Source) -> Iterator[Sheet | Step]:
    Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below a phone's largest photos.
    with source.open() as stream, Image.open(stream, formats=_FORMATS) as image:
        total = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
        for number in range(1, total + 1):
            yield Step(ocr.STAGE, number, total)
            image.seek(number - 1)
            yield ocr.recognised(Page(number), partial(_as_shown, image), source.checkpoint)


def _as_shown(image: Image.Image) -> Image.Image:
    """The right way up, and on white where it is transparent."""
    if image.width * image.height > IMAGE_PIXELS:
        raise UnreadableFileError(
            f"This image is too large: the limit is {IMAGE_PIXELS // 10**6} megapixels. "
            "Save it at a smaller size."
        )
    shown = ImageOps.exif_transpose(image)
    if shown.mode.startswith("I;16"):
        shown = shown.convert("I").point(lambda shade: shade / 256)
    shown = shown.convert("RGBA")
    return Image.alpha_composite(Image.new("RGBA", shown.size, "white"), shown).convert("RGB")

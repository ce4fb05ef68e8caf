"""Opening a photo or a scan, to read it or to show it."""

from typing import BinaryIO

from PIL import Image, ImageOps

from citewell.core.errors import UnreadableFileError
from citewell.core.text.limits import IMAGE_PIXELS

_FORMATS = ("PNG", "JPEG", "TIFF", "BMP", "WEBP", "GIF")


def opened(stream: BinaryIO) -> Image.Image:
    Image.MAX_IMAGE_PIXELS = None  # Pillow's own limit is below a phone's largest photos.
    return Image.open(stream, formats=_FORMATS)


def pages(image: Image.Image) -> int:
    """Each frame of a TIFF is a page."""
    return getattr(image, "n_frames", 1) if image.format == "TIFF" else 1


def as_shown(image: Image.Image) -> Image.Image:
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

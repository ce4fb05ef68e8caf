"""Turning the pictures that a reader found in a file into their text."""

import io
from collections.abc import Iterable, Iterator
from contextlib import suppress

from citewell.core.text.parts import Block, Omissions, Part, Picture, Source, Title


def with_pictures_read(parts: Iterable[Part], source: Source) -> Iterator[Part]:
    """Replace each picture among the parts with its text, by OCR.

    A title opens another message or file, whose limits and repeats are counted afresh.
    """
    omissions, reader = Omissions(), None
    for part in parts:
        if isinstance(part, Block) and part.picture:
            # Most files have no picture, and OCR's libraries are slow to load.
            from citewell.core.text.picture_text import PictureReader

            reader = reader or PictureReader(source, omissions)
            yield from reader.parts(_cropped(part.picture), part.picture.shown)
        else:
            reader = None if isinstance(part, Title) else reader
            yield part
    yield omissions


def _cropped(picture: Picture) -> bytes:
    """Return a picture without what its author cropped away, which the file still holds."""
    from citewell.core.text import pictures
    from citewell.core.text.picture_text import MOST_PIXELS

    if not any(share > 0 for share in picture.crop):
        return picture.content
    left, top, right, bottom = (max(share, 0) for share in picture.crop)
    saved = io.BytesIO()
    with (
        suppress(OSError, ValueError, SyntaxError),
        pictures.opened(io.BytesIO(picture.content)) as image,
    ):
        if (width := image.width) * (height := image.height) <= MOST_PIXELS:
            box = left * width, top * height, (1 - right) * width, (1 - bottom) * height
            image.crop(box).convert("RGBA").save(saved, "PNG", compress_level=1)
    return saved.getvalue()

"""The text in the pictures that a document holds, such as a screenshot or a scanned letter."""

import hashlib
import io
from collections import OrderedDict
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from PIL import Image

from citewell.core.records.documents import Notice
from citewell.core.text import pictures
from citewell.core.text.layout import ocr
from citewell.core.text.layout.fragments import Sheet, text_of
from citewell.core.text.layout.pages import picture_blocks
from citewell.core.text.parts import Block, Omissions, Page, Source, Step
from citewell.core.text.scripts import length_in_words

# docs/formats.md states these limits. A picture of a page takes about as long as 60 pages of text.
MOST_PICTURES = 40
MOST_LABELS = 150  # Diagrams and screens are mostly labels, which cost much and answer little.
MOST_PIXELS = 50_000_000

# Logos and icons are under two inches long. Pixels decide where a format gives no size.
_LEAST_POINTS, _LEAST_PIXELS = 144, 250
_THINNEST_PIXELS = 16  # A border or a rule is too thin to hold a legible line.
_LONGEST_LABEL = 3  # In words. A picture that says no more, and has no figure, is a large logo.
_REMEMBERED = 256  # Enough for the banners under the signatures in a mailbox.

Size = tuple[float, float]

_sheets_by_digest = OrderedDict[str, Sheet]()


class PictureReader:
    """Reads one document's pictures by OCR, passing over logos, repeats and any past the limits.

    A picture that gives no text is recorded in `omissions`.
    """

    def __init__(self, source: Source, omissions: Omissions) -> None:
        self._checkpoint, self._omissions = source.checkpoint, omissions
        self._seen: set[str] = set()
        self._labels = 0
        self._has_stopped = False

    def parts(self, content: bytes, shown: Size | None = None) -> Iterator[Block | Step | Notice]:
        """Read a picture from its file's bytes. `shown` is its size on the page, in points."""
        try:
            with pictures.opened(io.BytesIO(content)) as image:
                pixels = image.size
        except (OSError, ValueError):
            self._omissions.add("pictures")
            return
        if self.may_hold_text(pixels, shown):
            for part in self.sheets(content, partial(_decoded, content), _sheets_by_digest):
                if isinstance(part, Sheet):
                    yield from (replace(block, lines=()) for block in picture_blocks(part))
                else:
                    yield part

    def may_hold_text(self, pixels: Size, shown: Size | None) -> bool:
        """Whether a picture's size makes it worth reading. If not, it is recorded as left out."""
        is_logo = max(shown) < _LEAST_POINTS if shown else max(pixels) < _LEAST_PIXELS
        if is_logo or min(pixels) < _THINNEST_PIXELS or pixels[0] * pixels[1] > MOST_PIXELS:
            self._omissions.add("pictures")
            return False
        return True

    def sheets(
        self,
        content: bytes,
        render: Callable[[], Image.Image],
        known: OrderedDict[str, Sheet] | None = None,
    ) -> Iterator[Sheet | Step | Notice]:
        """Yield at most one sheet, for the picture that `render` draws and `content` identifies.

        `known` keeps sheets for other documents, if `render` draws nothing but `content`.
        """
        digest = hashlib.sha256(content).hexdigest()[:32]
        if digest in self._seen:
            return
        if len(self._seen) >= MOST_PICTURES or self._labels >= MOST_LABELS:
            yield from self._stop()
            return
        self._seen.add(digest)
        yield Step(ocr.STAGE)
        sheet = self._recognised(digest, render, OrderedDict() if known is None else known)
        self._labels += sum(_is_label(each.text) for each in sheet.fragments)
        self._omissions.update(sheet.omissions)
        text = text_of(sheet.fragments)
        if _is_label(text) and not any(map(str.isdigit, text)):
            self._omissions.add("pictures")
        else:
            yield sheet

    def _recognised(
        self, digest: str, render: Callable[[], Image.Image], known: OrderedDict[str, Sheet]
    ) -> Sheet:
        if digest not in known:
            checkpoint = self._checkpoint and self._checkpoint / digest
            known[digest] = ocr.recognised(Page(1), render, checkpoint)
            if len(known) > _REMEMBERED:
                known.popitem(last=False)
        known.move_to_end(digest)
        return known[digest]

    def _stop(self) -> Iterator[Notice]:
        if not self._has_stopped:
            self._has_stopped = True
            yield Notice(
                f"Only the first {len(self._seen)} pictures were read: the limit is "
                f"{MOST_PICTURES} pictures or {MOST_LABELS} short labels in them. "
                "To read another, save it as an image and add that."
            )


def _decoded(content: bytes) -> Image.Image:
    """Decode a picture. A damaged one comes out blank, so that its document still reads."""
    try:
        with pictures.opened(io.BytesIO(content)) as image:
            image.draft("RGB", (ocr.LONGEST_SIDE // 2,) * 2)  # A JPEG decodes faster when smaller.
            return pictures.as_shown(image)
    except (OSError, ValueError, SyntaxError):
        return Image.new("RGB", (1, 1))


def _is_label(text: str) -> bool:
    words = len(text.split()) if text.isascii() else length_in_words(text)
    return words <= _LONGEST_LABEL

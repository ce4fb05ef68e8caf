"""Photos and scans, by OCR."""

from collections.abc import Iterator
from functools import partial

from citewell.core.text import pictures
from citewell.core.text.layout import ocr
from citewell.core.text.layout.fragments import Sheet
from citewell.core.text.layout.pages import page_parts
from citewell.core.text.parts import Page, Part, Source, Step


def read(source: Source) -> Iterator[Part]:
    return page_parts(_sheets(source))


def _sheets(source: Source) -> Iterator[Sheet | Step]:
    with source.open() as stream, pictures.opened(stream) as image:
        total = pictures.pages(image)
        for number in range(1, total + 1):
            yield Step(ocr.STAGE, number, total)
            image.seek(number - 1)
            yield ocr.recognised(Page(number), partial(pictures.as_shown, image), source.checkpoint)

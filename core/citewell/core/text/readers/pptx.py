"""PowerPoint: each slide is a page, followed by its speaker's notes."""

from collections.abc import Iterable, Iterator

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.autoshape import Shape
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape
from pptx.slide import Slide

from citewell.core.text.archive import open_archive
from citewell.core.text.parts import Block, Page, Part, Source, Step, heading
from citewell.core.text.scripts import tidy
from citewell.core.text.tables import table_blocks
from citewell.core.text.titles import declared_title

_ON_EVERY_SLIDE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.FOOTER, PP_PLACEHOLDER.DATE)


def read(source: Source) -> Iterator[Part]:
    with open_archive(source) as archive, source.open() as stream:
        yield declared_title(archive.optional_xml("docProps/core.xml").findtext("{*}title"))
        slides = Presentation(stream).slides
    for number, slide in enumerate(slides, start=1):
        yield Step("Reading", number, len(slides))
        yield Page(number, stands_alone=True)
        yield from _slide(slide)


def _slide(slide: Slide) -> Iterator[Block]:
    title = slide.shapes.title
    if title is not None and title.has_text_frame:
        yield heading(tidy(title.text), 1)
    yield from _shapes(shape for shape in slide.shapes if shape != title)
    if slide.has_notes_slide:
        yield from _shapes(slide.notes_slide.shapes)


def _shapes(shapes: Iterable[BaseShape]) -> Iterator[Block]:
    for shape in shapes:
        if shape.is_placeholder and shape.placeholder_format.type in _ON_EVERY_SLIDE:
            continue
        if isinstance(shape, GroupShape):
            yield from _shapes(shape.shapes)
        elif isinstance(shape, Shape):
            yield from (Block(tidy(each.text)) for each in shape.text_frame.paragraphs)
        elif isinstance(shape, GraphicFrame) and shape.has_table:
            rows = ([cell.text for cell in row.cells] for row in shape.table.rows)
            yield from table_blocks(rows, has_header=shape.table.first_row or None)

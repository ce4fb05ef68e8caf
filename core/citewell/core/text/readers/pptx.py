"""PowerPoint: each slide is a page, followed by its speaker's notes and its comments."""

from collections.abc import Iterator
from dataclasses import dataclass

from citewell.core.text.archive import (
    Archive,
    Element,
    attribute,
    children,
    is_true,
    link_id,
    local_name,
    open_archive,
)
from citewell.core.text.extras import Extras
from citewell.core.text.lists import BULLET
from citewell.core.text.numerals import numeral
from citewell.core.text.parts import Block, Omissions, Page, Part, Source, Step, comment, heading
from citewell.core.text.readers.drawing import diagram_blocks, linked_text, text_of
from citewell.core.text.readers.graphics import Graphics
from citewell.core.text.tables import table_blocks
from citewell.core.text.titles import declared_title

_TITLES = ("title", "ctrTitle")
_ON_EVERY_SLIDE = ("sldNum", "ftr", "dt", "hdr")
_BULLETS = ("{*}buNone", "{*}buChar", "{*}buBlip", "{*}buAutoNum")
_SERIES = {"alphaLc": "a", "alphaUc": "A", "romanLc": "i", "romanUc": "I"}


def read(source: Source) -> Iterator[Part]:
    omissions = Omissions()
    with open_archive(source) as archive:
        yield declared_title(archive.optional_xml("docProps/core.xml").findtext("{*}title"))
        main = archive.main_part()
        names = archive.links(main, "slide")
        slides = archive.xml(main).findall("{*}sldIdLst/{*}sldId")
        lists = (*archive.related(main, "commentAuthors"), *archive.related(main, "authors"))
        authors = {attribute(each, "id"): attribute(each, "name") for at in lists for each in at}
        for number, slide in enumerate(slides, start=1):
            yield Step("Reading", number, len(slides))
            yield Page(number, stands_alone=True)
            name = names[link_id(slide)]
            yield from _slide(archive, name, omissions)
            for part in archive.related(name, "comments"):
                for remark in part.iter("{*}cm", "{*}reply"):
                    bodies = (text_of(body, omissions) for body in remark.findall("{*}txBody"))
                    text = remark.findtext("{*}text") or "".join(bodies)
                    yield comment(authors.get(attribute(remark, "authorId"), ""), text)
    yield omissions


def _slide(archive: Archive, name: str, omissions: Omissions) -> Iterator[Block]:
    slide, extras = archive.xml(name), Extras(omissions)
    layouts = archive.links(name, "slideLayout").values()
    masters = [master for layout in layouts for master in archive.related(layout, "slideMaster")]
    shapes = _Shapes([*map(archive.xml, layouts), *masters], Graphics(archive, name, extras))
    yield from sorted(shapes.blocks(slide), key=lambda block: block.kind != "heading")
    yield from extras.take()
    yield from diagram_blocks(archive, name, omissions)
    for notes in archive.links(name, "notesSlide").values():
        spoken = _Shapes([], Graphics(archive, notes, extras))
        yield from extras.among(spoken.blocks(archive.xml(notes)))


@dataclass(frozen=True)
class _Shapes:
    templates: list[Element]  # The layout and the master, which say what has bullets.
    graphics: Graphics

    def blocks(self, parent: Element) -> Iterator[Block]:
        extras = self.graphics.extras
        for child in children(parent):
            role = attribute(child.find("*/{*}nvPr/{*}ph"), "type")
            if is_true(child.find("*/{*}cNvPr"), "hidden"):
                if text_of(child, extras.omissions):
                    extras.omissions.add("hidden text")
            elif local_name(child) == "tbl":
                is_marked = is_true(child.find("{*}tblPr"), "firstRow")
                extras.end_row(())
                rows = extras.by_row(self._grid(child))
                yield from table_blocks(rows, has_header=is_marked or None)
            elif local_name(child) != "sp":
                self.graphics.take(child)
                yield from self.blocks(child)
            elif role in _TITLES:
                yield heading(self._text(child).replace("\n", " "), 1)
            elif role not in _ON_EVERY_SLIDE:
                yield from self._paragraphs(child)
            elif role == "ftr" and text_of(child, extras.omissions):
                extras.omissions.add("footers")

    def _text(self, shape: Element) -> str:
        return linked_text(shape, self.graphics.extras, self.graphics.addresses)

    def _paragraphs(self, shape: Element) -> Iterator[Block]:
        styles = self._list_styles(shape)
        counts: dict[int, int] = {}
        for paragraph in shape.iterfind("{*}txBody/{*}p"):
            if not (text := self._text(paragraph)):
                continue
            level = int(attribute(paragraph.find("{*}pPr"), "lvl") or 0)
            inherited = (each for at in styles for each in at.findall(f"{{*}}lvl{level + 1}pPr"))
            owners = (*paragraph.findall("{*}pPr"), *inherited)
            bullet = next((each for at in owners for each in at.iterchildren(*_BULLETS)), None)
            count = counts.get(level, int(attribute(bullet, "startAt") or 1) - 1) + 1
            counts = {depth: n for depth, n in counts.items() if depth < level}
            if bullet is None or local_name(bullet) == "buNone":
                yield Block(text)
            elif local_name(bullet) == "buAutoNum":
                counts[level] = count
                scheme = attribute(bullet, "type")
                number = numeral(count, _SERIES.get(scheme[:7], "1"))
                yield Block(f"{_punctuated(number, scheme)} {text}")
            else:
                yield Block(f"{BULLET} {text}")

    def _list_styles(self, shape: Element) -> list[Element]:
        """Its own, then those of the placeholder that it fills, then the master's for body text."""
        styles = shape.findall("{*}txBody/{*}lstStyle")
        if (place := shape.find("*/{*}nvPr/{*}ph")) is None:
            return styles
        for template in self.templates[:1]:
            for other in template.iter("{*}sp"):
                if attribute(other.find("*/{*}nvPr/{*}ph"), "idx", "-") == attribute(place, "idx"):
                    styles += other.findall("{*}txBody/{*}lstStyle")
        return styles + [each for at in self.templates for each in at.iter("{*}bodyStyle")]

    def _grid(self, table: Element) -> Iterator[list[str]]:
        above: list[str] = []
        for row in table.iterfind("{*}tr"):
            above = [
                "".join(above[column : column + 1]) if is_true(cell, "vMerge") else self._text(cell)
                for column, cell in enumerate(row.iterfind("{*}tc"))
            ]
            yield above


def _punctuated(number: str, scheme: str) -> str:
    if scheme.endswith("ParenBoth"):
        return f"({number})"
    return f"{number})" if scheme.endswith("ParenR") else f"{number}."

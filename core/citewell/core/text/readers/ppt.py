"""PowerPoint 97 to 2003: each slide is a page, followed by its speaker's notes and its comments."""

import struct
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from citewell.core.errors import UnreadableFileError
from citewell.core.text.archive import LOCKED
from citewell.core.text.extras import Extras
from citewell.core.text.parts import Block, Omissions, Page, Part, Source, Step, comment, heading
from citewell.core.text.readers import compound, office_art
from citewell.core.text.readers.office_art import GROUP, SHAPE, Record, records
from citewell.core.text.readers.ppt_text import NUMBERING, TEXT_HEADER, Paragraph, paragraphs
from citewell.core.text.scripts import tidy, tidy_lines
from citewell.core.text.symbols import symbol_font
from citewell.core.text.tables import table_blocks

# The kinds of record are those of Microsoft's MS-PPT.
_SAVE, _LISTING, _LISTED, _SLIDE_SETTINGS, _STRING = 0x0FF5, 0x0FF0, 0x03F3, 0x03EF, 0x0FBA
_FONT, _LINK, _LINK_ID, _EXTENSION, _COMMENT = 0x0FB7, 0x0FD7, 0x0FD3, 0x138B, 0x2EE0
_TEXT_BOX, _OUTLINE_TEXT, _PLACEHOLDER, _OBJECT = 0xF00D, 0x0F9E, 0x0BC3, 0x0BC1
_FRAME, _FRAME_IN_GROUP, _IS_TABLE, _VISIBILITY = 0xF010, 0xF00F, 0x039F, 0x03BF
_SLIDES, _NOTES, _HIDDEN, _LOCKED_MARK = 0, 2, 0x20002, 0xF3D1C4DF
_ON_EVERY_SLIDE, _FOOTER = range(7, 11), 9
_OUTLINE_NUMBERING, _UNITS_A_POINT = 0x0FAE, 8
_SHORTEST_USER = 20  # In bytes. Older versions keep only a name in that stream.


class _Slide(NamedTuple):
    record: Record
    outline: list[list[Record]]  # The texts of its placeholders, which are kept apart from it.


def read(source: Source) -> Iterator[Part]:
    if parts := compound.as_other_format(source, ".pptx"):
        yield from parts
        return
    title, streams = compound.streams(source, "PowerPoint Document", "Current User", "Pictures")
    if streams[0] and len(streams[1]) < _SHORTEST_USER:
        raise UnreadableFileError(
            "This is from PowerPoint 95 or earlier. Open it in LibreOffice and save it as .pptx."
        )
    yield title
    yield from _Presentation(*streams).parts()


class _Presentation:
    def __init__(self, main: bytes, user: bytes, pictures: bytes) -> None:
        self._main, self._pictures, self._extras = main, pictures, Extras(Omissions())
        root, self._offsets = _directory(main, user)
        self._document = document = self._record(root)
        self._entries = office_art.picture_entries(document)
        self._fonts = {at.instance: symbol_font(at.text()) for at in document.descendants(_FONT)}
        self._addresses = {
            link.find(_LINK_ID).number(): _strings(link).get(1, "")
            for link in document.descendants(_LINK)
        }

    def parts(self) -> Iterator[Part]:
        slides, notes = self._listed(_SLIDES), dict(self._listed(_NOTES))
        for number, (_, slide) in enumerate(slides, start=1):
            yield Step("Reading", number, len(slides))
            yield Page(number, stands_alone=True)
            blocks = self._blocks(slide.record.find(GROUP), slide)
            yield from sorted(blocks, key=lambda block: block.kind != "heading")
            yield from self._extras.take()
            if spoken := notes.get(slide.record.find(_SLIDE_SETTINGS).number(16)):
                yield from self._extras.among(self._blocks(spoken.record.find(GROUP), spoken))
            for extension in slide.record.descendants(_EXTENSION):
                for remark in map(_strings, extension.children(_COMMENT)):
                    yield comment(remark.get(0, ""), tidy(remark.get(1, "")))
        yield self._extras.omissions

    def _record(self, key: int) -> Record:
        return next(records(self._main, self._offsets[key]))

    def _listed(self, kind: int) -> list[tuple[int, _Slide]]:
        """Return the slides or the pages of notes in order, each with its id."""
        found: list[tuple[int, _Slide]] = []
        listings = (at for at in self._document.children(_LISTING) if at.instance == kind)
        for atom in (atom for listing in listings for atom in listing.children()):
            if atom.kind == _LISTED:
                found.append((atom.number(12), _Slide(self._record(atom.number()), [])))
            elif atom.kind == TEXT_HEADER:
                found[-1][1].outline.append([atom])
            elif found and found[-1][1].outline:
                found[-1][1].outline[-1].append(atom)
        outlines = {key: slide.outline for key, slide in found}
        extensions = self._document.descendants(_EXTENSION)
        for added in (each for at in extensions for each in at.children(_OUTLINE_NUMBERING)):
            for whose, numbering in pairwise(added.children()):
                if numbering.kind == NUMBERING:
                    for atoms in outlines.get(whose.number(), [])[whose.instance :][:1]:
                        atoms.append(numbering)
        return found

    def _blocks(self, group: Record, slide: _Slide) -> Iterator[Block]:
        if office_art.settings(group.find(SHAPE)).get(_IS_TABLE, 0) & 1:
            self._extras.end_row(())
            yield from table_blocks(self._extras.by_row(self._grid(group, slide)))
            return
        for child in group.children(GROUP, SHAPE):
            yield from (
                self._blocks(child, slide) if child.kind == GROUP else self._shape(child, slide)
            )

    def _shape(self, shape: Record, slide: _Slide) -> Iterator[Block]:
        extras, role = self._extras, shape.find(_PLACEHOLDER).number(4, 1)
        found = self._paragraphs(shape, slide)
        is_hidden = office_art.settings(shape).get(_VISIBILITY, 0) & _HIDDEN == _HIDDEN
        if is_hidden or role in _ON_EVERY_SLIDE:
            if any(each.runs for each in found) and (is_hidden or role == _FOOTER):
                extras.omissions.add("hidden text" if is_hidden else "footers")
        elif shape.find(_OBJECT).kind:
            extras.omissions.add("embedded objects")
        elif found and found[0].is_title:
            yield heading(self._line(found), 1)
        else:
            if picture := office_art.shape_picture(
                shape, self._entries, self._pictures, _size(shape)
            ):
                extras.add_picture(picture)
            for runs, marker, _ in found:
                text = tidy_lines(extras.shown(runs))
                yield Block(f"{marker} {text}" if marker and text else text)

    def _paragraphs(self, shape: Record, slide: _Slide) -> list[Paragraph]:
        atoms = list(shape.find(_TEXT_BOX).children())
        if atoms and atoms[0].kind == _OUTLINE_TEXT:
            atoms = next(iter(slide.outline[atoms[0].number() :]), [])
        numbering = shape.find(_EXTENSION).children(NUMBERING)
        return list(paragraphs([*atoms, *numbering], self._fonts, self._addresses))

    def _line(self, found: list[Paragraph]) -> str:
        return tidy(" ".join(self._extras.shown(each.runs) for each in found))

    def _grid(self, table: Record, slide: _Slide) -> Iterator[list[str]]:
        """Yield the rows of a table, which is a group of boxes. One that spans rows is repeated."""
        frames = ((shape.find(_FRAME_IN_GROUP), shape) for shape in table.children(SHAPE))
        boxes = [(struct.unpack("<4i", at.body), shape) for at, shape in frames if at.kind]
        boxes = [
            (box, shape) for box, shape in boxes if box[2] > box[0] + 1 and box[3] > box[1] + 1
        ]
        lefts, tops = (sorted({box[side] for box, _ in boxes}) for side in (0, 1))
        for top in tops:
            row = [""] * len(lefts)
            for (left, upper, _, lower), shape in boxes:
                if upper <= top < lower - 1:
                    row[bisect_left(lefts, left)] += self._line(self._paragraphs(shape, slide))
            yield row


def _directory(main: bytes, user: bytes) -> tuple[int, dict[int, int]]:
    """Return the document's key, and where each record now is. Each save adds to the file."""
    mark, position = struct.unpack_from("<12xII", user)
    if mark == _LOCKED_MARK:
        raise UnreadableFileError(LOCKED)
    saves = [next(records(main, position))]
    while 0 < saves[-1].number(8) < position:
        position = saves[-1].number(8)
        saves.append(next(records(main, position)))
    if saves[0].kind != _SAVE:
        raise ValueError("no record of the last save")
    offsets = {}
    for save in reversed(saves):
        listing, at = next(records(main, save.number(12))), 0
        while at < len(listing.body):
            count, first = divmod(listing.number(at), 2**20)
            offsets.update({first + n: listing.number(at + 4 + 4 * n) for n in range(count)})
            at += 4 + 4 * count
    return saves[0].number(16), offsets


def _strings(owner: Record) -> dict[int, str]:
    return {each.instance: each.text() for each in owner.children(_STRING)}


def _size(shape: Record) -> tuple[float, float] | None:
    if len(frame := shape.find(_FRAME).body) != 8:
        return None
    top, left, right, bottom = struct.unpack("<4h", frame)
    return (right - left) / _UNITS_A_POINT, (bottom - top) / _UNITS_A_POINT

"""A Word 97 file's paragraphs and tables, written as the XML that a .docx file would have."""

import re
import struct
from bisect import bisect_left
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from citewell.core.text.parts import Omissions, Picture
from citewell.core.text.readers import office_art
from citewell.core.text.readers.doc_file import (
    CELL_LAYOUT,
    Settings,
    Stretch,
    WordFile,
    counted_text,
    number,
)
from citewell.core.text.readers.doc_styles import Styles, escaped, setting
from citewell.core.text.readers.graphics import EMUS_A_POINT

_DELETED, _IS_FIELD_DATA, _IS_OBJECT, _SYMBOL, _IN_DATA = 0x0800, 0x0806, 0x080A, 0x6A09, 0x6A03
_IN_TABLE, _ENDS_ROW, _IS_HEADER = 0x2416, 0x2417, 0x3404
_PICTURE, _CELL_END, _BREAK = "\x01", "\x07", "\x0c"  # The last ends a page, or a section.
_FIELD_MARKS = {"\x13": "begin", "\x14": "separate", "\x15": "end"}
_ELEMENTS = {"\t": "<tab/>", "\x1e": "<noBreakHyphen/>"} | dict.fromkeys("\x0b\x0c\x0e", "<br/>")
_TOKEN = re.compile(r"[\x00-\x1f]|[^\x00-\x1f]+")
_CHECK_BOX, _DROP_DOWN, _UNSET = 1, 2, 25
_SAME_EDGE = 120  # In twentieths of a point. Cells' edges that are closer count as one.


class _Row(NamedTuple):
    cells: list[str]
    settings: Settings


class Stories:
    """Converts a Word 97 file's stories: its flows of text, such as the body or the footnotes."""

    def __init__(self, file: WordFile, marks: dict[int, str], omissions: Omissions) -> None:
        """`marks` has the XML that refers to each note, by its position in the text."""
        self._file, self._marks, self._omissions = file, marks, omissions
        self._marked = sorted(marks)
        self.styles = Styles(file)
        self.pictures: list[bytes] = []

    def xml(self, start: int, end: int) -> str:
        done: list[str] = []
        rows: list[_Row] = []
        cells, cell = list[str](), ""
        for paragraph, mark in self._paragraphs(start, end):
            if _is_on(mark.paragraph, _ENDS_ROW):
                rows.append(_Row(cells, mark.paragraph))
                cells = []
            elif mark.text == _CELL_END:
                cells, cell = [*cells, cell + paragraph], ""
            elif _is_on(mark.paragraph, _IN_TABLE):
                cell += paragraph
            else:
                done += (_table_xml(rows), *cells, cell, paragraph)
                rows, cells, cell = [], [], ""
        return "".join([*done, _table_xml(rows), *cells, cell])

    def picture_xml(self, picture: Picture) -> str:
        self.pictures.append(picture.content)
        sides = zip("ltrb", picture.crop, strict=False)
        crop = " ".join(f'{side}="{share:%}"' for side, share in sides)
        width, height = (round(side * EMUS_A_POINT) for side in picture.shown or (0, 0))
        size = f'<spPr><xfrm><ext cx="{width}" cy="{height}"/></xfrm></spPr>'
        return f'<pic><blip embed="{len(self.pictures)}"/><srcRect {crop}/>{size}</pic>'

    def _paragraphs(self, start: int, end: int) -> Iterator[tuple[str, Stretch]]:
        """Yield each paragraph's XML and its closing mark, which holds its format."""
        tokens: list[Stretch] = []
        in_code: list[bool] = []  # For each field that is open.
        for stretch in self._file.stretches(start, end):
            for found in _TOKEN.finditer(stretch.text):
                token = stretch._replace(start=stretch.start + found.start(), text=found[0])
                is_last = stretch.closes and found.end() == len(stretch.text)
                if token.text in ("\r", _CELL_END) or (token.text == _BREAK and is_last):
                    yield self._paragraph(tokens, token, in_code), token
                    tokens = []
                else:
                    tokens.append(token)
        if tokens:
            yield self._paragraph(tokens, tokens[-1], in_code), tokens[-1]

    def _paragraph(self, tokens: list[Stretch], mark: Stretch, in_code: list[bool]) -> str:
        if self.styles.has_numbers_of_word_95(mark.paragraph):
            self._omissions.add("the numbers of lists from Word 95")
        gone = "<del/>" * _is_on(mark.own, _DELETED) + self.styles.run_xml(mark.style, mark.own)
        own = self.styles.paragraph_xml(mark.style, mark.paragraph)
        xml = [f"<p><pPr>{own}<rPr>{gone}</rPr></pPr>"]
        for token in tokens:
            ends = (bisect_left(self._marked, token.start + at) for at in (0, len(token.text)))
            notes = "".join(self._marks[at] for at in self._marked[slice(*ends)])
            style = self.styles.run_xml(mark.style, token.own)
            run = f"<r><rPr>{style}</rPr>{self._content(token, in_code)}{notes}</r>"
            xml.append(f"<del>{run}</del>" if _is_on(token.own, _DELETED) else run)
        return "".join([*xml, "</p>"])

    def _content(self, token: Stretch, in_code: list[bool]) -> str:
        if kind := _FIELD_MARKS.get(token.text):
            if kind != "begin":
                del in_code[-1:]
            if kind != "end":
                in_code.append(kind == "begin")
            return f'<fldChar fldCharType="{kind}"/>'
        if token.text == _PICTURE and _IN_DATA in token.own:
            return self._object(token.own)
        if any(in_code):
            return f"<instrText>{escaped(token.text)}</instrText>"
        if _SYMBOL in token.own and set(token.text) == {"("}:  # That stands in for the symbol.
            font, code = struct.unpack("<HH", token.own[_SYMBOL])
            name = escaped(self.styles.fonts.get(font, ""))
            return f'<sym font="{name}" char="{code:X}"/>' * len(token.text)
        return _ELEMENTS.get(token.text) or f"<t>{escaped(token.text)}</t>"

    def _object(self, own: Settings) -> str:
        if _is_on(own, _IS_OBJECT):
            return "<OLEObject/>"
        start = number(own[_IN_DATA], 0, 4)
        data = self._file.data[start : start + number(self._file.data, start, 4)]
        if _is_on(own, _IS_FIELD_DATA):
            return _choice_xml(data[68:])
        holder = office_art.Record(0, 0, memoryview(data[68:]), True)
        size = [number(data, at) * number(data, at + 4) / 20_000 for at in (28, 30)]
        shape, entries = holder.find(office_art.SHAPE), office_art.picture_entries(holder)
        picture = office_art.shape_picture(shape, entries, b"", (size[0], size[1]))
        return self.picture_xml(picture or Picture(b""))


def _choice_xml(field: bytes) -> str:
    """Return the state of a form's check box or list, or nothing for any other field."""
    kind, result = number(field, 4) & 3, number(field, 4) >> 2 & 0x1F
    if not field.startswith(b"\xff" * 4) or kind not in (_CHECK_BOX, _DROP_DOWN):
        return ""
    position = counted_text(field, 10)[1] + 2  # Past its name.
    chosen = number(field, position) if result == _UNSET else result
    if kind == _CHECK_BOX:
        return f"<checkBox>{setting('checked', chosen)}</checkBox>"
    position += 2
    for _ in range(5):  # Its texts for help, and its macros.
        position = counted_text(field, position)[1] + 2
    entry, position = "", position + 6
    for _ in range(chosen + 1):
        entry, position = counted_text(field, position)
    return f"<t>{escaped(entry)}</t>"


def _table_xml(rows: list[_Row]) -> str:
    """Write rows as a table. Only a cell's edges tell how many columns it spans."""
    edges = [_edges(row) for row in rows]
    every = sorted({edge for own in edges for edge in own})
    grid = [right for left, right in pairwise([-(2**16), *every]) if right - left > _SAME_EDGE]
    is_even = len({len(row.cells) for row in rows}) == 1
    xml = []
    for row, own in zip(rows, edges, strict=True):
        places = [bisect_left(grid, edge + 1) for edge in own]
        xml.append(f"<tr><trPr>{'<tblHeader/>' * _is_on(row.settings, _IS_HEADER)}</trPr>")
        layout = row.settings.get(CELL_LAYOUT, b"")
        for index, cell in enumerate(row.cells):
            span = 1 if is_even or index + 1 >= len(own) else places[index + 1] - places[index]
            goes_on = number(layout, 1 + 2 * len(own) + 20 * index) >> 5 & 3 == 1
            settings = setting("gridSpan", max(span, 1)) + "<vMerge/>" * goes_on
            xml.append(f"<tc><tcPr>{settings}</tcPr>{cell}</tc>")
        xml.append("</tr>")
    return f"<tbl>{''.join(xml)}</tbl>" if rows else ""


def _edges(row: _Row) -> list[int]:
    layout = row.settings.get(CELL_LAYOUT, b"\0")
    return [number(layout, 1 + 2 * at, signed=True) for at in range(number(layout, 0, 1) + 1)]


def _is_on(settings: Settings, code: int) -> bool:
    return bool(number(settings.get(code, b"")) & 1)

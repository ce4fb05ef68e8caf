"""Where a Word 97 file keeps its text and formatting, as Microsoft's MS-DOC gives it."""

import struct
from bisect import bisect_right
from collections.abc import Iterator
from enum import IntEnum
from itertools import accumulate, pairwise
from typing import NamedTuple

from citewell.core.errors import UnreadableFileError
from citewell.core.text.archive import LOCKED

Settings = dict[int, bytes]  # Operands, by the codes of the properties that they set.

_FIRST_VERSION_OF_97, _ENCRYPTED, _SECOND_TABLE = 0xC0, 0x100, 0x200
_PAGE_BYTES = 512
_OPERAND_BYTES = (1, 1, 2, 4, 2, 2, 0, 3)
CELL_LAYOUT, _IN_DATA_STREAM = 0xD608, (0x6646, 0x646B)
# A fast save gives a piece of text one change of format by these short codes.
_SHORT_CODES = {0x41: 0x0800, 0x55: 0x0835, 0x57: 0x0837, 0x5C: 0x083C, 0x68: 0x2A48}
_SHORT_CODES |= {0x73: 0x2A53, 0x18: 0x2416, 0x19: 0x2417, 0x0C: 0x260A, 0x78: 0x2640}


class Table(IntEnum):
    """The places of the file's tables in its header."""

    STYLES = 1
    FOOTNOTE_MARKS = 2
    FOOTNOTES = 3
    COMMENT_MARKS = 4
    COMMENTS = 5
    CHARACTER_FORMATS = 12
    PARAGRAPH_FORMATS = 13
    FONTS = 15
    PIECES = 33
    AUTHORS = 36
    SHAPE_FRAMES = 40
    ENDNOTE_MARKS = 46
    ENDNOTES = 47
    DRAWINGS = 50
    LISTS = 73
    LIST_OVERRIDES = 74


class Story(IntEnum):
    """The flows of text, which follow each other in this order."""

    BODY = 0
    FOOTNOTES = 1
    MARGINS = 2
    COMMENTS = 4
    ENDNOTES = 5
    TEXT_BOXES = 6
    MARGINS_TEXT_BOXES = 7


class Stretch(NamedTuple):
    """Text in one format. Each half of a surrogate pair counts as a character."""

    start: int
    text: str
    own: Settings
    style: int  # Of its paragraph, if it holds that paragraph's mark, as are the next.
    paragraph: Settings
    closes: bool  # Its last character ends a paragraph.


class _Piece(NamedTuple):
    start: int
    end: int
    offset: int
    width: int  # Bytes a character.
    changes: Settings


class _Formats(NamedTuple):
    ends: list[int]  # Offsets in the file.
    values: list[tuple[int, Settings]]  # A style, and settings.

    def at(self, offset: int) -> tuple[int, int, Settings]:
        """Return where the format at an offset ends, with its style and its settings."""
        index = bisect_right(self.ends, offset)
        return (self.ends[index], *self.values[index]) if index < len(self.ends) else (2**32, 0, {})


class WordFile:
    def __init__(self, main: bytes, tables: tuple[bytes, bytes], data: bytes) -> None:
        version, flags = struct.unpack_from("<2xH6xH", main)
        if version < _FIRST_VERSION_OF_97:
            raise UnreadableFileError(
                "This is from Word 95 or earlier. Open it in LibreOffice and save it as .docx."
            )
        if flags & _ENCRYPTED:
            raise UnreadableFileError(LOCKED)
        self.main, self.data, self._tables = main, data, tables[bool(flags & _SECOND_TABLE)]
        self._starts = [0, *accumulate(struct.unpack_from("<8I", main, 76))]
        self._pieces = list(self._read_pieces())
        self._characters = self._read_formats(Table.CHARACTER_FORMATS)
        self._paragraphs = self._read_formats(Table.PARAGRAPH_FORMATS)

    def table(self, table: Table, *, to_end: bool = False) -> bytes:
        offset, size = struct.unpack_from("<II", self.main, 154 + 8 * table)
        return self._tables[offset : None if to_end and size else offset + size]

    def places(self, table: Table, item_bytes: int) -> tuple[list[int], list[bytes]]:
        return _places(self.table(table), item_bytes)

    def extent(self, story: Story) -> tuple[int, int]:
        return self._starts[story], self._starts[story + 1]

    def stretches(self, start: int, end: int) -> Iterator[Stretch]:
        index = bisect_right(self._pieces, start, key=lambda piece: piece.end)
        while start < end and index < len(self._pieces):
            piece = self._pieces[index]
            offset = piece.offset + (start - piece.start) * piece.width
            run_end, _, own = self._characters.at(offset)
            paragraph_end, style, paragraph = self._paragraphs.at(offset)
            in_format = max((min(run_end, paragraph_end) - offset) // piece.width, 1)
            count = min(in_format, piece.end - start, end - start)
            if piece.width == 2:
                text = "".join(map(chr, struct.unpack_from(f"<{count}H", self.main, offset)))
            else:
                text = struct.unpack_from(f"{count}s", self.main, offset)[0].decode(
                    "cp1252", "replace"
                )
            own, paragraph = own | piece.changes, paragraph | piece.changes
            closes = offset + count * piece.width == paragraph_end
            yield Stretch(start, text, own, style, paragraph, closes)
            start += count
            index += start >= piece.end

    def _read_pieces(self) -> Iterator[_Piece]:
        table, position, changes = self.table(Table.PIECES), 0, []
        while table[position] == 1:
            changes.append(parsed_settings(sized(table, position + 1)))
            position += 3 + number(table, position + 1)
        starts, items = _places(table[position + 5 :][: number(table, position + 1, 4)], 8)
        for (start, end), item in zip(pairwise(starts), items, strict=True):
            offset, change = struct.unpack("<2xIH", item)
            short = {_SHORT_CODES.get(change >> 1 & 0x7F, 0): bytes([change >> 8])}
            own = changes[change >> 1] if change & 1 else short
            if offset & 2**30:
                yield _Piece(start, end, (offset - 2**30) // 2, 1, own)
            else:
                yield _Piece(start, end, offset, 2, own)

    def _read_formats(self, table: Table) -> _Formats:
        found: list[tuple[int, tuple[int, Settings]]] = []
        for item in self.places(table, 4)[1]:
            start = (number(item, 0, 4) & 0x3FFFFF) * _PAGE_BYTES
            page = self.main[start : start + _PAGE_BYTES]
            count = page[-1]
            for index, end in enumerate(struct.unpack_from(f"<4x{count}I", page)):
                if table == Table.PARAGRAPH_FORMATS:
                    found.append((end, self._paragraph_format(page, 4 * count + 4 + 13 * index)))
                else:
                    at = 2 * page[4 * count + 4 + index]
                    found.append((end, (0, parsed_settings(sized(page, at, 1) if at else b""))))
        found.sort(key=lambda each: each[0])
        return _Formats([end for end, _ in found], [value for _, value in found])

    def _paragraph_format(self, page: bytes, pointer: int) -> tuple[int, Settings]:
        if not (at := 2 * page[pointer]):
            return 0, {}
        body = (
            page[at + 1 :][: 2 * page[at] - 1] if page[at] else page[at + 2 :][: 2 * page[at + 1]]
        )
        own = parsed_settings(body[2:])
        for code in own.keys() & _IN_DATA_STREAM:
            own = own | parsed_settings(sized(self.data, number(own[code], 0, 4)))
        return number(body), own


def parsed_settings(data: bytes) -> Settings:
    found, position = {}, 0
    while position + 2 < len(data):
        code, position = number(data, position), position + 2
        size = _OPERAND_BYTES[code >> 13]
        if code == CELL_LAYOUT:
            size, position = max(number(data, position) - 1, 0), position + 2
        elif not size:
            size, position = data[position], position + 1
        found[code], position = data[position : position + size], position + size
    return found


def number(data: bytes, offset: int = 0, size: int = 2, *, signed: bool = False) -> int:
    return int.from_bytes(data[offset : offset + size], "little", signed=signed)


def sized(data: bytes, offset: int, size: int = 2) -> bytes:
    """Return the bytes that follow their own count."""
    return data[offset + size : offset + size + number(data, offset, size)]


def counted_text(data: bytes, offset: int) -> tuple[str, int]:
    """Return the text that follows its count of characters, and where it ends."""
    end = offset + 2 + 2 * number(data, offset)
    return data[offset + 2 : end].decode("utf-16-le", "replace"), end


def _places(table: bytes, item_bytes: int) -> tuple[list[int], list[bytes]]:
    """Split a table of positions in the text, and of an item for each gap between them."""
    if len(table) < 4:
        return [], []
    count = (len(table) - 4) // (4 + item_bytes)
    items = (4 * count + 4 + item_bytes * index for index in range(count))
    return list(struct.unpack_from(f"<{count + 1}I", table)), [
        table[at : at + item_bytes] for at in items
    ]

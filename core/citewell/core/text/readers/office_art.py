"""The nested records in which Office 97 keeps slides, shapes and pictures (see MS-ODRAW)."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from citewell.core.text.parts import Picture

SHAPE, GROUP = 0xF004, 0xF003
_PICTURE_ENTRY, _SETTINGS = 0xF007, (0xF00B, 0xF122)
_BITMAPS = (0xF01D, 0xF01E, 0xF029, 0xF02A)  # JPEG, PNG, TIFF, and JPEG in printers' colours.
_CROPS, _PICTURE_NUMBER = (0x102, 0x100, 0x103, 0x101), 0x104
_HEADER = struct.Struct("<HHI")


class Record(NamedTuple):
    kind: int
    instance: int
    body: memoryview
    is_container: bool

    def children(self, *kinds: int) -> Iterator["Record"]:
        return (each for each in records(self.body) if not kinds or each.kind in kinds)

    def descendants(self, kind: int) -> Iterator["Record"]:
        for child in self.children():
            if child.kind == kind:
                yield child
            elif child.is_container:
                yield from child.descendants(kind)

    def find(self, kind: int) -> "Record":
        """Return the first record of a kind at any depth, or else an empty one."""
        return next(self.descendants(kind), Record(0, 0, memoryview(b""), False))

    def number(self, offset: int = 0, size: int = 4) -> int:
        return int.from_bytes(self.body[offset : offset + size], "little")

    def text(self) -> str:
        return str(self.body, "utf-16-le", "replace").partition("\0")[0]


def records(data: bytes | memoryview, position: int = 0) -> Iterator[Record]:
    view = memoryview(data)
    while position + _HEADER.size <= len(view):
        flags, kind, size = _HEADER.unpack_from(view, position)
        position += _HEADER.size
        yield Record(kind, flags >> 4, view[position : position + size], flags & 0xF == 0xF)
        position += size


def settings(shape: Record) -> dict[int, int]:
    tables = (each.body[: 6 * each.instance] for each in shape.children(*_SETTINGS))
    rows = (row for at in tables for row in struct.iter_unpack("<Hi", at[: len(at) // 6 * 6]))
    return {key & 0x3FFF: value for key, value in rows}


def picture_entries(owner: Record) -> list[Record]:
    return list(owner.descendants(_PICTURE_ENTRY))


def shape_picture(
    shape: Record, entries: list[Record], stream: bytes, shown: tuple[float, float] | None
) -> Picture | None:
    """Return the picture that a shape shows, if any. An entry holds it, or points into `stream`."""
    own = settings(shape)
    if not (number := own.get(_PICTURE_NUMBER, 0)) > 0:
        return None
    content = b""
    for entry in entries[:1] if len(entries) == 1 else entries[number - 1 : number]:
        inside = records(entry.body, 36 + entry.number(33, 1))
        bitmap = next(inside, None) or next(records(stream, entry.number(28)), None)
        if bitmap and bitmap.kind in _BITMAPS:
            content = bytes(bitmap.body[33 if bitmap.instance & 1 else 17 :])  # After its digests.
    return Picture(content, shown, tuple(own.get(side, 0) / 2**16 for side in _CROPS))

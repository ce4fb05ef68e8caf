"""The paragraphs of one shape in a PowerPoint 97 file, as Microsoft's MS-PPT gives them."""

import re
import struct
from bisect import bisect_right
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from itertools import groupby, pairwise
from typing import NamedTuple

from citewell.core.text.lists import BULLET
from citewell.core.text.numerals import numeral
from citewell.core.text.readers.office_art import Record
from citewell.core.text.runs import PLAIN, Run, Style
from citewell.core.text.scripts import joined_surrogates
from citewell.core.text.symbols import PRIVATE_CODES

TEXT_HEADER, NUMBERING = 0x0F9F, 0x0FAC
_WIDE_TEXT, _NARROW_TEXT, _STYLES, _CLICK, _CLICK_RANGE = 0x0FA0, 0x0FA8, 0x0FA1, 0x0FF2, 0x0FDF
_CLICK_TARGET, _FIELDS = 0x0FF3, (0x0FD8, 0x0FF7, 0x0FF8, 0x0FF9, 0x0FFA, 0x1015)
_TITLES, _BODIES = (0, 6), (1, 7, 8)
# A format holds, in this order, those fields that its mask names. Each is a mask and a size.
_BULLET_FLAGS, _TAB_STOPS = 0xF, 0x100000
_PARAGRAPH_FIELDS = {_BULLET_FLAGS: 2, 0x80: 2, 0x10: 2, 0x40: 2, 0x20: 4, 0x800: 2, 0x1000: 2}
_PARAGRAPH_FIELDS |= {0x2000: 2, 0x4000: 2, 0x100: 2, 0x400: 2, 0x8000: 2, _TAB_STOPS: 2}
_PARAGRAPH_FIELDS |= {0x10000: 2, 0xE0000: 2, 0x200000: 2}
_FLAGS, _FONT, _SYMBOL_FONT, _RISE = 0xFFFF, 0x10000, 0x800000, 0x80000
_CHARACTER_FIELDS = {_FLAGS: 2, _FONT: 2, 0x200000: 2, 0x400000: 2, _SYMBOL_FONT: 2, 0x20000: 2}
_CHARACTER_FIELDS |= {0x40000: 4, _RISE: 2}
_HAS_BULLET, _STRUCK = 0x1, 0x100
# PowerPoint 2000 added numbered lists, in three more formats for each run.
_IS_NUMBERED, _SCHEME = 0x2000000, 0x1000000
_ADDED_FIELDS = ({0x800000: 2, _IS_NUMBERED: 2, _SCHEME: 4}, {0x100000: 4}, {0x40: 2, 0x20: 4})
_SCHEMES = "a. A. 1) 1. (i) i) i. I. (a) a) (A) A) (1) 1 (I) I)"  # The first number of each.


class Paragraph(NamedTuple):
    runs: list[Run]
    marker: str  # Its bullet or its number, if it has one.
    is_title: bool


class _Format(NamedTuple):
    start: int
    end: int
    mask: int
    values: dict[int, int]
    level: int  # How deeply a paragraph is indented.


def paragraphs(
    atoms: Sequence[Record], fonts: Mapping[int, str], addresses: Mapping[int, str]
) -> Iterator[Paragraph]:
    """Yield a shape's paragraphs. `fonts` has symbol fonts' keys, and `addresses` links', by id."""
    own = {atom.kind: atom for atom in atoms}
    role = own[TEXT_HEADER].number() if TEXT_HEADER in own else None
    text = str(own[_NARROW_TEXT].body, "latin-1") if _NARROW_TEXT in own else ""
    if wide := own.get(_WIDE_TEXT):
        text = "".join(map(chr, struct.unpack_from(f"<{len(wide.body) // 2}H", wide.body)))
    of_lines, of_runs = _formats(own[_STYLES].body if _STYLES in own else b"", len(text))
    styles = [PLAIN] * len(text)
    for start, end, mask, values, _ in of_runs:
        styles[start:end] = (_style(at, mask, values, fonts) for at in text[start:end])
    markers = _Markers(own[NUMBERING].body if NUMBERING in own else b"", role in _BODIES)
    for click, extent in pairwise(atoms):
        if (click.kind, extent.kind) == (_CLICK, _CLICK_RANGE):
            address = addresses.get(click.find(_CLICK_TARGET).number(4), "")
            linked = slice(extent.number(), extent.number(4))
            styles[linked] = [style._replace(link=address) for style in styles[linked]]
    fields = {atom.number() for atom in atoms if atom.kind in _FIELDS}  # Each is stored as a star.
    for line in re.finditer("[^\r]+", text):
        places = groupby((at for at in range(*line.span()) if at not in fields), styles.__getitem__)
        runs = [("".join(text[at] for at in group), style) for style, group in places]
        runs = [(joined_surrogates(words).replace("\x0b", "\n"), style) for words, style in runs]
        marker = markers.next(_at(of_lines, line.start()), _at(of_runs, line.start()))
        yield Paragraph(runs, marker, role in _TITLES)


class _Markers:
    def __init__(self, data: bytes | memoryview, has_bullets: bool) -> None:
        self._has_bullets = has_bullets  # Unless a paragraph says otherwise.
        self._counts: dict[int, tuple[int, int]] = {}  # By level, a scheme and how far it has come.
        self._schemes: list[int | None] = []
        position = 0
        with suppress(struct.error):
            while True:
                values: dict[int, int] = {}
                for fields in _ADDED_FIELDS:
                    (mask,) = struct.unpack_from("<I", data, position)
                    own, position = _values(data, position + 4, mask, fields)
                    values |= own
                default = 2**16 + 3  # From 1, in digits with a full stop.
                self._schemes.append(
                    values.get(_SCHEME, default) if values.get(_IS_NUMBERED) else None
                )

    def next(self, line: _Format, run: _Format) -> str:
        """Count a paragraph, given its format and that of its first run, and return its marker."""
        is_marked = line.values[_BULLET_FLAGS] & 1 if line.mask & _HAS_BULLET else self._has_bullets
        scheme = next(iter(self._schemes[run.values.get(_FLAGS, 0) >> 10 & 0xF :]), None)
        before, count = self._counts.get(line.level, (None, 0))
        self._counts = {level: at for level, at in self._counts.items() if level < line.level}
        if not is_marked or scheme is None:
            return BULLET if is_marked else ""
        start, kind = divmod(scheme, 2**16)
        count = count + 1 if before == scheme else start
        self._counts[line.level] = scheme, count
        first = dict(enumerate(_SCHEMES.split())).get(kind, "1.")
        return re.sub(r"\w", lambda series: numeral(count, series[0]), first)


def _formats(data: bytes | memoryview, length: int) -> tuple[list[_Format], list[_Format]]:
    """Return the formats of the paragraphs, and those of the runs of characters."""
    found: tuple[list[_Format], list[_Format]] = [], []
    kinds, position = ((_PARAGRAPH_FIELDS, "<IHI"), (_CHARACTER_FIELDS, "<II")), 0
    with suppress(struct.error):  # Some programs cut the last format short.
        for formats, (fields, form) in zip(found, kinds, strict=True):
            while (start := formats[-1].end if formats else 0) <= length:
                count, *level, mask = struct.unpack_from(form, data, position)
                values, position = _values(data, position + struct.calcsize(form), mask, fields)
                formats.append(_Format(start, start + count, mask, values, sum(level)))
    return found


def _values(
    data: bytes | memoryview, position: int, mask: int, fields: dict[int, int]
) -> tuple[dict[int, int], int]:
    values = {}
    for field, size in fields.items():
        if mask & field:
            (values[field],) = struct.unpack_from("<h" if size == 2 else "<i", data, position)
            has_list = fields is _PARAGRAPH_FIELDS and field == _TAB_STOPS
            position += size + (4 * max(values[field], 0) if has_list else 0)
    return values, position


def _at(formats: list[_Format], place: int) -> _Format:
    index = bisect_right(formats, place, key=lambda each: each.end)
    return formats[index] if index < len(formats) else _Format(0, 0, 0, {}, 0)


def _style(character: str, mask: int, values: dict[int, int], fonts: Mapping[int, str]) -> Style:
    font = _SYMBOL_FONT if _SYMBOL_FONT in values and PRIVATE_CODES.match(character) else _FONT
    rise = values.get(_RISE, 0)
    return Style(
        struck=bool(mask & values.get(_FLAGS, 0) & _STRUCK),
        shift=(rise > 0) - (rise < 0),
        font=fonts.get(values.get(font, -1), ""),
    )

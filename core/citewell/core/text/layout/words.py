"""The words that a PDF page holds as characters, each with its place and how it is shown."""

import ctypes
import math
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby

import pypdfium2 as pdfium
from pypdfium2 import raw

from citewell.core.records.documents import Box
from citewell.core.text.layout.fragments import LEAST_SLANT, Fragment, turned, union
from citewell.core.text.layout.paint import Paint, address
from citewell.core.text.layout.rendering import PageImage
from citewell.core.text.runs import Style
from citewell.core.text.scripts import joined_surrogates, tidy
from citewell.core.text.symbols import PRIVATE_CODES, symbol_font

# PDFium puts one of these in place of a hyphen that ends a line, and leaves out the line break.
_BREAKING_HYPHEN = re.compile("[\x02\ufffe\xad]$")
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_LIGATURES = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
_ALEF_LAM = re.compile("[آأإا]ل")
_BOLD_FONT = re.compile(rb"bold|black|demi|heavy|cmbx|sfbx|-medi\b|TB$", re.IGNORECASE)
_FIXED_FONT = re.compile(rb"courier|mono(?!type)|consol|menlo|cmtt|sftt", re.IGNORECASE)
# A font with no map passes its own codes on. Those under 32 would be lost as control codes.
_CONTROL = re.compile("[\x01\x03-\x08\x0b\x0c\x0e-\x1f\x7f\x85]")


@dataclass(frozen=True, slots=True)
class Word:
    """Or a part of one, where its type changes or a line strikes only some of it."""

    fragment: Fragment
    quarters: int  # The clockwise turns of the page that make it upright.
    style: Style
    is_glued: bool = False  # No space parts it from the one before.
    is_measured: bool = True  # Its size and baseline are its own, and no guess of OCR's.
    is_slanted: bool = False
    font: str = ""


@dataclass(frozen=True, slots=True)
class _Type:
    owner: int
    size: float
    quarters: int
    bold: bool
    fixed: bool
    symbols: str
    is_slanted: bool
    font: str


class Words:
    """Asks PDFium about each word's first and last character only, since every call costs."""

    def __init__(self, page: pdfium.PdfPage, strikes: Sequence[Box]) -> None:
        self.paint, self.image, self._strikes = Paint(page), PageImage(page), strikes
        self._characters = page.get_textpage()
        self._handle = self._characters.raw
        self._left, bottom, right, self._top = page.get_bbox()
        self.width, self.height = right - self._left, self._top - bottom
        self._rotation = page.get_rotation() // 90
        self._types: dict[int, _Type] = {}  # By text object.
        self._types_at: dict[int, _Type] = {}  # By character, as are the boxes.
        self._boxes: dict[int, Box] = {}
        count = self._characters.count_chars()
        codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
        text = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        self._text = _CONTROL.sub(lambda at: "\ufffd" if self._has_ink(at.start()) else " ", text)

    def __iter__(self) -> Iterator[Word]:
        pieces = [piece for word in _WORD.finditer(self._text) for piece in self._pieces(word)]
        words = [(piece, self._fragment(piece)) for piece in pieces]
        struck = self._struck(words)
        for piece, whole in words:
            for is_struck, part in self._parts(piece, struck):
                fragment = whole if part == piece else self._fragment(part)
                if fragment.text:
                    yield self._word(part, fragment, is_struck)

    def placed(self, text: str, box: Box, quarters: int) -> Fragment:
        (left, top, right, bottom), width, height = box, self.width, self.height
        shown = turned((left / width, top / height, right / width, bottom / height), self._rotation)
        return Fragment(text, *turned(box, quarters, width, height), shown, 0)

    def _word(self, part: range, fragment: Fragment, is_struck: bool) -> Word:
        type_, box = self._type(part[0]), self._span(part)
        is_off_page = box[2] < 0 or box[3] < 0 or box[0] > self.width or box[1] > self.height
        # PDFium knows what most of a symbol font's codes mean, and passes on the rest as they are.
        is_code = PRIVATE_CODES.search(fragment.text) or re.fullmatch("[!-~]+", fragment.text)
        style = Style(
            hidden=is_off_page or self.paint.hides(type_.owner, box),
            struck=is_struck,
            font=type_.symbols if type_.symbols and is_code else "",
        )
        is_glued = part[0] > 0 and not self._text[part[0] - 1].isspace()
        is_measured = not self.paint.is_layer(type_.owner)
        return Word(
            fragment, type_.quarters, style, is_glued, is_measured, type_.is_slanted, type_.font
        )

    def _has_ink(self, index: int) -> bool:
        _, bottom, _, top = self._characters.get_charbox(index)
        return bool(top - bottom > 0.1)

    def _pieces(self, word: re.Match[str]) -> Iterator[range]:
        """A word is parted where its size, its baseline or its symbols change."""
        whole = range(*word.span())
        if self._type(whole[0]) is self._type(whole[-1]):
            yield whole
            return

        def setting(index: int) -> tuple[int, int, str]:
            type_ = self._type(index)
            return round(type_.size), round(self._baseline(index, type_.quarters)), type_.symbols

        yield from (_range(list(indices)) for _, indices in groupby(whole, setting))

    def _fragment(self, piece: range) -> Fragment:
        type_ = self._type(piece[0])
        at = self.placed("", self._span(piece), type_.quarters)
        top, bottom = at.top, at.bottom
        # Fonts overstate their heights, so the size is trusted unless it is absurd.
        if at.size / 5 < type_.size < at.size * 3:
            baseline = self._baseline(piece[0], type_.quarters)
            top, bottom = baseline - 0.8 * type_.size, baseline + 0.2 * type_.size
        text = self._spelling(piece)
        return Fragment(
            text, at.left, top, at.right, bottom, at.box, piece[0], type_.bold, type_.fixed
        )

    def _struck(self, words: list[tuple[range, Fragment]]) -> set[int]:
        """The characters with a line through them. One that goes on past them is a grid's."""
        lines = [(box, False) for box in self.paint.rules] + [(box, True) for box in self._strikes]
        if not lines:
            return set()
        by_height = defaultdict(list)
        for piece, word in words:
            quarters, size = self._type(piece[0]).quarters, word.size
            for y in range(round(word.top + 0.35 * size), round(word.top + 0.7 * size) + 1):
                by_height[quarters, y].append((piece, word))
        struck: set[int] = set()
        for quarters in {quarters for quarters, _ in by_height}:
            for box, is_certain in lines:
                left, top, right, bottom = turned(box, quarters, self.width, self.height)
                level = by_height.get((quarters, round((top + bottom) / 2)), ())
                met = [(piece, at) for piece, at in level if at.left < right and at.right > left]
                if met and (is_certain or _fits((left, top, right, bottom), [at for _, at in met])):
                    indices = (index for piece, _ in met for index in piece)
                    struck.update(at for at in indices if left < self._centre(at, quarters) < right)
        return struck

    def _parts(self, piece: range, struck: set[int]) -> list[tuple[bool, range]]:
        if struck.isdisjoint(piece):
            return [(False, piece)]
        return [(key, _range(list(run))) for key, run in groupby(piece, struck.__contains__)]

    def _spelling(self, piece: range) -> str:
        def unreversed(pair: re.Match[str]) -> str:
            # PDFium reverses Arabic into reading order, and with it the letters of a ligature.
            index = piece.start + pair.start()
            return pair[0][::-1] if self._box(index) == self._box(index + 1) else pair[0]

        text = self._text[piece.start : piece.stop]
        if text.isascii() and text.isprintable():
            return text
        text = _ALEF_LAM.sub(unreversed, text)
        text = _LIGATURES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        return tidy(joined_surrogates(_BREAKING_HYPHEN.sub("-", text)))

    def _span(self, piece: range) -> Box:
        return union((self._box(piece[0]), self._box(piece[-1])))

    def _box(self, index: int) -> Box:
        if index not in self._boxes:
            edges = raw.FS_RECTF()
            raw.FPDFText_GetLooseCharBox(self._handle, index, edges)
            x, y = self._left, self._top
            self._boxes[index] = edges.left - x, y - edges.top, edges.right - x, y - edges.bottom
        return self._boxes[index]

    def _centre(self, index: int, quarters: int) -> float:
        left, _, right, _ = turned(self._box(index), quarters, self.width, self.height)
        return (left + right) / 2

    def _baseline(self, index: int, quarters: int) -> float:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        origin = (x.value - self._left, self._top - y.value) * 2
        return turned(origin, quarters, self.width, self.height)[1]

    def _type(self, index: int) -> _Type:
        if index in self._types_at:
            return self._types_at[index]
        owner = address(raw.FPDFText_GetTextObject(self._handle, index))
        if owner not in self._types:
            matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
            raw.FPDFText_GetMatrix(self._handle, index, matrix)
            raw.FPDFText_GetFontInfo(self._handle, index, font, len(font), None)
            size = raw.FPDFText_GetFontSize(self._handle, index)
            angle = math.atan2(matrix.b * size, matrix.a * size)
            self._types[owner] = _Type(
                owner,
                size=abs(size) * math.hypot(matrix.c, matrix.d),
                quarters=round(angle / (math.pi / 2)) % 4,
                bold=bool(_BOLD_FONT.search(font.value)),
                fixed=bool(_FIXED_FONT.search(font.value)),
                symbols=symbol_font(font.value.decode("latin-1")),
                is_slanted=abs(math.remainder(angle, math.pi / 2)) > LEAST_SLANT,
                font=font.value.decode("latin-1"),
            )
        return self._types_at.setdefault(index, self._types[owner])


def spaced_text(words: Iterable[Word]) -> str:
    """Join words, with a space before each that has one on the page. The first may have one."""
    return "".join(" " * (not word.is_glued) + word.fragment.text for word in words)


def _range(indices: list[int]) -> range:
    return range(indices[0], indices[-1] + 1)


def _fits(line: Box, words: list[Fragment]) -> bool:
    """Whether a line is as long as the words that it meets, with their spaces."""
    size, length = words[0].size, line[2] - line[0]
    covered = sum(min(each.right, line[2]) - max(each.left, line[0]) for each in words)
    is_level = line[3] - line[1] < min(0.35 * size, length)
    return is_level and length - covered < 0.7 * size * (len(words) + 0.5)

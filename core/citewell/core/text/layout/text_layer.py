"""The text that a PDF page holds as characters, gathered into fragments."""

import ctypes
import math
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

import pypdfium2 as pdfium
from pypdfium2 import raw

from citewell.core.records.documents import Box
from citewell.core.text.layout.fragments import Fragment, Sheet, turned, union
from citewell.core.text.parts import Page
from citewell.core.text.scripts import joined_surrogates, tidy

# PDFium puts one of these in place of a hyphen that ends a line, and leaves out the line break.
_BREAKING_HYPHEN = re.compile("[\x02\ufffe\xad]$")
_WORD = re.compile(r"[^\s\x02\ufffe]+[\x02\ufffe]?")
_LIGATURES = re.compile("[\u2f00-\u2fdf\ufb00-\ufdff\ufe70-\ufefc]+")
_ALEF_LAM = re.compile("[آأإا]ل")
_SYMBOL_BULLET = re.compile("^[\uf000-\uf0ff]$")
_LEADER = re.compile(r"\.(?: ?\.){4,}")
_BOLD_FONT = re.compile(rb"bold|black|demi|heavy|cmbx|sfbx|-medi\b|TB$", re.IGNORECASE)
_WIDEST_SPACE = 0.8  # In ems, as is every distance here that is scaled by a size.
_WIDEST_SPACE_AFTER_MARKER = 3.0


@dataclass(frozen=True, slots=True)
class _Style:
    size: float
    quarters: int  # The clockwise turns of the page that make the text upright.
    bold: bool


def text_layer(page: pdfium.PdfPage, place: Page) -> Sheet:
    layer = _Layer(page)
    found = list(layer.fragments())
    amounts = Counter[int]()
    for quarters, fragment in found:
        amounts[quarters] += len(fragment.text)
    main = max(amounts, key=amounts.__getitem__, default=0)
    return Sheet(
        place,
        height=layer.width if main % 2 else layer.height,
        fragments=tuple(fragment for quarters, fragment in found if quarters == main),
        asides=tuple(fragment for quarters, fragment in found if quarters != main),
    )


class _Layer:
    """Asks PDFium about each word's first and last character only, since every call costs."""

    def __init__(self, page: pdfium.PdfPage) -> None:
        self._characters = page.get_textpage()
        self._handle = self._characters.raw
        self._left, bottom, right, self._top = page.get_bbox()
        self.width, self.height = right - self._left, self._top - bottom
        self._rotation = page.get_rotation() // 90
        self._styles: dict[int | None, _Style] = {}

    def fragments(self) -> Iterator[tuple[int, Fragment]]:
        run: list[Fragment] = []
        direction = 0
        for quarters, word in self._words():
            if run and (quarters != direction or not _follows(run, word)):
                yield direction, _merged(run)
                run = []
            run.append(word)
            direction = quarters
        if run:
            yield direction, _merged(run)

    def _words(self) -> Iterator[tuple[int, Fragment]]:
        count = self._characters.count_chars()
        codes = (raw.FPDFText_GetUnicode(self._handle, index) for index in range(count))
        characters = "".join(chr(code) if 0 < code < 0x110000 else "\ufffd" for code in codes)
        for word in _WORD.finditer(characters):
            if not (text := self._spelling(word)):
                continue
            first, style = word.start(), self._style(word.start())
            box = union((self._box(first), self._box(word.end() - 1)))
            left, top, right, bottom = turned(box, style.quarters, self.width, self.height)
            # Fonts overstate their heights, so the size is trusted unless it is absurd.
            if (bottom - top) / 5 < style.size < (bottom - top) * 3:
                baseline = turned(self._origin(first), style.quarters, self.width, self.height)[1]
                top, bottom = baseline - 0.8 * style.size, baseline + 0.2 * style.size
            shown = turned(self._fractions(box), self._rotation)
            yield style.quarters, Fragment(text, left, top, right, bottom, shown, first, style.bold)

    def _spelling(self, word: re.Match[str]) -> str:
        def unreversed(pair: re.Match[str]) -> str:
            # PDFium reverses Arabic into reading order, and with it the letters of a ligature.
            index = word.start() + pair.start()
            return pair[0][::-1] if self._box(index) == self._box(index + 1) else pair[0]

        if word[0].isascii() and word[0].isprintable():
            return word[0]
        text = _ALEF_LAM.sub(unreversed, word[0])
        text = _LIGATURES.sub(lambda match: unicodedata.normalize("NFKC", match[0]), text)
        return tidy(joined_surrogates(_SYMBOL_BULLET.sub("•", _BREAKING_HYPHEN.sub("-", text))))

    def _box(self, index: int) -> Box:
        edges = raw.FS_RECTF()
        raw.FPDFText_GetLooseCharBox(self._handle, index, edges)
        x, y = self._left, self._top
        return edges.left - x, y - edges.top, edges.right - x, y - edges.bottom

    def _origin(self, index: int) -> Box:
        x, y = ctypes.c_double(), ctypes.c_double()
        raw.FPDFText_GetCharOrigin(self._handle, index, x, y)
        return (x.value - self._left, self._top - y.value) * 2

    def _fractions(self, box: Box) -> Box:
        left, top, right, bottom = box
        return left / self.width, top / self.height, right / self.width, bottom / self.height

    def _style(self, index: int) -> _Style:
        owner = raw.FPDFText_GetTextObject(self._handle, index)
        key = ctypes.addressof(owner.contents) if owner else None
        if key not in self._styles:
            matrix, font = raw.FS_MATRIX(), ctypes.create_string_buffer(256)
            raw.FPDFText_GetMatrix(self._handle, index, matrix)
            raw.FPDFText_GetFontInfo(self._handle, index, font, len(font), None)
            size = raw.FPDFText_GetFontSize(self._handle, index)
            angle = math.atan2(matrix.b * size, matrix.a * size)
            self._styles[key] = _Style(
                size=abs(size) * math.hypot(matrix.c, matrix.d),
                quarters=round(angle / (math.pi / 2)) % 4,
                bold=bool(_BOLD_FONT.search(font.value)),
            )
        return self._styles[key]


def _follows(run: list[Fragment], word: Fragment) -> bool:
    last = run[-1]
    if not last.is_level_with(word):
        return False
    size, gap = max(last.size, word.size), last.gap_to(word)
    if len(run) == 1 and last.is_marker and word.text[0].isalpha():
        return gap < _WIDEST_SPACE_AFTER_MARKER * size
    # Where a line mixes directions, a word can stand beside an earlier one than the last.
    return gap < _WIDEST_SPACE * size or any(
        earlier.gap_to(word) < _WIDEST_SPACE * size for earlier in run[-20:]
    )


def _merged(words: list[Fragment]) -> Fragment:
    typical = sorted(words, key=lambda word: word.size)[len(words) // 2]
    return Fragment(
        _LEADER.sub("....", " ".join(word.text for word in words)),
        min(word.left for word in words),
        typical.top,
        max(word.right for word in words),
        typical.bottom,
        union(word.box for word in words),
        words[0].order,
        all(word.bold for word in words),
    )

"""A document's sheets as blocks, read a few pages ahead to learn its type and its margins."""

import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from citewell.core.records import Box
from citewell.core.text.layout.fragments import Fragment, Sheet, union
from citewell.core.text.layout.hyphens import Vocabulary
from citewell.core.text.layout.margins import NEIGHBOURS, Margins
from citewell.core.text.layout.paragraphs import paragraphs
from citewell.core.text.layout.rows import Strip, cell_count, is_header
from citewell.core.text.parts import Block, LineBox, Part, Step
from citewell.core.text.scripts import joint
from citewell.core.text.titles import reads_as_heading

_FULL_PAGE = 600  # Characters, as is the next.
_LONGEST_HEADER = 300
_SECTION_NUMBER = re.compile(r"\d+(\.\d+)*(?=\.? )")


def page_parts(sheets: Iterable[Sheet | Step]) -> Iterator[Part]:
    document = _Document()
    nearby: deque[Sheet] = deque(maxlen=2 * NEIGHBOURS + 1)
    waiting: deque[Sheet] = deque()
    for sheet in sheets:
        if isinstance(sheet, Step):
            yield sheet
            continue
        document.learn(sheet)
        nearby.append(sheet)
        waiting.append(sheet)
        if len(waiting) > NEIGHBOURS:
            yield from document.parts(waiting.popleft(), nearby)
    for sheet in waiting:
        yield from document.parts(sheet, nearby)


class _Document:
    """What carries over from page to page."""

    def __init__(self) -> None:
        self._margins = Margins()
        self._vocabulary = Vocabulary()
        self._styles = Counter[tuple[float, bool]]()  # Characters, by size and boldness.
        self._header: Sequence[Fragment] = ()  # Of the last table, which may go on overleaf.

    def learn(self, sheet: Sheet) -> None:
        self._vocabulary.learn(sheet.fragments)
        if not sheet.page.ocr:
            self._styles.update(_styles(sheet.fragments))

    def parts(self, sheet: Sheet, nearby: Sequence[Sheet]) -> Iterator[Part]:
        sheet = self._margins.trimmed(sheet, nearby)
        yield sheet.page
        strips = paragraphs(sheet)
        for is_row, run in groupby(strips, lambda strip: strip.is_row):
            if is_row:
                yield from self._table(list(run))
            else:
                yield from (self._prose(strip.fragments, sheet) for strip in run)

    def _table(self, rows: list[Strip]) -> Iterator[Block]:
        widest = max(cell_count(row.fragments) for row in rows)
        top = next(i for i, row in enumerate(rows) if cell_count(row.fragments) > widest / 2)
        if len(rows) > top + 1 and is_header(rows[top].fragments):
            self._header = rows[top].fragments
        elif not _fits_under(self._header, rows[top].fragments):
            self._header = ()
        # Lone lines with a gap in them, such as a form's, read better with the text around them.
        if not self._header and (len(rows) < 3 or widest < 3):
            return (self._block(row.fragments) for row in rows)
        columns = self._block(self._header).text[:_LONGEST_HEADER]
        return (replace(self._block(row.fragments), kind="row", columns=columns) for row in rows)

    def _prose(self, fragments: Sequence[Fragment], sheet: Sheet) -> Block:
        block = self._block(fragments)
        # Alone on an inner page, it heads nothing: "This page is intentionally blank".
        is_alone = len(fragments) == len(sheet.fragments) and sheet.page.number != 1
        if is_alone or fragments is sheet.asides or not reads_as_heading(block.text):
            return block
        size, is_bold = min(each.size for each in fragments), all(each.bold for each in fragments)
        # A full page sets its own standard: a cover letter's type may be larger than the rest.
        here = _styles(sheet.fragments)
        styles = here if sheet.page.ocr or here.total() > _FULL_PAGE else self._styles
        body_size, body_bold = styles.most_common(1)[0][0]
        is_larger = size > body_size * (1.45 if sheet.page.ocr else 1.15)
        if not (is_larger or (is_bold and not body_bold and size > 0.9 * body_size)):
            return block
        # Larger type encloses smaller, and "2" encloses "2.1". OCR's sizes are too rough to rank.
        number = _SECTION_NUMBER.match(block.text)
        level = (0 if sheet.page.ocr else -10 * round(size)) + (
            number[0].count(".") if number else 0
        )
        return replace(block, kind="heading", level=level)

    def _block(self, fragments: Sequence[Fragment]) -> Block:
        text = ""
        lines: list[LineBox] = []
        for before, fragment in zip([None, *fragments], fragments, strict=False):
            if before and before.is_level_with(fragment):
                line = lines.pop()
                text, start, box = f"{text} ", line.start, union((line.box, fragment.box))
            else:
                text = self._ended(text, before, fragment) if before else text
                start, box = len(text), fragment.box
            text += fragment.text
            lines.append(LineBox(start, len(text), _on_page(box)))
        return Block(text, lines=tuple(lines))

    def _ended(self, text: str, line: Fragment, following: Fragment) -> str:
        """`text`, which ends with `line`, made ready for the next line to be added."""
        if self._vocabulary.is_split_word(line.text, following.text):
            return text[:-1]
        if re.search(r"\w[-‐–—/]$", line.text[-2:]):
            return text
        is_same_cell = line.gap_to(following) < 0 or following.top > line.top
        return text + (joint(line.text, following.text) if is_same_cell else " ")


def _styles(fragments: Iterable[Fragment]) -> Counter[tuple[float, bool]]:
    amounts = Counter[tuple[float, bool]]()
    for fragment in fragments:
        amounts[round(fragment.size * 2) / 2, fragment.bold] += len(fragment.text)
    return amounts


def _fits_under(header: Sequence[Fragment], row: Sequence[Fragment]) -> bool:
    return (
        bool(header)
        and cell_count(row) == cell_count(header)
        and (sum(any(each.gap_to(name) < 0 for name in header) for each in row) >= 0.7 * len(row))
    )


def _on_page(box: Box) -> Box:
    left, top, right, bottom = (round(min(max(edge, 0.0), 1.0), 4) for edge in box)
    return left, top, right, bottom

"""A document's sheets as blocks, read a few pages ahead to learn its type and its margins."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from citewell.core.records.documents import Box, Notice
from citewell.core.text.boundaries import sentences
from citewell.core.text.layout.fragments import Fragment, Line, Sheet, meets, union
from citewell.core.text.layout.headers import Header, cells, find_header, ruled_table, tables
from citewell.core.text.layout.hyphens import Vocabulary
from citewell.core.text.layout.margins import NEIGHBOURS, Margins
from citewell.core.text.layout.paragraphs import is_continuous, paragraphs
from citewell.core.text.layout.rows import Strip
from citewell.core.text.links import link_block
from citewell.core.text.parts import Block, LineBox, Omissions, Page, Part, Step
from citewell.core.text.scripts import joint
from citewell.core.text.titles import reads_as_heading

_FULL_PAGE = 600  # In characters.
_SECTION_NUMBER = re.compile(r"\d+(\.\d+)*(?=\.? )")
_CAPTION = re.compile(r"(Fig(ure|\.)?|Table) \d+[.:]", re.IGNORECASE)


def page_parts(sheets: Iterable[Sheet | Step | Notice]) -> Iterator[Part]:
    document = _Document()
    nearby: deque[Sheet] = deque(maxlen=2 * NEIGHBOURS + 1)
    waiting: deque[Sheet] = deque()
    for sheet in sheets:
        if not isinstance(sheet, Sheet):
            yield sheet
            continue
        if sheet.omissions:
            yield Omissions(sheet.omissions)
        document.learn(sheet)
        nearby.append(sheet)
        waiting.append(sheet)
        if len(waiting) > NEIGHBOURS:
            yield from document.parts(waiting.popleft(), nearby)
    for sheet in waiting:
        yield from document.parts(sheet, nearby)
    yield from document.held


def picture_blocks(sheet: Sheet) -> Iterator[Block]:
    """Yield the text of a picture inside a document. Its large type makes no headings."""
    for part in page_parts([sheet]):
        if isinstance(part, Block):
            kind = "prose" if part.kind == "heading" else part.kind
            yield replace(part, kind=kind, level=0, ocr=True)


class _Document:
    """What carries over from page to page."""

    def __init__(self) -> None:
        self._margins = Margins()
        self._vocabulary = Vocabulary()
        self._styles = Counter[tuple[float, bool]]()  # Characters, by size and boldness.
        self._header: Header | None = None  # Of the last table, which may go on overleaf.
        self._ruled: dict[Box, Header] = {}  # Of this page's ruled tables, which titles may part.
        self._links: set[str] = set()  # A running footer has the same ones on every page.
        self._previous: tuple[Page, Strip] | None = None  # Its last paragraph may go on too.
        self.held: list[Block] = []  # That paragraph, and the page's footnotes and comments.

    def learn(self, sheet: Sheet) -> None:
        self._vocabulary.learn(sheet.fragments)
        if not sheet.page.ocr:
            self._styles.update(_styles(sheet.fragments))

    def parts(self, sheet: Sheet, nearby: Sequence[Sheet]) -> Iterator[Part]:
        sheet = self._margins.trimmed(sheet, nearby)
        # OCR's sizes are too rough to tell small print by.
        strips = paragraphs(sheet, 0 if sheet.page.ocr else self._usual_style()[0])
        self._ruled = {}
        blocks = list(self._blocks(strips, sheet))
        index = self._continuation(strips, blocks, sheet.page)
        if index is not None and self._previous:
            ending, blocks[index] = _after_first_sentence(blocks[index])
            line, first = self._previous[1].fragments[-1], strips[index].fragments[0]
            text = self._ended(self.held[0].text, line, first) + ending
            self.held[0] = replace(self.held[0], text=text)
        yield from self.held
        yield replace(sheet.page, is_continuous=index is not None)
        end = sum(not strip.is_aside for strip in strips) - 1
        may_go_on = end >= 0 and blocks[end].kind == "prose" and blocks[end].text
        self._previous = (sheet.page, strips[end]) if may_go_on else None
        after = self._additions(sheet, strips, end)
        yield from after[-1]
        for at, block in enumerate(blocks[: max(end, 0)]):
            yield from (block, *after[at])
        rest = (each for at in range(max(end, 0), len(blocks)) for each in (blocks[at], *after[at]))
        self.held = [*rest, *sheet.comments]

    def _additions(self, sheet: Sheet, strips: list[Strip], end: int) -> dict[int, list[Block]]:
        """The text of the page's pictures and its links' addresses, by the strip that they follow.

        `end` is the place of the last strip in the page's flow.
        """
        after = defaultdict[int, list[Block]](list)
        for link in sheet.links:
            place = _strip_at(link.box, strips)
            row = cells(strips[place].fragments)[0].text if strips and strips[place].is_row else ""
            block = link_block(link.words, link.address, row)
            if block.text not in self._links:
                self._links.add(block.text)
                lines = (LineBox(0, len(block.text), _on_page(link.box)),)
                after[_table_end(place, strips)].append(replace(block, lines=lines))
        for inset in sheet.insets:
            if boxes := [each.box for each in (*inset.fragments, *inset.asides)]:
                place = _strip_above(union(boxes), strips[: end + 1])
                after[_table_end(place, strips)] += picture_blocks(inset)
        return after

    def _continuation(self, strips: list[Strip], blocks: list[Block], page: Page) -> int | None:
        """Which paragraph ends the last page's sentence. A table or a figure may stand above it."""
        if self._previous is None or self._previous[0].ocr != page.ocr:
            return None
        before = self._previous[1]
        size = before.fragments[-1].size
        for index, (strip, block) in enumerate(zip(strips, blocks, strict=True)):
            if strip.is_aside or block.kind == "heading":
                break
            is_text = page.ocr or abs(strip.fragments[0].size - size) < 0.07 * size
            if is_text and not (strip.is_row or _CAPTION.match(block.text)):
                is_next = index == 0 or block.text[0].islower()
                return index if is_next and is_continuous(before, strip, is_overleaf=True) else None
        return None

    def _usual_style(self) -> tuple[float, bool]:
        return max(self._styles, key=self._styles.__getitem__, default=(0, False))

    def _blocks(self, strips: list[Strip], sheet: Sheet) -> Iterator[Block]:
        """One for each strip."""
        for index, (is_row, run) in enumerate(groupby(strips, lambda strip: strip.is_row)):
            if is_row:
                lines = [strip.fragments for strip in run]
                for rows in tables(lines):
                    yield from self._table(rows, opens_page=index == 0 and rows[0] is lines[0])
            else:
                yield from (self._prose(strip, sheet) for strip in run)

    def _table(self, rows: Sequence[Line], *, opens_page: bool) -> Iterator[Block]:
        top = self._take_header(rows, opens_page=opens_page)
        # A line or two with a gap in it, as a form has, reads better with the text around it.
        is_table = self._header or (len(rows) > 2 and any(len(cells(row)) > 2 for row in rows))
        for index, row in enumerate(rows):
            block = self._block(row)
            # The row as printed can be found and quoted, but a small model needs the names too.
            is_under_header = top is None or index > top
            if self._header and is_under_header and (reading := self._header.reading(row)):
                block = replace(block, text=f"{block.text} ({reading})")
            if self._header and is_under_header:
                opens = top is not None and index == top + 1
                block = replace(block, row=self._header.row(row, opens=opens))
            yield replace(block, kind="row") if is_table else block

    def _take_header(self, rows: Sequence[Line], *, opens_page: bool) -> int | None:
        """Settle which header names these rows. If it is among them, return where it ends."""
        ruled = ruled_table(rows[0])
        earlier = self._ruled.get(ruled) if ruled else None
        header = earlier or (self._header if self._header and self._header.fits(rows[0]) else None)
        goes_on = header and (opens_page or earlier) and not header.is_like(rows[0])
        top, self._header = (None if goes_on else find_header(rows)) or (None, header)
        if ruled and self._header:
            self._ruled[ruled] = self._header
        return top

    def _prose(self, strip: Strip, sheet: Sheet) -> Block:
        fragments = strip.fragments
        block = self._block(fragments)
        # Alone on an inner page, it heads nothing: "This page is intentionally blank".
        is_alone = len(fragments) == len(sheet.fragments) and sheet.page.number != 1
        if is_alone or strip.is_aside or not reads_as_heading(block.text):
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
        self._header = None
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
        return Block(text, lines=tuple(lines), ocr=any(each.ocr for each in fragments))

    def _ended(self, text: str, line: Fragment, following: Fragment) -> str:
        """`text`, which ends with `line`, made ready for the next line to be added."""
        if line.cell != following.cell:
            return f"{text} "
        if self._vocabulary.is_split_word(line.text, following.text):
            return text[:-1]
        if re.search(r"\w[-‐–—/]$", line.text[-2:]):
            return text
        is_same_cell = line.gap_to(following) < 0 or following.top > line.top
        return text + (joint(line.text, following.text) if is_same_cell else " ")


def _strip_at(box: Box, strips: Sequence[Strip]) -> int:
    """The place of the first strip that has text in the box, or else of the last."""
    met = (at for at, strip in enumerate(strips) if any(meets(f.box, box) for f in strip.fragments))
    return next(met, len(strips) - 1)


def _strip_above(box: Box, strips: Sequence[Strip]) -> int:
    """The place of the strip with the nearest line above the box, or -1 if there is none."""
    lines = [(f.box, at) for at, strip in enumerate(strips) for f in strip.fragments]
    above = [(line, at) for line, at in lines if line[1] < box[1]]
    over = [(line, at) for line, at in above if line[0] < box[2] and line[2] > box[0]]
    return max(((round(line[3], 2), at) for line, at in over or above), default=(0, -1))[1]


def _table_end(place: int, strips: Sequence[Strip]) -> int:
    """Move a place to the last row of the table that it is in, so that nothing splits the table."""
    while 0 <= place < len(strips) - 1 and strips[place].is_row and strips[place + 1].is_row:
        place += 1
    return place


def _after_first_sentence(block: Block) -> tuple[str, Block]:
    """The text up to the first sentence's end, and the rest with its own lines."""
    ending = sentences(block.text)[0]
    rest = block.text[len(ending) :].lstrip()
    cut = len(block.text) - len(rest)
    lines = (LineBox(max(at.start - cut, 0), at.end - cut, at.box) for at in block.lines)
    return ending, replace(block, text=rest, lines=tuple(at for at in lines if at.end > 0))


def _styles(fragments: Iterable[Fragment]) -> Counter[tuple[float, bool]]:
    amounts = Counter[tuple[float, bool]]()
    for fragment in fragments:
        amounts[round(fragment.size * 2) / 2, fragment.bold] += len(fragment.text)
    return amounts


def _on_page(box: Box) -> Box:
    left, top, right, bottom = (round(min(max(edge, 0.0), 1.0), 4) for edge in box)
    return left, top, right, bottom

"""Lines gathered into paragraphs and rows, by their spacing, indents and type."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

from citewell.core.text.layout.columns import regions
from citewell.core.text.layout.facing import facing_pages
from citewell.core.text.layout.fragments import Fragment, Line, Sheet, text_of
from citewell.core.text.layout.rows import Strip, strips
from citewell.core.text.layout.ruled_rows import RuledRows
from citewell.core.text.scripts import is_right_to_left, length_in_words

_SENTENCE_END = re.compile(r"[.!?:。！？：][\"'”’)]?$")
_STOP = re.compile(r"[.!?](?!\w)|[。！？]")
_HANGING = re.compile(r"(,| (an?|the|of|to|in|on|at|by|for|from|with|and|or|is|are|was|be|than))$")
_ITEM = re.compile(
    r"([•▪◦●■*–-]|\(?\w{1,2}\)|\[\d+\]|\d{1,2}\.(\d+[.-]?)*) [^a-z\d]"
    r"|[•▪◦●■] |- [a-z]|\[(selected| )\] "
)
_PAGE_REFERENCE = re.compile(r"(\. ?){4}\S+$")


@dataclass(frozen=True, slots=True)
class _Column:
    left: float
    right: float
    size: float
    leading: float  # The usual space between lines, in ems.
    ocr: bool


def paragraphs(sheet: Sheet, body_size: float) -> list[Strip]:
    """The flow of the text, and then what stands outside it."""
    found: list[Strip] = []
    asides: list[Strip] = []
    ruled = RuledRows()
    for lines in (lines for side in facing_pages(sheet) for lines in regions(ruled.folded(side))):
        column = list(ruled.unfolded(_gathered(strips(lines), sheet.page.ocr)))
        foot = _footnotes_start(column, sheet, body_size)
        asides += column[foot:]
        del column[foot:]
        if found and column and is_continuous(found[-1], column[0]):
            column[0] = replace(column[0], fragments=[*found.pop().fragments, *column[0].fragments])
        found += column
    # A label that spans several rows has a line to itself, but is still part of the table.
    for index, (above, strip, below) in enumerate(zip(found, found[1:], found[2:], strict=False)):
        if above.is_row and below.is_row and _is_within(strip, above, below):
            found[index + 1] = Strip(strip.fragments, is_row=True)
    if sheet.asides:
        asides.append(Strip(sheet.asides))
    return [*found, *(replace(strip, is_aside=True) for strip in asides)]


def is_continuous(before: Strip, after: Strip, *, is_overleaf: bool = False) -> bool:
    """Whether a sentence that a column or a page left unfinished goes on in `after`."""
    last, first = before.fragments[-1], after.fragments[0]
    if (
        last.fixed
        or before.is_row
        or after.is_row
        or _SENTENCE_END.search(last.text)
        or _is_item(first)
    ):
        return False
    if first.text[0].islower():
        return True
    if first.top > last.top and not is_overleaf:  # Lower down, so in no next column.
        return False
    is_alike = abs(last.size - first.size) < 0.15 * last.size and last.bold == first.bold
    is_long = length_in_words(text_of(before.fragments)) > 6
    ends = any(_STOP.search(each.text) for each in after.fragments)
    return is_alike and is_long and ends and (before.ends_full or bool(_HANGING.search(last.text)))


def _is_item(first: Fragment) -> bool:
    return bool(_ITEM.match(first.text)) or first.is_marker


def _footnotes_start(column: Sequence[Strip], sheet: Sheet, body_size: float) -> int:
    """Footnotes are the small print that ends a column, low on the page."""
    for index in range(len(column), 0, -1):
        strip = column[index - 1]
        is_small = max(each.size for each in strip.fragments) < 0.93 * body_size
        if not is_small or strip.is_row or strip.fragments[-1].top < sheet.height / 2:
            return index
    return 0


def _is_within(strip: Strip, above: Strip, below: Strip) -> bool:
    first = strip.fragments[0]
    distance = below.fragments[0].top - above.fragments[-1].bottom
    return len(strip.fragments) == 1 and 0 < distance < 2 * first.size


def _gathered(column_strips: Sequence[Strip], ocr: bool) -> Iterator[Strip]:
    if not column_strips:
        return
    column = _measured([strip.fragments for strip in column_strips], ocr)
    first = column_strips[0]
    fragments, is_row = list(first.fragments), first.is_row
    for before, strip in pairwise(column_strips):
        if is_row:
            continues = _continues_cell(fragments, strip.fragments)
        else:
            continues = not strip.is_row and _continues(before.fragments, strip.fragments, column)
        if continues:
            for fragment in strip.fragments:
                above = _cell_above(fragments, fragment) if is_row else None
                fragments.insert(len(fragments) if above is None else above + 1, fragment)
        else:
            yield Strip(fragments, is_row)
            fragments, is_row = list(strip.fragments), strip.is_row
    yield Strip(fragments, is_row, ends_full=_is_full(fragments[-1:], fragments[-1], column))


def _measured(lines: Sequence[Line], ocr: bool) -> _Column:
    gaps = sorted((b[0].top - a[-1].bottom) / b[0].size for a, b in pairwise(lines))
    rights = sorted(max(each.right for each in line) for line in lines)
    return _Column(
        left=min(each.left for line in lines for each in line),
        right=rights[len(rights) * 4 // 5],
        size=median(line[0].size for line in lines),
        leading=min(max(gaps[len(gaps) // 4], 0.2), 1.5) if gaps else 0.2,
        ocr=ocr,
    )


def _continues(above: Line, line: Line, column: _Column) -> bool:
    last, first = above[-1], line[0]
    size = max(last.size, first.size)
    gap, resize = (first.top - last.bottom) / size, abs(last.size - first.size) / size
    if gap < -1 or _PAGE_REFERENCE.search(last.text) or _ITEM.match(first.text):
        return False
    if last.fixed and first.fixed:
        return False
    is_finished = bool(_SENTENCE_END.search(last.text))
    is_full = _is_full(above, first, column)
    if not is_finished and gap < 1.4 and resize < 0.3 and last.bold == first.bold:
        is_long = length_in_words(text_of(above)) > 6
        if is_full and is_long and not first.text[0].isupper():
            return True
    if gap > column.leading + 0.35 or resize > (0.35 if column.ocr else 0.15):
        return False
    if is_finished:
        is_indented = first.left - above[0].left > 0.8 * size and not _ITEM.match(above[0].text)
        return is_full and not is_indented and last.bold == first.bold
    if first.text[0].islower() or (size > 1.3 * column.size and resize < 0.03):
        return True
    return last.bold == first.bold and (is_full or (last.bold and not first.text[0].isdigit()))


def _is_full(line: Line, following: Fragment, column: _Column) -> bool:
    """A writer who broke the line while the next word would have fitted meant to break it."""
    left, right = min(each.left for each in line), max(each.right for each in line)
    room = left - column.left if is_right_to_left(text_of(line)) else column.right - right
    share = min(len(following.text.split()[0]), 20) / len(following.text)
    return room < share * following.width + 1.5 * following.size


def _continues_cell(row: Sequence[Fragment], line: Line) -> bool:
    """Whether a line only carries on cells of the row above: it starts no cell of its own."""
    cells = [_cell_above(row, fragment) for fragment in line]
    if None in cells:
        return False
    if all(each.text[0].islower() for each in line) and len(line) < len(row):
        return True
    lacks_first_column = line[0].gap_to(row[0]) > 0
    return lacks_first_column and len(line) == 1 and not _ITEM.match(line[0].text)


def _cell_above(row: Sequence[Fragment], fragment: Fragment) -> int | None:
    over = [index for index, each in enumerate(row) if each.gap_to(fragment) < 0]
    if not over or any(row[a].is_level_with(row[b]) for a, b in pairwise(over)):
        return None
    return over[-1] if fragment.top - row[over[-1]].bottom < 0.6 * fragment.size else None

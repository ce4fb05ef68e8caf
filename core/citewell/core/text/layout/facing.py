"""Two facing pages on one sheet, as a booklet is printed or an open book is scanned."""

from collections.abc import Sequence
from itertools import pairwise

from citewell.core.text.layout.fragments import Fragment, Sheet, lines_of, text_of
from citewell.core.text.layout.rules import joined_spans
from citewell.core.text.scripts import is_right_to_left, length_in_words

# As shares of the sheet's width. Two inner margins are wider than the gap between two columns.
_NARROWEST_FOLD, _OFF_CENTRE = 0.04, 0.04
_LONG_LINE = 0.25  # Over half of one page.
_LEAST_SHAPE = 1.15  # Width to height. Two tall pages side by side make about 1.4.
_FEWEST_WORDS = 6


def facing_pages(sheet: Sheet) -> list[Sequence[Fragment]]:
    """Return the text of each page on the sheet, in reading order, without the pages' numbers.

    A wide table may have a gap down its middle too, so the halves must be numbered as pages, or
    each have running text.
    """
    if sheet.width < _LEAST_SHAPE * sheet.height:
        return [sheet.fragments]
    spans = (f.cell.table[::2] if f.cell else (f.left, f.right) for f in sheet.fragments)
    middle, reach = sheet.width / 2, _OFF_CENTRE * sheet.width
    gaps = pairwise(joined_spans(spans, _NARROWEST_FOLD * sheet.width))
    fold = next((b[0] for a, b in gaps if a[1] - reach < middle < b[0] + reach), None)
    if fold is None:
        return [sheet.fragments]
    left = [each for each in sheet.fragments if each.left < fold]
    right = [each for each in sheet.fragments if each.left >= fold]
    numbers = _page_numbers(left, right)
    if not (numbers or all(_has_running_text(side, sheet.width) for side in (left, right))):
        return [sheet.fragments]
    sides = (right, left) if is_right_to_left(text_of(left)) else (left, right)
    return [[each for each in side if each not in numbers] for side in sides]


def _page_numbers(left: list[Fragment], right: list[Fragment]) -> tuple[Fragment, ...]:
    """Consecutive numbers at the head or the foot of both halves, set off from the rest."""
    lines = lines_of(left + right)
    for line, inner in ((lines[0], lines[1:2]), (lines[-1], lines[-2:-1])):
        numbers = [each for each in line if each.text.removeprefix("Page ").isdecimal()]
        if len(numbers) == 2 and inner and numbers[0] in left and numbers[1] in right:
            first, second = (each.text.removeprefix("Page ")[:9] for each in numbers)
            is_set_off = abs(inner[0][0].top - line[0].top) > 2.5 * line[0].size
            if is_set_off and abs(int(second) - int(first)) == 1:
                return tuple(numbers)
    return ()


def _has_running_text(side: list[Fragment], width: float) -> bool:
    """Whether some sentence fills a line. A table's cells don't, or have others beside them."""
    lines = [line[0] for line in lines_of(side) if len(line) == 1]
    long = [
        each
        for each in lines
        if each.width > _LONG_LINE * width and length_in_words(each.text) >= _FEWEST_WORDS
    ]
    return len(long) > 1

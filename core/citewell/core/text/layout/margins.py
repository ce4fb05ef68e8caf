"""Running headers, footers, and page and line numbers, which would stand in every passage."""

import re
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise
from statistics import median

from citewell.core.text.layout.fragments import Fragment, Line, Sheet, lines_of
from citewell.core.text.parts import Page

NEIGHBOURS = 4  # Pages on each side to compare with, since left and right pages differ.

# As fractions of the page's height.
_NUMBER_MARGIN = 0.25
_MARGIN = 0.14
_OUTER_MARGIN = 0.075
_DIGITS = re.compile(r"(\d{1,9})")
_PAGE_NUMBER = re.compile(r"\W*(page |p\. ?)?\d+( ?(of|/) ?\d+)?\W*", re.IGNORECASE)


class Margins:
    """Keeps a header's first appearance, since it may be the one place that names the sender."""

    def __init__(self) -> None:
        self._seen: set[str] = set()

    def trimmed(self, sheet: Sheet, nearby: Sequence[Sheet]) -> Sheet:
        sheet = _without_line_numbers(sheet)
        others = [other for other in nearby if other is not sheet and other.fragments]
        lines = lines_of(sheet.fragments)
        upper = sum(line[0].top < sheet.height / 2 for line in lines)
        top, bottom = _edge(lines, sheet, others), _edge(lines[::-1], sheet, others)
        repeated = [*(top if upper else ()), *(bottom if upper < len(lines) else ())]
        if len(set(repeated)) == len(sheet.fragments):  # With no body, this is the body.
            repeated = [each for each in repeated if _PAGE_NUMBER.fullmatch(each.text)]
        stamps = {each.text for other in others for each in other.asides}
        repeated += (each for each in sheet.asides if each.text in stamps)
        numbers = [each for each in repeated if _PAGE_NUMBER.fullmatch(each.text)]
        firsts = [each for each in repeated if each not in numbers and self._is_new(each)]
        if sheet.page.number == 1:  # Here it is the title or the letterhead, and keeps its place.
            repeated, firsts = [each for each in repeated if each not in firsts], []
        return replace(
            sheet,
            page=replace(sheet.page, label=sheet.page.label or _label(numbers, sheet.page)),
            fragments=tuple(each for each in sheet.fragments if each not in repeated),
            asides=tuple(dict.fromkeys((*(f for f in sheet.asides if f not in repeated), *firsts))),
        )

    def _is_new(self, fragment: Fragment) -> bool:
        pattern = _DIGITS.sub("", fragment.text)
        is_new = pattern not in self._seen
        self._seen.add(pattern)
        return is_new


def _without_line_numbers(sheet: Sheet) -> Sheet:
    """Manuscripts count their lines in the margin, in smaller type than a table's numbers have."""
    words = [each for each in sheet.fragments if not _DIGITS.fullmatch(each.text)]
    if not words:
        return sheet
    size = median(each.size for each in words)
    small = [f for f in sheet.fragments if _DIGITS.fullmatch(f.text) and f.size < 0.85 * size]
    left, right = median(each.left for each in words), median(each.right for each in words)
    for side in ([f for f in small if f.right < left], [f for f in small if f.left > right]):
        edge = median(each.right for each in side) if side else 0
        numbers = {each for each in side if abs(each.right - edge) < size}
        counts = [int(each.text) for each in sorted(numbers, key=lambda each: each.top)]
        steps = [b - a for a, b in pairwise(counts)]
        if len(steps) > 2 and max(steps.count(1), steps.count(5)) > 0.8 * len(steps):
            return replace(sheet, fragments=tuple(f for f in sheet.fragments if f not in numbers))
    return sheet


def _label(numbers: Sequence[Fragment], page: Page) -> str | None:
    """The printed page number, where it isn't simply the page's place in the file."""
    printed = _DIGITS.split(numbers[0].text)[1] if numbers else None
    return None if printed == str(page.number) else printed


def _edge(lines: Sequence[Line], sheet: Sheet, others: Sequence[Sheet]) -> list[Fragment]:
    """What repeats in the first of `lines`, up to the last clear gap before the body."""
    needed = 2 if len(others) > 2 else 1
    found: list[Fragment] = []
    settled = 0
    for line, following in zip(lines, [*lines[1:], None], strict=False):
        is_number = len(line) == 1 and _PAGE_NUMBER.fullmatch(line[0].text)
        if _depth(line[0], sheet) > (_NUMBER_MARGIN if is_number else _MARGIN):
            break
        repeats = [
            each for each in line if sum(_recurs(each, sheet, other) for other in others) >= needed
        ]
        if len(repeats) < len(line) / 2:
            break
        found += repeats
        if following is None or abs(following[0].top - line[0].top) > 1.7 * line[0].size:
            settled = len(found)
    return found[:settled]


def _depth(fragment: Fragment, sheet: Sheet) -> float:
    return min(fragment.top, sheet.height - fragment.bottom) / sheet.height


def _recurs(fragment: Fragment, sheet: Sheet, other: Sheet) -> bool:
    # Further in, a number that counts the pages may as well be counting clauses or invoices.
    may_count = _depth(fragment, sheet) < _OUTER_MARGIN or _PAGE_NUMBER.fullmatch(fragment.text)
    step = (other.page.number or 0) - (sheet.page.number or 0) if may_count else 0
    highest, lowest = fragment.top - fragment.size, fragment.top + fragment.size
    level = [rival.text for rival in other.fragments if highest < rival.top < lowest]
    return any(_same(fragment.text, rival, step) for rival in level)


def _same(text: str, rival: str, step: int) -> bool:
    """Equal, but for numbers that have moved on by `step`."""
    ours, theirs = _DIGITS.split(text), _DIGITS.split(rival)
    return ours[::2] == theirs[::2] and all(
        int(b) - int(a) in (0, step) for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )

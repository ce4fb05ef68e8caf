"""Splitting a page at the gutters between columns of running text, but not those of a table."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from statistics import median

from citewell.core.text.layout.fragments import Fragment, Line, lines_of, text_of
from citewell.core.text.scripts import is_right_to_left, length_in_words

_FEWEST_LINES = 3
_LINES_ALONE = 8  # Of a column that stands beside a figure or a table.
_FEWEST_WORDS = 3.5
_MOST_GUTTERS = 12


def regions(fragments: Sequence[Fragment]) -> Iterator[list[Line]]:
    """The page's columns and the full-width stretches around them, in the order of reading."""
    lines = lines_of(fragments)
    splits = [split for gutter in _gutters(fragments) for split in _splits(lines, gutter)]
    if not splits:
        yield lines
        return
    start, end, sides = max(splits, key=lambda split: split[1] - split[0])
    if is_right_to_left(text_of(sides[0])):
        sides = sides[::-1]
    for part in (_flat(lines[:start]), *sides, _flat(lines[end:])):
        if part:
            yield from regions(part)


def _flat(lines: Sequence[Line]) -> list[Fragment]:
    return [fragment for line in lines for fragment in line]


def _gutters(fragments: Sequence[Fragment]) -> list[float]:
    """Positions just left of where several lines of text begin."""
    starts = Counter(round(each.left - each.size / 3) for each in fragments if _is_wordy(each))
    return sorted(
        start
        for start, _ in starts.most_common(_MOST_GUTTERS)
        if sum(starts[near] for near in range(start - 3, start + 4)) >= _FEWEST_LINES
    )


def _splits(
    lines: list[Line], gutter: float
) -> Iterator[tuple[int, int, tuple[list[Fragment], list[Fragment]]]]:
    """Each range of lines that the gutter parts into two columns, with those columns."""
    end = 0
    for crossed, run in groupby(lines, lambda line: any(f.left < gutter < f.right for f in line)):
        start, end = end, end + len(list(run))
        if crossed:
            continue
        first, last = start + _apart(lines[start:end]), end - _apart(lines[start:end][::-1])
        stretch = lines[first:last]
        left = [each for each in _flat(stretch) if each.right <= gutter]
        right = [each for each in _flat(stretch) if each.right > gutter]
        if min(len(left), len(right)) >= _FEWEST_LINES and _are_columns(left, right, gutter):
            yield first, last, (left, right)


def _apart(lines: list[Line]) -> int:
    """How many of the first lines, such as a masthead's, a blank band sets off from the rest."""
    count = 0
    for index, (line, following) in enumerate(pairwise(lines[: _FEWEST_LINES * 2 + 1]), start=1):
        if any(_is_wordy(each) and each.text[0].islower() for each in line):
            break
        if abs(following[0].top - line[0].top) > 2.5 * following[0].size:
            count = index
    return count


def _are_columns(left: list[Fragment], right: list[Fragment], gutter: float) -> bool:
    sides = [_full_lines(left), _full_lines(right)]
    stored = sorted((*left, *right), key=lambda each: each.order)
    crossings = sum((a.right > gutter) != (b.right > gutter) for a, b in pairwise(stored))
    # A file that stores one side and then the other has said that they are apart. Captions,
    # footnotes and headers add a few crossings.
    if crossings <= 2 + min(len(left), len(right)) / 8:
        return all(sides) or any(len(side) >= _LINES_ALONE and _runs_on(side) for side in sides)
    # One that crosses less often than every line is storing a table, a cell at a time.
    shared_lines = sum(len({f.right > gutter for f in line}) > 1 for line in lines_of(stored))
    return crossings >= shared_lines and all(map(_runs_on, sides))


def _is_wordy(fragment: Fragment) -> bool:
    return length_in_words(fragment.text) >= _FEWEST_WORDS


def _full_lines(side: list[Fragment]) -> list[Fragment]:
    """Those that fill the column, if they are most of its lines, as they are in running text."""
    wordy = [each for each in side if _is_wordy(each)]
    if not wordy:
        return []
    width = median(each.width for each in wordy)
    full = [each for each in wordy if 0.85 * width < each.width < 1.2 * width]
    is_most = len(full) >= 0.4 * len(side) and len(full) >= _FEWEST_LINES - 1
    return full if is_most else []


def _runs_on(lines: list[Fragment]) -> bool:
    """Whether sentences carry on from line to line. A table's cells each begin afresh."""
    openings = [each.text[0] for each in lines]
    return sum(first.isalpha() and not first.isupper() for first in openings) > len(lines) / 3

"""The lines of one column, put in order and told apart as text or as rows of a table."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

from citewell.core.text.layout.fragments import Fragment, Line

_TALLEST_ROW = 12
_WIDE_GAP = 2.0  # In ems: more than justifying a line adds to a space.


@dataclass(frozen=True, slots=True)
class Strip:
    """A line of text, or a table's row with every line of its cells."""

    fragments: Line
    is_row: bool = False
    is_aside: bool = False  # It stands outside the flow of the text, as a footnote does.
    ends_full: bool = False  # Its last line reaches the end of its column.


def strips(lines: Sequence[Line]) -> list[Strip]:
    groups = [group for tangle in _tangles(lines) for group in _untangled(tangle)]
    neighbours = zip([(), *groups], groups, [*groups[1:], ()], strict=False)
    return [Strip(group, _is_row(group, above, below)) for above, group, below in neighbours]


def _tangles(lines: Sequence[Line]) -> Iterator[list[Line]]:
    """Runs of lines that the file stores down and up again, as it does a row with wrapped cells."""
    stored = sorted((each for line in lines for each in line), key=lambda each: each.order)
    below = {a.order: b.order for a, b in pairwise(stored) if _is_right_below(a, b)}
    tangle: list[Line] = []
    awaited: set[int] = set()
    latest = -1
    for line in lines:
        tangle.append(line)
        orders = {each.order for each in line}
        awaited = (awaited | {below[order] for order in orders if order in below}) - orders
        latest = max(latest, *orders)
        if all(order > latest for order in awaited):
            yield tangle
            tangle, awaited, latest = [], set(), -1
    if tangle:
        yield tangle


def _is_right_below(above: Fragment, below: Fragment) -> bool:
    return above.gap_to(below) < 0 and -0.4 < (below.top - above.bottom) / below.size < 1.5


def _untangled(tangle: list[Line]) -> list[Line]:
    if len(tangle) == 1 or _is_grid(tangle):
        return tangle
    stored = sorted((each for line in tangle for each in line), key=lambda each: each.order)
    if len(tangle) <= _TALLEST_ROW:
        return [stored]
    # Too tall for a row: these are texts side by side, and the file knows their order best.
    lines = [[stored[0]]]
    for before, fragment in pairwise(stored):
        if not fragment.is_level_with(before):
            lines.append([])
        lines[-1].append(fragment)
    return list(lines)


def _is_grid(lines: list[Line]) -> bool:
    """Whether this is a table stored a column at a time, which has to be read by position."""
    if sum(_values(line) >= 3 for line in lines) > 1:
        return True
    paired = [line for line in lines if len(line) > 1]
    if len(paired) < 0.7 * len(lines):
        return False
    valued = sum(line[0].text.endswith(":") or _values(line) > 0 for line in paired[1:])
    if valued > 0.7 * (len(lines) - 1):
        return True
    running_on = sum(any(each.text[0].islower() for each in line) for line in lines)
    widths = [len(line) for line in lines]
    is_regular = widths.count(max(widths)) > 0.7 * len(lines) and max(widths) * len(lines) >= 12
    return is_regular and len(lines) > 2 and running_on < len(lines) / 3


def _values(line: Line) -> int:
    return sum(each.is_value for each in line)


def _is_row(line: Line, above: Line, below: Line) -> bool:
    if len(line) < 2:
        return False
    if any(not a.is_level_with(b) or a.gap_to(b) > _WIDE_GAP * a.size for a, b in pairwise(line)):
        return True
    return any(_shares_columns(line, other) for other in (above, below))


def _shares_columns(line: Line, other: Line) -> bool:
    shared = sum(any(_overlap(gap, rival) for rival in _gaps(other)) for gap in _gaps(line))
    return shared >= 2 and shared > 0.6 * (len(line) - 1)


def _gaps(line: Line) -> list[tuple[float, float]]:
    return [(min(a.right, b.right), max(a.left, b.left)) for a, b in pairwise(line)]


def _overlap(a: tuple[float, float], b: tuple[float, float]) -> bool:
    return max(a[0], b[0]) < min(a[1], b[1])

"""Ruled tables: which cell each fragment is in, going by the lines that are drawn around it."""

from bisect import bisect
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby, pairwise

import numpy as np

from citewell.core.records.documents import Box
from citewell.core.text.layout.fragments import Cell, Fragment, Line, lines_of
from citewell.core.text.layout.rules import SLACK, Rule, Ruling, joined_spans

_TALLEST_CELL = 25  # In lines. A taller one is a frame around a column of text.
_FULL_WIDTH = 0.9  # Of a table. A diagram's boxes and arrows have no lines so long.
_FEWEST_BANDS = 3  # Without upright lines, two bands are a header and a body that isn't ruled.
_SAME_BASELINE = 0.15  # In ems, as is the next.
_COLUMN_GAP = 1.5


def in_cells(
    fragments: Sequence[Fragment], ruling: Ruling, fills: Sequence[Box], slack: float = SLACK
) -> list[Fragment]:
    """Give each fragment its cell, in the rows that a table's lines or its shading settle."""
    placed: dict[Fragment, Cell] = {}
    for grid in _fully_ruled_grids(ruling, slack):
        placed |= _cells([f for f in fragments if not f.cell and f not in placed], grid)
    loose = [f for f in fragments if not f.cell and f not in placed]
    edges = ((left, y, right, y) for left, top, right, bottom in fills for y in (top, bottom))
    for level in (ruling.level, Ruling.of(edges).level):
        for grid in _row_ruled_grids(loose, level, slack):
            placed = _cells(loose, grid) | placed
    if not placed:
        return list(fragments)
    return [replace(each, cell=placed[each]) if each in placed else each for each in fragments]


def _fully_ruled_grids(ruling: Ruling, slack: float) -> list[Ruling]:
    """Find the tables whose lines cross, and frame each. A table inside another comes first."""
    if len(ruling.level) < 2 or not ruling.upright:
        return []
    y, left, right = np.array(ruling.level).T[:, :, None]
    x, top, bottom = np.array(ruling.upright).T
    meets = (left - slack <= x) & (x <= right + slack) & (top - slack <= y) & (y <= bottom + slack)
    grids = []
    unvisited = meets.any(axis=0)
    while unvisited.any():
        reached = np.arange(len(x)) == unvisited.argmax()
        while (grown := meets[meets[:, reached].any(axis=1)].any(axis=0)).sum() > reached.sum():
            reached = grown
        unvisited &= ~reached
        level = [ruling.level[at] for at in np.flatnonzero(meets[:, reached].any(axis=1))]
        grid = _framed(level, [ruling.upright[at] for at in np.flatnonzero(reached)], slack)
        width = grid.level[0].length
        if len(grid.upright) > 2 and any(rule.length > _FULL_WIDTH * width for rule in level):
            grids.append(grid)
    return sorted(grids, key=lambda grid: grid.level[0].length)


def _framed(level: Sequence[Rule], upright: Sequence[Rule], slack: float) -> Ruling:
    """Add a table's outer lines, which many leave undrawn."""

    def closed(rules: Sequence[Rule], others: Sequence[Rule]) -> tuple[Rule, ...]:
        first, last = min(rule.start for rule in others), max(rule.end for rule in others)
        start, end = min(rule.start for rule in rules), max(rule.end for rule in rules)
        inner = (rule for rule in rules if first + 2 * slack < rule.at < last - 2 * slack)
        return Rule(first, start, end), *inner, Rule(last, start, end)

    return Ruling(closed(level, upright), closed(upright, level))


def _row_ruled_grids(
    fragments: Sequence[Fragment], level: Sequence[Rule], slack: float
) -> Iterator[Ruling]:
    """Find the tables with lines only between rows, and rule the gaps between their columns."""
    by_ends = defaultdict(list)
    for rule in level:
        by_ends[round(rule.start / (4 * slack)), round(rule.end / (4 * slack))].append(rule)
    for rules in by_ends.values():
        if len(rules) <= _FEWEST_BANDS:
            continue
        _, left, right = rules[0]
        # A line that stops short of the first column runs beside a label that spans rows.
        partial = (r for r in level if r.start > left and abs(r.end - right) < 2 * slack)
        rungs = sorted({*rules, *(r for r in partial if r.length > (right - left) / 3)})
        heights = [rule.at for rule in rungs]
        bands = defaultdict(list)
        for each in fragments:
            if left < each.centre < right:
                bands[bisect(heights, each.middle)].append(each)
        tabular = {at for at, band in bands.items() if _has_columns(band)}
        for is_table, group in groupby(range(1, len(rungs)), tabular.__contains__):
            run = list(group)
            if is_table and len(run) >= _FEWEST_BANDS:
                own = rungs[run[0] - 1 : run[-1] + 1]
                columns = _columns([each for at in run for each in bands[at]])
                edges = left, *((a[1] + b[0]) / 2 for a, b in pairwise(columns)), right
                yield _framed(own, [Rule(x, own[0].at, own[-1].at) for x in edges], slack)


def _columns(fragments: Sequence[Fragment]) -> list[tuple[float, float]]:
    return joined_spans(((each.left, each.right) for each in fragments), 0)


def _has_columns(band: Sequence[Fragment]) -> bool:
    return len(_columns([each for each in band if not each.is_marker])) > 1


def _cells(fragments: Sequence[Fragment], grid: Ruling) -> dict[Fragment, Cell]:
    """Return each fragment's cell, or nothing if the grid holds no table.

    A band, which is the space between two level rules, is left out if it holds several rows.
    """
    heights = sorted({rule.at for rule in grid.level})
    table = grid.upright[0].at, heights[0], grid.upright[-1].at, heights[-1]
    members = defaultdict(list)
    for each in fragments:
        if table[0] < each.centre < table[2] and table[1] < each.middle < table[3]:
            top, bottom = _around(grid.level, each.middle, each.centre)
            rows = tuple(range(bisect(heights, top), bisect(heights, bottom)))
            members[Cell(table, rows, *_around(grid.upright, each.centre, each.middle))].append(
                each
            )
    cells = _without_false_spans(members, heights)
    bands = defaultdict[int, dict[Cell, list[Line]]](dict)
    for cell, texts in cells.items():
        lines = lines_of(texts)
        for row in cell.rows:
            bands[row][cell] = lines
    first = min(bands, default=0)
    settled = {row for row, band in bands.items() if _is_one_row(band, row - first, len(bands))}
    if not any(len(bands[row]) > 1 for row in settled) or len(bands) < 2:
        return {}
    return {
        each: cell._replace(rows=rows)
        for cell, texts in cells.items()
        if (rows := tuple(row for row in cell.rows if row in settled))
        for each in texts
    }


def _around(rules: Sequence[Rule], place: float, along: float) -> tuple[float, float]:
    """The nearest rule on each side of a point. The first and the last are the table's frame."""
    index = bisect(rules, place, key=lambda rule: rule.at)
    before = (rules[at] for at in range(index - 1, 0, -1) if rules[at].reaches(along))
    after = (rules[at] for at in range(index, len(rules)) if rules[at].reaches(along))
    return next(before, rules[0]).at, next(after, rules[-1]).at


def _without_false_spans(
    members: dict[Cell, list[Fragment]], heights: Sequence[float]
) -> dict[Cell, list[Fragment]]:
    """Split any cell that only seems to span rows.

    A column may lack its neighbours' lines, and still have an entry level with each row.
    """
    single = [each for cell, texts in members.items() if len(cell.rows) == 1 for each in texts]
    baselines = sorted(each.bottom for each in single)

    def is_aligned(each: Fragment) -> bool:
        reach = _SAME_BASELINE * each.size
        return bisect(baselines, each.bottom - reach) < bisect(baselines, each.bottom + reach)

    cells = defaultdict(list)
    for cell, texts in members.items():
        entries = [f for f in texts if not f.text[0].islower() and is_aligned(f)]
        # Two lines of words may be a label that is wrapped.
        most = 1 if all(each.is_value for each in entries) else 2
        is_false = len({bisect(heights, each.middle) for each in entries}) > most
        for each in texts:
            own = cell._replace(rows=(bisect(heights, each.middle),)) if is_false else cell
            cells[own].append(each)
    return cells


def _is_one_row(band: dict[Cell, list[Line]], place: int, count: int) -> bool:
    """Whether the text between two rules is one row, and not a title, a column or several rows.

    `place` is the band's among the `count` that its table has.
    """
    ordered = sorted(band, key=lambda cell: cell.left)
    first = ordered[0]
    is_title = (first.left, first.right) == first.table[::2]
    if is_title or any(a.right > b.left for a, b in pairwise(ordered)):
        return False
    if any(len(lines) > _TALLEST_CELL or _holds_columns(lines) for lines in band.values()):
        return False
    tall = [lines for cell, lines in band.items() if len(cell.rows) == 1 and len(lines) > 1]
    if len(tall) > 1 and any(all(_is_figure(line[-1]) for line in lines) for lines in tall):
        return False
    # Rows of words begin afresh in several columns at once, where wrapped cells run on.
    openings = Counter(
        round(line[0].bottom) for lines in tall for line in lines if not line[0].text[0].islower()
    )
    fresh = [n for line in band[first] if (n := openings[round(line[0].bottom)]) > 1]
    # Two such lines may be one row's, unless they fill every column or the table has few rules.
    is_doubtful = count <= _FEWEST_BANDS or fresh.count(max(len(band), 3)) > 1
    return len(fresh) < (2 if place and is_doubtful else max(3, 0.6 * len(band[first])))


def _is_figure(entry: Fragment) -> bool:
    """Whether an entry is a number or a range of numbers."""
    return entry.is_value or (entry.text[0].isdigit() and not any(map(str.isalpha, entry.text)))


def _holds_columns(lines: Sequence[Line]) -> bool:
    """Whether a cell's lines are really several columns.

    Justified text has a wide gap here and there, and columns have one down most of a cell.
    """
    shared = sum(len(line) > 1 for line in lines)
    has_gutter = shared > 1 and _has_columns([each for line in lines for each in line])
    return has_gutter or sum(map(_is_parted, lines)) > len(lines) / 4


def _is_parted(line: Line) -> bool:
    """Whether a line of a cell holds the entries of columns that have no rule between them."""
    for a, b in pairwise(line):
        is_wide = a.gap_to(b) > _COLUMN_GAP * a.size and not b.text[0].islower()
        # A bullet or a currency's sign may stand well apart from what it goes with.
        if (a.is_value and b.is_value) or (not a.is_marker and (b.is_value or is_wide)):
            return True
    return False

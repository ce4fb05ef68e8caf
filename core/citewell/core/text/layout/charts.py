"""Reading the text of a chart that is drawn on a page.

The numbers along its axes are dropped, and each printed figure is paired with its category.
"""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise
from math import isclose

from citewell.core.records.documents import Box
from citewell.core.text.layout.fragments import Cell, Fragment, lines_of, text_of, union
from citewell.core.text.layout.rules import Ruling
from citewell.core.text.parts import Omissions

_LEFT_OUT = "values that a chart only draws"
_MARK = re.compile(r"([-−(])?[$€£¥]? ?(-)?(\d[\d., ]{0,18}?) ?([kKmMbB]?)n? ?[%€]?\)?")
_THOUSANDS = re.compile(r"[., ](?=\d{3}(?!\d))")
_SCALES = {"": 1, "k": 1e3, "m": 1e6, "b": 1e9}
_YEARS = range(1900, 2100)
_FEWEST_MARKS = _FEWEST_BARS = 3
_MOST_BARS = 400  # A page with more filled boxes is a shaded table.
# In ems. A table's rule is further from the middle of its text than an axis's tick is.
_TICK_OFFSET, _TICK_DISTANCE, _CATEGORY_DEPTH = 0.42, 3.0, 3.2
_NARROWEST_PLOT = 12.0  # Two scales that are closer are a table's columns.
_TOLERANCE = 0.06  # How far from even the steps of an axis or the scale of its bars may be.


def with_charts_read(
    fragments: Sequence[Fragment], ruling: Ruling, bars: Sequence[Box], omissions: Omissions
) -> list[Fragment]:
    """Drop the marks of each value axis, and give the figures that are printed as "Cakes: 310".

    No value is estimated from a bar's height, so a chart without figures is left out.
    """
    figures = _figures(fragments)
    if len(figures) < _FEWEST_MARKS:
        return list(fragments)
    axes = _upright_axes(figures, fragments, ruling)
    marks = {mark for axis in axes for mark in axis}
    plots = [_plot(axis, axes, ruling, fragments) for axis in axes]
    if len(bars) <= _MOST_BARS:
        plots += _labelled_bars(bars, figures)
    for scale in _progressions(figures, across=True):
        if _is_level_axis(scale, figures, bars, ruling):
            marks.update(scale)
    kept = [each for each in fragments if each not in marks]
    for plot in plots:
        kept = _paired(kept, plot, figures)
    if marks or len(kept) < len(fragments):
        omissions.add(_LEFT_OUT)
    return kept


def without_turned_axes(asides: Sequence[Fragment], omissions: Omissions) -> list[Fragment]:
    """Drop the axis marks from among the text that is printed sideways."""
    marks = set()
    for frame in (asides, [replace(f, top=-f.bottom, bottom=-f.top) for f in asides]):
        axes = _upright_axes(_figures(frame), frame, Ruling())
        marks |= {mark.order for axis in axes for mark in axis}
    if marks:
        omissions.add(_LEFT_OUT)
    return [each for each in asides if each.order not in marks]


def _figures(fragments: Sequence[Fragment]) -> dict[Fragment, float]:
    return {each: value for each in fragments if (value := _value(each.text)) is not None}


def _value(text: str) -> float | None:
    if not (found := _MARK.fullmatch(text)):
        return None
    digits = found[3] if found[3].startswith("0") else _THOUSANDS.sub("", found[3])
    if not re.fullmatch(r"\d+([.,]\d+)?", digits):
        return None
    sign = -1 if found[1] or found[2] else 1
    return sign * float(digits.replace(",", ".")) * _SCALES[found[4].lower()]


def _progressions(figures: dict[Fragment, float], *, across: bool) -> Iterator[list[Fragment]]:
    """Yield each line of figures that rise by even steps at even distances, rightwards or up."""

    def place(fragment: Fragment) -> float:
        return fragment.centre if across else -fragment.middle

    for line in lines_of(figures) if across else _stacks(figures):
        run: list[Fragment] = []
        for each in sorted(line, key=place):
            last = [*run[-2:], each]
            if _is_even([place(f) for f in last]) and _is_scale([figures[f] for f in last]):
                run.append(each)
                continue
            if len(run) >= _FEWEST_MARKS:
                yield run
            run = [run[-1], each] if figures[run[-1]] < figures[each] else [each]
        if len(run) >= _FEWEST_MARKS:
            yield run


def _stacks(figures: dict[Fragment, float]) -> list[list[Fragment]]:
    """Group the figures that stand one above another."""
    stacks: list[list[Fragment]] = []
    for each in sorted(figures, key=lambda each: each.right):
        if stacks and each.left < stacks[-1][0].right + each.size / 4:
            stacks[-1].append(each)
        else:
            stacks.append([each])
    return stacks


def _is_even(places: Sequence[float]) -> bool:
    steps = [b - a for a, b in pairwise(places)]
    return all(isclose(a, b, rel_tol=2 * _TOLERANCE) for a, b in pairwise(steps))


def _is_scale(values: Sequence[float]) -> bool:
    steps = [b - a for a, b in pairwise(values)]
    is_logarithmic = all(isclose(b, 10 * a) for a, b in pairwise(values))
    is_linear = all(isclose(a, b) for a, b in pairwise(steps))
    return all(step > 0 for step in steps) and (is_linear or is_logarithmic)


def _upright_axes(
    figures: dict[Fragment, float], fragments: Sequence[Fragment], ruling: Ruling
) -> list[list[Fragment]]:
    """Find the marks of each vertical axis.

    A table's column may count down too, but each of its figures has a row beside it.
    """
    scales = list(_progressions(figures, across=False))
    scales = [scale for scale in scales if not all(figures[f] in _YEARS for f in scale)]
    on_scales = {mark for scale in scales for mark in scale}

    def has_row(mark: Fragment) -> bool:
        return any(
            abs(each.middle - mark.middle) < mark.size * (0.2 if each in figures else 1)
            for each in fragments
            if each is not mark
            and (each not in on_scales or each.gap_to(mark) < _NARROWEST_PLOT * mark.size)
        )

    def is_axis(scale: list[Fragment]) -> bool:
        ticks = sum(_tick_end(mark, ruling) is not None for mark in scale)
        rows = sum(map(has_row, scale))
        is_spread = scale[0].middle - scale[1].middle > 1.5 * scale[0].size
        is_alone = is_spread and rows < len(scale) / 2 and 0 in map(figures.get, scale)
        return is_alone or ticks == len(scale) or (ticks > 0 and rows < len(scale))

    return list(filter(is_axis, scales))


def _tick_end(mark: Fragment, ruling: Ruling) -> float | None:
    """The right end of the tick, the grid line or the other axis that starts beside a mark."""
    ends = (
        rule.end
        for rule in ruling.level
        if abs(rule.at - mark.middle) < _TICK_OFFSET * mark.size
        and -0.1 < max(rule.start - mark.right, mark.left - rule.end) / mark.size < _TICK_DISTANCE
    )
    return max(ends, default=None)


def _plot(
    axis: list[Fragment], axes: list[list[Fragment]], ruling: Ruling, fragments: Sequence[Fragment]
) -> Box:
    """The area to the right of an axis: as wide as its lines, or else as far as the next chart."""
    lowest, highest = axis[0], axis[-1]
    left, top = lowest.right, highest.top - 2 * highest.size
    ends = [end for mark in axis if (end := _tick_end(mark, ruling))]
    if ends and max(ends) > left + 2 * _TICK_DISTANCE * lowest.size:
        return left, top, max(ends), lowest.middle
    beside = (a[0].left for a in axes if a[0].left > left and top < a[0].top < 2 * lowest.top - top)
    return left, top, min(beside, default=max(each.right for each in fragments)), lowest.middle


def _labelled_bars(bars: Sequence[Box], figures: dict[Fragment, float]) -> Iterator[Box]:
    """The areas of charts with no axis, known by bars whose heights are to scale with figures."""
    by_base = defaultdict(list)
    for bar in set(bars):
        by_base[round(bar[3]), round(bar[2] - bar[0])].append(bar)
    for group in by_base.values():
        if len(group) < _FEWEST_BARS or len({round(top) for _, top, _, _ in group}) == 1:
            continue
        labels = {
            each: figures[each] / (bottom - top)
            for left, top, right, bottom in group
            for each in figures
            if left < each.centre < right and top - 2 * each.size < each.middle < bottom
        }
        scales = labels.values()
        if len(labels) == len(group) and isclose(min(scales), max(scales), rel_tol=_TOLERANCE):
            yield union((*group, *(each.edges for each in labels)))


def _is_level_axis(
    scale: list[Fragment], figures: dict[Fragment, float], bars: Sequence[Box], ruling: Ruling
) -> bool:
    """Whether a row of figures marks a horizontal axis.

    A header may count up from 0 too, but no bars or lines start from the middle of its names.
    """
    zero = next((mark for mark in scale if figures[mark] == 0), None)
    if zero is None:
        return False
    reach = _TICK_OFFSET * zero.size
    lengths = {round(right) for left, _, right, _ in bars if abs(left - zero.centre) < reach}
    return len(lengths) > 1 or all(
        any(
            abs(rule.at - mark.centre) < reach
            and rule.reaches(mark.middle, _TICK_DISTANCE * mark.size)
            for rule in ruling.upright
        )
        for mark in scale
    )


def _paired(fragments: list[Fragment], plot: Box, figures: dict[Fragment, float]) -> list[Fragment]:
    """Put a row for each category under the plot in place of its name and the figures above it."""
    left, top, right, base = plot
    within = [each for each in fragments if left < each.centre < right and not each.cell]
    labels = [each for each in within if each in figures and top <= each.middle < base]
    under = lines_of(f for f in within if 0 < f.middle - base < _CATEGORY_DEPTH * f.size)
    if not labels or not under or len(under[0]) < 2:
        return fragments
    names = {name: [name] for name in under[0]}
    for each in under[1] if len(under) > 1 else ():
        name = min(names, key=lambda name: abs(name.centre - each.centre))
        if abs(name.centre - each.centre) < each.size and each.top - name.bottom < each.size / 2:
            names[name].append(each)
    values = defaultdict(list)
    for label in sorted(labels, key=lambda each: (round(each.centre), -each.top)):
        values[min(names, key=lambda name: abs(name.centre - label.centre))].append(label)
    # Where an axis names only some categories, or the names ran together, the nearest is a guess.
    is_centred = all(
        abs(sum(each.centre for each in own) / len(own) - name.centre) < name.size
        for name, own in values.items()
    )
    if not is_centred:
        return [each for each in fragments if each not in labels]
    used = {*labels, *(each for parts in names.values() for each in parts)}
    rows = [_row(parts, values[name], at, plot) for at, (name, parts) in enumerate(names.items())]
    return [*(each for each in fragments if each not in used), *rows]


def _row(name: list[Fragment], values: list[Fragment], index: int, plot: Box) -> Fragment:
    """Make a category's row. Rows are placed down from the plot's top, so they read in order."""
    left, top, right, base = plot
    top = min(top + index * name[0].size, base + index / 100)
    figures = ", ".join(each.text for each in values)
    return replace(
        name[0],
        text=f"{text_of(name)}: {figures}" if values else text_of(name),
        left=left,
        top=top,
        right=right,
        bottom=top + name[0].size,
        box=union(each.box for each in (*name, *values)),
        cell=Cell(plot, (index,), left, right),
    )

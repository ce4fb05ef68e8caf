"""Columns that say how things stood at a time, as a balance, a stock or a meter's reading does."""

import math
from collections import defaultdict
from collections.abc import Sequence
from itertools import combinations, pairwise
from statistics import fmean

from citewell.core.language.operations import word_set, words
from citewell.core.tables.columns import Column
from citewell.core.tables.fields import Field

HELD = word_set("balance stock inventory hand headcount saldo kontostand")
"""These levels add up across accounts or items, though never across time."""
NAMES = HELD | word_set("reading level odometer meter temperature cumulative ytd")

_SAMPLE = 200
_AGREEING = 0.7  # Rows that were hidden, or are out of order, spoil some of the steps.
_FEWEST_STEPS = 3
_FEWEST_RISES = 5  # Six figures are in order by chance once in 360 times.
_SMALL_RISE = 0.15  # Of the reading itself. A growing amount changes by more than a meter does.
_NARROW = 0.08  # Of the figure. What is counted afresh each day varies by more.
_SMALL = 20
_MOST_KEYS = 6
_OF_TIME = word_set("time day week month quarter period")


def is_running(level: Column, others: Sequence[Column], rows: Sequence[int]) -> bool:
    """Whether a column is a running balance of another, read downwards or upwards."""
    if not others:
        return False
    pairs = [
        (above, below, abs(b - a))
        for above, below in pairwise(rows)
        if (a := level.numbers[above]) is not None and (b := level.numbers[below]) is not None
        if a != b
    ]

    def moves(row: int) -> list[float]:
        own = [column.numbers[row] or 0.0 for column in others]
        return [*map(abs, own), *(abs(a - b) for a, b in combinations(own, 2))]

    def share(is_downwards: bool) -> float:
        return fmean(
            any(
                math.isclose(pair[2], move, abs_tol=0.004)
                for move in moves(pair[1] if is_downwards else pair[0])
            )
            for pair in pairs
        )

    # Small counts follow from each other by chance, so a nameless one must have larger figures.
    is_telling = bool(NAMES.intersection(words(level.title))) or any(p[2] > _SMALL for p in pairs)
    return (
        len(pairs) >= _FEWEST_STEPS and is_telling and max(share(True), share(False)) >= _AGREEING
    )


def only_rises(column: Column, is_expected: bool = False) -> bool:
    """Whether a large figure creeps one way, as a meter's does. The file may have the latest first.

    The fewer its rows, the less it may move, unless the table's own name speaks of readings.
    """
    numbers = [number for number in column.numbers[:_SAMPLE] if number is not None]
    steps = [b - a for a, b in pairwise(numbers)]
    if len(steps) < _FEWEST_STEPS or not (min(steps) > 0 or max(steps) < 0):
        return False
    share = _SMALL_RISE if len(steps) >= _FEWEST_RISES else _SMALL_RISE / 3
    return is_expected or max(map(abs, steps)) < share * min(numbers)


def hovers(column: Column) -> bool:
    """Whether it stays close to one figure without being fixed, as a person's weight does."""
    numbers = [number for number in column.numbers[:_SAMPLE] if number is not None]
    return len(set(numbers)) > _FEWEST_STEPS and max(numbers) - min(numbers) < _NARROW * min(
        numbers
    )


def series_keys(level: Field, fields: Sequence[Field], time: Field | None) -> tuple[Field, ...]:
    """Find the columns that say whose level each row gives, such as the account or the item."""
    rows = range(len(level.values))
    moves = [each.column for each in fields if each.role == "amount" and not each.derive]
    if is_running(level.column, moves, rows[:_SAMPLE]):
        return ()
    names = [f for f in fields if f.role in ("label", "identifier") and not f.words & _OF_TIME]
    names = [each for each in names if None not in each.values[:_SAMPLE]][:_MOST_KEYS]
    is_held = bool(level.words & HELD)
    if time is None:
        return next((keys for keys in _sets_of(names) if _are_unique(keys)), (*names,)) * is_held
    for key in names:
        own: defaultdict[object, list[int]] = defaultdict(list)
        for row in rows[:_SAMPLE]:
            own[key.values[row]].append(row)
        if is_running(level.column, moves, max(own.values(), key=len)):
            return (key,)
    # One reading a day that only rises is one meter's, whoever took it.
    if _are_unique((time,)) and (only_rises(level.column) or (level.is_money and moves)):
        return ()
    for keys in _sets_of(names):
        count = len(set(zip(*(key.values for key in keys), strict=True)))
        is_one_count = len(time.distinct) == 1 or (is_held and not level.is_money)
        is_fitting = 2 * count <= len(rows) or (count == len(rows) and is_one_count)
        if is_fitting and _are_unique((time, *keys)):
            return keys
    return ()


def _sets_of(names: Sequence[Field]) -> list[tuple[Field, ...]]:
    return [*combinations(names, 1), *combinations(names, 2)]


def _are_unique(keys: Sequence[Field]) -> bool:
    return len(set(zip(*(key.values for key in keys), strict=True))) == len(keys[0].values)

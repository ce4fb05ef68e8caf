"""The straight lines on a page, which part a table's cells or make a fraction's bar."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple, Self

from citewell.core.records.documents import Box

# In points. Double lines, dashes and the joints between cells' borders are closer than this.
SLACK = 2.5
_MOST_RULES = 1_000  # In one direction. A page with more is a map or a plan.


class Rule(NamedTuple):
    at: float  # How far down a level rule is, or how far across an upright one.
    start: float
    end: float

    @property
    def length(self) -> float:
        return self.end - self.start

    def reaches(self, place: float, slack: float = 0.0) -> bool:
        return self.start - slack <= place <= self.end + slack


@dataclass(frozen=True, slots=True)
class Ruling:
    """A page's rules, from the top and from the left, in the same frame as its fragments."""

    level: tuple[Rule, ...] = ()
    upright: tuple[Rule, ...] = ()

    @classmethod
    def of(cls, strokes: Iterable[Box], slack: float = SLACK) -> Self:
        """Join the strokes that continue one another, since a rule is often drawn cell by cell."""
        level, upright = [], []
        for left, top, right, bottom in strokes:
            if right - left > bottom - top:
                level.append(Rule((top + bottom) / 2, left, right))
            else:
                upright.append(Rule((left + right) / 2, top, bottom))
        found = tuple(_joined(level, slack)), tuple(_joined(upright, slack))
        return cls(*found) if max(map(len, found)) <= _MOST_RULES else cls()


def _joined(strokes: list[Rule], slack: float) -> Iterator[Rule]:
    aligned: list[Rule] = []
    for stroke in sorted(strokes):
        is_aligned = aligned and stroke.at - aligned[-1].at <= slack
        aligned.append(stroke._replace(at=aligned[-1].at) if is_aligned else stroke)
    for at, rules in groupby(sorted(aligned), lambda rule: rule.at):
        spans = joined_spans(((rule.start, rule.end) for rule in rules), slack)
        yield from (Rule(at, start, end) for start, end in spans if end - start > slack)


def joined_spans(spans: Iterable[tuple[float, float]], slack: float) -> list[tuple[float, float]]:
    """The stretches that the spans cover, in order. A gap of no more than `slack` is closed."""
    joined: list[tuple[float, float]] = []
    for start, end in sorted(spans):
        if joined and start - joined[-1][1] <= slack:
            joined[-1] = joined[-1][0], max(joined[-1][1], end)
        else:
            joined.append((start, end))
    return joined

"""Pieces of text and where they stand."""

import math
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from citewell.core.records.documents import Box
from citewell.core.text.parts import Block, Page
from citewell.core.text.scripts import is_right_to_left

LEAST_SLANT = math.radians(8)  # More than a scanner or a hand skews a line against its page.

_MARKER = re.compile(r"[^\w\s]|o|\(?\w{1,3}\)|\[\d+\]|[a-zA-Z]\.|[ivx]+\.|\d{1,2}\.(\d+\.?)*")
_VALUE = re.compile(r"\W*\d\S*( \S+)?")


class Cell(NamedTuple):
    """A place in a table that the page's drawing settles."""

    table: Box  # The table's edges, which tell it from the others on its page.
    rows: tuple[int, ...]  # More than one if it spans them.
    left: float
    right: float


@dataclass(frozen=True, slots=True)
class Fragment:
    """Words on one line with no wide gap between them: a line of a column, or a table's cell.

    The edges are measured from the top left of the page, turned so that the words are upright.
    """

    text: str
    left: float
    top: float
    right: float
    bottom: float
    box: Box
    order: int  # Its place in the file, which usually follows the order of reading.
    bold: bool = False
    fixed: bool = False  # In type of one width, as code is.
    ocr: bool = False  # It was read by OCR, on a page whose other text wasn't.
    cell: Cell | None = None

    @property
    def size(self) -> float:
        return max(self.bottom - self.top, 0.01)

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def centre(self) -> float:
        """Halfway across."""
        return (self.left + self.right) / 2

    @property
    def middle(self) -> float:
        """Halfway down."""
        return (self.top + self.bottom) / 2

    @property
    def edges(self) -> Box:
        return self.left, self.top, self.right, self.bottom

    @property
    def is_value(self) -> bool:
        """Whether it is a figure, perhaps with its unit."""
        return bool(_VALUE.fullmatch(self.text))

    @property
    def is_marker(self) -> bool:
        """Whether it is only a bullet or an item's number."""
        return bool(_MARKER.fullmatch(self.text))

    def is_level_with(self, other: "Fragment") -> bool:
        shared = min(self.bottom, other.bottom) - max(self.top, other.top)
        return shared > 0.45 * min(self.size, other.size)

    def gap_to(self, other: "Fragment") -> float:
        """The horizontal distance, which is negative if one is over the other."""
        return max(other.left - self.right, self.left - other.right)


Line = Sequence[Fragment]


class Link(NamedTuple):
    words: str
    address: str
    box: Box


@dataclass(frozen=True, slots=True)
class Sheet:
    """A page's text. `asides` stand outside its flow, as a stamp up the margin does."""

    page: Page
    height: float
    fragments: tuple[Fragment, ...]
    asides: tuple[Fragment, ...] = ()
    comments: tuple[Block, ...] = ()
    width: float = 0.0
    links: tuple[Link, ...] = ()
    insets: tuple["Sheet", ...] = ()  # The pictures on it that have text.
    omissions: tuple[str, ...] = ()  # What OCR saw on it and left out.


def lines_of(fragments: Iterable[Fragment]) -> list[Line]:
    """Group by height on the page, from the top, each line in the direction of its script."""
    lines: list[list[Fragment]] = []
    for fragment in sorted(fragments, key=lambda each: each.top + each.bottom):
        if lines and fragment.is_level_with(lines[-1][0]):
            lines[-1].append(fragment)
        else:
            lines.append([fragment])
    return [
        sorted(line, key=lambda each: each.left, reverse=is_right_to_left(text_of(line)))
        for line in lines
    ]


def text_of(fragments: Iterable[Fragment]) -> str:
    return " ".join(fragment.text for fragment in fragments)


def turned(box: Box, quarters: int, width: float = 1.0, height: float = 1.0) -> Box:
    """Where a box is once its page has been turned clockwise by so many quarters."""
    left, top, right, bottom = box
    for _ in range(quarters % 4):
        left, top, right, bottom = height - bottom, left, height - top, right
        width, height = height, width
    return left, top, right, bottom


def meets(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)

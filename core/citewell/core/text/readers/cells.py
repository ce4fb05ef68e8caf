"""A sheet's cells, whichever format held them, and numbers as their formats display them."""

import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import date, timedelta
from functools import lru_cache
from typing import NamedTuple

from xlfmt import format_value
from xlrd.formatting import std_format_strings

from citewell.core.text.links import link_block
from citewell.core.text.parts import Block, Omissions, comment
from citewell.core.text.runs import PLAIN, Style, shown
from citewell.core.text.tables import Stored, sheet_blocks

ROWS_A_STEP = 1_000
UNCALCULATED = "formulas with no saved result"

_ISO_DATE = "yyyy-mm-dd"
# These are shown in the way of whichever country the file is opened in.
_LOCAL_FORMATS = dict.fromkeys((14, *range(27, 32), 36, *range(50, 59)), _ISO_DATE)
_LOCAL_FORMATS |= dict.fromkeys(range(32, 36), "h:mm:ss") | {22: f"{_ISO_DATE} hh:mm"}
_LITERALS = re.compile(r'"[^"]*"|\[[^\]]*\]|[\\_*].|general', re.IGNORECASE)
# A minus or a triangle before the figure, brackets around it, or a book-keeper's mark after it.
_SIGN = re.compile(r"^\D*[-−–▲▼△<]|\([^)]*\d|(?<![-–.,])[-−–]\W*$|(?<![a-z])[cd]r\b", re.IGNORECASE)
_ERA = re.compile("ge|bb|e+[./m]")


class Area(NamedTuple):
    rows: range
    columns: range


@dataclass
class Sheet:
    """Holds only the cells that have text, so that one far away costs nothing."""

    name: str
    cells: defaultdict[int, dict[int, str]] = field(default_factory=lambda: defaultdict(dict))
    merged: list[Area] = field(default_factory=list)
    remarks: list[Block] = field(default_factory=list)

    def put(self, row: int, column: int, text: str) -> None:
        if text.strip():
            self.cells[row][column] = text

    def take(self, row: int, column: int) -> str:
        """Remove a cell, and return its text."""
        text = self.cells[row].pop(column, "")
        if not self.cells[row]:
            del self.cells[row]
        return text

    def add_comment(self, row: int, column: int, author: str, text: str) -> None:
        """It names its row's label and its cell, since it is read apart from them."""
        cells = self.cells.get(row, {})
        about = dict.fromkeys(cells[at] for at in (min(cells, default=0), column) if at in cells)
        self.remarks.append(comment(author, f"({', '.join(about)}) {text}" if about else text))

    def add_link(self, row: int, column: int, address: str) -> None:
        if cells := self.cells.get(row):
            self.remarks.append(link_block(cells.get(column, ""), address, cells[min(cells)]))

    def blocks(self) -> Iterator[Block]:
        yield from sheet_blocks(self._rows())
        yield from self.remarks

    def _rows(self) -> Iterator[list[str]]:
        """Without empty columns. A cell that spans rows is repeated, so each row stands alone."""
        used = sorted({column for row in self.cells.values() for column in row})
        places = {column: place for place, column in enumerate(used)}
        tall = defaultdict(list)
        for area in self.merged:
            tall[area.rows[0]].append(area)
        spanning: list[Area] = []
        previous = -1
        for number in sorted(self.cells):
            if number > previous + 1:
                yield []
            cells, previous = self.cells[number], number
            spanning = [area for area in (*spanning, *tall.get(number, ())) if number in area.rows]
            for rows, columns in spanning:
                if label := self.cells[rows[0]].get(columns[0]):
                    cells.setdefault(columns[0], label)
            texts = [""] * (places[max(cells)] + 1)
            for column, text in cells.items():
                texts[places[column]] = text
            yield texts


class Look(NamedTuple):
    """How a cell is formatted."""

    code: str = "General"
    style: Style = PLAIN
    from_1904: bool = False  # Old Macs counted days from then.

    def number(self, value: float, omissions: Omissions) -> str:
        text = _displayed(value, self.code, self.from_1904)
        # A format can hide a value. A whole cell that is raised is no exponent.
        style = self.style._replace(hidden=not text.strip(), shift=0, font="")
        cell = shown([(text.strip() or str(value), style)], omissions)
        held = _held(value, self.code, self.from_1904) if cell and cell == text.strip() else None
        return cell if held is None else Stored(cell, held)


def signed(text: str, value: float) -> str:
    """Give a minus to a negative number whose format shows that only by its colour."""
    lacks_sign = value < 0 and re.search("[1-9]", text) and not _SIGN.search(text)
    return f"-{text.strip()}" if lacks_sign else text


def format_code(number: int, own: str | None) -> str:
    """`own` is the code that the file gives for this number, if any."""
    return _LOCAL_FORMATS.get(number) or own or std_format_strings.get(number, "General")


@lru_cache(maxsize=100_000)
def _held(value: float, code: str, from_1904: bool) -> float | str | None:
    """Unrounded, on the scale that is displayed: 12.5 for 12.5%. A time of day has none."""
    code = _LITERALS.sub("", code).split(";")[0].lower()
    if re.search("[dy]|mmm", code):
        with suppress(OverflowError, ValueError):
            start = date(1904, 1, 1) if from_1904 else date(1899, 12, 30)
            return (start + timedelta(int(value))).isoformat()
    if re.search("[dyhms]", code):
        return None
    thousands = re.search(r"[0#](,*)[^0#]*$", code)
    scale = 100 ** code.count("%") / 1000 ** len(thousands[1] if thousands else "")
    return float(f"{value * scale:.15g}")


@lru_cache(maxsize=100_000)
def _displayed(value: float, code: str, from_1904: bool) -> str:
    # Excel's precision, which hides binary rounding. How much it shows depends on a column's width.
    plain = f"{value:.15g}"
    if code.lower() in ("general", "@"):
        return plain
    if _ERA.search(_LITERALS.sub("", code)):  # Years of a reign would be read as ours.
        code = _ISO_DATE
    with suppress(ArithmeticError, ValueError):
        text = format_value(value, code, from_1904)
        return plain if text.startswith("###") else signed(str(text), value)
    return plain

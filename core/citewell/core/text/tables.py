"""A table's rows as text in which every value stands beside its column's name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice, zip_longest

from citewell.core.text.parts import Block, heading
from citewell.core.text.scripts import tidy

Row = Sequence[str]

_SAMPLED_ROWS = 30
_LONGEST_NAME = 120
_CAPTION_LEVEL = 9
_QUANTITY = re.compile(r"[-+(]?[$€£¥]? ?\d[\d.,:/ -]*[%)€]?")
_YEAR = re.compile(r"(19|20)\d\d")


def table_blocks(
    rows: Iterable[Row], *, has_header: bool | None = None, titled: bool = False
) -> Iterator[Block]:
    """Yield a block for each row. Without `has_header`, the first full row is judged by its looks.

    Set `titled` where the table is a whole sheet, so that a line above its header heads all of it.
    """
    filled = (cells for row in rows if any(cells := [tidy(cell) for cell in row]))
    sample = list(islice(filled, _SAMPLED_ROWS))
    top = _first_full_row(sample)
    for index, row in enumerate(sample[:top]):
        text = " ".join(filter(None, row))
        yield heading(text, _CAPTION_LEVEL) if titled and index == 0 else Block(text)
    names: Row = ()
    if len(sample) > top + 1 and has_header is not False:
        is_header = has_header or _looks_like_header(sample[top], marked_table=not titled)
        if is_header:
            names, top = sample[top], top + 1
            if len(sample) > top + 1 and _subdivides(names, sample[top]):
                names, top = _stacked(names, sample[top]), top + 1
    unused = {name for name in names if name}
    for row in chain(sample[top:], filled):
        named = [pair for pair in zip_longest(names, row, fillvalue="") if pair[1]]
        unused.difference_update(name for name, _ in named)
        yield Block(_row_text(named), "row")
    if unused:
        yield Block("; ".join(name for name in names if name in unused), "row")


def _row_text(cells: Sequence[tuple[str, str]]) -> str:
    if len(cells) == 2 and not (cells[0][0] or cells[1][0]):
        return f"{cells[0][1].removesuffix(':')}: {cells[1][1]}"  # A label and its value.
    return "; ".join(
        f"{name.removesuffix(':')}: {value}" if name else value for name, value in cells
    )


def _first_full_row(rows: Sequence[Row]) -> int:
    """Titles and remarks above a header fill few of the table's columns."""
    widths = [sum(map(bool, row)) for row in rows]
    widest = max(widths, default=0)
    for index, width in enumerate(widths):
        lacks_only_corner = width == widest - 1 and not rows[index][0]
        if width > widest / 2 or lacks_only_corner:
            return index
    return 0


def _subdivides(header: Row, row: Row) -> bool:
    """Whether `row` names the columns under a header's cell that spans several."""
    fills_gap = any(below and not name for name, below in zip_longest(header, row))
    is_names = not any(_QUANTITY.fullmatch(cell) and not _YEAR.fullmatch(cell) for cell in row)
    return fills_gap and is_names and row[0] in ("", header[0])


def _stacked(header: Row, row: Row) -> Row:
    names, group = [], ""
    for name, below in zip_longest(header, row, fillvalue=""):
        group = name or (group if below else "")
        names.append(f"{group} {below}".strip() if below != group else group)
    return names


def _looks_like_header(row: Row, *, marked_table: bool) -> bool:
    names = [cell for cell in row if cell]
    # In a document, one or two columns are more often a box or a list of labels and values.
    if marked_table and len(row) <= 2:
        return False
    quantities = [name for name in names if _QUANTITY.fullmatch(name)]
    are_years = len(quantities) > 1 and all(map(_YEAR.fullmatch, quantities))
    is_mostly_named = len(quantities) <= len(names) / 5
    return (are_years or is_mostly_named) and max(map(len, names)) <= _LONGEST_NAME

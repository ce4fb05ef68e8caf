"""A table's rows as text in which every value stands beside its column's name."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, groupby, islice, zip_longest
from operator import itemgetter
from statistics import median_high
from typing import Self

from citewell.core.language import quantities
from citewell.core.records.documents import TableRow
from citewell.core.text.parts import Block, heading
from citewell.core.text.scripts import tidy

Row = Sequence[str]

_SAMPLED_ROWS = 30
_MOST_REMARKS = 12
_LONGEST_NAME = 120
_CAPTION_LEVEL = 9
_QUANTITY = re.compile(r"[-+(]?[$€£¥]? ?\d[\d.,:/ -]*[%)€]?")
_COLUMN_WORD = re.compile(
    r"\b(name|id|code|number|date|type|title|item|status|description|category|amount|total)s?\b",
    re.IGNORECASE,
)
_PERIOD = re.compile(r"(19|20)\d\d([-/–]\d\d(\d\d)?)?( ?\(\d\))?")
_YEAR = re.compile(r"\b(19|20)\d\d\b")
_FIGURE = re.compile(r"[-+−(]?[$€£¥]? ?[-−(]?\d[\d.,:/ -]*\)? ?[%€]?\)?")
_MOST_HEADER_ROWS = 4


class Stored(str):
    """A cell's text, with the number or ISO date that its workbook holds behind that."""

    value: float | str

    def __new__(cls, text: str, value: float | str) -> Self:
        cell = super().__new__(cls, tidy(text))
        cell.value = value
        return cell


def table_blocks(rows: Iterable[Row], *, has_header: bool | None = None) -> Iterator[Block]:
    """A table in a document. Without `has_header`, its first full row is judged by its looks."""
    return _blocks(filter(any, map(_tidied, rows)), has_header, titled=False)


def named_rows(names: Row, rows: Iterable[Row]) -> Iterator[Block]:
    """Read a table whose columns' names are known, so that nothing is judged by its looks."""
    return _row_blocks(tuple(map(tidy, names)), filter(any, map(_tidied, rows)))


def sheet_blocks(rows: Iterable[Row]) -> Iterator[Block]:
    """A whole sheet, which may hold several tables, each with a title above its header."""
    for _, table in groupby(_numbered_by_table(map(_tidied, rows)), key=itemgetter(0)):
        yield from _blocks((row for _, row in table), None, titled=True)


def _tidied(row: Row) -> Row:
    return [cell if isinstance(cell, Stored) else tidy(cell) for cell in row]


def _numbered_by_table(rows: Iterable[Row]) -> Iterator[tuple[int, Row]]:
    """A new table begins where, after an empty row, names stand in what were columns of numbers."""
    table = 0
    previous: Row = ()
    after_gap: list[Row] | None = None  # Lone cells since an empty row: perhaps the next title.
    for row in rows:
        width = sum(map(bool, row))
        if width == 0:
            after_gap = after_gap or []
        elif width == 1 and after_gap is not None and len(after_gap) < _MOST_REMARKS:
            after_gap.append(row)
        else:
            table += after_gap is not None and _renames(previous, row)
            yield from ((table, each) for each in (*(after_gap or ()), row))
            previous, after_gap = row, None
    yield from ((table, each) for each in after_gap or ())


def _renames(previous: Row, row: Row) -> bool:
    pairs = zip(previous, row, strict=False)
    under_numbers = [cell for above, cell in pairs if cell and _QUANTITY.fullmatch(above)]
    are_names = all(sum(map(str.isalpha, cell)) > 2 for cell in under_numbers)
    return bool(under_numbers) and are_names and not any(map(_QUANTITY.fullmatch, row))


def _blocks(rows: Iterator[Row], has_header: bool | None, *, titled: bool) -> Iterator[Block]:
    sample = list(islice(rows, _SAMPLED_ROWS))
    top = _first_full_row(sample)
    is_grouped = top > 0 and has_header is not False and _groups(sample[top - 1], sample[top])
    if is_grouped:
        top, has_header = top - 1, True
    for index, row in enumerate(sample[:top]):
        text = " ".join(filter(None, row))
        # A sheet's title stands over all its tables, and the line just above a header over one.
        is_title = titled and index in (0, top - 1) and text in row and text[0].isalnum()
        yield heading(text, _CAPTION_LEVEL + (index == top - 1)) if is_title else Block(text)
    del sample[:top]
    if has_header is None and sample:
        # In a document, two columns are more often a list of labels and their values.
        is_wide = len(sample[0]) > 2 or _heads_figures(sample[0], sample[1:])
        is_named = (titled or is_wide) and looks_like_header(sample[0])
        has_header = is_named and not _is_like_the_rest(sample[0], sample[1:])
    names = sample.pop(0) if has_header and len(sample) > 1 else ()
    for depth in range(1, _MOST_HEADER_ROWS):
        if (
            names
            and len(sample) > 1
            and (is_grouped or _extends(names, sample[0], sample[1], depth))
        ):
            names, is_grouped = _stacked(names, sample.pop(0)), False
    yield from _row_blocks(tuple(map(str, names)), chain(sample, rows))


def _row_blocks(names: tuple[str, ...], rows: Iterable[Row]) -> Iterator[Block]:
    unused = {name for name in names if name}
    for number, row in enumerate(rows):
        named = [pair for pair in zip_longest(names, row, fillvalue="") if pair[1]]
        unused.difference_update(name for name, _ in named)
        stored = tuple(cell.value if isinstance(cell, Stored) else None for cell in row)
        stored = stored if stored.count(None) < len(row) else ()
        kept = TableRow(names, tuple(map(str, row)), stored, opens=number == 0)
        yield Block(row_text(named), "row", row=kept)
    if unused:
        yield Block("; ".join(name for name in names if name in unused), "row")


def row_text(cells: Sequence[tuple[str, str]]) -> str:
    if len(cells) == 2 and not (cells[0][0] or cells[1][0]):
        return f"{cells[0][1].removesuffix(':')}: {cells[1][1]}"  # A label and its value.
    return "; ".join(
        f"{name.removesuffix(':')}: {value}" if name else value for name, value in cells
    )


def _first_full_row(rows: Sequence[Row]) -> int:
    """Titles and remarks above a header fill few of the table's columns."""
    widths = [sum(map(bool, row)) for row in rows]
    usual = median_high([width for width in widths if width > 1] or [1])
    if widths.count(1) > _MOST_REMARKS:  # One column, in which a few values hold the separator.
        usual = median_high(widths)
    for index, width in enumerate(widths):
        lacks_only_corner = width == usual - 1 and not rows[index][0]
        if width > 0.7 * usual or lacks_only_corner:
            return index
    return 0


def _is_figure(cell: str) -> bool:
    return bool(_FIGURE.fullmatch(cell)) and not _PERIOD.fullmatch(cell)


def _heads_figures(first: Row, rest: Sequence[Row]) -> bool:
    """Whether the second of two columns is a name over nothing but amounts."""
    below = [row[1] for row in rest if len(row) > 1 and row[1]]
    is_name = len(first) > 1 and not _is_figure(first[1]) and not first[0].endswith(":")
    return is_name and len(below) > 1 and all(map(_is_figure, below))


def _groups(row: Row, header: Row) -> bool:
    """Whether a sparse row above the header names groups of its columns."""
    labels, names = [cell for cell in row[1:] if cell], [name for name in header if name]
    is_tied = bool(row[0]) and row[0] == header[0]
    is_needed = len(set(names)) < len(names) or (len(labels) > 1 and not row[0])
    are_names = not any(map(_is_figure, (*labels, *names)))
    return bool(labels) and are_names and (is_tied or is_needed)


def _extends(header: Row, row: Row, following: Row, depth: int) -> bool:
    """Whether `row` names the columns under a cell that spans several, or gives their units."""
    under = [
        (cell, value) for cell, value in zip_longest(row[1:], following[1:], fillvalue="") if cell
    ]
    are_units = all(_is_figure(value) for _, value in under)
    fills_gap = any(below and not name for name, below in zip_longest(header[1:], row[1:]))
    are_periods = len(under) > 1 and all(_PERIOD.fullmatch(cell) for cell, _ in under)
    if not under or any(map(_is_figure, row)):
        return False
    if row[0] in ("", header[0]):
        return are_units or are_periods or (fills_gap and depth == 1)
    return are_units and (are_periods or not header[0]) and any(map(_has_words, under))


def _has_words(pair: tuple[str, str]) -> bool:
    """A row of dashes, or of "n/a", is one of missing figures."""
    return sum(map(str.isalnum, pair[0])) > 2


def _stacked(header: Row, row: Row) -> Row:
    header, row = _spread(header, row), _with_remark_spread(header, row)
    names, group = list[str](), ""
    for name, below in zip_longest(header, row, fillvalue=""):
        below = "" if below in "-–" else below  # A dash says that the column has no unit.
        group = name or (group if below and len(names) > 1 else "")
        names.append(f"{group} {below}".strip() if below != group else group)
    return names


def _with_remark_spread(header: Row, row: Row) -> Row:
    """A lone "(in thousands)" stands under the middle of the columns that it governs."""
    remarks = [cell for cell in row if cell]
    if len(remarks) > 1 or not quantities.scale(remarks[0]):
        return row
    return ["", *(remarks[0] * bool(name and "%" not in name) for name in header[1:])]


def _spread(header: Row, row: Row) -> Row:
    """A group's name may stand anywhere over its columns, where the groups are alike."""
    places = [place for place, name in enumerate(header[1:]) if name]
    if len(places) == 1 and all(map(_YEAR.search, row[1:])):
        return [header[0], *[header[places[0] + 1]] * (len(row) - 1)]
    size, left = divmod(len(row) - 1, len(places) or 1)
    are_alike = not left and size > 1 and list(row[1 : size + 1]) * len(places) == list(row[1:])
    if are_alike and places and [place // size for place in places] == list(range(len(places))):
        return [header[0], *(header[place + 1] for place in places for _ in range(size))]
    return header


def _is_like_the_rest(first: Row, rest: Sequence[Row]) -> bool:
    """Whether a row of words is data: each is shaped like those below, and one tellingly so."""
    if any(map(_COLUMN_WORD.search, first)):
        return False
    is_telling = False
    for column, cell in enumerate(first):
        below = [row[column] for row in rest if column < len(row) and row[column]]
        shapes = set(map(_shape, below))
        if below and _shape(cell) not in shapes:
            return False
        is_unusual = len(below) > 1 and shapes == {_shape(cell)} and len(_shape(cell)) > 2
        is_telling |= is_unusual or (cell in below and list(first) not in rest)
    return is_telling


def _shape(cell: str) -> str:
    """Such as "Aa Aa" for a person's name, or "A-9" for a code."""
    kinds = (
        "9" if c.isdigit() else "A" if c.isupper() else "a" if c.isalpha() else c for c in cell
    )
    return "".join(kind for kind, _ in groupby(kinds))


def looks_like_header(row: Row) -> bool:
    names = [cell for cell in row if cell]
    quantities = [name for name in names if _QUANTITY.fullmatch(name)]
    are_several = len(quantities) > 1 or not row[0]
    are_years = are_several and all(map(_PERIOD.fullmatch, quantities))
    is_mostly_named = len(quantities) <= len(names) / 5
    is_prose = any(name.endswith(".") and len(name.split()) > 4 for name in names)
    return (are_years or is_mostly_named) and not is_prose and max(map(len, names)) <= _LONGEST_NAME

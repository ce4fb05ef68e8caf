"""The sheets of Excel's binary format."""

import io
import struct
from collections.abc import Iterator
from itertools import pairwise
from typing import Any

import xlrd

from citewell.core.errors import UnreadableFileError
from citewell.core.text.archive import LOCKED
from citewell.core.text.parts import Omissions, Step
from citewell.core.text.readers.cells import UNCALCULATED, Area, Look, Sheet, format_code
from citewell.core.text.runs import Style, shown
from citewell.core.text.symbols import symbol_font

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")  # Where Excel stores a locked workbook.
# The records and flags are those of Microsoft's MS-XLS.
_FORMULA, _SHEET_START, _NOT_CALCULATED, _CALCULATE_ON_LOAD = 0x0006, 0x0809, 0x005E, 0b11


def sheets(data: bytes, omissions: Omissions) -> Iterator[Sheet | Step]:
    book = _open(data)
    fonts = [
        Style(
            struck=bool(font.struck_out),
            shift={1: 1, 2: -1}.get(font.escapement, 0),
            font=symbol_font(font.name),
        )
        for font in book.font_list
    ]
    codes = {number: each.format_str for number, each in book.format_map.items()}
    looks = [
        Look(
            format_code(xf.format_key, codes.get(xf.format_key)),
            fonts[xf.font_index],
            book.datemode,
        )
        for xf in book.xf_list
    ]
    placeholders = _placeholders(book)
    if placeholders:
        omissions.add(UNCALCULATED)
    for number in range(book.nsheets):
        yield Step("Reading")
        table = book.sheet_by_index(number)
        merged = [Area(range(*edges[:2]), range(*edges[2:])) for edges in table.merged_cells]
        sheet = Sheet(table.name, merged=merged)
        for row, cells in enumerate(table.get_rows()):
            for column, cell in enumerate(cells):
                if (number, row, column) in placeholders:
                    continue
                if cell.ctype in (xlrd.XL_CELL_NUMBER, xlrd.XL_CELL_DATE):
                    sheet.put(row, column, looks[cell.xf_index].number(cell.value, omissions))
                elif text := _text(cell):
                    changes = table.rich_text_runlist_map.get((row, column), ())
                    styles = {0: looks[cell.xf_index].style} | {at: fonts[n] for at, n in changes}
                    runs = ((text[a:b], styles[a]) for a, b in pairwise([*styles, len(text)]))
                    sheet.put(row, column, shown(runs, omissions))
        _add_remarks(sheet, table)
        book.unload_sheet(number)
        yield sheet


def _add_remarks(sheet: Sheet, table: Any) -> None:
    for (row, column), note in table.cell_note_map.items():
        sheet.add_comment(row, column, note.author, note.text)
    for link in table.hyperlink_list:
        if isinstance(link.url_or_path, str):
            place = f"#{link.textmark}" if link.textmark else ""
            sheet.add_link(link.frowx, link.fcolx, link.url_or_path + place)


def _open(data: bytes) -> Any:
    if _ENCRYPTED in data:
        raise UnreadableFileError(LOCKED)
    try:
        return xlrd.open_workbook(
            file_contents=data,
            formatting_info=True,
            ragged_rows=True,
            on_demand=True,
            logfile=io.StringIO(),
        )
    except xlrd.XLRDError as error:
        if "encrypted" in str(error):
            raise UnreadableFileError(LOCKED) from error
        raise


def _placeholders(book: Any) -> set[tuple[int, int, int]]:
    """Find the sheet, row and column of each formula, if a program saved them all uncalculated.

    xlrd doesn't tell a formula from a number, so this goes through the records again.
    """
    found, is_doubted = set(), False
    for number, position in enumerate(book._sh_abs_posn if book.biff_version >= 50 else ()):
        depth = 0
        while position + 4 <= len(book.mem):
            kind, size = struct.unpack_from("<HH", book.mem, position)
            if kind == _FORMULA:
                row, column, result, flags = struct.unpack_from("<HH2x8sH", book.mem, position + 4)
                is_empty = result[0] == 3 and result.endswith(b"\xff\xff")
                if any(result) and not is_empty:
                    return set()
                found.add((number, row, column))
                is_doubted |= is_empty or bool(flags & _CALCULATE_ON_LOAD)
            is_doubted |= kind == _NOT_CALCULATED
            position += 4 + size
            depth += (kind == _SHEET_START) - (kind == xlrd.biffh.XL_EOF)  # A chart nests in it.
            if not depth:
                break
    return found if is_doubted else set()


def _text(cell: Any) -> str:
    if cell.ctype == xlrd.XL_CELL_ERROR:
        return str(xlrd.error_text_from_code[cell.value])
    return str(bool(cell.value)).upper() if cell.ctype == xlrd.XL_CELL_BOOLEAN else str(cell.value)

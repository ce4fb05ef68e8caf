"""Excel and OpenDocument workbooks: every sheet, with formulas as their last results."""

import io
import re
from collections.abc import Iterator
from datetime import datetime, time

from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

from citewell.core.errors import UnreadableFileError
from citewell.core.text.archive import LOCKED, open_archive
from citewell.core.text.parts import Part, Source, Step, Title, heading
from citewell.core.text.tables import sheet_blocks

_ENCRYPTED = "EncryptedPackage".encode("utf-16-le")  # Where Excel stores a locked workbook.
_DEFAULT_NAME = re.compile(r"(Sheet|Tabelle|Feuil|Hoja|Foglio|Blad|Table) ?\d*")


def read(source: Source) -> Iterator[Part]:
    workbook = _open(source)
    # A sheet's name says less about the whole than the file's does.
    yield Title("", final=True)
    names = [each.name for each in workbook.sheets_metadata if each.typ == SheetTypeEnum.WorkSheet]
    for number, name in enumerate(names, start=1):
        yield Step("Reading", number, len(names))
        sheet = workbook.get_sheet_by_name(name)
        if not sheet.height:
            continue
        if len(names) > 1 or not _DEFAULT_NAME.fullmatch(name):
            yield heading(name, 1)
        yield from sheet_blocks(list(map(_shown, row)) for row in sheet.iter_rows())


def _open(source: Source) -> CalamineWorkbook:
    data = source.read_bytes()
    if data.startswith(b"PK"):
        with open_archive(source):
            pass  # Opening checks the unpacked size.
    elif _ENCRYPTED in data:
        raise UnreadableFileError(LOCKED)
    try:
        return CalamineWorkbook.from_filelike(io.BytesIO(data))
    except PasswordError as error:
        raise UnreadableFileError(LOCKED) from error


def _shown(value: object) -> str:
    if isinstance(value, float):
        return f"{value:.15g}"  # Excel's precision, which hides binary rounding.
    if isinstance(value, datetime) and value.time() == time():
        return str(value.date())
    return str(value).upper() if isinstance(value, bool) else str(value)

"""Excel and OpenDocument workbooks: every sheet, with each cell as it is displayed."""

import re
from collections.abc import Iterator

from citewell.core.text.archive import open_archive
from citewell.core.text.parts import Omissions, Page, Part, Source, Title, heading
from citewell.core.text.readers import ods, xls, xlsx
from citewell.core.text.readers.cells import Sheet

_DEFAULT_NAME = re.compile(r"(Sheet|Tabelle|Feuil|Hoja|Foglio|Blad|Table) ?1?")


def read(source: Source) -> Iterator[Part]:
    # A sheet's name says less about the whole than the file's does.
    yield Title("", final=True)
    omissions = Omissions()
    for sheet in _sheets(source, omissions):
        if not isinstance(sheet, Sheet):
            yield sheet
        elif sheet.cells or sheet.remarks:
            yield Page(None, stands_alone=True)
            if not _DEFAULT_NAME.fullmatch(sheet.name):
                yield heading(sheet.name, 1)
            yield from sheet.blocks()
    yield omissions


def _sheets(source: Source, omissions: Omissions) -> Iterator[Sheet | Part]:
    """By what the file is, since programs save one format under another's ending."""
    with source.open() as stream:
        is_zipped = stream.read(2) == b"PK"
    if not is_zipped:
        yield from xls.sheets(source.read_bytes(), omissions)
        return
    with open_archive(source) as archive:
        if "content.xml" in archive:
            yield from ods.sheets(archive, omissions)
        else:
            yield from xlsx.sheets(archive, source, omissions)

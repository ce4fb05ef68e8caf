"""PDF."""

from collections.abc import Iterator

import pypdfium2 as pdfium

from citewell.core.errors import UnreadableFileError
from citewell.core.text.parts import Page, Part, Source, Step
from citewell.core.text.readers.plain import text_blocks


def read(source: Source) -> Iterator[Part]:
    try:
        document = pdfium.PdfDocument(source.read_bytes(), source.password)
    except pdfium.PdfiumError as error:
        if error.err_code == pdfium.raw.FPDF_ERR_PASSWORD:
            raise UnreadableFileError("This PDF needs its password.") from error
        raise
    for number, page in enumerate(document, start=1):
        yield Step("Reading", number, len(document))
        yield Page(number, len(document))
        yield from text_blocks(page.get_textpage().get_text_range())

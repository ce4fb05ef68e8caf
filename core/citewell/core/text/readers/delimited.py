"""CSV and TSV."""

from collections.abc import Iterator

from citewell.core.text import separated
from citewell.core.text.charset import decode_file
from citewell.core.text.parts import Part, Source
from citewell.core.text.runs import spelt_out
from citewell.core.text.tables import sheet_blocks


def read(source: Source) -> Iterator[Part]:
    text = yield from decode_file(source.read_bytes())
    yield from sheet_blocks(list(map(spelt_out, row)) for row in separated.rows(text))

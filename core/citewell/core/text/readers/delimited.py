"""CSV and TSV."""

from collections.abc import Iterator

from citewell.core.text import separated
from citewell.core.text.charset import decode
from citewell.core.text.parts import Block, Source
from citewell.core.text.tables import sheet_blocks


def read(source: Source) -> Iterator[Block]:
    return sheet_blocks(separated.rows(decode(source.read_bytes())))

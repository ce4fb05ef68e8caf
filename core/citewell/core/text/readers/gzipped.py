"""A text or a mailbox that is packed with gzip, as Mailman offers each month of a list."""

import gzip
from collections.abc import Iterator
from dataclasses import replace

from citewell.core.text.archive import refuse_over
from citewell.core.text.extraction import read_parts
from citewell.core.text.limits import TEXT_BYTES
from citewell.core.text.parts import Part, Source


def read(source: Source) -> Iterator[Part]:
    with source.open() as stream, gzip.open(stream) as packed:
        content = packed.read(TEXT_BYTES + 1)
    refuse_over(len(content), TEXT_BYTES)
    yield from read_parts(replace(source, path=source.path.with_suffix(""), content=content))

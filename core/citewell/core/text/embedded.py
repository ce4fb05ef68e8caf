"""A file inside another, read as part of it: an attachment, or a chunk of a Word document."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Chunk, Notice
from citewell.core.text.extraction import read_parts
from citewell.core.text.formats import is_document
from citewell.core.text.limits import ATTACHMENT_DEPTH
from citewell.core.text.parts import Block, Page, Part, Source, Title


def embedded_parts(outer: Source, key: str, name: str, content: bytes, noun: str) -> Iterator[Part]:
    """Its title and page numbers aren't the outer file's. If it can't be read, it fails alone.

    `key` tells it from the outer file's others, and `noun` is what a notice calls it.
    """
    checkpoint = outer.checkpoint and outer.checkpoint / key
    source = Source(Path(name), outer.password, checkpoint, content, outer.depth + 1)
    if not is_document(source.path):
        yield Notice(f"The {noun} was skipped: it isn't a type of document.")
        return
    if source.depth > ATTACHMENT_DEPTH:
        yield Notice(f"The {noun} is nested more than {ATTACHMENT_DEPTH} deep. Save it by itself.")
        return
    try:
        for part in read_parts(source):
            if isinstance(part, Page):
                yield Page(None, ocr=part.ocr)
            elif isinstance(part, Block):
                yield replace(part, lines=())
            elif isinstance(part, Chunk):
                yield Block(f"{part.title}\n{part.text}")
            elif not isinstance(part, Title):
                yield part
    except UnreadableFileError as error:
        yield Notice(f"The {noun} wasn't read. {error}")

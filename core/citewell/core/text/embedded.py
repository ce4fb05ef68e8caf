"""A file inside another, read as part of it: an attachment, or a chunk of a Word document."""

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Chunk, Notice
from citewell.core.text import clutter
from citewell.core.text.extraction import read_parts
from citewell.core.text.formats import format_of, is_document, refuse_large
from citewell.core.text.limits import ATTACHMENT_DEPTH
from citewell.core.text.neighbours import Neighbours
from citewell.core.text.parts import Block, Page, Part, Source, Title


def embedded_parts(
    outer: Source,
    key: str,
    name: str,
    content: bytes,
    noun: str,
    neighbours: Neighbours | None = None,
) -> Iterator[Part]:
    """Its title and page numbers aren't the outer file's. If it can't be read, it fails alone.

    `key` tells it from the outer file's others, and `noun` is what a notice calls it.
    """
    checkpoint = outer.checkpoint and outer.checkpoint / key
    source = Source(Path(name), outer.password, checkpoint, content, outer.depth + 1, neighbours)
    if refusal := _refusal(source):
        yield Notice(f"The {noun} {refusal}")
        return
    try:
        refuse_large(format_of(source.path), len(content))
        for part in read_parts(source):
            if isinstance(part, Page):
                yield Page(None, ocr=part.ocr)
            elif isinstance(part, Block):
                yield replace(part, lines=())
            elif isinstance(part, Chunk):
                yield Block(f"{part.title}\n{part.text}")
            elif isinstance(part, Notice) and not outer.depth:
                yield Notice(f"In the {noun}: {part.message}")
            elif not isinstance(part, Title):
                yield part
    except UnreadableFileError as error:
        yield Notice(f"The {noun} wasn't read. {error}")


def _refusal(source: Source) -> str | None:
    if not is_document(source.path):
        return "was skipped: it isn't a type of document."
    if reason := clutter.reason_for_file(source.path):
        return f"was skipped. {reason}"
    if source.depth > ATTACHMENT_DEPTH:
        return f"is nested more than {ATTACHMENT_DEPTH} deep. Save it by itself."
    return None

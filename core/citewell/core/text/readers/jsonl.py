"""JSON Lines corpora: one ready-made passage a line, as {"id", "title", "text"}."""

import json
from collections.abc import Iterator

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Chunk, Notice
from citewell.core.text import corpus
from citewell.core.text.charset import decode_lines
from citewell.core.text.parts import Source


def read(source: Source) -> Iterator[Chunk | Notice]:
    entries = corpus.Entries("Lines")
    for number, line in enumerate(_lines(source), start=1):
        if line.strip():
            yield from entries.chunks(*_record(line, number))
    yield from entries.notices()


def _lines(source: Source) -> Iterator[str]:
    with source.open() as stream:
        yield from decode_lines(stream)


def _record(line: str, number: int) -> tuple[str | None, str, str]:
    """The line's id, title and text."""
    try:
        record = json.loads(line, strict=False, parse_int=str, parse_float=str)
    except ValueError:
        raise _bad_line(number, "isn't valid JSON") from None
    if not isinstance(record, dict):
        raise _bad_line(number, "isn't a JSON object")
    fields = {key.strip().lower(): value for key, value in record.items()}
    text, title = fields.get("text"), fields.get("title") or ""
    source_id = fields.get("id", fields.get("_id"))  # BEIR's corpora spell it "_id".
    if not isinstance(text, str):
        raise _bad_line(number, 'has no "text" string')
    if not isinstance(title, str) or not isinstance(source_id, str | None):
        raise _bad_line(number, 'has an "id" or "title" that is not a string or a number')
    return source_id, title, text


def _bad_line(number: int, fault: str) -> UnreadableFileError:
    return UnreadableFileError(
        f"Line {number} {fault}. Each line should look like "
        '{"id": "1", "title": "Lease", "text": "The lease ends in March."}.'
    )

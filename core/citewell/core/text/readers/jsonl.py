"""JSON Lines corpora: one ready-made passage a line, as {"id", "title", "text"}."""

import json
from collections.abc import Iterator

from citewell.core.errors import UnreadableFileError
from citewell.core.records import Chunk, Notice, storable
from citewell.core.text import boundaries
from citewell.core.text.charset import decode_lines
from citewell.core.text.parts import Source
from citewell.core.text.scripts import length_in_words

_LONGEST_PASSAGE = 5_000


def read(source: Source) -> Iterator[Chunk | Notice]:
    split = empty = 0
    for number, line in enumerate(_lines(source), start=1):
        if not line.strip():
            continue
        source_id, title, text = _record(line, number)
        if not text.strip():
            empty += 1
            continue
        spans = [(0, len(text))]
        if _is_too_long(text):
            spans = boundaries.spans(text, boundaries.PROSE)
            split += 1
        for start, end in spans:
            yield Chunk(text[start:end], title, start=start, end=end, source_id=source_id)
    if split:
        yield Notice(f"Lines of over {_LONGEST_PASSAGE:,} words were split into passages: {split}.")
    if empty:
        yield Notice(f"Lines with an empty text were left out: {empty}.")


def _lines(source: Source) -> Iterator[str]:
    with source.open() as stream:
        yield from decode_lines(stream)


def _is_too_long(text: str) -> bool:
    """The second test is for text without spaces, which has few words however long it is."""
    return len(text.split()) > _LONGEST_PASSAGE or length_in_words(text) > 2 * _LONGEST_PASSAGE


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
    return source_id and storable(source_id), storable(title), storable(text)


def _bad_line(number: int, fault: str) -> UnreadableFileError:
    return UnreadableFileError(
        f"Line {number} {fault}. Each line should look like "
        '{"id": "1", "title": "Lease", "text": "The lease ends in March."}.'
    )

"""JSON files: a chat that an app exported, or any other data."""

import json
import math
import re
from collections.abc import Iterator
from typing import Any

from citewell.core.errors import UnreadableFileError
from citewell.core.text.charset import decode_file
from citewell.core.text.parts import Omissions, Part, Source, Step, Title
from citewell.core.text.readers.chat_exports import chat_blocks
from citewell.core.text.readers.records import Record, Value, data_blocks
from citewell.core.text.tables import Stored

# People and editors put comments and last commas in JSON, though its standard has neither.
_TOLERATED = re.compile(r'("(?:[^"\\]|\\.)*+"?)|//.*|/\*(?s:.*?)(?:\*/|\Z)')
_LAST_COMMA = re.compile(r'("(?:[^"\\]|\\.)*+"?)|,(?=\s*[]}])')
_SPACE = re.compile(r"\s*")


def read(source: Source) -> Iterator[Part]:
    text = yield from decode_file(source.read_bytes())
    values = [_value(each) for each in parsed(text)]
    data, omissions = values[0] if len(values) == 1 else values, Omissions()
    yield Step("Reading")
    yield Title("", final=True)
    yield from chat_blocks(data, source.neighbours, omissions) or data_blocks(data, omissions)
    yield omissions


def parsed(text: str, *, exact: bool = True) -> list[Any]:
    """Return the file's values, of which there is usually one.

    If `exact`, numbers stay as they were typed, and a name that comes twice keeps both its values.
    """
    decoder = json.JSONDecoder(strict=False)
    if exact:
        decoder = json.JSONDecoder(
            strict=False, object_pairs_hook=_record, parse_float=_number, parse_int=_number
        )
    for pattern in (_TOLERATED, _LAST_COMMA):
        text = pattern.sub(lambda found: found[1] or re.sub(".", " ", found[0]), text)
    values, position = [], 0
    try:
        while (space := _SPACE.match(text, position)) and space.end() < len(text):
            value, position = decoder.raw_decode(text, space.end())
            values.append(value)
    except json.JSONDecodeError as error:
        raise UnreadableFileError(
            f"This isn't valid JSON at line {error.lineno}, column {error.colno} ({error.msg}). "
            "Correct it there, or export it again, and save a new copy."
        ) from None
    return values


def _number(text: str) -> str:
    return Stored(text, float(text)) if math.isfinite(float(text)) else text


def _record(pairs: list[tuple[str, Any]]) -> Record:
    return Record([(name, _value(value)) for name, value in pairs])


def _value(value: Any) -> Value:
    if isinstance(value, list):
        return list(map(_value, value))
    if isinstance(value, str | Record):
        return value
    return "" if value is None else json.dumps(value)

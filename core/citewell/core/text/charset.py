"""Bytes to text."""

import io
import re
from collections.abc import Generator, Iterator
from typing import BinaryIO

import chardet
import webencodings
from chardet.registry import lookup_encoding

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Notice
from citewell.core.text.limits import MEGABYTE

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
_TERMINAL_CODES = re.compile(rb"\x1b\[[0-9;]*m|\x1a\Z")  # Logs keep them, and aren't binary.
_SAMPLED_BYTES = 16 * MEGABYTE


def decode(data: bytes, declared: str | None = None) -> str:
    """The text of a file in any common encoding, with no byte-order mark and with \\n line ends.

    `declared` is the encoding that a web page or a message claims for itself.
    """
    return _text(data, _encoding(data, declared))


def decode_file(data: bytes, declared: str | None = None) -> Generator[Notice, None, str]:
    """Like `decode`, for a reader to yield from: a wrong guess can turn "£" into "Ł"."""
    encoding = _encoding(data, declared)
    if not (declared or encoding.lower().startswith("utf")):
        yield Notice(
            f"Its encoding was guessed to be {encoding}. If accents or currency signs look wrong, "
            "save it as UTF-8."
        )
    return _text(data, encoding)


def decode_lines(stream: BinaryIO) -> Iterator[str]:
    """Like `decode`, for a file too large to hold. Its start decides the encoding."""
    encoding = _encoding(stream.read(_SAMPLED_BYTES) + stream.readline(MEGABYTE), None)
    stream.seek(0)
    with io.TextIOWrapper(stream, encoding, "replace") as lines:
        yield from (line.strip("\ufeff\x00\x1a") for line in lines)


def _text(data: bytes, encoding: str) -> str:
    text = data.decode(encoding, "replace")
    return text.lstrip("\ufeff").rstrip("\x00\x1a").replace("\r\n", "\n").replace("\r", "\n")


def _encoding(data: bytes, declared: str | None) -> str:
    label = webencodings.lookup(declared or "")  # As browsers read it: "latin1" is Windows-1252.
    claimed = label and lookup_encoding(label.codec_info.name)
    encoding = chardet.detect(
        _TERMINAL_CODES.sub(b"", data),
        max_bytes=len(data) + 1,
        encoding_era=chardet.EncodingEra.ALL if claimed else chardet.EncodingEra.MODERN_WEB,
        include_encodings=(claimed, *_UNICODE) if claimed else None,
        no_match_encoding=claimed or "cp1252",
        prefer_superset=False,
    )["encoding"]
    if encoding is None:
        raise UnreadableFileError("This file holds binary data, not text. Save it as UTF-8 text.")
    return "utf-8" if encoding == "ascii" else encoding

"""Bytes to text, and text made safe to store."""

import re

import charset_normalizer

from citewell.core.errors import UnreadableFileError

_CONTROL = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f]")
_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")


def decode(data: bytes, declared: str | None = None) -> str:
    """The text of a file in any common encoding, with no byte-order mark and with \\n line ends."""
    match = charset_normalizer.from_bytes(data).best()
    if match is None or len(_CONTROL.findall(text := str(match))) > len(text) / 20:
        raise UnreadableFileError("This file holds binary data, not text. Save it as UTF-8 text.")
    return text.lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


def storable(text: str) -> str:
    """Drop NULs and lone surrogates, which SQLite and the tokenizers can't take."""
    return _UNSTORABLE.sub("", text)

"""Bytes to text."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from typing import BinaryIO

import charset_normalizer

from citewell.core.errors import UnreadableFileError
from citewell.core.text.limits import MEGABYTE

_MARKS = {
    codecs.BOM_UTF32_LE: "utf-32",
    codecs.BOM_UTF32_BE: "utf-32",
    codecs.BOM_UTF16_LE: "utf-16",
    codecs.BOM_UTF16_BE: "utf-16",
    codecs.BOM_UTF8: "utf-8",
}
# Offered its whole list, the detector picks some rare code page for most short files.
_COMMON = [
    *("utf_8", "utf_16_le", "utf_16_be", "cp1252", "cp1250", "cp1251", "cp1253", "cp1254"),
    *("cp1255", "cp1256", "cp1257", "cp874", "cp932", "euc_jp", "iso2022_jp", "gb18030", "big5"),
    *("cp949", "koi8_r", "iso8859_2", "mac_roman", "cp850"),
]
# It also takes Western European text, the commonest kind, for its neighbours' (ñ for ń). These
# are what other encodings look like when read as Western: runs of accents, a capital after a small
# letter, letters that stand in for Turkish, Baltic and Czech ones, and symbols inside a word.
_UNLIKE_WESTERN = re.compile(
    r"[À-ÿ]{4}|[^\x00-\x7f]{5}|[a-zß-ÿ][À-ÖØ-ÞŒ]|[\ufffdðýþÐÝÞžŽšŠŸ]|ø[íì]|[ìù][a-zà-ÿ]"
    r"|[a-zA-ZÀ-ÿ][^\x00-\x7fÀ-ÿœŒ‘’“”–—…´·\xa0\xad][a-zA-ZÀ-ÿ]"
)
_ACCENTED_LINE = re.compile(rb"^[^\n\x80-\xff]*[\x80-\xff].*", re.MULTILINE)
_NOT_TEXT = re.compile("[\x00-\x08\x0e-\x19\x1c-\x1f\ue000-\uefff\ufffd]")
_SAMPLED_BYTES = 16 * MEGABYTE


def decode(data: bytes, declared: str | None = None) -> str:
    """The text of a file in any common encoding, with no byte-order mark and with \\n line ends.

    `declared` is the encoding that a web page or a message claims for itself.
    """
    text = data.decode(_text_encoding(data, declared), "replace")
    return text.lstrip("\ufeff").rstrip("\x00\x1a").replace("\r\n", "\n").replace("\r", "\n")


def decode_lines(stream: BinaryIO) -> Iterator[str]:
    """Like `decode`, for a file too large to hold. Its start decides the encoding."""
    encoding = _text_encoding(stream.read(_SAMPLED_BYTES), None)
    stream.seek(0)
    with io.TextIOWrapper(stream, encoding, "replace") as lines:
        yield from (line.strip("\ufeff\x00\x1a") for line in lines)


def _text_encoding(data: bytes, declared: str | None) -> str:
    encoding = _encoding(data, declared)
    opening = data[:100_000].decode(encoding, "replace")
    opening = opening.rstrip("\x00") or opening
    if len(_NOT_TEXT.findall(opening)) > 2 + len(opening) / 20:
        raise UnreadableFileError("This file holds binary data, not text. Save it as UTF-8 text.")
    return encoding


def _encoding(data: bytes, declared: str | None) -> str:
    for mark, encoding in _MARKS.items():
        if data.startswith(mark):
            return encoding
    start = data[:1000].rstrip(b"\x00")
    if start.count(0) > 1 + len(start) / 50 or b"\x1b$B" in start:  # UTF-16, or ISO-2022.
        return _detected(data)
    text = data.decode("utf-8", "replace")
    # Text in another encoding is hardly ever valid UTF-8, so a stray bad byte is only that.
    if _accents(text) >= 5 * (text.count("\ufffd") - data.count("\ufffd".encode())):
        return "utf-8"
    if declared:
        with suppress(LookupError, UnicodeError):
            is_latin = codecs.lookup(declared).name in ("iso8859-1", "ascii")
            encoding = "cp1252" if is_latin else declared  # As browsers do.
            data.decode(encoding)
            return encoding
    # The detector reads a few samples, which could all miss the one accent in a long file.
    telling = b"\n".join(line[0] for line in islice(_ACCENTED_LINE.finditer(data), 200))
    western = telling.decode("cp1252", "replace")
    is_western = len(_UNLIKE_WESTERN.findall(western)) <= _accents(western) / 25
    return "cp1252" if is_western else _detected(telling)


def _accents(text: str) -> int:
    return len(text) - len(text.encode("ascii", "ignore"))


def _detected(data: bytes) -> str:
    best = charset_normalizer.from_bytes(data, cp_isolation=_COMMON).best()
    return best.encoding if best else "cp1252"

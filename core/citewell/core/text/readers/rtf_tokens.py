"""RTF's syntax: groups, control words, and text in the code page of its font."""

import codecs
import re
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple

_TOKEN = re.compile(
    rb"\\([a-zA-Z]{1,32})(-?\d{1,10})? ?|((?:[^\\{}]++|\\'[0-9a-fA-F]{2}|\\[\\{}])++)|\\(.)|([{}])",
    re.DOTALL,
)
_ESCAPE = re.compile(rb"\\'(..)|\\(.)|[\r\n\x00]")
_CODE_PAGES = {77: "mac_roman", 128: "cp932", 129: "cp949", 134: "gbk", 136: "cp950"}
_CODE_PAGES |= {161: "cp1253", 162: "cp1254", 163: "cp1258", 177: "cp1255", 178: "cp1256"}
_CODE_PAGES |= {186: "cp1257", 204: "cp1251", 222: "cp874", 238: "cp1250", 2: "latin-1"}
_CODE_PAGES |= {0: "cp1252", 130: "johab", 254: "cp437", 255: "cp850"}
_CODE_PAGES |= {83: "mac_greek", 84: "mac_turkish", 88: "mac_latin2", 89: "mac_cyrillic"}
_PLATFORMS = {"mac": "mac_roman", "pc": "cp437", "pca": "cp850"}


class Word(NamedTuple):
    """A control word or symbol, or a brace."""

    name: str
    number: int | None = None


def tokens(data: bytes) -> Iterator[Word | bytes]:
    position = 0
    while token := _TOKEN.search(data, position):
        position = token.end()
        name, number, text, symbol, brace = token.groups()
        if name == b"bin":
            position += max(int(number or 0), 0)
        elif text is None:
            yield Word((name or symbol or brace).decode("latin-1"), int(number) if number else None)
        elif text := _ESCAPE.sub(_unescaped, text):
            yield text


def code_page(word: Word) -> str | None:
    """Return the encoding that a word gives to a font or to the document, if it gives one."""
    if word.name == "fcharset":
        return _CODE_PAGES.get(word.number or 0)
    if word.name in ("ansicpg", "cpg"):
        with suppress(LookupError):
            return "mac_roman" if word.number == 10000 else codecs.lookup(f"cp{word.number}").name
    return _PLATFORMS.get(word.name)


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 16)]) if escape[1] else escape[2] or b""

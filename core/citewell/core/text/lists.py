"""The markers that open the items of a list."""

import re

BULLET = "-"
MARKER = re.compile(r"^(?:-|\(?\w{1,4}\)|(?:\d{1,3}\.)+\d{0,3}|[a-zA-Z]\.|[ivxIVX]+\.) ", re.M)

_BULLETS = re.compile(r"^[•‣⁃∙·▪▫◦●○■◆➢➤►–](?= \D)|^[•‣▪◦●](?= )", re.MULTILINE)
_ROMAN = {"m": 1000, "cm": 900, "d": 500, "cd": 400, "c": 100, "xc": 90, "l": 50, "xl": 40}
_ROMAN |= {"x": 10, "ix": 9, "v": 5, "iv": 4, "i": 1}


def with_plain_bullets(text: str) -> str:
    """The text, no longer or shorter. A dash or a dot before a number may be part of it."""
    return _BULLETS.sub(BULLET, text)


def numeral(count: int, like: str) -> str:
    """An item's number, in the series that starts with `like`: "a", "A", "i", "I" or "1"."""
    text = str(count)
    if like.lower() == "a" and 0 < count < 1000:
        text = chr(ord("a") + (count - 1) % 26) * ((count + 25) // 26)
    elif like.lower() == "i" and 0 < count < 4000:
        text = ""
        for letters, worth in _ROMAN.items():
            times, count = divmod(count, worth)
            text += letters * times
    return text.upper() if like.isupper() else text

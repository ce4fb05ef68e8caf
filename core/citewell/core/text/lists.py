"""The markers that open the items of a list."""

import re

BULLET = "-"
MARKER = re.compile(r"^(?:-|\(?\w{1,4}\)|(?:\d{1,3}\.)+\d{0,3}|[a-zA-Z]\.|[ivxIVX]+\.) ", re.M)

_BULLETS = re.compile(r"^[•‣⁃∙·▪▫◦●○■◆➢➤►–](?= \D)|^[•‣▪◦●](?= )", re.MULTILINE)


def with_plain_bullets(text: str) -> str:
    """The text, no longer or shorter. A dash or a dot before a number may be part of it."""
    return _BULLETS.sub(BULLET, text)

"""Showing people's text as text. Left to itself, Qt renders whatever looks like HTML."""

import re
from collections.abc import Iterable
from html import escape

from citewell.app.gui.theme import INK, MARKER

_HIGHLIGHT = f"background-color: {MARKER}; color: {INK}"
_UNSPACED = "\u0e00"  # Thai, and after it the scripts of East Asia.


def tooltip(text: str) -> str:
    return marked(text.strip(), ())


def marked(text: str, spans: Iterable[tuple[int, int]]) -> str:
    """Rich text that shows exactly `text`, with these ranges highlighted. They are in order."""
    body, at = "", 0
    for start, end in spans:
        body += (
            f'{escape(text[at:start])}<span style="{_HIGHLIGHT}">{escape(text[start:end])}</span>'
        )
        at = end
    return f'<p style="white-space: pre-wrap">{body}{escape(text[at:])}</p>'


def places(words: Iterable[str], text: str) -> list[tuple[int, int]]:
    """Where they stand as whole words, or anywhere for the scripts that have no spaces."""
    patterns = [
        re.escape(word) if word >= _UNSPACED else rf"(?<![^\W_]){re.escape(word)}(?![^\W_])"
        for word in sorted(words, key=len, reverse=True)
    ]
    return [each.span() for each in re.finditer("|".join(patterns), text)] if patterns else []


def caption(text: str) -> str:
    """For buttons and menu items, where a lone & marks a shortcut."""
    return text.replace("&", "&&")

"""Showing people's text as text. Left to itself, Qt renders whatever looks like HTML."""

from html import escape

from citewell.app.gui.theme import INK, MARKER

_HIGHLIGHT = f"background-color: {MARKER}; color: {INK}"


def tooltip(text: str) -> str:
    return marked(text.strip(), None)


def marked(text: str, span: tuple[int, int] | None) -> str:
    """Rich text that shows exactly `text`, with one range highlighted."""
    body = escape(text)
    if span:
        before, quote, after = text[: span[0]], text[span[0] : span[1]], text[span[1] :]
        body = f'{escape(before)}<span style="{_HIGHLIGHT}">{escape(quote)}</span>{escape(after)}'
    return f'<p style="white-space: pre-wrap">{body}</p>'


def caption(text: str) -> str:
    """For buttons and menu items, where a lone & marks a shortcut."""
    return text.replace("&", "&&")

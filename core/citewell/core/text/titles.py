"""Whether the title in a file's metadata is worth believing."""

import re

from citewell.core.text.parts import Title

_PLACEHOLDER = re.compile(
    r"^(microsoft \w+ - |untitled|no title|unknown$|title$|scan(ned)?\b)"
    r"|^((word|new|pdf) )?(document|presentation|slide|book|sheet|page|layout|print) ?\d*$"
    r"|powerpoint|\btemplate\b|\.[a-z]{2,4}x?$|\\|^\S*[_\d/]\S*$|^[\W\d]*$",
    re.IGNORECASE,
)


def declared_title(text: str | None) -> Title:
    """Programs fill this field with file names and defaults, which count as no title."""
    title = (text or "").strip()
    return Title("" if _PLACEHOLDER.search(title) else title)

"""Which texts are worth believing as titles and headings."""

import re

from citewell.core.text.listings import names_listing
from citewell.core.text.parts import Title
from citewell.core.text.scripts import length_in_words

_PLACEHOLDER = re.compile(
    r"^(microsoft \w+ - |\W*(untitled|anonymous|unspecified)|no title|unknown$|title$|scan(ned)?\b)"
    r"|^((word|new|pdf) )?(document|presentation|slide|book|sheet|page|layout|print) ?\d*$"
    r"|powerpoint|\btemplate\b|\.[a-z]{2,4}x?$|\\|^\S*[_\d/]\S*$",
    re.IGNORECASE,
)

_NOT_A_HEADING = re.compile(r"^(Fig(ure|\.)|Table|Note|[表图]) ?[\d:]|^[a-z•]|[,;。]$|\. ?\. ?\.")
_SECTION = re.compile(
    r"(\d{1,2}(\.\d+)*[.)]?|[IVX]+\.) |(abstract|introduction|summary|overview|background)\W*$",
    re.IGNORECASE,
)
_LONGEST_HEADING = 24


def reads_as_heading(text: str) -> bool:
    """Whether a line set in large or bold type is a heading, and not a caption or a warning."""
    is_sentence = text.endswith(".") and len(text.split()) > 5
    is_short = length_in_words(text) <= _LONGEST_HEADING
    return (
        is_short and _is_mostly_letters(text) and not (is_sentence or _NOT_A_HEADING.search(text))
    )


def reads_as_title(heading: str) -> bool:
    """Whether a document's first heading names all of it, and not just its first section."""
    return not (_SECTION.match(heading) or names_listing(heading))


def declared_title(text: str | None) -> Title:
    """Programs fill this field with file names and defaults, which count as no title."""
    title = (text or "").strip()
    return Title(title if _is_mostly_letters(title) and not _PLACEHOLDER.search(title) else "")


def _is_mostly_letters(text: str) -> bool:
    return sum(map(str.isalpha, text)) >= max(2, len(text) / 3)

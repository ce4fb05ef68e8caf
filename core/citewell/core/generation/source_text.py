"""A source as a model reads it."""

from itertools import groupby

from citewell.core.language import dates
from citewell.core.records.documents import Passage, heading_line
from citewell.core.records.sources import Source


def text_of(source: Source) -> str:
    """Its passages under its name, with each heading once."""
    first = source.passages[0]
    parts = [name_of(first), *dict.fromkeys(each.inherited for each in source.citations)]
    for headings, run in groupby(source.passages, lambda passage: passage.source.headings):
        texts = [passage.text for passage in run]
        said = (first.source.title, *texts[0].splitlines()[: len(headings) + 1])
        above = heading_line("", tuple(each for each in headings if each not in said))
        parts.append("\n".join(filter(None, [above, *texts])))
    return "\n\n".join(filter(None, parts))


def name_of(passage: Passage) -> str:
    """Its file's name and its title. A corpus's file says nothing about any one passage.

    People ask about "the February meeting", so a date in figures is also given in words.
    """
    file = passage.document if passage.source.source_id is None else ""
    name = heading_line(file, (passage.source.title,))
    days = {(each.day, each.month, each.year) for each in dates.find(name) if each.year}
    if len(days) != 1:  # 01/02/2026 gives two.
        return name
    ((day, month, year),) = days
    return f"{name} ({day} {dates.MONTHS[month - 1].title()} {year})"

"""A question as it was understood. Every later stage works from this."""

from dataclasses import dataclass, field
from typing import Literal

from citewell.core.records.questions import Reading, Turn
from citewell.core.records.scopes import Scope

Job = Literal[
    Reading,
    "reason",  # Why, how something works, or what it is.
    "topic",  # How to do something, or a few keywords.
    "list",
    "more",  # "Tell me more."
    "comparison",
    "parts",  # Two questions in one, or one that takes two look-ups.
    "summary",
    "documents",  # Which documents mention something.
    "authors",
]
"""What sort of answer is called for. answerers/routes.py gives each its answerers."""


@dataclass(frozen=True)
class Plan:
    asked: str  # As it was typed.
    text: str  # As it was understood. Unless `earlier` is given, it stands alone.
    job: Job
    subjects: tuple[str, ...] = ()  # What is to be summarised, compared or looked for.
    acronyms: tuple[tuple[str, str], ...] = ()  # Each that it uses or spells out, with its term.
    earlier: Turn | None = None  # The turn before, if the text may need it.
    needs_earlier: bool = False  # It plainly does.
    already_said: str = ""  # For "more".
    is_english: bool = True
    scope: Scope = field(default_factory=Scope)

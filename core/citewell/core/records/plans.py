"""A question as it was understood. Every later stage works from this."""

from dataclasses import dataclass, field
from typing import Literal

from citewell.core.records.questions import ReaderJob, Turn
from citewell.core.records.scopes import Scope

Job = Literal[
    ReaderJob,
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

Operation = Literal["total", "average", "largest", "smallest"]
CollectionJob = Literal[
    "look_up",  # What stands on a page or in a clause.
    "at_address",  # Any other question about one.
    "count",  # How many documents there are.
    "catalogue",  # Which there are.
    "newest",
    "oldest",
    "pages",
    "items",  # How long a list is.
    "open_tasks",
    "done_tasks",
    "task",  # Whether one is ticked.
    "last_time",
    "first_time",
    "diary",  # What happened yesterday, or in some other days counted from today.
    "grid",
    "filter",  # Which documents something is true of.
    Operation,  # Of a figure that each of many documents gives.
    "changes",
    "draft",
    "redraft",
]
"""Work that the best few passages can't do. answerers/routes.py gives each its answerer."""


@dataclass(frozen=True)
class Errand:
    """A job over the collection, which is tried before the question's ordinary job."""

    job: CollectionJob
    subjects: tuple[str, ...] = ()  # A grid's columns, or what is looked for.
    tag: str = ""
    sender: str = ""
    is_understood: bool = True  # Every other word of the question is usual for the job.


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
    may_take_two_steps: bool = False  # Its answer may lie in a passage that another leads to.
    absent: tuple[str, ...] = ()  # Its telling words that no searched passage has.
    scope: Scope = field(default_factory=Scope)
    errand: Errand | None = None

"""What the engine says on the way to an answer, in this order. Only the last always comes."""

from collections.abc import Callable
from dataclasses import dataclass

from citewell.core.records.answers import Answer, Citation
from citewell.core.records.grids import Cell
from citewell.core.records.plans import Plan


@dataclass(frozen=True)
class PassagesFound:
    plan: Plan
    citations: tuple[Citation, ...]  # By prior.


@dataclass(frozen=True)
class EarlyAnswer:
    """Something to show while a slower answer is written."""

    answer: Answer


@dataclass(frozen=True)
class Drafted:
    """More of what is being written. The check may yet cut it, so only the window shows it."""

    text: str


@dataclass(frozen=True)
class MoreText:
    """Joined up, these are the answer's prose. Each has been checked."""

    text: str


@dataclass(frozen=True)
class CellFilled:
    """One more document has been asked one of a grid's questions."""

    document: str
    question: str
    cell: Cell
    left: int  # Cells.
    seconds_left: float


@dataclass(frozen=True)
class Answered:
    answer: Answer


Event = PassagesFound | EarlyAnswer | Drafted | MoreText | CellFilled | Answered
Listener = Callable[[Event], None]


def ignore(event: Event) -> None:
    pass

"""What each word of a question has been linked to in a table. A word is taken at most once."""

from collections.abc import Iterable
from dataclasses import dataclass

from msgspec.structs import replace

from citewell.core.language import operations
from citewell.core.language.money import Flow
from citewell.core.records.queries import Check, Filter, Filters
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.fields import Field


@dataclass(frozen=True)
class Mention:
    """Words that name a column."""

    field: Field
    places: tuple[int, ...]
    share: float  # Of the name's words.
    is_tied: bool  # Another column is named as well by the same words.


@dataclass(frozen=True)
class Condition:
    """Words that pick rows out."""

    field: Field
    places: range
    filter: Filter
    is_loose: bool = False  # The words are only part of a cell, or stand in another column too.
    otherwise: Filter | None = None  # A row may pass this instead.


class Links:
    def __init__(self, data: Dataset, question: str) -> None:
        self.data, self.question, self.said = data, question, operations.words(question)
        self.noun = operations.row_noun(question)
        self.taken: set[int] = set()
        self.conditions: list[Condition] = []
        self.mentions: list[Mention] = []
        self.flows: dict[int, Flow] = {}  # By the place of each word such as "spent" or "earned".
        self.is_claim = operations.is_claim(question)
        self.check: Check | None = None
        self.doubt = ""  # An ambiguity that only the person can settle.

    def add(self, condition: Condition, *also: Iterable[int]) -> None:
        self.conditions.append(condition)
        self.conditions.sort(key=lambda each: each.places.start)
        self.taken.update(condition.places, *also)

    def is_free(self, places: Iterable[int]) -> bool:
        return self.taken.isdisjoint(places)

    def word(self, place: int) -> str:
        return self.said[place] if 0 <= place < len(self.said) else ""

    @property
    def flow(self) -> Flow | None:
        found = set(self.flows.values())
        return found.pop() if len(found) == 1 else None

    def filters(self, conditions: Iterable[Condition] | None = None) -> Filters:
        """Turn conditions into filters. Values of one column are alternatives, as is "a or b"."""
        parts: list[list[Filter]] = []
        end = None
        for each in self.conditions if conditions is None else conditions:
            own = [each.filter, *filter(None, [each.otherwise])]
            is_or = end is not None and "or" in self._between(end, each.places.start)
            alike = (part for part in parts if _are_values(part[-1], each.filter))
            if part := next(alike, parts[-1] if is_or and not each.filter.negated else None):
                last = part[-1]
                if _are_values(last, each.filter) and last.test == each.filter.test != "between":
                    part[-1] = replace(last, values=(*last.values, *own.pop(0).values))
                part += own
            else:
                parts.append(own)
            end = each.places.stop
        return tuple(tuple(part) if len(part) > 1 else part[0] for part in parts)

    def _between(self, start: int, stop: int) -> list[str]:
        """List the words between two conditions, without the "or" of "5 or more"."""
        return [self.said[n] for n in range(start, stop) if n not in self.taken]


def _are_values(one: Filter, other: Filter) -> bool:
    """Whether both name values of one column, which no row could have at once."""
    if one.column != other.column or one.negated != other.negated:
        return False
    tests = {one.test, other.test}
    return tests <= {"is", "contains", "between"} and not (
        one.negated and tests - {one.test} | tests & {"between"}
    )

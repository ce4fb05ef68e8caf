"""A table as a chat model is shown it: each column's name and role, and some of its values."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property

from citewell.core.language.operations import STOP, words
from citewell.core.tables.fields import Field
from citewell.core.tables.planning.links import Links
from citewell.core.tables.planning.values import CellTexts
from citewell.core.tables.sql import literal, quoted

_MOST_COLUMNS = 14
_EXAMPLES = 2
_LISTED_CHARACTERS = 170  # A column's values are all shown if they take no more than this.
_LONGEST_EXAMPLE = 30
_MOST_CHOICES = 100  # Of one column's values, beyond those that the question comes near.
_LONGEST_PHRASE = 5


@dataclass(frozen=True)
class Choice:
    """What a model wrote. A server gives no probabilities, so its surprise is None."""

    text: str
    surprise: float | None = None  # Minus the log probability of its least likely token.
    forced: Sequence[int] = ()  # The places in the text where it would have written otherwise.

    @property
    def wanted_another_value(self) -> bool:
        """Whether it began a value in quotes that the table doesn't have."""
        starts = (self.text[:place].split("'") for place in self.forced)
        return any(len(parts) % 2 == 0 and len(parts[-1].strip("%")) < 3 for parts in starts)


Allows = Callable[[str, bool], bool]
"""Whether a text starts a reply or, given True, is a whole one."""
Choose = Callable[[str, Allows], Choice]
"""From a message and what is allowed, to the model's reply."""


class Description:
    def __init__(self, links: Links) -> None:
        self._links, self._data = links, links.data

    @cached_property
    def fields(self) -> list[Field]:
        """The columns to show. Of a wide table, those that the question touches go first.

        A column that was split into money in and money out is left out, so that it can't be netted.
        """
        split = {side.column for side in self._data.sides.values() if side.sources}
        fields = [each for each in self._data.fields if each.sources or each.column not in split]
        touched = {m.field for m in self._links.mentions} | {
            c.field for c in self._links.conditions
        }
        kept = sorted(fields, key=lambda f: f not in touched and not f.sources)[:_MOST_COLUMNS]
        return [each for each in fields if each in kept]

    @cached_property
    def text(self) -> str:
        return "\n".join([f"Table: {self._data.name}", *map(self._line, self.fields)])

    def values(self, field: Field) -> list[str]:
        """List the cells that a column may be compared with."""
        near = (text for texts in self.phrases(field).values() for text in texts[:9])
        flags = ("yes", "no") if field.role == "flag" else ()
        return list(dict.fromkeys([*flags, *field.distinct[:_MOST_CHOICES], *near]))

    def phrases(self, field: Field) -> dict[str, list[str]]:
        """Give the question's phrases that stand in a column's cells, with those cells."""
        return self._phrases.get(field, {})

    @cached_property
    def _phrases(self) -> dict[Field, dict[str, list[str]]]:
        cells = CellTexts(self._links)
        typed = [each.strip('.,;:?!()"“”') for each in self._links.question.split()]
        found: dict[Field, dict[str, list[str]]] = {}
        for size in range(_LONGEST_PHRASE, 0, -1):
            for phrase in (" ".join(typed[n : n + size]) for n in range(len(typed) - size + 1)):
                if not STOP.issuperset(said := words(phrase)):
                    for field, texts in cells.holding(said).items():
                        found.setdefault(field, {})[phrase] = list(texts)
        return found

    def _line(self, field: Field) -> str:
        name = f"{quoted(field.name)} {field.role}"
        if field.role == "identifier" and field.kind == "number":
            numbers = list(filter(None, field.numbers[:9]))[:_EXAMPLES]
            return f"{name}: {', '.join(map(literal, numbers))}"
        if field.kind != "text":
            return name
        named = [texts[0] for texts in self.phrases(field).values()][:_EXAMPLES]
        shown = list(dict.fromkeys([*named, *field.distinct[:_LISTED_CHARACTERS]]))
        if sum(len(text) + 3 for text in shown) > _LISTED_CHARACTERS or field.role == "identifier":
            shown = shown[: max(_EXAMPLES, len(set(named)) + 1)]
        said = ", ".join(literal(text[:_LONGEST_EXAMPLE]) for text in shown)
        return f"{name}: {said}{', ...' * (len(shown) < len(field.distinct))}"

"""The cells that a question names: whole or in part, as a flag, or as a currency."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence

from citewell.core.language import money, operations, tokens
from citewell.core.language.operations import FILLER, STOP, is_number, words
from citewell.core.records.queries import Filter
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.fields import Field
from citewell.core.tables.planning.links import Condition, Links

_MOST_LISTED = 6  # Cells. A filter for more than this names the words that they share.
_LONGEST_PART = 6
_LONGEST_VALUE = 200
_FEW_VALUES = 200
_FEW_STATES = 3  # Among more, some rows are neither paid nor unpaid, but cancelled, say.
_SHORTEST_CODE = 3  # Digits. Fewer stand in many names by chance.
_IDLE = STOP | FILLER | operations.NEGATING | operations.DOING | operations.ROWS
_UNDONE = re.compile("^(?:un|non)(?=...)")
Held = Mapping[Field, Sequence[str]]


class CellTexts:
    """The texts of a table that may share a word with the question, each split into words."""

    def __init__(self, links: Links) -> None:
        self._links = links
        named = (f for f in links.data.having("label", "identifier", "unit") if f.kind == "text")
        self._texts = {field: self._near(field) for field in named}
        self._cued = {n for cue in operations.cues(links.said) for n in cue.places}

    def link_whole(self, longer_than: int) -> None:
        """Link the cells that the question names in full, if they have over so many words."""
        links = self._links
        found: defaultdict[range, dict[Field, list[str]]] = defaultdict(dict)
        for field, texts in self._texts.items():
            for text, own in texts.items():
                if len(own) > longer_than and not (longer_than and field.column.is_from_layout):
                    for at in self._places_of(field, text, own):
                        found[at].setdefault(field, []).append(text)
        for at in sorted(found, key=len, reverse=True):
            if links.is_free(at):
                links.add(self._among(at, found[at], is_part=False))

    def link_parts(self) -> None:
        """Link runs of words that stand within a cell, the longest first."""
        links, said = self._links, self._links.said
        for size in range(min(len(said), _LONGEST_PART), 0, -1):
            for at in (range(n, n + size) for n in range(len(said) - size + 1)):
                part = said[at.start : at.stop]
                is_idle = all(n in self._cued or n in links.flows or said[n] in _IDLE for n in at)
                is_idle |= part[0].isalpha() and len("".join(part)) == 1
                is_idle |= size == 1 and is_number(part[0]) and len(part[0]) < _SHORTEST_CODE
                # Words that every row has, or the caption, pick no rows out.
                is_idle |= set(part) <= links.data.table.context and not is_number(part[0])
                if is_idle or {part[0], part[-1]} & STOP or not links.is_free(at):
                    continue
                if held := self.holding(part):
                    links.add(self._among(at, held, is_part=True))

    def link_opposites(self) -> None:
        """Link "unpaid" to the rows that aren't "Paid", where no cell says "Unpaid" itself."""
        links = self._links
        for n, word in enumerate(links.said):
            if not (links.is_free([n]) and _UNDONE.search(word)):
                continue
            rest, at = words(_UNDONE.sub("", word)), range(n, n + 1)
            named = (
                f
                for f in links.data.fields
                if any(operations.same_stem(rest[0], w) for w in f.words)
            )
            found = [(f, when_set) for f in named if (when_set := _filter_for_set(f))]
            found += (
                (field, Filter(field.name, "is", (text,)))
                for field in self._texts
                if len(field.distinct) <= _FEW_STATES
                for text in field.distinct
                if words(text) == rest
            )
            for field, when_set in found[:1]:
                links.add(Condition(field, at, opposite(when_set)))

    def holding(self, part: operations.Words) -> Held:
        """Find each column's texts in which these words stand together."""
        held = {
            field: [text for text, own in texts.items() if any(operations.places(own, part))]
            for field, texts in self._texts.items()
        }
        return {field: texts for field, texts in held.items() if texts}

    def _near(self, field: Field) -> dict[str, tuple[str, ...]]:
        texts = field.distinct
        if len(texts) > _FEW_VALUES:
            typed = (*re.findall(r"\w+", self._links.question.lower()), *self._links.said)
            # A stem's last letter may not be its word's, as with "citi" for "city".
            stems = {word: tokens.stem(word) for word in typed if word not in STOP}
            starts = {stem if word.startswith(stem) else stem[:-1] for word, stem in stems.items()}
            search = re.compile("|".join(map(re.escape, starts))).search
            texts = [text for text in texts if search(text.lower()) or not text.isascii()]
        return {text: words(text) for text in texts if len(text) <= _LONGEST_VALUE}

    def _places_of(self, field: Field, text: str, own: operations.Words) -> list[range]:
        links = self._links
        if _names_a_side(links.data, field, own):
            return []
        found = list(operations.places(links.said, own)) if own[0] in links.said else []
        if len(own) == 1 and not found and len(field.distinct) <= _FEW_VALUES:
            forms = (n for n, word in enumerate(links.said) if operations.same_stem(word, own[0]))
            found = [range(n, n + 1) for n in forms if links.said[n] not in _IDLE]
        if links.data.sides and own in (("pay",), ("spend",)):  # The verb is no category.
            found = [at for at in found if links.word(at.start - 1) in ("on", "for", "from", "my")]
        is_idle = all(word in STOP or is_number(word) for word in own) and (
            len(own) == 1 or STOP.issuperset(own)
        )
        if is_idle or any(self._cued == set(at) for at in found):
            # "IT" and the "A" of "room A" are values only by their capitals, or after their column.
            is_typed = (
                text[0].isupper()
                and text != "I"
                and f" {text}" in re.findall(r" \w+", links.question)
            )
            return [at for at in found if is_typed or links.word(at.start - 1) in field.words]
        return found

    def _among(self, at: range, held: Held, *, is_part: bool) -> Condition:
        """Take the column that is named nearest, or else the one with the fewest values."""
        said = self._links.said

        def distance(field: Field) -> int:
            named = (n for n, word in enumerate(said) if word in field.words and n not in at)
            return min((abs(n - at.start) for n in named), default=len(said))

        field = min(held, key=lambda each: (distance(each), 0 if is_part else len(each.distinct)))
        is_loose = is_part or (len(held) > 1 and distance(field) == len(said))
        if len(held[field]) > _MOST_LISTED:
            typed = " ".join(operations.as_typed(self._links.question, said[at.start : at.stop]))
            part = (
                typed
                if words(typed) == said[at.start : at.stop]
                else " ".join(said[at.start : at.stop])
            )
            return Condition(field, at, Filter(field.name, "contains", (part,)), is_loose)
        return Condition(field, at, Filter(field.name, "is", tuple(held[field])), is_loose)


def link_flags(links: Links) -> None:
    """Require each flag that is named to be set, unless the rows are grouped by it."""
    for mention in links.mentions:
        first, field = mention.places[0], mention.field
        is_tested = any(each.field is field for each in links.conditions)
        is_grouped = links.word(first - 1) in operations.GROUPING
        is_asked_for = field.role == "date" and ({"when", "date"} & set(links.said))
        if (when_set := _filter_for_set(field)) and not (is_tested or is_grouped or is_asked_for):
            links.add(Condition(field, range(first, first + 1), when_set))


def link_currencies(links: Links) -> None:
    for field in links.data.having("currency")[:1]:
        for n, word in enumerate(links.said):
            if links.is_free([n]) and money.sign(word) in field.distinct:
                links.add(
                    Condition(field, range(n, n + 1), Filter(field.name, "is", (money.sign(word),)))
                )


def opposite(given: Filter) -> Filter:
    if given.values == ("yes",):
        return Filter(given.column, "is", ("no",))
    return Filter(given.column, given.test, given.values, not given.negated)


def _names_a_side(data: Dataset, field: Field, value: operations.Words) -> bool:
    """Whether a value such as "Income" only says that its rows are the table's money in or out.

    It is then read as that column, so that "net income" isn't the net of the income rows alone.
    """
    flow = money.flow_named(value)
    if not (flow and data.sides and field.column in data.sides[flow].sources):
        return False
    return len(field.distinct) == 2


def _filter_for_set(field: Field) -> Filter | None:
    """Make the filter for a flag that is set. A date such as "Paid on" is set if it isn't blank."""
    if field.role == "flag":
        return Filter(field.name, "is", ("yes",))
    is_optional = field.role == "date" and field.words - {"date"} and "" in field.column.cells
    return Filter(field.name, "empty", negated=True) if is_optional else None

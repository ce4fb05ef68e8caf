"""A typed query that a chat model fills, by choosing among a table's own columns and values.

What code can tell for certain isn't left to it: the periods, and the cells that are named in full.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from itertools import accumulate

from msgspec import structs

from citewell.core.language import operations
from citewell.core.language.operations import STOP, is_number, words
from citewell.core.records.queries import Filter, Filters, Query, Versus, alternatives, flattened
from citewell.core.tables import checking, doubts, querying, running
from citewell.core.tables.columns import QueryError
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.fields import Field
from citewell.core.tables.figures import Attempt, Figure
from citewell.core.tables.planning import changes, linking, matching, planner
from citewell.core.tables.planning.grammar import Grammar, NoQueryError
from citewell.core.tables.planning.links import Links
from citewell.core.tables.planning.values import Cells
from citewell.core.tables.sql import literal, quoted

WAY = "query"
_MOST_COLUMNS = 14
_EXAMPLES = 2
_LISTED_CHARACTERS = 130  # A column's values are all shown if they take no more than this.
_LONGEST_EXAMPLE = 30
_MOST_CHOICES = 100  # Of one column's values, beyond those that the question comes near.
_LONGEST_PHRASE = 5
_BEFORE_A_PERIOD = operations.word_set(
    "in on at for from between during since before after the end of"
)
_LARGEST_SURPRISE = 6.0


@dataclass(frozen=True)
class Choice:
    """What a model wrote. A server gives no probabilities, so its surprise is None."""

    text: str
    surprise: float | None = None  # Minus the log probability of its least likely token.


Choose = Callable[[str, Grammar], Choice]
"""From a message, and the queries that are allowed, to the reply."""


def attempt(data: Dataset, question: str, choose: Choose) -> Attempt:
    links = linking.linked(data, question)
    fields, near = _fields(links), _phrases(links)
    lines = (_described(field, links, near) for field in fields)
    message = "\n".join([f"Table: {data.name}", *lines, f"Q: {_without_its_period(links)}"])
    texts = {field: _texts(field, links, near) for field in fields if field.kind == "text"}
    grammar = Grammar(fields, texts, _numbers(links), partial(_looked_up, links))
    choice = choose(message, grammar)
    try:
        if (written := grammar.read(choice.text)) is None:
            return Attempt(WAY, None, fault="The table doesn't seem to hold this.")
        query = _reconciled(links, written)
        figure = querying.figure(data, query)
    except NoQueryError:
        return Attempt(WAY, None)
    except QueryError as error:
        return Attempt(WAY, None, fault=str(error))
    plan = planner.plan(links)
    left = _left_over(links, plan, query)
    if fault := links.doubt or next(iter(figure.obstacles), ""):
        return Attempt(WAY, None, fault=fault, query=query)
    if left or not _is_as_asked(links, figure) or matching.is_about_a_whole(links, query):
        return Attempt(WAY, None, left, query=query)
    features = {**figure.features, **_compared(links, plan, figure)}
    if choice.surprise is not None:
        features["surprise"] = min(choice.surprise, _LARGEST_SURPRISE)
    return Attempt(WAY, replace(figure, features=features), query=query)


def _without_its_period(links: Links) -> str:
    """Leave out a ledger's one period, which is put back afterwards. Models stumble over dates."""
    periods = [
        each.places for each in links.conditions if each.field.kind == "date" and each.filter.values
    ]
    if len(periods) != 1 or not links.data.is_dated:
        return links.question
    if operations.operation(links.said, links.taken) in ("next", "previous", "first", "last"):
        return links.question
    start, typed = periods[0].start, links.question.rstrip("?. ").split()
    while links.word(start - 1) in _BEFORE_A_PERIOD:
        start -= 1
    places = accumulate((len(words(each)) for each in typed), initial=0)
    kept = (
        each
        for each, place in zip(typed, places, strict=False)
        if not start <= place < periods[0].stop
    )
    return f"{' '.join(kept)}?"


def _fields(links: Links) -> list[Field]:
    """Of a wide table, show those that the question touches, and then the first.

    A column that was split into money in and money out is left out, so that it can't be netted.
    """
    data = links.data
    split = {side.column for side in data.sides.values() if side.sources}
    fields = [each for each in data.fields if each.sources or each.column not in split]
    touched = {each.field for each in links.mentions} | {each.field for each in links.conditions}
    kept = sorted(fields, key=lambda each: each not in touched and not each.sources)[:_MOST_COLUMNS]
    return [each for each in fields if each in kept]


def _phrases(links: Links) -> dict[Field, dict[str, list[str]]]:
    """For each column, the question's phrases that stand in its cells, with those cells."""
    cells, typed = Cells(links), [each.strip('.,;:?!()"“”') for each in links.question.split()]
    found: dict[Field, dict[str, list[str]]] = {}
    for size in range(_LONGEST_PHRASE, 0, -1):
        for phrase in (" ".join(typed[n : n + size]) for n in range(len(typed) - size + 1)):
            if not STOP.issuperset(said := words(phrase)):
                for field, texts in cells.holding(said).items():
                    found.setdefault(field, {})[phrase] = list(texts)
    return found


def _described(field: Field, links: Links, near: dict[Field, dict[str, list[str]]]) -> str:
    """Give a column's name and role, with all its values if they are few."""
    name = f"{quoted(field.name)} {field.role}"
    if field.role == "identifier" and field.kind == "number":
        return (
            f"{name}: {', '.join(map(literal, list(filter(None, field.numbers[:9]))[:_EXAMPLES]))}"
        )
    if field.kind != "text":
        return name
    named = [texts[0] for texts in near.get(field, {}).values()][:_EXAMPLES]
    is_few = (
        sum(len(text) + 3 for text in field.distinct[:_LISTED_CHARACTERS]) <= _LISTED_CHARACTERS
    )
    shown = list(dict.fromkeys([*named, *field.distinct[:_LISTED_CHARACTERS]]))
    shown = shown if is_few else shown[: max(_EXAMPLES, len(set(named)) + 1)]
    said = ", ".join(literal(text[:_LONGEST_EXAMPLE]) for text in shown)
    return f"{name}: {said}{', ...' * (len(shown) < len(field.distinct))}"


def _texts(field: Field, links: Links, near: dict[Field, dict[str, list[str]]]) -> list[str]:
    """List what a column may be compared with: its cells, and the words that they hold."""
    phrases = near.get(field, {})
    own = [*field.distinct[:_MOST_CHOICES], *(t for texts in phrases.values() for t in texts[:9])]
    parts = (part for text in own for part in re.findall(r"\w+", text))
    found = [*own, *phrases, *parts, *("yes", "no") * (field.role == "flag")]
    return list({text.casefold(): text for text in reversed(found)}.values())


def _numbers(links: Links) -> set[float]:
    linked = (value for each in links.conditions for value in each.filter.values)
    return {
        0.0,
        1.0,
        *(float(w) for w in links.said if is_number(w)),
        *(v for v in linked if isinstance(v, float)),
    }


def _looked_up(links: Links, inner: Query) -> tuple[str | float, ...]:
    """Run the inner query of "as many as Leeds", so that the outer one can name its value."""
    query = checking.checked(
        links.data, structs.replace(inner, filters=_dated(links, inner.filters))
    )
    found = running.run(links.data, query)
    return tuple(each.value if isinstance(each.value, str) else float(each.value) for each in found)


def _dated(links: Links, filters: Filters) -> Filters:
    """Turn the words that the model copied for a date into the dates that they mean."""

    def read(given: Filter) -> Filter:
        field = links.data.field(given.column)
        if field.kind != "date" or given.test == "empty":
            return given
        text = " to ".join(map(str, given.values))
        own = [
            c.filter
            for c in linking.linked(links.data, f"in {text}").conditions
            if c.field.kind == "date"
        ]
        if len(own) != 1:
            raise NoQueryError
        if given.test in ("is", "between"):
            return structs.replace(own[0], column=field.name, negated=given.negated)
        return structs.replace(
            given,
            values=own[0].values[-1:] if given.test in ("over", "at_most") else own[0].values[:1],
        )

    return tuple(
        tuple(map(read, part)) if isinstance(part, tuple) else read(part) for part in filters
    )


def _reconciled(links: Links, query: Query) -> Query:
    """Put in the question's own periods, and any sure condition that the model left out."""
    data, versus = links.data, query.versus
    is_a_movement = versus == Versus("change")
    if query.step or (versus and not is_a_movement and versus.filters != query.filters):
        own = _dated(links, query.filters)
        return structs.replace(
            query,
            filters=own,
            versus=versus and structs.replace(versus, filters=_dated(links, versus.filters)),
        )

    def is_timed(part: Filter | tuple[Filter, ...]) -> bool:
        return all(
            data.field(f.column).kind == "date" and f.test != "empty" for f in alternatives(part)
        )

    kept = tuple(part for part in query.filters if not is_timed(part))
    tested = {each.column for each in flattened(kept)}
    periods = [c for c in links.conditions if is_timed(c.filter)]
    if len(kept) < len(query.filters) and not periods:
        raise NoQueryError  # It made a date up.
    said = {str(value).casefold() for each in flattened(kept) for value in each.values}
    missed = [
        c
        for c in links.conditions
        if c not in periods and c.field.name not in tested and not c.is_loose
        if said.isdisjoint(str(value).casefold() for value in c.filter.values)
    ]
    filters = (*_dated(links, kept), *links.filters([*missed, *periods]))
    measure = data.field(query.measure) if query.measure else None
    if is_a_movement:
        is_level = measure and measure.role == "level"
        if not (
            moved := changes.over_a_period(data, measure, filters) if measure and is_level else None
        ):
            raise NoQueryError
        return moved
    if (
        measure
        and measure.role == "level"
        and query.operation in ("list", "total", "latest")
        and not query.order
    ):
        query, filters = (
            structs.replace(query, operation="total" if data.time else query.operation),
            changes.as_it_stood(data, filters),
        )
    if query.operation == "count" and not measure and links.flow and data.sides and not query.group:
        query = structs.replace(query, measure=data.sides[links.flow].name)
    return structs.replace(
        query, filters=filters, versus=versus and structs.replace(versus, filters=filters)
    )


def _left_over(links: Links, plan: planner.Plan, query: Query) -> tuple[str, ...]:
    """Find the names, numbers and denials in the question that the query does nothing with."""
    filters = doubts.filters_of(query)
    used = {w for f in filters for value in f.values for w in words(literal(value))}
    used |= {
        str(query.limit),
        *words(" ".join(filter(None, [query.measure, query.group, query.by]))),
    }
    is_narrowed = bool({f.column for f in filters} - {c.field.name for c in links.conditions})
    typed = links.question.split(maxsplit=1)[-1]

    def is_left(place: int) -> bool:
        word = links.said[place]
        is_name = any(each[0].isupper() for each in operations.as_typed(typed, [word]))
        is_thing = links.word(place - 1) in planner.BEFORE_A_THING and query.operation != "list"
        is_denial = word in operations.NEGATING and not any(f.negated for f in filters)
        if word in used:
            return False
        is_big = is_number(word) and float(word) > 2
        return is_big or (not is_narrowed and (is_name or is_thing or is_denial))

    return tuple(links.said[place] for place in plan.unmatched if is_left(place))


def _is_as_asked(links: Links, figure: Figure) -> bool:
    """Whether it is the sort of thing that was asked for, grouped and directed as that was."""
    query, sides = figure.query, links.data.sides
    assert query
    is_sided = query.measure in (side.name for side in sides.values()) and not query.versus
    if is_sided and links.flow and sides[links.flow].name != query.measure:
        return False
    tested = {each.field for each in links.conditions}
    is_ungrouped = not query.group and any(
        links.word(each.places[0] - 1) in operations.GROUPING
        for each in links.mentions
        if each.field.role == "label" and each.field not in tested and query.operation != "list"
    )
    return operations.could_answer(links.question, figure.text) and not is_ungrouped


def _compared(links: Links, plan: planner.Plan, figure: Figure) -> dict[str, float]:
    """Say how the model's figure stands to the one that matching words would have guessed."""
    try:
        guess = querying.figure(links.data, plan.query).text if plan.query else None
    except QueryError:
        guess = None
    read = set(next(iter(figure.cells.values()), ()))
    return {
        "agrees": float(guess == figure.text),
        "disagrees": float(guess not in (None, figure.text) and not plan.unmatched),
        "unread": float(any(each.field.column not in read for each in links.mentions)),
        "ledger": float(matching.is_ledger(links.data)),
    }

"""A typed query that a chat model fills, by choosing among a table's own columns and values.

What code can tell for certain isn't left to it: the periods, and the cells that are named in full.
"""

import re
from dataclasses import replace
from functools import partial
from itertools import accumulate

from msgspec import structs

from citewell.core.language import money, operations
from citewell.core.language.operations import is_number, words
from citewell.core.records.queries import Filter, Filters, Query, Versus, alternatives, flattened
from citewell.core.tables import checking, doubts, levels, querying, roles, running
from citewell.core.tables.columns import QueryError
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.fields import Field
from citewell.core.tables.figures import Attempt, Figure
from citewell.core.tables.planning import changes, linking, matching, planner, unmatched_words
from citewell.core.tables.planning.describing import Choose, Description
from citewell.core.tables.planning.grammar import Grammar, NoQueryError
from citewell.core.tables.planning.links import Links
from citewell.core.tables.sql import literal

METHOD = "query"
_BEFORE_A_PERIOD = operations.word_set(
    "in on at for from between during since before after the end of"
)
_MOVEMENT = Versus("change")  # How the grammar gives "MAX(a) - MIN(a)".
_UNITS = roles.QUANTITIES - operations.word_set("quantity unit count stock sold piece pcs")
_LARGEST_SURPRISE = 6.0


def attempt(data: Dataset, question: str, choose: Choose) -> Attempt:
    """Have the model write a query, and give its figure only if the query fits the question."""
    links = linking.linked(data, question)
    shown = Description(links)
    texts = {field: _texts(shown, field) for field in shown.fields if field.kind == "text"}
    looked_up = set[str]()
    grammar = Grammar(shown.fields, texts, _numbers(links), partial(_looked_up, links, looked_up))
    choice = choose(f"{shown.text}\nQ: {_without_its_period(links)}", grammar.allows)
    try:
        if choice.wanted_another_value or (written := grammar.read(choice.text)) is None:
            return Attempt(METHOD, None, fault="The table doesn't seem to hold this.")
        plan = planner.plan(links)
        # What "more than Leeds" names was used to find a value, and picks no rows out.
        links.conditions = [c for c in links.conditions if c.field.name not in looked_up]
        written = structs.replace(written, filters=_justified_filters(links, plan, written.filters))
        query = _reconciled(links, _as_planned(links, plan, written))
        figure = querying.figure(data, query)
    except NoQueryError:
        return Attempt(METHOD, None)
    except QueryError as error:
        return Attempt(METHOD, None, fault=str(error))
    left = _left_over(links, plan, query)
    if fault := links.doubt or next(iter(figure.obstacles), ""):
        return Attempt(METHOD, None, fault=fault, query=query)
    if left or not _is_as_asked(links, figure) or matching.adds_up_unasked(links, query):
        return Attempt(METHOD, None, left, query=query)
    guess = _figure_by_matching(links, plan)
    if guess not in (None, figure.text) and not plan.unmatched and data.having("amount", "level"):
        return Attempt(METHOD, None, query=plan.query)  # Two whole readings of the question differ.
    features = {**figure.features, "agrees": float(guess == figure.text)}
    if choice.surprise is not None:
        features["surprise"] = min(choice.surprise, _LARGEST_SURPRISE)
    return Attempt(METHOD, replace(figure, features=features), query=query)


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


def _texts(shown: Description, field: Field) -> list[str]:
    """List what a column may be compared with: its cells, and the words that they hold."""
    own = shown.values(field)
    found = [*own, *shown.phrases(field), *(p for text in own for p in re.findall(r"\w+", text))]
    return list({text.casefold(): text for text in reversed(found)}.values())


def _numbers(links: Links) -> set[float]:
    linked = (value for each in links.conditions for value in each.filter.values)
    return {
        0.0,
        1.0,
        *(float(w) for w in links.said if is_number(w)),
        *(v for v in linked if isinstance(v, float)),
    }


def _looked_up(links: Links, tested: set[str], inner: Query) -> tuple[str | float, ...]:
    """Run the inner query of "as many as Leeds", and note the columns that it tested."""
    tested.update(each.column for each in flattened(inner.filters))
    query = checking.checked(
        links.data, structs.replace(inner, filters=_with_dates_read(links, inner.filters))
    )
    found = running.run(links.data, query)
    return tuple(each.value if isinstance(each.value, str) else float(each.value) for each in found)


def _with_dates_read(links: Links, filters: Filters) -> Filters:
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


def _justified_filters(links: Links, plan: planner.PlannedQuery, filters: Filters) -> Filters:
    """Keep only the filters of a dated table that some word of the question can have called for.

    A small model likes to add that an invoice was paid. So each run of unmatched words allows one
    extra filter, the broadest first. The noun that is counted allows no filter on a flag.
    """
    data, tested = links.data, {each.field.name for each in links.conditions}
    if not (data.is_dated and data.having("amount") and plan.query):
        return filters
    words_left = [place for place in plan.unmatched if place - 1 not in plan.unmatched]
    added = [
        part
        for part in filters
        if all(
            f.column not in tested and data.field(f.column).kind == "text"
            for f in alternatives(part)
        )
    ]
    fields = {part: data.field(alternatives(part)[0].column) for part in added}
    may_flag = any(place != links.noun for place in plan.unmatched)
    able = [part for part in added if fields[part].role != "flag" or may_flag]
    able.sort(key=lambda part: (fields[part].role == "flag", len(fields[part].distinct)))
    return tuple(part for part in filters if part not in added or part in able[: len(words_left)])


def _as_planned(links: Links, plan: planner.PlannedQuery, query: Query) -> Query:
    """Keep the operation that the question names plainly, with the model's filters."""
    own = plan.query
    if not (own and links.data.is_dated) or query != Query(
        query.operation, query.measure, query.filters
    ):
        return query
    is_of_rows = (
        own.operation == "count" and links.noun is not None and links.noun not in plan.unmatched
    )
    # Lessons aren't hours, though litres may be some column's unit.
    is_unit = query.measure and links.data.field(query.measure).words & _UNITS
    is_of_rows |= (
        own.operation == "count" and bool(is_unit) and links.word(links.noun or -1) not in _UNITS
    )
    is_of_a_measure = own.operation != "list" and own.measure and own.measure == query.measure
    is_named = is_of_rows or (is_of_a_measure and operations.asks_to_calculate(links.question))
    return structs.replace(own, filters=query.filters) if is_named and not own.versus else query


def _reconciled(links: Links, query: Query) -> Query:
    """Correct the model's query with the conditions that are sure, and with what roles allow."""
    data, versus = links.data, query.versus
    if versus and versus != _MOVEMENT and versus.filters != query.filters:
        other = structs.replace(versus, filters=_with_dates_read(links, versus.filters))
        return structs.replace(query, filters=_with_dates_read(links, query.filters), versus=other)
    if query.step:
        return structs.replace(query, filters=_with_dates_read(links, query.filters))
    filters = _with_sure_conditions(links, query.filters)
    measure = data.field(query.measure) if query.measure else None
    is_plain = query.operation in ("list", "total", "latest") and not (query.order or query.group)
    if measure and measure.role == "level" and data.time and is_plain:
        is_used_up = query.operation == "total" and not measure.words & levels.HELD
        if versus == _MOVEMENT or (is_used_up and not measure.is_money):
            if moved := changes.over_a_period(data, measure, filters):
                return moved
            raise NoQueryError
        return Query("total", measure.name, changes.as_it_stood(data, measure, filters))
    if versus == _MOVEMENT:
        raise NoQueryError
    if measure and measure.role == "amount" and is_plain and (links.flows or "much" in links.said):
        query = structs.replace(query, operation="total")
    if query == Query("count", filters=query.filters) and links.flow and data.sides:
        query = Query("count", data.sides[links.flow].name)
    versus = versus and structs.replace(versus, filters=filters)
    return structs.replace(query, filters=filters, versus=versus)


def _with_sure_conditions(links: Links, filters: Filters) -> Filters:
    """Put in the question's own periods, and any cell that it names in full."""

    def is_timed(part: Filter | tuple[Filter, ...]) -> bool:
        own = alternatives(part)
        return all(links.data.field(f.column).kind == "date" and f.test != "empty" for f in own)

    kept = tuple(part for part in filters if not is_timed(part))
    periods = [each for each in links.conditions if is_timed(each.filter)]
    if len(kept) < len(filters) and not periods:
        raise NoQueryError  # It made a date up.
    tested = {each.column for each in flattened(kept)}
    said = {str(value).casefold() for each in flattened(kept) for value in each.values}
    missed = [
        each
        for each in links.conditions
        if each not in periods and each.field.name not in tested and not each.is_loose
        if said.isdisjoint(str(value).casefold() for value in each.filter.values)
    ]
    return (*_with_dates_read(links, kept), *links.filters([*missed, *periods]))


def _left_over(links: Links, plan: planner.PlannedQuery, query: Query) -> tuple[str, ...]:
    """Find the names, numbers and denials in the question that the query does nothing with."""
    filters = doubts.filters_of(query)
    used = {w for f in filters for value in f.values for w in words(literal(value))}
    short = {word for word in used if len(word) > 2}
    used |= {
        str(query.limit),
        *words(" ".join(filter(None, [query.measure, query.group, query.by]))),
    }
    is_whole_column = query == Query("list", query.measure)
    is_narrowed = bool({f.column for f in filters} - {c.field.name for c in links.conditions})
    typed = links.question.partition(" ")[2]

    def is_left(place: int) -> bool:
        word = links.said[place]
        is_name = any(each[0].isupper() for each in operations.as_typed(typed, [word]))
        is_thing = (
            links.word(place - 1) in unmatched_words.BEFORE_A_THING and query.operation != "list"
        )
        is_denial = word in operations.NEGATING and not any(f.negated for f in filters)
        if word in used or (is_name and any(map(word.startswith, short))):
            return False  # A cell may shorten a name, as ENG does England.
        if is_name and links.data.is_ledger:
            return True  # Someone who isn't in the books is nobody else who is.
        is_big = is_number(word) and float(word) > 2
        return is_big or is_whole_column or (not is_narrowed and (is_name or is_thing or is_denial))

    return tuple(links.said[place] for place in plan.unmatched if is_left(place))


def _is_as_asked(links: Links, figure: Figure) -> bool:
    """Whether a figure is the sort of thing that was asked for, in its unit, flow and grouping."""
    query, sides = figure.query, links.data.sides
    assert query
    if not figure.cells:
        return False  # That no row passes more likely shows a wrong filter than a true nil.
    is_sided = query.measure in {side.name for side in sides.values()} and not query.versus
    if is_sided and links.flow and sides[links.flow].name != query.measure:
        return False
    asks_how_many = "how" in links.said and bool({"many", "much"} & set(links.said))
    is_listed = figure.features["results"] or (query.group and not query.limit)
    is_of_amounts = query.measure and links.data.field(query.measure).is_measure
    if figure.features["results"] and links.data.is_ledger and is_of_amounts:
        return False  # A run of amounts answers nothing that is asked of a ledger.
    if _counts_money(links, query) or _sets_an_unnamed_flag(links, query):
        return False
    unit, own = (
        links.word(links.noun or -1),
        links.data.field(query.measure).words if query.measure else (),
    )
    if unit in _UNITS and _UNITS.intersection(own) and unit not in own:
        return False
    is_of_one = asks_how_many or (query.group and links.said[0] in ("who", "which"))
    if is_of_one and is_listed and not operations.GROUPING & set(links.said):
        return False
    tested = {each.field for each in links.conditions}
    is_ungrouped = not query.group and any(
        links.word(each.places[0] - 1) in operations.GROUPING
        for each in links.mentions
        if each.field.role == "label" and each.field not in tested and query.operation != "list"
    )
    return operations.could_answer(links.question, figure.text) and not is_ungrouped


def _counts_money(links: Links, query: Query) -> bool:
    """Whether a sum of money is given for "How many nights?"."""
    is_counted = operations.operation(links.said, links.taken) == "count"
    is_money = query.measure and links.data.field(query.measure).is_money
    is_of_things = not money.is_currency(links.word(links.noun or -1))
    return bool(is_counted and is_of_things and is_money and query.operation == "total")


def _sets_an_unnamed_flag(links: Links, query: Query) -> bool:
    """Whether it keeps only the billable hours, say, as a small model often does unasked."""
    named = {each.field.name for each in links.conditions}
    return any(
        links.data.field(each.column).role == "flag"
        and each.column not in named
        and each == Filter(each.column, "is", ("yes",))
        for each in flattened(query.filters)
    )


def _figure_by_matching(links: Links, plan: planner.PlannedQuery) -> str | None:
    """Give the figure that matching words would have guessed, if any."""
    try:
        return querying.figure(links.data, plan.query).text if plan.query else None
    except QueryError:
        return None

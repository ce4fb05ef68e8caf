"""A typed query, made by matching a question's words, with the words that it leaves unexplained."""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import groupby

from msgspec.structs import replace

from citewell.core.language.operations import Cue, Operation
from citewell.core.records.queries import Check, Query
from citewell.core.tables.planning import comparisons, extremes, sums, unmatched_words
from citewell.core.tables.planning.intent import Intent
from citewell.core.tables.planning.links import Links

_PLANNERS: dict[Operation, Callable[[Intent, Cue], Query | None]] = {
    "total": sums.total,
    "count": sums.total,
    "average": sums.average,
    "largest": extremes.largest_or_smallest,
    "smallest": extremes.largest_or_smallest,
    "first": extremes.first_or_last,
    "last": extremes.first_or_last,
    "next": extremes.neighbour,
    "previous": extremes.neighbour,
    "difference": comparisons.compared,
    "change": comparisons.compared,
    "percentage": comparisons.compared,
    "ratio": comparisons.share,
}


@dataclass(frozen=True)
class PlannedQuery:
    query: Query | None
    unmatched: tuple[int, ...]  # The places of the telling words that it doesn't account for.
    features: dict[str, float]


def plan(links: Links) -> PlannedQuery:
    intent = Intent(links)
    query = _of_a_claim(intent) if links.is_claim else _of_a_question(intent)
    if query and (_pairs_conditions(links) or _measures_a_thing(intent, query)):
        query = None
    return PlannedQuery(query, unmatched_words.unmatched(intent, query), _features(intent, query))


def _of_a_question(intent: Intent) -> Query | None:
    cue = intent.take(*(each.operation for each in intent.cues[:1]))
    if cue is None:
        return sums.without_an_operation(intent)
    has_than = any(w == "than" and intent.links.is_free([n]) for n, w in enumerate(intent.said))
    if has_than and cue.operation in ("largest", "smallest"):
        return comparisons.compared(intent, cue)
    return _PLANNERS[cue.operation](intent, cue)


def _of_a_claim(intent: Intent) -> Query | None:
    """Plan a question of true or false, as a query whose figure is checked."""
    if intent.says("any"):
        intent.explain("any")
        measured = intent.counted(intent.said.index("any") + 1)
        query = measured and intent.query(measured, intent.filters)
        return query and replace(query, check=Check("over", 0))
    query = _of_a_question(intent)
    is_of_a_level = query and query.measure and intent.data.field(query.measure).role == "level"
    is_timeless = not any(each.field.role == "date" for each in intent.links.conditions)
    if is_of_a_level and is_timeless and intent.said[0] == "did":
        return None  # "Did my balance go below 100?" is about every day, and not the latest.
    if query and not (query.names_only or query.check):
        return replace(query, check=intent.links.check) if intent.links.check else None
    return query


def _pairs_conditions(links: Links) -> bool:
    """Whether it is like "food in May and bills in June", which one list of filters can't say."""
    fields = [field for field, _ in groupby(each.field for each in links.conditions)]
    return len(fields) - len(set(fields)) > 1


def _measures_a_thing(intent: Intent, query: Query) -> bool:
    """Whether an amount is given to a question such as "What did we spend the most on?"."""
    is_bought = intent.says("buy") and intent.said[1:2] == ("did",)
    is_object = is_bought or intent.said[-1] in unmatched_words.BEFORE_A_THING
    asks_for_a_thing = intent.said[0] == "what" and is_object
    is_amount = query.measure and intent.data.field(query.measure).role == "amount"
    return bool(asks_for_a_thing and is_amount and not query.group)


def _features(intent: Intent, query: Query | None) -> dict[str, float]:
    operation = query.operation if query else ""
    is_of_names = bool(query and query.measure and intent.data.field(query.measure).role == "label")
    return {
        "loose": float(any(each.is_loose for each in intent.links.conditions)),
        "guessed": float(intent.measuring.guesses > 0),
        "unused": float(bool(intent.unused())),
        "counts": float(operation == "count"),
        "distinct": float(operation == "distinct" and is_of_names and not intent.says("different")),
    }

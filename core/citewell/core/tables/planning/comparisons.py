"""Queries that set one figure against another: a difference, a change or a share."""

from msgspec.structs import replace

from citewell.core.language import operations
from citewell.core.language.operations import Cue, word_set
from citewell.core.records.queries import Check, Query, Relation, Versus
from citewell.core.tables.fields import Field
from citewell.core.tables.planning import changes
from citewell.core.tables.planning.intent import Intent
from citewell.core.tables.planning.links import Condition

_LESS = ("less", "fewer", "lower", "smaller")
_VERBS = word_set("is are was were went came goes did")


def compared(intent: Intent, cue: Cue) -> Query | None:
    """Compare one measure over two sets of rows, or two measures over the same rows."""
    is_change, has_than = cue.operation in ("change", "percentage"), intent.says("than")
    relation: Relation = "change" if is_change or has_than else "difference"
    relation = "percent_change" if cue.operation == "percentage" else relation
    is_turned = is_change or intent.says(*_LESS)  # The first that is named is taken off.
    intent.explain("than", "against", "percent")
    intent.take(*("largest", "smallest") * has_than)
    if pair := intent.pair():
        is_dated = is_change and pair[0].field.role == "date"
        is_turned &= not (is_dated and str(pair[0].filter.values) > str(pair[1].filter.values))
        query = _of_two_sets(intent, cue, relation, *pair[:: -1 if is_turned else 1])
    elif len(measures := _two_measures(intent)) == 2:
        own, other = measures[:: -1 if is_turned else 1]
        versus = Versus(relation, intent.filters, other.name)
        query = Query("total", own.name, intent.filters, versus=versus)
    else:
        level = intent.measuring.measure() if cue.operation == "change" else None
        if not level or level.role != "level":
            return None
        return changes.over_a_period(intent.data, level, intent.filters)
    if query and intent.take("average"):
        query = replace(query, operation="average")
    is_claim = intent.links.is_claim and has_than and not intent.links.check
    return replace(query, check=Check("over", 0)) if query and is_claim else query


def share(intent: Intent, cue: Cue) -> Query | None:
    """Find a percentage. The whole is what stands before the verb, and keeps any period."""
    links, rest = intent.links, range(cue.places.stop - 1, len(intent.said))
    verb = next((n for n in rest if intent.said[n] in _VERBS), 0)
    before = [each for each in links.conditions if each.places.start < verb]
    whole = [each for each in links.conditions if each in before or each.field.role == "date"]
    whole = before if whole == links.conditions else whole
    if whole == links.conditions or not intent.says("percent", "proportion", "share", "fraction"):
        return None
    if intent.measuring.named() or (links.flows and not intent.says(*operations.ROWS)):
        measured = intent.measured(cue)
    else:
        measured = intent.counted(next((n for n in rest if intent.said[n] == "of"), rest[0]) + 1)
    intent.explain("percent")
    query = measured and intent.query(measured, intent.filters)
    return query and replace(query, versus=Versus("percentage", links.filters(whole)))


def _of_two_sets(
    intent: Intent, cue: Cue, relation: Relation, own: Condition, other: Condition
) -> Query | None:
    links, measured = intent.links, intent.measured(cue)
    first, second = (
        measured
        and intent.query(measured, links.filters(c for c in links.conditions if c is not out))
        for out in (other, own)
    )
    if not (first and second) or first.versus:
        return None
    return replace(first, versus=Versus(relation, second.filters))


def _two_measures(intent: Intent) -> list[Field]:
    sides = intent.data.sides
    found = {m.places[0]: m.field for m in intent.measuring.named() if not m.is_tied}
    found |= {place: sides[flow] for place, flow in intent.links.flows.items() if sides}
    measures = list(dict.fromkeys(found[place] for place in sorted(found)))
    if len(measures) == 2:
        intent.take("total", "count")
        intent.used.update(measures)
        intent.explained.update(found)
    return measures

"""Queries for the largest or smallest, the first or last, and the row beside another."""

from msgspec.structs import replace

from citewell.core.language import operations
from citewell.core.language.operations import Cue
from citewell.core.records.queries import Filter, Operation, Order, Query
from citewell.core.tables.fields import Field
from citewell.core.tables.planning.intent import OF_NOW, PERIODS, Group, Intent, grouped
from citewell.core.tables.planning.measuring import Measured

_OF_QUANTITY = ("most", "least", "fewest", "more", "fewer", "less")
_OFTEN = ("often", "common", "frequent", "frequently")
_OF_A_PLACE = ("top", "highest", "higher", "lowest", "lower")


def largest_or_smallest(intent: Intent, cue: Cue) -> Query | None:
    word, limit = intent.said[cue.places.start], intent.limit()
    each, group = intent.group(), intent.choice() or _asked_for(intent)
    if not (measured := _measured(intent, cue)):
        return None
    operation, measure = measured
    # The top place has the smallest number.
    is_place = operation == "total" and bool(measure and measure.role == "identifier")
    is_largest = (cue.operation == "largest") != (is_place and word in _OF_A_PLACE)
    order: Order = "descending" if is_largest else "ascending"
    if not (group or each or (measure and _wants_the_figure(intent, cue))):
        group = (target, None) if (target := intent.target()) else None
        if not group and intent.says("who", "which", "where"):
            return None
    is_figure_of_a_period = bool(each and each[1]) and not intent.says(*operations.GROUPING)
    if is_figure_of_a_period and not group:  # As in "the highest monthly total".
        each, group = None, each
    if group:
        name = measure.name if measure else None
        ranked = Query(_of_groups(intent, cue, measured, group, order), name)
        is_thing = group[0].role == "identifier" and not intent.says("which")
        is_thing |= is_figure_of_a_period
        ranked = replace(ranked, order=order, limit=limit, names_only=limit == 1 and not is_thing)
        return None if each else grouped(replace(ranked, filters=intent.filters), group)
    is_measured = measure and operation in ("total", "list")
    return _of_rows(intent, measure, each, order, limit) if measure and is_measured else None


def first_or_last(intent: Intent, cue: Cue) -> Query | None:
    measuring, links = intent.measuring, intent.links
    choice, limit = intent.choice(), intent.limit()
    level = next((m.field for m in measuring.named() if m.field.role == "level"), None)
    if level and cue.operation == "last" and not intent.says("when"):
        return intent.query(("total", measuring.measure() or level), intent.filters)
    if links.word(cue.places.stop) in ("week", *PERIODS) and not intent.unused():
        return None  # The first week of January is not its first row.
    is_measured = intent.says("much") or (bool(links.flows) and "when" not in intent.said[:1])
    is_measured &= not intent.says("who", "which", "where")
    target = measuring.measure(adds=False) if is_measured else intent.target(choice and choice[0])
    if not target:
        return None
    filters = intent.filters
    if links.flows and not is_measured and (side := measuring.measure(adds=False)):
        filters = (*filters, Filter(side.name, "empty", negated=True))
    intent.explain_rows()
    time = intent.data.time
    by = time.name if time and not intent.says("listed", "list", "chart", "table") else None
    order: Order = "descending" if cue.operation == "last" else "ascending"
    operation: Operation = "total" if intent.take("total") and target.role == "amount" else "list"
    return Query(operation, target.name, filters, order=order, by=by, limit=limit)


def neighbour(intent: Intent, cue: Cue) -> Query | None:
    conditions = intent.links.conditions
    if not conditions or (target := intent.target(conditions[0].field)) is None:
        return None
    is_in_time = intent.said[cue.places.start] not in ("above", "below")
    is_below = (cue.operation == "next") != (is_in_time and intent.data.is_latest_first)
    return Query("list", target.name, intent.filters, step=1 if is_below else -1)


def _asked_for(intent: Intent) -> Group | None:
    """Find what "which" asks for, if that is a period or a column."""
    places = [n + 1 for n, word in enumerate(intent.said[:3]) if word in ("which", "what")]
    return next(filter(None, map(intent.group_at, places)), None)


def _measured(intent: Intent, cue: Cue) -> Measured | None:
    """Say what there is most or least of."""
    links, measuring, start = intent.links, intent.measuring, cue.places.start
    is_quantity, noun = (
        intent.said[start] in _OF_QUANTITY,
        operations.noun_after(links.question, start + 1),
    )
    intent.explain(*_OFTEN)
    if count := intent.take("count"):
        return intent.counted(count.places.stop)
    is_many = noun is not None and operations.is_plural(links.question, intent.said[noun])
    is_money = any(each.field.is_money for each in measuring.named() if noun in each.places)
    if is_quantity and is_many and not is_money:
        return intent.counted(start + 1)
    if links.word(start + 1) in _OFTEN:
        return measuring.counted(start, None) and ("count", None)
    # Whoever "gave the most" in a ledger gave the most money, and not the most often.
    may_guess = intent.data.is_ledger and not intent.says("appear")
    may_guess |= (
        not is_quantity or measuring.is_about_money or intent.says(*operations.DOING - {"win"})
    )
    measure = measuring.quantity_sold() or measuring.measure(start, may_guess=may_guess, adds=False)
    ranks = [f for f in intent.unused() if f.role == "identifier" and f.words <= operations.RANKS]
    if ranks and not measuring.named():
        intent.used.add(measure := ranks[0])
    return ("total", measure) if measure else None if may_guess else ("count", None)


def _wants_the_figure(intent: Intent, cue: Cue) -> bool:
    """Whether it asks what the most was, and not who or what had it."""
    noun = operations.noun_after(intent.links.question, cue.places.start + 1)
    is_named = any(noun in each.places for each in intent.measuring.named())
    if is_named and intent.said[0] == "what" and intent.said[2:3] == ("the",):
        return True
    asks_which = intent.says("which", "who", "whom", "whose", "when", "where")
    return not asks_which and all(each.is_measure for each in intent.unused())


def _of_rows(intent: Intent, measure: Field, each: Group | None, order: Order, limit: int) -> Query:
    is_total, is_of_a_row = intent.take("total"), intent.explain_rows()
    query = Query("largest" if order == "descending" else "smallest", measure.name, intent.filters)
    if limit > 1:
        operation: Operation = "total" if is_total else "list"
        return replace(query, operation=operation, order=order, by=measure.name, limit=limit)
    labels = [field for field in intent.data.having("label") if field not in intent.used]
    if labels and not each and intent.data.is_unpivoted:  # The file has a row for each label.
        return replace(query, operation="total", group=labels[-1].name, order=order, limit=1)
    if each or not (is_of_a_row and labels) or intent.measuring.named() or intent.links.check:
        return grouped(query, each)
    # "My biggest expense" is a thing as well as a figure.
    label = max(labels, key=lambda field: len(field.distinct))
    return replace(query, group=label.name, order=order, limit=1)


def _of_groups(
    intent: Intent, cue: Cue, measured: Measured, group: Group, order: Order
) -> Operation:
    """Say whether groups are ranked by their totals, or by their one largest or smallest row."""
    operation, measure = measured
    is_total, is_of_a_row = intent.take("total"), intent.explain_rows()
    if intent.take("average"):
        return "average"
    if not measure or operation not in ("total", "list"):
        return operation
    if measure.role == "level" and group[0] in intent.data.series_keys(measure):
        intent.explain(*OF_NOW)
        return "total"
    is_of_a_row |= (
        measure.words <= {"amount"} and not intent.links.flows and bool(intent.measuring.named())
    )
    is_summed = bool(is_total or group[1]) or group[0].role == "identifier"
    is_summed |= intent.said[cue.places.start] in (*_OF_QUANTITY, "top")
    is_summed |= bool(intent.data.time) and not is_of_a_row
    if is_summed and measure.role == "amount" and not intent.says("single"):
        return "total"
    return "largest" if order == "descending" else "smallest"

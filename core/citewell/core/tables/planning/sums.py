"""Queries for a total, a count or an average, and for a question that names no operation."""

from citewell.core.language import operations
from citewell.core.language.operations import Cue
from citewell.core.records.queries import Query
from citewell.core.tables import filtering
from citewell.core.tables.fields import Field
from citewell.core.tables.planning.intent import Group, Intent, grouped

_TIMELESS = operations.word_set("is are do does")


def total(intent: Intent, cue: Cue) -> Query | None:
    group, measured = intent.group(), intent.measured(cue)
    query = measured and intent.query(measured, intent.filters)
    return query and grouped(query, group)


def average(intent: Intent, cue: Cue) -> Query | None:
    group = intent.group()
    if not group and not any(each.operation == "count" for each in intent.cues):
        return _of_rows(intent, cue)
    if not (measured := intent.measured(cue)):
        return None
    operation, measure = measured
    name = measure.name if measure else None
    if not group:
        return Query("average", name, intent.filters) if operation == "total" else None
    # "Per month" divides a total, and "by region" gives an average for each.
    is_divided = bool(group[1]) or group[0].role == "identifier" or not measure
    is_divided &= (not measure or measure.role == "amount") and not intent.says("by")
    return grouped(Query("average_per" if is_divided else "average", name, intent.filters), group)


def without_an_operation(intent: Intent) -> Query | None:
    """Plan a question that names no operation. It wants a cell, or an amount's total."""
    links, data, group = intent.links, intent.data, intent.group()
    asks_how_much = any(operations.places(intent.said, ("how", "much")))
    wants_a_figure = asks_how_much or bool(links.check)
    wants_a_name = intent.says("who", "which", "when", "where") or (
        not group and any(not f.is_measure and f.role != "identifier" for f in intent.unused())
    )
    if wants_a_figure or not wants_a_name:
        # An unpivoted table has only one measure.
        may_guess = wants_a_figure or data.is_unpivoted or intent.measuring.is_about_money
        if measure := intent.measuring.measure(may_guess=may_guess, adds=False):
            return _of_a_measure(intent, measure, group, asks_how_much or bool(links.flows))
    target = intent.target() if intent.filters and not group else None
    return Query("list", target.name, intent.filters) if target else None


def _of_rows(intent: Intent, cue: Cue) -> Query | None:
    if not (measure := intent.measuring.measure(cue.places.start, adds=False)):
        return None
    if intent.data.is_meter(measure):
        return None  # The average of its readings says nothing of what was used.
    intent.take("total")
    intent.explain_rows("per")
    # An order of several lines is added up before it is averaged.
    orders = [each for each in intent.unused() if each.role == "identifier"]
    if orders and measure.role == "amount":
        intent.used.add(orders[0])
        return Query("average_per", measure.name, intent.filters, orders[0].name)
    return Query("average", measure.name, intent.filters)


def _rival_price(intent: Intent, measure: Field) -> Field | None:
    """Find the unit price that a question may mean instead, if it names no column of money."""
    rates = intent.data.having("rate")
    prices = [each for each in rates if each.is_money or each.column in measure.sources]
    return prices[0] if len(prices) == 1 and not intent.measuring.named() else None


def _of_a_measure(
    intent: Intent, measure: Field, group: Group | None, is_sum: bool
) -> Query | None:
    filters = intent.filters
    listed = Query("list", measure.name, filters) if filters and not group else None
    if measure.role == "rate":
        return listed
    if listed and (price := _rival_price(intent, measure)):
        return _price_or_total(intent, price, measure, is_sum)
    return _added_up(intent, measure, group, is_sum)


def _price_or_total(intent: Intent, price: Field, measure: Field, is_sum: bool) -> Query | None:
    picks = intent.links.conditions
    if any(intent.links.word(each.places.start - 1) in ("a", "an") for each in picks):
        return Query("list", price.name, intent.filters)
    is_of_a_kind = all(each.field.role == "label" for each in picks)
    if is_of_a_kind and intent.says(*_TIMELESS):
        return None  # "How much are kettles?" is about no deals in particular.
    return _added_up(intent, measure, None, is_sum)


def _added_up(intent: Intent, measure: Field, group: Group | None, is_sum: bool) -> Query | None:
    data, filters = intent.data, intent.filters
    if measure.role == "amount" and not (group or is_sum):
        is_several = len(filtering.check_and_match(data, filters)) > 1
        if is_several and intent.links.check:
            return None  # The claim may be of any one of them, or of their total.
        if is_several and not data.time:
            return Query("list", measure.name, filters) if filters else None
    if group and not intent.says("by", "each") and intent.data.time is group[0]:
        return None  # "The monthly cost" may be one figure, or an average, or a figure a month.
    if measure.role == "amount" and not (group or intent.links.flows) and intent.says("is"):
        rows = filtering.check_and_match(data, filters)
        if len({measure.values[row] for row in rows}) == 1 < len(rows):
            return None  # "How much is the rent?" may ask for one month's, or for all.
    query = intent.query(("total", measure), filters)
    return query and grouped(query, group)

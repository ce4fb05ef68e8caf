"""Columns that a file only implies: money in and out, quantity times price, and currency."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import cast

from citewell.core.language import money, quantities
from citewell.core.language.money import Flow
from citewell.core.language.operations import word_set, words
from citewell.core.records.queries import Role
from citewell.core.tables import levels
from citewell.core.tables.columns import Column
from citewell.core.tables.fields import Field
from citewell.core.tables.roles import QUANTITIES

MONEY: dict[Flow, str] = {"in": "Money in", "out": "Money out"}
NET = "Net"
_LINE_TOTALS = word_set("total subtotal amount value sum gross net revenue sales cost")
_INCOME = re.compile(r"(?:^| )(?:income|salary)$| received$", re.IGNORECASE)
_MOST_KINDS = 30  # Values of a column that may say which way each row's money moves.
_DIRECTED = 0.7  # The share of its rows that must say so. The rest may be transfers.
_RARE = 0.05  # Fewer negative rows than this are corrections, and no flow of their own.
Flows = Callable[[], Sequence[Flow | None]]


def completed(fields: Sequence[Field], context: frozenset[str]) -> list[Field]:
    """Add what the columns imply. `context` holds the words of the table's name and caption."""
    found = _with_flows([*fields, *_quantity_times_price(fields)], context)
    taken, named = set[str](), []
    for field in (*found, *_units(fields)):
        name = field.name
        while name.casefold() in taken:
            name += " (worked out)"
        taken.add(name.casefold())
        named.append(field if name == field.name else replace(field, name=name))
    return named


def _quantity_times_price(fields: Sequence[Field]) -> Iterator[Field]:
    """Multiply a quantity by its price, if the table gives no such column itself."""
    prices = [f for f in fields if f.role == "rate" and f.is_money]
    counts = [f for f in fields if f.role in ("amount", "level") and not f.is_money]
    counts = [f for f in counts if f.words & (QUANTITIES | levels.HELD)] or counts
    if len(counts) != 1 or any(_is_line_total(f) for f in fields):
        return
    for price in prices[:2]:

        def products(price: Field = price) -> list[float | None]:
            return [
                None if a is None or b is None else float(quantities.exact(a) * quantities.exact(b))
                for a, b in zip(counts[0].numbers, price.numbers, strict=True)
            ]

        sources, name = (counts[0].column, price.column), f"{counts[0].name} × {price.name}"
        yield Field(name, counts[0].role, price.column, True, None, sources, products)


def _is_line_total(field: Field) -> bool:
    """Whether it is what a row comes to, and no mere part of that, as postage or tax is."""
    return (
        field.role == "amount" and field.is_money and bool(field.flow or field.words & _LINE_TOTALS)
    )


def _with_flows(fields: list[Field], context: frozenset[str]) -> list[Field]:
    amounts = [f for f in fields if f.role == "amount" and not f.derive]
    sides = {flow: [f for f in amounts if f.flow == flow] for flow in MONEY}
    if all(len(own) == 1 for own in sides.values()):
        pair = {own[0]: _without_minus(own[0]) for own in sides.values()}
        return [*(pair.get(each, each) for each in fields), _net(*pair.values())]
    amounts = [f for f in amounts if f.is_money] or amounts
    if len(amounts) != 1 or amounts[0].flow:
        return fields
    amount, assumption = amounts[0], ""
    if told := _flows_by_label(fields, context):
        label, flows = told
        sources: tuple[Column, ...] = amount.column, label.column
    elif amount.is_money and (signed := _sign_of_money_in(amount, fields, context)):
        sign, assumption = signed
        sources = (amount.column,)

        def flows() -> Sequence[Flow | None]:
            return [None if not n else "in" if n * sign > 0 else "out" for n in amount.numbers]
    else:
        return fields
    money_in, money_out = (_side(amount, flow, flows, sources, assumption) for flow in MONEY)
    return [*fields, money_in, money_out, _net(money_in, money_out)]


def _without_minus(field: Field) -> Field:
    """Drop the minus from a column of money out that gives one to every amount."""
    if any(number and number > 0 for number in field.numbers):
        return field
    return replace(field, derive=lambda: [n and -n for n in field.numbers])


def _side(
    amount: Field, flow: Flow, flows: Flows, sources: tuple[Column, ...], assumption: str
) -> Field:
    def sizes() -> list[float | None]:
        own = [n if way == flow else None for n, way in zip(amount.numbers, flows(), strict=True)]
        # The side's usual sign is dropped, so that a refund among its rows is still taken off.
        is_negative = sum(1 if n < 0 else -1 for n in own if n) > 0
        return [n and -n for n in own] if is_negative else own

    return Field(MONEY[flow], "amount", amount.column, True, flow, sources, sizes, assumption)


def _net(money_in: Field, money_out: Field) -> Field:
    def differences() -> list[float | None]:
        return [
            float(quantities.exact(a) - quantities.exact(b)) if a and b else -b if b else a
            for a, b in zip(money_in.numbers, money_out.numbers, strict=True)
        ]

    sources = tuple(dict.fromkeys((*money_in.columns, *money_out.columns)))
    return replace(money_in, name=NET, flow=None, sources=sources, derive=differences)


def _flows_by_label(fields: Sequence[Field], context: frozenset[str]) -> tuple[Field, Flows] | None:
    """Find a column that says "Income" or "Expense", or that sets income among categories."""
    labels = [f for f in fields if f.role == "label" and 1 < len(f.distinct) <= _MOST_KINDS]
    for label in labels:
        ways = {text: money.flow_named(words(text)) for text in label.distinct}
        if not set(ways.values()) >= set(MONEY):
            continue
        if sum(bool(ways.get(text or "")) for text in label.texts) >= _DIRECTED * len(label.texts):
            return label, _each_row(label, ways, None)
    for label in [] if context & money.FLOWS["out"] else labels:
        incomes = [text for text in label.distinct if _INCOME.search(text)]
        if incomes and not any(
            n and n < 0 for f in fields if f.role == "amount" for n in f.numbers
        ):
            return label, _each_row(label, dict.fromkeys(incomes, "in"), "out")
    return None


def _each_row(label: Field, ways: dict[str, Flow | None], otherwise: Flow | None) -> Flows:
    return lambda: [ways.get(text or "", otherwise) for text in label.texts]


def _sign_of_money_in(
    amount: Field, fields: Sequence[Field], context: frozenset[str]
) -> tuple[int, str] | None:
    """Say which sign money in has, and what that assumes. None if money moves only one way."""
    negative = [row for row, number in enumerate(amount.numbers) if number and number < 0]
    count = len(amount.numbers)
    if not negative or not any(each.role == "date" for each in fields):
        return None
    if amount.column.credit_sign:
        return amount.column.credit_sign, ""
    if 2 * len(negative) >= count:
        return 1, ""
    is_spending = "card" in context or bool(context & money.FLOWS["out"])
    if not is_spending and any(each.role == "level" for each in fields):
        return 1, ""
    if len(negative) < _RARE * count or _are_refunds(negative, amount, fields):
        return None
    labels = [each for each in fields if each.role == "label"]
    said = {word for f in labels for row in negative for word in words(f.texts[row] or "")}
    is_spending |= bool(said & word_set("received refund"))
    sign = -1 if is_spending or 4 * len(negative) < count else 1
    way = "in" if sign < 0 else "out"
    return sign, f"The negative amounts in {amount.name} were taken as money {way}."


def _are_refunds(negative: Sequence[int], amount: Field, fields: Sequence[Field]) -> bool:
    """Whether each has a name or a category that positive rows have too."""
    rows = set(range(len(amount.numbers))).difference(negative)
    labels = [each for each in fields if each.role == "label" and len(each.distinct) > 2]
    return any({f.values[n] for n in negative} <= {f.values[n] for n in rows} for f in labels)


def _units(fields: Sequence[Field]) -> Iterator[Field]:
    """Give a column to the currencies or units that one column's cells mix."""
    for column in (each.column for each in fields if each.is_measure):
        signs = {c: money.sign(u.currency) for c, u in column.shown_units.items() if u.currency}
        names = {c: u.word.lower().rstrip("s.") for c, u in column.shown_units.items() if u.word}
        for role, found in (("currency", signs), ("unit", names)):
            if len(set(found.values())) > 1:
                name = f"{role.title()} of {column.name}"
                values = partial(_looked_up, found, column)
                yield Field(name, cast("Role", role), column, sources=(column,), derive=values)
                break


def _looked_up(found: dict[str, str], column: Column) -> list[str | None]:
    return list(map(found.get, column.cells))

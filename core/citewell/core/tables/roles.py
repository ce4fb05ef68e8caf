"""What each column means, going by its cells, by how they follow from others, and by its name."""

import math
import operator
import re
from collections.abc import Callable, Mapping, Sequence
from itertools import combinations, pairwise, permutations

from citewell.core.language import money, quantities
from citewell.core.language.operations import RANKS, word_set, words
from citewell.core.records.queries import Role
from citewell.core.tables import levels
from citewell.core.tables.columns import Column
from citewell.core.tables.fields import MEASURES, NO, YES, Field
from citewell.core.tables.table import Table

QUANTITIES = word_set(
    "quantity unit count stock sold piece pcs hour night litre liter gallon mile km kg kwh"
)
_MONEY = word_set("amount price cost fee salary value balance rate fare rent sale budget total net")
_CODES = word_set("id code zip postcode phone ref reference no nr sku isbn")
_NUMBERED = word_set("number num order invoice receipt ticket cheque account")
_RATES = word_set("per rate percent pct average mean ratio each hourly age rating")
_FLOWING = money.MOVEMENTS - word_set("received bought")
_SAMPLE = 200
_MOST_COMPARED = 8  # Columns of numbers. Every three of them are tried as a product.
_FEWEST_NUMBERED = 4  # Rows, before 1, 2, 3 is taken to number them.
_LONGEST_STEP = 20  # Between one order's number and the next.
_AGREEING = 0.8  # The share of rows in which a pattern must hold.


def fields(table: Table, corrections: Mapping[str, Role]) -> list[Field]:
    """Give each column its role. `corrections` holds the person's own, by the column's name."""
    columns, is_of_levels = table.columns, bool(table.context & levels.NAMES)
    roles = {column: _role_by_itself(column) for column in columns}
    amounts = [column for column in columns if roles[column] == "amount"][:_MOST_COMPARED]
    figures = [column for column in columns if roles[column] in ("amount", "level")]
    has_dates = "date" in roles.values()
    for column in figures:
        others = [each for each in figures[:_MOST_COMPARED] if each is not column]
        if roles[column] == "level" and _is_remainder(column, others):
            roles[column] = "amount"
        elif "price" in words(column.title) and any(map(_is_quantity, others)):
            roles[column] = "rate"
        elif column in amounts and _is_level(column, others, has_dates, is_of_levels):
            roles[column] = "level"
    roles |= dict.fromkeys(_unit_prices(amounts), "rate")
    corrected = {name.casefold(): role for name, role in corrections.items()}
    roles |= {
        column: role
        for column in columns
        if (role := corrected.get(column.name.casefold())) and can_have(column, role)
    }
    return [_field(column, role) for column, role in roles.items()]


def can_have(column: Column, role: Role) -> bool:
    if role in MEASURES:
        return column.kind != "date" and any(number is not None for number in column.numbers)
    return role != "date" or column.kind == "date" or column.is_years


def _field(column: Column, role: Role) -> Field:
    if role not in MEASURES:
        return Field(column.name, role, column)
    flow = money.flow_named(words(column.title)) if role == "amount" else None
    return Field(column.name, role, column, _is_money(column), flow)


def _role_by_itself(column: Column) -> Role:
    name, few = set(words(column.title)), {cell.casefold() for cell in column.distinct[:9]}
    if column.kind == "date" or (column.is_years and not name & (_CODES | _NUMBERED)):
        return "date"
    if column.kind == "number":
        return _role_of_numbers(column, name, few)
    if few <= YES | NO and not column.is_from_layout and few & YES | few & {"no", "false"}:
        return "flag"
    if all(quantities.currency(money.sign(cell)) == money.sign(cell) for cell in few):
        return "currency"
    if name & {"currency", "ccy"} and len(name) <= 2:
        return "currency"
    if name in ({"unit"}, {"uom"}, {"unit", "of", "measure"}) and not re.search(
        r"\d", "".join(few)
    ):
        return "unit"
    is_coded = all(re.fullmatch(r"[^\s\d]*\d\S*", cell) for cell in column.distinct[:_SAMPLE])
    is_named = bool(name & (_CODES | _NUMBERED))
    is_unique = len(column.distinct) == len(column.cells) and all(c[0].isalpha() for c in few)
    return "identifier" if is_coded and (is_named or is_unique) else "label"


def _role_of_numbers(column: Column, name: set[str], few: set[str]) -> Role:
    title = column.title.lower()
    is_plural = bool(re.search(r"[a-z]{2}s(?![a-z])", title))
    if few == {"0", "1"} and re.search(r"\?$|^is\b|ed$|able$|^paid$", title):
        return "flag"
    if _is_identifier(column, name, is_plural=is_plural):
        return "identifier"
    if name & _RATES or column.unit(range(min(len(column.cells), 9))).word == "%":
        return "rate"
    if ("price" in name and "unit" in name) or re.search(
        r"\bunit cost|[^\W\d]/(?:h|hr|kg|l)\b", title
    ):
        return "rate"
    is_moved = bool(name & {"in", "out", "sell", "change"}) and "stock" not in words(title)[1:]
    is_moved |= "balance" not in name and bool(name & money.MOVEMENTS)
    return "level" if name & levels.NAMES and not is_moved else "amount"


def _is_identifier(column: Column, name: set[str], *, is_plural: bool) -> bool:
    """Whether its numbers name or rank the rows, as order numbers do."""
    cells = [cell for cell in column.cells[:_SAMPLE] if cell]
    title = words(column.title)
    if "of" in name or (column.title.startswith("#") and title):
        return False
    if column.title == "#" or (title and title[-1] in _CODES) or (name and name <= RANKS):
        return True
    if (
        not all(map(str.isdecimal, cells))
        or is_plural
        or name & (QUANTITIES | _MONEY | levels.NAMES)
    ):
        return False
    numbers = list(map(int, cells))
    steps = [b - a for a, b in pairwise(numbers)]
    is_even = len(set(map(len, cells))) == 1 and len(cells[0]) > 2
    is_close = all(0 <= s <= _LONGEST_STEP for s in steps) or all(
        -_LONGEST_STEP <= s <= 0 for s in steps
    )
    if name & _NUMBERED:
        return is_even or is_close or (len(name) > 1 and title[-1] in ("number", "num"))
    is_counting = set(steps) in ({1}, {-1}) or (is_even and set(steps) == {0, 1})
    return len(numbers) >= _FEWEST_NUMBERED and is_counting


def _is_quantity(column: Column) -> bool:
    return not (QUANTITIES | levels.HELD).isdisjoint(words(column.title)) and not _is_money(column)


def _is_money(column: Column) -> bool:
    unit, name = column.unit(range(min(len(column.cells), _SAMPLE))), set(words(column.title))
    if unit.currency or (unit.word and unit.word not in quantities.SCALES):
        return bool(unit.currency)
    if name & (_MONEY - {"total"}) or name & _FLOWING:
        return not name & QUANTITIES or bool(name & {"price", "cost", "rate", "value"})
    cells = [cell for cell in column.cells[:_SAMPLE] if cell]
    pennies = sum(bool(re.search(r"[.,]\d\d\D*$", cell)) for cell in cells)
    return not name & QUANTITIES and pennies >= _AGREEING * len(cells) > 0


def _is_level(column: Column, others: Sequence[Column], is_dated: bool, is_expected: bool) -> bool:
    is_running = levels.is_running(column, others, range(min(len(column.cells), _SAMPLE)))
    if is_running or not is_dated or _is_money(column):
        return is_running
    is_counted = QUANTITIES.intersection(words(column.title.partition("(")[0]))
    return levels.only_rises(column, is_expected) or (not is_counted and levels.hovers(column))


def _is_remainder(column: Column, others: Sequence[Column]) -> bool:
    """Whether a "balance" is what is left of its own row's amount, as an invoice's is."""
    if levels.is_running(column, others, range(min(len(column.cells), _SAMPLE))):
        return False
    return "balance" in words(column.title) and any(
        _holds(column, a, b, lambda x, y: abs(x - y)) for a, b in combinations(others, 2)
    )


def _unit_prices(amounts: Sequence[Column]) -> set[Column]:
    """Find the prices that a quantity is multiplied by, to give a third column."""
    return {
        price
        for price, quantity, product in permutations(amounts, 3)
        if _is_money(price)
        and not _is_money(quantity)
        and set(quantity.numbers[:_SAMPLE]) - {None, 0, 1}
        and _holds(product, price, quantity, operator.mul)
    }


def _holds(result: Column, a: Column, b: Column, work: Callable[[float, float], float]) -> bool:
    rows = zip(*(column.numbers[:_SAMPLE] for column in (result, a, b)), strict=True)
    agreed = [math.isclose(r, work(x or 0, y or 0), abs_tol=0.011) for r, x, y in rows if r]
    return len(agreed) > 1 and sum(agreed) >= _AGREEING * len(agreed)

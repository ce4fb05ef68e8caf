"""The one amount that a short answer gives, and several such amounts in one unit."""

import re
from collections.abc import Sequence
from decimal import Decimal

from citewell.core.language import dates, money, quantities
from citewell.core.language.quantities import Amount, Unit

_DIGITS = r"\d(?:[\d.,'’]*\d)?"
_SIGN = r"[A-Z]{0,3}[$€£¥₹₩₽]|\b[A-Z]{3}\b"
_MONEY = re.compile(
    rf"[-−]?(?:{_SIGN}) ?[-−]?{_DIGITS}(?: ?(?:[kKmM]|bn|thousand|million|billion)\b)?"
    rf"|[-−]?{_DIGITS} ?(?:{_SIGN})"
)
_NUMBER = re.compile(rf"(?<![\w.,/-])[-−]?{_DIGITS}(?![\w/-])")


def only_one(text: str) -> Amount | None:
    """Find a text's amount. In a sentence with two, Citewell can't tell which is meant."""
    if whole := quantities.amount(text.strip().rstrip(".")):
        return whole
    for day in dates.find(text):
        text = text.replace(day.spelt, "")
    sums = {
        each for said in _MONEY.findall(text) if (each := quantities.amount(said)) and each.currency
    }
    others = (each for each in _NUMBER.findall(text) if each not in dates.years(each))
    found = sums or set(filter(None, map(quantities.amount, others)))
    return found.pop() if len(found) == 1 else None


def in_one_unit(amounts: Sequence[Amount]) -> tuple[Unit, list[Decimal]] | None:
    """Give the amounts' common unit and their values, or None if they can't be added up.

    An amount with no unit is taken to have the others'.
    """
    currencies, words = set[str](), set[str]()
    for each in amounts:
        is_money = each.unit and money.sign(each.unit) != each.unit.upper()  # As "pounds" is.
        currencies.add(money.sign(each.unit if is_money else each.currency))
        words.add("" if is_money else each.unit.lower())
    marks = {".", ","}.intersection(*(each.marks for each in amounts))
    is_scaled = words & {*quantities.SCALES, *quantities.SHORT_SCALES} and len(words) > 1
    if (
        len(currencies - {""}) > 1
        or len({w.rstrip("s") for w in words} - {""}) > 1
        or is_scaled
        or not marks
    ):
        return None
    values = (each.value("." if "." in marks else ",") for each in amounts)
    word = max((each.unit for each in amounts if each.unit.lower() in words), default="", key=len)
    return Unit(max(currencies, default=""), word), [
        quantities.exact(each or 0.0) for each in values
    ]


def spelt(unit: Unit, value: Decimal) -> str:
    """Write money with its pennies."""
    text = unit.spelt(value)
    return f"{text}.00" if unit.currency and not unit.word and "." not in text else text

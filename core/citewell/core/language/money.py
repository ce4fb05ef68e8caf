"""The names of currencies, and the words that say which way money moves."""

from collections.abc import Iterable
from typing import Literal

from citewell.core.language.operations import word_set

Flow = Literal["in", "out"]

_SIGNS = {"GBP": "£", "EUR": "€", "USD": "$", "US$": "$", "JPY": "¥", "INR": "₹"}
_NAMED = {"pound": "£", "sterling": "£", "euro": "€", "dollar": "$", "yen": "¥", "rupee": "₹"}
_NAMED |= {"franc": "CHF", "yuan": "CNY"}
FLOWS: dict[Flow, frozenset[str]] = {
    "in": word_set(
        "income incoming earn earned earnings receive received receipt deposit deposited credit "
        "credited cr revenue takings inflow sale sell"
    ),
    "out": word_set(
        "spend spending expense expenditure outgoing cost withdraw withdrew withdrawn withdrawal "
        "debit debited dr outflow pay payment purchase charge charged buy"
    ),
}
MOVEMENTS = FLOWS["in"] | FLOWS["out"]
_WITH_A_DIRECTION = word_set("money amount cash total pay transfer")
PLANS = word_set("budget budgeted forecast plan planned target estimate estimated")
"""They name figures that haven't happened, which are never meant unless a question says so."""


def sign(currency: str) -> str:
    """Give one spelling for a currency, whether it comes as a sign, a code or a word."""
    return _NAMED.get(currency.lower().removesuffix("s")) or _SIGNS.get(
        currency.upper(), currency.upper()
    )


def is_currency(word: str) -> bool:
    return word in _NAMED or word.upper() in _SIGNS


def flow_named(name: Iterable[str]) -> Flow | None:
    """Say which way money moves under a name such as "Paid in" or "Debit", if it says just that."""
    said = {word for word in name if word.upper() not in _SIGNS}
    for flow in FLOWS:
        if said - _WITH_A_DIRECTION == {flow}:
            return flow
    said -= {"money", "amount", "total"}
    return next((flow for flow, own in FLOWS.items() if said and said <= own), None)

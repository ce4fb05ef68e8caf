"""A few sentences, decoded by the chosen variant."""

from citewell.core.answerers.context import Context
from citewell.core.records.bodies import Written
from citewell.core.trust.verification import Draft


def draft(context: Context) -> Draft:
    decoded = context.decode("explain")
    return Draft(decoded.attribution.reply(decoded.candidates), body=Written(), decoded=decoded)

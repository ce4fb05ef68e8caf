"""A few sentences, decoded by the chosen variant."""

from citewell.core.answerers.context import Context
from citewell.core.trust.verification import Draft


def draft(context: Context) -> Draft:
    decoded = context.decode()
    return Draft(decoded.attribution.reply(decoded.candidates), decoded, is_prose=True)

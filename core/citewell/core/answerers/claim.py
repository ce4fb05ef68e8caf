"""Checking a claim. "Not enough information" is an answer here, so nothing is "not found"."""

from citewell.core.answerers.context import Context
from citewell.core.trust.verification import Draft


def draft(context: Context) -> Draft:
    decoded = context.decode("claim", may_pass=not context.request.always_answer)
    return Draft(decoded.attribution.reply(decoded.candidates), decoded=decoded, has_rivals=True)

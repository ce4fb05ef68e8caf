"""Yes or no."""

from citewell.core.answerers.context import Context
from citewell.core.trust.verification import Draft


def draft(context: Context) -> Draft:
    decoded = context.decode()
    reply = decoded.attribution.reply(decoded.candidates)
    return Draft(reply, decoded, odds=decoded.odds(context.progress), has_rivals=True)

"""A fact, in a few words."""

from citewell.core.answerers.context import Context
from citewell.core.language import words
from citewell.core.trust import features
from citewell.core.trust.verification import Draft


def draft(context: Context) -> Draft:
    decoded, progress = context.decode(), context.progress
    reply = decoded.attribution.reply(decoded.candidates)
    is_quoted = any(c.quote or words.holds(c.passage.heading, reply.text) for c in reply.citations)
    return Draft(
        reply,
        decoded,
        odds=decoded.odds(progress),
        features=features.of_fact(context.question.text, reply, decoded, progress),
        is_unquoted=not is_quoted and words.normalised(reply.text) not in (["yes"], ["no"]),
        has_rivals=True,
    )

"""Yes or no, with the sentence that decides it."""

from citewell.core.answerers import excerpts
from citewell.core.answerers.context import Context
from citewell.core.trust import features
from citewell.core.trust.verification import Draft


def draft(context: Context) -> Draft:
    decoded, progress = context.decode("yes_no"), context.progress
    reply = decoded.attribution.reply(decoded.candidates)
    deciding = excerpts.best_sentence(context, reply.citations[0].passage)
    best, second = decoded.candidates
    lead = best.probability - second.probability
    reply = excerpts.with_evidence(context, reply, deciding.spans, lead)
    found = features.of_yes_or_no(context.plan, reply, decoded, progress)
    if context.search.reranker:
        found["sentence_relevance"] = features.capped(deciding.relevance)
    odds = decoded.odds(progress)
    return Draft(reply, "yes_no", decoded=decoded, odds=odds, features=found, has_rivals=True)

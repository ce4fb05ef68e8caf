"""The sentences, steps or command that answer, as they stand."""

import math
from dataclasses import replace

from citewell.core.answerers import excerpts, fact
from citewell.core.answerers.context import Context
from citewell.core.records.answers import Citation
from citewell.core.records.bodies import Quote
from citewell.core.retrieval import spans
from citewell.core.retrieval.spans import Span
from citewell.core.trust import features
from citewell.core.trust.verification import Draft

_SURE_ENOUGH_TO_HEAD = 0.6  # The probability of a short answer that is put above its quote.


def of_topic(context: Context) -> Draft | None:
    drafts = (_draft(context, hit) for hit in context.passages)
    return next(filter(None, drafts), None)


def of_reason(context: Context) -> Draft | None:
    """The reader helps to tell an answer from a near miss, which relevance alone can't."""
    best = replace(context, passages=context.passages[:1])
    short = fact.draft(best, is_final=False)
    cited = short.reply.citations[0]
    if cited.quote and short.features["cited_answer"] > math.log(_SURE_ENOUGH_TO_HEAD):
        anchor = spans.around(cited.passage, cited.quote)[0]
        return _with_reading(_draft(context, cited, anchor, short.reply.text), "reason", short)
    return _with_reading(of_topic(context), "reason", short)


def in_place_of_a_fact(context: Context) -> Draft | None:
    """The text that seems to hold the answer, when the reader isn't sure of one."""
    return _with_reading(of_topic(context), "unread", fact.draft(context, is_final=False))


def _with_reading(found: Draft | None, fit: str, short: Draft) -> Draft | None:
    read = {name: short.features[name] for name in ("cited_answer", "cited_refusal")}
    return found and replace(found, fit=fit, features={**found.features, **read})


def in_place_of_a_label(context: Context) -> Draft | None:
    """What the text says, for the person to judge, when the reader can't tell yes from no."""
    found = of_topic(context)
    return found and replace(found, fit="undecided")


def _draft(
    context: Context, hit: Citation, anchor: Span | None = None, short: str | None = None
) -> Draft | None:
    excerpt = excerpts.chosen(context, hit.passage, anchor)
    if not excerpt.spans:
        return None
    reply = excerpts.quoted(excerpt.spans, context.passages, short)
    found = features.of_quote(context.plan, reply, hit, excerpt.relevance)
    odds = math.exp(found["relevance"])
    return Draft(
        reply, "topic", Quote(), odds=odds, features=found, quote=excerpt.spans, has_rivals=True
    )

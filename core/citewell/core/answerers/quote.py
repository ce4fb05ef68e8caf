"""The sentences, steps or command that answer, as they stand."""

import math
from dataclasses import replace

from citewell.core.answerers import excerpts, fact
from citewell.core.answerers.context import Context
from citewell.core.records.answers import Citation
from citewell.core.records.bodies import Quote
from citewell.core.retrieval import spans
from citewell.core.retrieval.spans import Span
from citewell.core.trust import roles
from citewell.core.trust.verification import Draft

_SURE_ENOUGH_TO_HEAD = 0.6  # The probability of a short answer that is put above its quote.


def of_topic(context: Context) -> Draft | None:
    """The sentences that best answer, from the first passage that has any left to say."""
    drafts = (_draft(context, hit) for hit in context.passages)
    return next(filter(None, drafts), None)


def of_reason(context: Context) -> Draft | None:
    """The sentences that say why or how, around the reader's short answer if it has a good one."""
    best = replace(context, passages=context.passages[:1])
    short = fact.draft(best, is_final=False)
    cited = short.reply.citations[0]
    if cited.quote and short.features["cited_answer"] > math.log(_SURE_ENOUGH_TO_HEAD):
        anchor = spans.around(cited.passage, cited.quote)[0]
        heading = None if short.features["heading_or_item"] else short.reply.text
        return _with_reading(_draft(context, cited, anchor, heading), "reason", short)
    return _with_reading(of_topic(context), "reason", short)


def in_place_of_a_fact(context: Context) -> Draft | None:
    """The text that seems to hold the answer, when the reader isn't sure of a phrase."""
    short = fact.draft(context, is_final=False)
    cited, reader = short.reply.citations[0], context.reader.generator
    if roles.name_has_another_role(context.plan.text, short.reply, reader, context.progress):
        return None
    anchors = spans.around(cited.passage, cited.quote) if cited.quote else []
    found = _draft(context, cited, anchors[0]) if anchors else of_topic(context)
    return _with_reading(found, "unread", short)


def in_place_of_a_label(context: Context) -> Draft | None:
    """What the text says, for the person to judge, when the reader can't tell yes from no."""
    found = of_topic(context)
    return found and replace(found, fit="undecided")


def _with_reading(found: Draft | None, fit: str, short: Draft) -> Draft | None:
    read = {"cited_answer": short.features["cited_answer"]}
    return found and replace(found, fit=fit, features={**found.features, **read})


def _draft(
    context: Context, hit: Citation, anchor: Span | None = None, short: str | None = None
) -> Draft | None:
    excerpt = excerpts.chosen(context, hit.passage, anchor)
    if not excerpt.spans:
        return None
    reply = excerpts.quoted(excerpt.spans, context.passages, short)
    found = excerpts.judged(context, reply, hit, excerpt.relevance)
    odds = math.exp(found["relevance"])
    return Draft(
        reply, "topic", Quote(), odds=odds, features=found, quote=excerpt.spans, has_rivals=True
    )

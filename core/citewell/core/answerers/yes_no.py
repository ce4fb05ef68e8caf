"""Yes or no, with the sentence that decides it."""

from collections.abc import Callable

from citewell.core.answerers import excerpts
from citewell.core.answerers.context import Context, Quick
from citewell.core.generation import prompts
from citewell.core.generation.prompted import entailment
from citewell.core.language import orders
from citewell.core.models.protocols import Writer
from citewell.core.rag.labels import UNKNOWN
from citewell.core.records.answers import Reply
from citewell.core.retrieval import spans
from citewell.core.trust import features
from citewell.core.trust.verification import Draft

_SURE = 0.75  # The confidence that needs no second look.
_UNSETTLED = 0.45
_MOST_SENTENCES, _MOST_WORDS = 4, 130
_NOT_SETTLED = "The passages touch on this, but don't seem to settle it."


def draft(context: Context) -> Draft:
    decoded, progress = context.decode("yes_no"), context.progress
    reply = decoded.attribution.reply(decoded.candidates)
    deciding = excerpts.best_sentence(context, reply.citations[0].passage)
    best, second = decoded.candidates
    lead = best.probability - second.probability
    reply = excerpts.with_evidence(context, reply, deciding.spans, lead)
    found = features.of_yes_or_no(context.question.text, reply, decoded, progress)
    if context.search.reranker:
        found["sentence_relevance"] = features.capped(deciding.relevance)
    odds = decoded.odds(progress)
    return Draft(reply, "yes_no", decoded=decoded, odds=odds, features=found, has_rivals=True)


def second_look(context: Context, quick: Quick, writer: Callable[[], Writer]) -> Draft | None:
    """Asked for yes or no, the reader gives one even where the text is silent.

    So an unsure answer is put to it again, with the best sentences of all the passages and a third
    choice. The writer judges this no better, and takes five times as long.
    """
    generator, question = context.reader.generator, context.question.text
    is_unsure = quick.trust.is_enough and (quick.trust.confidence or 1) <= _SURE
    may_decline = context.search.reranker and not context.request.always_answer
    if not (is_unsure and may_decline and prompts.understands(generator, "settled")):
        return None
    every = spans.sentences(each.passage for each in context.passages)
    logits = context.search.relevance(question, [f"{s.passage.heading}: {s.text}" for s in every])
    order = sorted(zip(logits, every, strict=True), key=lambda pair: (pair[1].is_heading, -pair[0]))
    best = spans.first_words([span for _, span in order[:_MOST_SENTENCES]], _MOST_WORDS)
    text = orders.without("\n".join(each.text for each in every if each in best))
    titled = f"{best[0].passage.heading}: {text}"
    if entailment(generator, question, titled, context.progress, "settled")[UNKNOWN] < _UNSETTLED:
        return None
    return Draft(Reply("", context.passages), notices=(_NOT_SETTLED,))

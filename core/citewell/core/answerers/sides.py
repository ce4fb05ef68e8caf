"""A comparison: the passage that makes it, or else each side's key sentences."""

from dataclasses import replace

from citewell.core.answerers import excerpts, quote
from citewell.core.answerers.context import Context
from citewell.core.records.bodies import Quote
from citewell.core.retrieval import spans
from citewell.core.store import terms
from citewell.core.trust.verification import Draft

_MIN_RELEVANCE = 0.0
_WORDS_A_SIDE = 75


def draft(context: Context) -> Draft | None:
    sides = [context.about(subject) for subject in context.plan.subjects]
    if len(sides) != 2 or not all(side.passages for side in sides):
        return None
    hits = [side.passages[0] for side in sides]
    best = context.passages[0].passage
    covers_both = all(terms.coverage(s, best.text) == 1 for s in context.plan.subjects)
    is_own = [hit.passage.heading == best.heading for hit in hits]
    if hits[0].passage.id == hits[1].passage.id or (covers_both and all(is_own)):
        return quote.of_topic(context)
    if min(hit.features["relevance"] for hit in hits) < _MIN_RELEVANCE:
        return None
    chosen = [
        span
        for side, hit in zip(sides, hits, strict=True)
        for span in spans.first_words(excerpts.chosen(side, hit.passage).spans, _WORDS_A_SIDE)
    ]
    alike = [replace(hit, score=context.passages[0].score) for hit in hits]
    return Draft(excerpts.quoted(chosen, alike), body=Quote(is_extract=True), quote=chosen)

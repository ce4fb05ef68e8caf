"""A comparison, or a question of two parts: the sentences that answer for each side."""

import math
from dataclasses import replace

from citewell.core.answerers import excerpts, quote
from citewell.core.answerers.context import Context
from citewell.core.language import tokens
from citewell.core.records.bodies import Quote
from citewell.core.trust.verification import Draft

_WORDS_A_SIDE = 75


def draft(context: Context) -> Draft | None:
    """Both sides, as sure as the weaker one. No answer to one side alone may take its place."""
    sides = [context.about(subject) for subject in context.plan.subjects]
    if len(sides) != 2 or not all(side.passages for side in sides):
        return None
    hits = [side.passages[0] for side in sides]
    if context.plan.job == "comparison" and _is_made_in_one_place(context, sides):
        return quote.of_topic(context)
    parts = [excerpts.brief(side, side.passages[0].passage, _WORDS_A_SIDE) for side in sides]
    chosen = list(dict.fromkeys(span for part in parts for span in part.spans))
    if len({span.passage.id for span in chosen}) == 1:
        chosen.sort(key=lambda span: span.start)
    alike = {hit.passage.id: replace(hit, score=context.passages[0].score) for hit in hits}
    reply = excerpts.quoted(chosen, list(alike.values()))
    side, hit, part = min(zip(sides, hits, parts, strict=True), key=lambda each: each[2].relevance)
    found = excerpts.judged(side, reply, hit, part.relevance)
    body, odds = Quote(is_extract=True), math.exp(found["relevance"])
    return Draft(reply, "sides", body, odds=odds, features=found, quote=chosen, is_final=True)


def _is_made_in_one_place(context: Context, sides: list[Context]) -> bool:
    """Whether one passage, or one section, speaks of both things that are compared."""
    one, other = (side.passages[0].passage for side in sides)
    best = context.passages[0].passage
    covers_both = all(tokens.coverage(each, best.text) == 1 for each in context.plan.subjects)
    return one.id == other.id or (covers_both and one.heading == other.heading == best.heading)

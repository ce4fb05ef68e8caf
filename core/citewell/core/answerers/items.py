"""The rest of an answer that has several parts.

Asked who wrote a song that Ann and Bo wrote, a small model tends to stop at Ann. So it is made to
go on with "and". What it adds is kept only if the passage, with Ann blanked out, leads to Bo.
"""

import math
from dataclasses import replace

import numpy as np

from citewell.core.answerers.context import Context
from citewell.core.generation import prompts, quotes
from citewell.core.generation.prompted import Prompted
from citewell.core.generation.reader import Decoded
from citewell.core.language import enumerations, words
from citewell.core.records.answers import Citation, Reply

Range = tuple[int, int]

# Probabilities, chosen on training questions. docs/benchmarks.md says how.
_MIN_FIRST, _MIN_GOING_ON, _MIN_WHEN_BLANKED = 0.08, 0.3, 0.13
_MOST_ADDED, _MOST_TOKENS = 3, 12


def completed(context: Context, reply: Reply, decoded: Decoded) -> tuple[Reply, list[Range]]:
    """The reply with every item, and where each stands in its first passage."""
    cited, *others = reply.citations
    if cited.quote is None:
        return reply, []
    text, question = cited.passage.text, context.plan.text
    ranges = [enumerations.whole(text, cited.quote, question)]
    may_go_on = decoded.probability >= _MIN_FIRST and enumerations.may_have_several(question)
    while may_go_on and len(ranges) <= _MOST_ADDED:
        last = text[slice(*ranges[-1])]
        if enumerations.is_closed(last) or not enumerations.is_name(last):
            break
        if (added := _next_item(context, decoded, cited, ranges)) is None:
            break
        first = ranges[0]
        if enumerations.is_ruled_out(text, added[0]) != enumerations.is_ruled_out(text, first[0]):
            break
        ranges.append(added)
    if ranges == [cited.quote]:
        return reply, ranges
    items = [" ".join(text[start:end].split()) for start, end in sorted(ranges)]
    said = ("; " if "," in "".join(items) else ", ").join(items)
    alternatives = tuple(each for each in reply.alternatives if not words.holds(said, each.text))
    citations = replace(cited, quote=ranges[0]), *others
    return replace(reply, text=said, citations=citations, alternatives=alternatives), ranges


def _next_item(
    context: Context, decoded: Decoded, cited: Citation, ranges: list[Range]
) -> Range | None:
    generator, text = context.reader.generator, cited.passage.text
    so_far, blanked = [text[start:end] for start, end in ranges], text
    for each in so_far:
        blanked = blanked.replace(each, "…".center(len(each)))
    known = set(words.normalised(" ".join([context.plan.text, *so_far])))
    without = replace(cited, passage=replace(cited.passage, text=" ".join(blanked.split())))
    passage = int(decoded.candidates[0].posterior.argmax())
    start, progress = generator.tokens(enumerations.to_go_on(so_far)), context.progress
    tokens = decoded.prompted.going_on(start, passage, _MIN_GOING_ON, _MOST_TOKENS, progress)
    item = generator.text(tokens).strip()
    place = quotes.locate(item, blanked, generator.can_spell) if item else None
    if not (place and enumerations.is_name(item)) or set(words.normalised(item)) <= known:
        return None
    again = _alone(context, context.plan.text, without).cache
    chance = math.exp(again.score([generator.tokens(item)], 1, progress).sum())
    return place if chance >= _MIN_WHEN_BLANKED else None


def _alone(context: Context, question: str, cited: Citation) -> Prompted:
    generator = context.reader.generator
    shown = [prompts.as_read(cited, generator.style)]
    return Prompted(generator, "fact", question, shown, np.zeros(1), context.progress)

"""A list, whole: one that the text sets out, or the headings of a section."""

import math
from collections.abc import Iterator
from dataclasses import dataclass

from citewell.core.answerers import excerpts
from citewell.core.answerers.context import Context
from citewell.core.language import topics
from citewell.core.records.answers import Citation
from citewell.core.records.bodies import Quote
from citewell.core.records.documents import heading_line
from citewell.core.retrieval import spans, widening
from citewell.core.retrieval.spans import Span
from citewell.core.retrieval.widening import Listed
from citewell.core.store import terms
from citewell.core.trust import features
from citewell.core.trust.verification import Draft

_HITS, _NEIGHBOURS, _MOST_TRIED = 3, 40, 6
_MOST_WORDS = 150  # Past this, each item is cut to its first sentence.
_JUDGED_WORDS = 100
# How far a list's relevance may be behind the best passage's; twice as far if it is in that.
_BEHIND = 2.0
_OF_ITS_SECTION = 4.0  # In logits, for a list in the section that the question names.
_MIN_NAMED = 0.5  # Of the question's words, in a heading whose subheadings are to be the answer.


@dataclass(frozen=True)
class _Option:
    hit: Citation
    heading: str
    listed: Listed

    @property
    def lead(self) -> list[Span]:
        lead = self.listed.lead
        return list(spans.sentences_of(lead))[-1:] if lead else []

    @property
    def items(self) -> list[Span]:
        items = self.listed.items
        if sum(item.words for item in items) <= _MOST_WORDS:
            return list(items)
        return [next(spans.sentences_of(item), item) for item in items]

    @property
    def text(self) -> str:
        words = " ".join(each.text for each in (*self.lead, *self.items)).split()
        return f"{self.heading}: {' '.join(words[:_JUDGED_WORDS])}"

    def is_named_in(self, question: str) -> bool:
        """Whether that has every word of its section's heading, apart from a number."""
        own = terms.stems("".join(self.hit.passage.source.headings[-1:]).lstrip("0123456789. "))
        return bool(own) and own <= terms.stems(topics.without_framing(question))


def draft(context: Context) -> Draft | None:
    question, distinct = context.plan.text, dict[Listed, _Option]()
    for option in _options(context):
        distinct.setdefault(option.listed, option)
    options = sorted(distinct.values(), key=lambda each: -terms.coverage(question, each.text))
    logits = context.search.relevance(question, [each.text for each in options[:_MOST_TRIED]])
    favoured = (
        x + _OF_ITS_SECTION * o.is_named_in(question) for x, o in zip(logits, options, strict=False)
    )
    relevance, best = max(
        zip(favoured, options, strict=False), key=lambda p: p[0], default=(0, None)
    )
    top = context.passages[0]
    is_in_top = best and any(item.passage.id == top.passage.id for item in best.items)
    if best is None or relevance < top.features["relevance"] - _BEHIND * (2 if is_in_top else 1):
        return None
    items = "\n".join(item.text for item in best.items)
    reply = excerpts.quoted([*best.lead, *best.items], context.passages, items)
    found = features.of_quote(context.plan, reply, best.hit, relevance)
    return Draft(reply, "topic", Quote(), odds=math.exp(relevance), features=found)


def _options(context: Context) -> Iterator[_Option]:
    retriever, question = context.search.retriever, context.plan.text
    for hit in context.passages[:_HITS]:
        passage = hit.passage
        for listed in widening.lists(widening.section(passage, retriever, _NEIGHBOURS)):
            yield _Option(hit, passage.heading, listed)
        for above, listed in widening.headings(passage, widening.outline(passage, retriever)):
            heading = heading_line(passage.source.title, above)
            if terms.coverage(question, heading) >= _MIN_NAMED:
                yield _Option(hit, heading, listed)

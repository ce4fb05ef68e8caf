"""A whole list: one that the text sets out, or the headings under one that is asked for."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from citewell.core.answerers import excerpts
from citewell.core.answerers.context import Context
from citewell.core.language import tokens, topics
from citewell.core.records.answers import Citation
from citewell.core.records.bodies import Quote
from citewell.core.records.documents import Passage, heading_line
from citewell.core.retrieval import spans, widening
from citewell.core.retrieval.spans import Span
from citewell.core.retrieval.widening import Listed
from citewell.core.trust import features
from citewell.core.trust.verification import Draft

_HITS, _NEIGHBOURS, _MOST_TRIED = 3, 40, 6
_MOST_WORDS = 150  # Past this, each item is cut to its first sentence.
_JUDGED_WORDS = 100
# How far a list's relevance may be behind the best passage's; twice as far if it is in that.
_BEHIND = 2.0
_OF_ITS_SECTION = 4.0  # In logits, for a list in the section that the question names.
_MIN_NAMED = 0.5  # The share of the question's words that a heading over a list of headings has.
_OF_ANY_LIST = tokens.stems("list kinds types sorts")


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
        """Each item once. In a long list, each is cut to its first sentence if that is distinct."""
        distinct: dict[str, Span] = {}
        items = [each for each in self.listed.items if distinct.setdefault(each.text, each) is each]
        firsts = [next(spans.sentences_of(item), item) for item in items]
        is_long = sum(item.words for item in items) > _MOST_WORDS
        return firsts if is_long and len({each.text for each in firsts}) == len(items) else items

    @property
    def text(self) -> str:
        words = " ".join(each.text for each in (*self.lead, *self.items)).split()
        return f"{self.heading}: {' '.join(words[:_JUDGED_WORDS])}"

    def is_named_in(self, question: str) -> bool:
        """Whether the question has every word of its section's heading, apart from a number."""
        own = _name("".join(self.hit.passage.source.headings[-1:]))
        return bool(own) and own <= tokens.stems(topics.without_framing(question))


def draft(context: Context) -> Draft | None:
    question, distinct = context.plan.text, dict[Listed, _Option]()
    for option in _options(context):
        distinct.setdefault(option.listed, option)
    options = sorted(distinct.values(), key=lambda each: -tokens.coverage(question, each.text))
    logits = context.search.relevance(question, [each.text for each in options[:_MOST_TRIED]])
    if not logits:
        return None
    favoured = [
        logit + _OF_ITS_SECTION * option.is_named_in(question)
        for logit, option in zip(logits, options, strict=False)
    ]
    place, top = favoured.index(max(favoured)), context.passages[0]
    best, relevance = options[place], favoured[place]
    is_in_top = any(item.passage.id == top.passage.id for item in best.items)
    if relevance < top.features["relevance"] - _BEHIND * (2 if is_in_top else 1):
        return None
    items = "\n".join(item.text for item in best.items)
    reply = excerpts.quoted([*best.lead, *best.items], context.passages, items)
    # The reader gives phrases, and refuses many a good list, so it has no say here.
    found = features.of_quote(context.plan, reply, best.hit, relevance)
    return Draft(reply, "list", Quote(), odds=math.exp(relevance), features=found)


def _options(context: Context) -> Iterator[_Option]:
    retriever, question = context.search.retriever, topics.without_framing(context.plan.text)
    for hit in context.passages[:_HITS]:
        passage = hit.passage
        outline = widening.outline(passage, retriever)
        for listed in widening.lists(widening.section(passage, retriever, _NEIGHBOURS)):
            if not _is_a_table_of_contents(listed, outline):
                yield _Option(hit, passage.heading, listed)
        for above, listed in widening.headings(passage, outline):
            if _asks_for_what_is_under(question, passage.source.title, above):
                yield _Option(hit, heading_line(passage.source.title, above), listed)


def _is_a_table_of_contents(listed: Listed, outline: Sequence[Passage]) -> bool:
    """Whether most items only repeat headings of the document, with nothing to introduce them."""
    headings = [_name(heading) for each in outline for heading in each.source.headings]
    repeats = sum(
        item.passage.source.listing or _name(item.text) in headings for item in listed.items
    )
    is_introduced = listed.lead is not None and listed.lead.text.endswith(":")
    return 2 * repeats > len(listed.items) and not is_introduced


def _asks_for_what_is_under(question: str, title: str, above: tuple[str, ...]) -> bool:
    """Whether the question names a heading in full, and little else.

    Under a title stand all of a document's sections, so there it may name nothing else at all.
    """
    asked, own = (
        tokens.stems(question) - _OF_ANY_LIST,
        _name(topics.without_framing((title, *above)[-1])),
    )
    named = tokens.coverage(question, heading_line(title, above))
    is_title = set(above) <= {title}
    return bool(own) and (asked <= own if is_title else own <= asked and named >= _MIN_NAMED)


def _name(heading: str) -> set[str]:
    """The stems of a heading, without its number or its page's."""
    return {stem for stem in tokens.stems(heading) if not stem.isdigit()}

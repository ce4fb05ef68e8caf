"""Choosing the sentences that answer, and weighing a quote."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np

from citewell.core.answerers.context import Context
from citewell.core.language import tokens, topics
from citewell.core.rag import arrays, marginals
from citewell.core.records.answers import Citation, Reply
from citewell.core.records.documents import Passage
from citewell.core.records.statements import Statement
from citewell.core.retrieval import scoring, spans, widening
from citewell.core.retrieval.spans import Span
from citewell.core.trust import features

GAP = "[…]"
_NEIGHBOURS = 3
_FEWEST_WORDS, _MOST_WORDS, _MOST_WITH_STEPS = 60, 120, 155
_MOST_JUDGED = 3  # Of a section's passages: those that were found, and then those that follow.
# In logits. A sentence that is this near to the best one belongs to the answer.
NEAR, _SOFTNESS = 5.0, 3.0
_SURE = 0.5
_LOOK_AHEAD = 2  # Sentences that may stand between an answer and its steps.


@dataclass(frozen=True)
class Excerpt:
    spans: list[Span]
    relevance: float  # Of its best sentence.


def best_sentence(context: Context, passage: Passage) -> Excerpt:
    every = spans.sentences([passage])
    scores = _scored(context, [each for each in every if not each.is_heading] or every)
    best = max(scores, key=scores.__getitem__)
    return Excerpt([best], scores[best])


def chosen(context: Context, hit: Passage, anchor: Span | None = None) -> Excerpt:
    """The run of sentences in the hit's section that best answers. It holds any anchor."""
    section = widening.section(hit, context.search.retriever, _NEIGHBOURS)
    said = " ".join(context.plan.already_said.split())
    every = spans.sentences(section)
    run = [s for s in every if not s.is_heading] or every
    run = [each for each in run if " ".join(each.text.split()) not in said]
    if not run:
        return Excerpt([], -math.inf)
    found = [
        hit,
        *(c.passage for c in context.passages if c.passage in section),
        *section[section.index(hit) :],
    ]
    judged = list(dict.fromkeys(passage.id for passage in found))[:_MOST_JUDGED]
    scores = _scored(context, [each for each in run if each.passage.id in judged] or run[:1])
    best = max(scores.values())
    if _names_the_section(context, hit) and anchor is None:
        first, last = 0, len(spans.first_words(run, _MOST_WORDS)) - 1
    else:
        gaps = [best - scores.get(each, -math.inf) for each in run]
        first, last = _best_window(run, gaps, run.index(anchor) if anchor in run else None)
    return Excerpt(run[first : _with_steps(run, first, last) + 1], best)


def brief(context: Context, hit: Passage, most: int) -> Excerpt:
    """The chosen run, cut from both ends to this many words so that its best sentence stays."""
    excerpt = chosen(context, hit)
    run = excerpt.spans
    if not run or _words(run) <= most:
        return excerpt
    scores = _scored(context, run)
    first, last = 0, len(run) - 1
    best = run.index(max(scores, key=scores.__getitem__))
    while first < last and _words(run[first : last + 1]) > most:
        first, last = (first + 1, last) if best - first >= last - best else (first, last - 1)
    return Excerpt(run[first : last + 1], excerpt.relevance)


def judged(context: Context, reply: Reply, hit: Citation, relevance: float) -> dict[str, float]:
    """A quote's features. The reader helps to tell an answer from a near miss on its subject."""
    asked = context.reader.put("fact", context.plan.text, [hit], context.progress)
    refusal = features.of_refusal(asked.refusals(1, context.progress).item())
    return features.of_quote(context.plan, reply, hit, relevance) | refusal


def _scored(context: Context, sentences: Sequence[Span]) -> dict[Span, float]:
    question, texts = context.plan.text, [each.text for each in sentences]
    if context.search.reranker:
        return dict(zip(sentences, context.search.relevance(question, texts), strict=True))
    return {each: tokens.coverage(question, each.text) for each in sentences}


def _names_the_section(context: Context, hit: Passage) -> bool:
    """Whether the question only names the section's heading. Its opening then answers best."""
    last = (hit.source.headings or (hit.source.title,))[-1]
    asked, named = tokens.stems(topics.without_framing(context.plan.text)), tokens.stems(last)
    return bool(asked) and asked <= named and 2 * len(asked) >= len(named)


def _best_window(run: Sequence[Span], gaps: Sequence[float], anchor: int | None) -> tuple[int, int]:
    """Choose the first and last sentence to quote. `gaps` say how far each is behind the best."""

    def fits(first: int, last: int, most: int) -> bool:
        return first >= 0 and last < len(run) and _words(run[first : last + 1]) <= most

    def is_short(first: int, last: int) -> bool:
        return _words(run[first : last + 1]) < _FEWEST_WORDS

    if fits(0, len(run) - 1, _MOST_WITH_STEPS) and not all(each.is_prose for each in run):
        return 0, len(run) - 1  # Short instructions are of use only whole.
    centre = gaps.index(0) if anchor is None else anchor
    near = sorted({centre, *(n for n, gap in enumerate(gaps) if gap <= NEAR)})
    first, last = max(
        (
            (a, b)
            for a in near
            for b in near
            if a <= centre <= b and (a == b or fits(a, b, _MOST_WORDS))
        ),
        key=lambda ends: sum(math.exp(-gap / _SOFTNESS) for gap in gaps[ends[0] : ends[1] + 1]),
    )
    while not run[first].is_prose and fits(first - 1, last, _MOST_WORDS):
        first -= 1  # Back to what introduces a step or a command.
    # A short quote gets more of its passage, and then the start of its paragraph.
    while is_short(first, last) and fits(first, last + 1, _MOST_WORDS):
        if run[last + 1].passage.id != run[last].passage.id and gaps[last + 1] > 2 * NEAR:
            break
        last += 1
    while (
        is_short(first, last) and not run[first].opens_line and fits(first - 1, last, _MOST_WORDS)
    ):
        first -= 1
    return first, last


def _with_steps(run: Sequence[Span], first: int, last: int) -> int:
    """Move a quote's end past any steps or command that it leads up to."""
    for ahead in range(last + 1, len(run)):
        if ahead > last + 1 + _LOOK_AHEAD or _words(run[first : ahead + 1]) > _MOST_WITH_STEPS:
            break
        if not (run[ahead].is_prose or run[ahead].text.endswith(":")) and run[ahead].opens_line:
            last = ahead
    return last - (last > first and run[last].text.endswith(":"))


def _words(sentences: Sequence[Span]) -> int:
    return sum(each.words for each in sentences)


def quoted(quote: Sequence[Span], passages: Sequence[Citation], text: str | None = None) -> Reply:
    """The spans as they stand, and `text` as the answer in short if there is one.

    A passage can give a sentence only if it holds it. So each sentence's posterior is the prior
    over those that do, and a passage's weight is the share of the words that it gave.
    """
    passages = with_sources(quote, passages)
    log_priors = arrays.log(np.array([each.prior for each in passages]) + 1e-300)
    holds = np.array([[_place(span, c.passage) is not None for span in quote] for c in passages])
    by_sentence = marginals.posterior(log_priors, arrays.log(holds.astype(float)))
    weights = np.average(by_sentence, axis=1, weights=[span.words for span in quote])
    order = (-weights).argsort(stable=True).tolist()
    citations = (
        replace(
            passages[n], posterior=weights[n].item(), evidence=_range(quote, passages[n].passage)
        )
        for n in order
    )
    sentences = (
        Statement(span.text, span.passage.id, tuple(column))
        for span, column in zip(quote, by_sentence[order].T.tolist(), strict=True)
    )
    written = joined(quote)
    return Reply(text or written, tuple(citations), written=written, sentences=tuple(sentences))


def with_sources(quote: Sequence[Span], passages: Sequence[Citation]) -> tuple[Citation, ...]:
    """A passage that was reached from a hit in its document counts as matching as well as that."""
    matches = {
        c.passage.id: scoring.Match(c.passage, c.score, c.inherited, c.features) for c in passages
    }
    for passage in (span.passage for span in quote):
        near = [each.score for each in passages if each.passage.document_id == passage.document_id]
        matches.setdefault(passage.id, scoring.Match(passage, max(near or [passages[0].score])))
    return scoring.with_priors(list(matches.values()), "topic")


def joined(quote: Sequence[Span]) -> str:
    parts = [quote[0].text]
    for before, span in pairwise(quote):
        between = before.passage.text[before.end : span.start]
        if before.passage.id != span.passage.id:
            between = "\n" + span.passage.text[: span.start]
        is_gap = between.strip() and not span.opens_line
        indent = between.rpartition("\n")[2] if span.opens_line else ""
        parts += [f"\n{indent}" if span.opens_line else f" {GAP} " if is_gap else " ", span.text]
    return "".join(parts)


def _place(span: Span, passage: Passage) -> tuple[int, int] | None:
    if passage.id == span.passage.id:
        return span.start, span.end
    at = passage.text.find(span.text) if span.is_prose else -1
    return (at, at + len(span.text)) if at >= 0 else None


def _range(quote: Sequence[Span], passage: Passage) -> tuple[int, int] | None:
    places = list(filter(None, (_place(span, passage) for span in quote)))
    return (min(places)[0], max(places)[1]) if places else None


def with_evidence(context: Context, reply: Reply, evidence: Sequence[Span], chance: float) -> Reply:
    """A decoded reply, with the sentences of its first passage that decide it.

    If the reader gave it a low `chance`, more is quoted, so that the person can judge.
    """
    if not evidence:
        return reply
    first, *others = reply.citations
    quote = list(evidence)
    if chance < _SURE and context.search.reranker:
        wider = chosen(context, first.passage, evidence[0]).spans
        quote = [each for each in wider if each.passage.id == first.passage.id]
        quote = sorted({*quote, *evidence}, key=lambda span: span.start)
    weights = tuple(each.posterior or 0.0 for each in reply.citations)
    return replace(
        reply,
        citations=(replace(first, evidence=_range(evidence, first.passage)), *others),
        written=joined(quote),
        sentences=tuple(Statement(each.text, each.passage.id, weights) for each in quote),
    )

"""Answers that are written from the quote, and from the best of the passages beside it."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from citewell.core.answerers import excerpts, fact
from citewell.core.answerers.context import Context, Quick
from citewell.core.answerers.prose import Prose, is_likely
from citewell.core.generation.writing import Job
from citewell.core.models.protocols import Writer
from citewell.core.retrieval import spans
from citewell.core.retrieval.spans import Span
from citewell.core.store import terms
from citewell.core.trust.verification import Draft

_WORTH_A_TRY = 0.15  # The confidence of a quote that isn't shown, but that the writer may see.
_MOST_WORDS, _WORDS_A_PASSAGE = 190, 60
_BEHIND = 3.0  # In logits: how much less relevant than the best another passage may be.
_MOST_SENTENCES = 4
# Offered this, a small writer takes it for much that is stated. So it is offered only in doubt.
_WAY_OUT = "If the sources don't answer the question, reply: Not stated.\n"
_MEANT = -2.0  # The logit of a refusal, under which the reader's phrase may head the answer.


def revised(context: Context, quick: Quick, writer: Callable[[], Writer]) -> Draft | None:
    """How, why and compare."""
    quoted = quick.draft.quote if quick.draft else ()
    if not context.search.reranker:
        shown = spans.first_words(spans.sentences(c.passage for c in context.passages), _MOST_WORDS)
    elif not _is_worth_a_try(quick) or (context.question.kind == "topic" and _has_steps(quoted)):
        return None
    else:
        shown = [*quoted, *_beside(context, quoted)]
    prose = Prose(context, writer(), excerpts.with_sources(shown, context.passages))
    job: Job = "comparison" if context.question.kind == "comparison" else "answer"
    way_out = _WAY_OUT if job == "answer" and not is_likely(quick) else ""
    prose.write(job, shown, f"{way_out}Question: {context.question.text}", _MOST_SENTENCES)
    prose.complete(_telling(context, quoted))
    found = prose.draft(quick)
    if found.writer and quick.draft and quick.draft.features.get("cited_refusal", 0) < _MEANT:
        best = replace(context, passages=context.passages[:1])
        return _headed(found, fact.draft(best, is_final=False).reply.text) or found
    return found


def in_doubt(context: Context, quick: Quick, writer: Callable[[], Writer]) -> Draft | None:
    """A second opinion on a fact that the reader is unsure of, but would rather give than decline.

    The writer must say the same in a whole sentence, so that the check also covers whatever the
    question takes for granted.
    """
    unsure = quick.draft
    if not (unsure and unsure.fit == "fact" and context.search.reranker) or quick.trust.is_enough:
        return None
    if unsure.features["cited_refusal"] >= 0 or not _is_worth_a_try(quick):
        return None
    shown = excerpts.chosen(context, unsure.reply.citations[0].passage).spans
    prose = Prose(context, writer(), excerpts.with_sources(shown, context.passages))
    prose.write("answer", shown, f"Question: {context.question.text}", 1, may_cut=False)
    found = prose.draft(Quick(None, quick.trust))
    return _headed(found, unsure.reply.text) if found.writer else None


def _is_worth_a_try(quick: Quick) -> bool:
    is_near = (quick.trust.confidence or 0) >= _WORTH_A_TRY
    return bool(quick.draft) and (quick.trust.is_enough or is_near)


def _headed(found: Draft, phrase: str) -> Draft | None:
    """With the reader's few words above it. None unless the writer's first sentence has them."""
    if terms.coverage(phrase, found.reply.sentences[0].text) < 1:
        return None
    return replace(found, reply=replace(found.reply, text=phrase))


def _has_steps(quoted: Sequence[Span]) -> bool:
    """Steps, commands and lists are of most use exactly as they stand."""
    return any(not span.is_prose and not span.text.endswith(":") for span in quoted)


def _telling(context: Context, quoted: Sequence[Span]) -> list[Span]:
    """Those that the person shouldn't be left without."""
    said = [s for s in quoted if (s.is_prose or s.marker) and not s.text.endswith("?")]
    logits = context.search.relevance(context.question.text, [each.text for each in said])
    least = max(logits, default=0.0) - excerpts.NEAR
    return [each for each, logit in zip(said, logits, strict=True) if logit >= least]


def _beside(context: Context, quoted: Sequence[Span]) -> list[Span]:
    used, more = {span.passage.id for span in quoted}, list[Span]()
    least = max(context.passages[0].features["relevance"] - _BEHIND, 0.0)
    for hit in context.passages:
        room = min(_MOST_WORDS - sum(span.words for span in (*quoted, *more)), _WORDS_A_PASSAGE)
        if hit.passage.id not in used and hit.features["relevance"] >= least:
            best = excerpts.best_sentence(context, hit.passage).spans[0]
            onward = [span for span in spans.sentences([hit.passage]) if span.start >= best.start]
            more += spans.first_words(onward, room) if best.words <= room else []
    return more

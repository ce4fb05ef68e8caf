"""How, why and compare, written from the quote and from the best of the passages beside it."""

from collections.abc import Callable

from citewell.core.answerers import excerpts
from citewell.core.answerers.context import Context, Quick
from citewell.core.answerers.prose import Prose, is_likely
from citewell.core.generation.writing import Job
from citewell.core.models.protocols import Writer
from citewell.core.retrieval import spans
from citewell.core.retrieval.spans import Span
from citewell.core.trust.verification import Draft

_WORTH_A_TRY = 0.15  # The confidence of a quote that isn't shown, but that the writer may see.
_MOST_WORDS, _WORDS_A_PASSAGE = 190, 60
_BEHIND = 3.0  # In logits: how much less relevant than the best another passage may be.
_MOST_SENTENCES = 4
# Offered this, a small writer takes it for much that is stated. So it is offered only in doubt.
_WAY_OUT = "If the sources don't answer the question, reply: Not stated.\n"


def revised(context: Context, quick: Quick, writer: Callable[[], Writer]) -> Draft | None:
    if not context.search.reranker:
        shown = spans.first_words(spans.sentences(c.passage for c in context.passages), _MOST_WORDS)
    elif quick.draft and (quick.trust.is_enough or (quick.trust.confidence or 0) >= _WORTH_A_TRY):
        shown = list(quick.draft.quote)
        if context.question.kind == "topic" and _is_instructions(shown):
            return None
        shown += _beside(context, shown)
    else:
        return None
    prose = Prose(context, writer(), excerpts.with_sources(shown, context.passages))
    job: Job = "comparison" if context.question.kind == "comparison" else "answer"
    way_out = _WAY_OUT if job == "answer" and not is_likely(quick) else ""
    prose.write(job, shown, f"{way_out}Question: {context.question.text}", _MOST_SENTENCES)
    return prose.draft(quick)


def _is_instructions(quote: list[Span]) -> bool:
    """Steps, commands and lists are of most use exactly as they stand."""
    return any(not span.is_prose and not span.text.endswith(":") for span in quote)


def _beside(context: Context, quote: list[Span]) -> list[Span]:
    used, more = {span.passage.id for span in quote}, list[Span]()
    least = max(context.passages[0].features["relevance"] - _BEHIND, 0.0)
    for hit in context.passages:
        room = min(_MOST_WORDS - sum(span.words for span in (*quote, *more)), _WORDS_A_PASSAGE)
        if hit.passage.id not in used and hit.features["relevance"] >= least:
            best = excerpts.best_sentence(context, hit.passage).spans[0]
            onward = [span for span in spans.sentences([hit.passage]) if span.start >= best.start]
            more += spans.first_words(onward, room) if best.words <= room else []
    return more

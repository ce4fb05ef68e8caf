"""A question that takes two or three look-ups. The writer splits it, and the reader does each."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from citewell.core.answerers import fact
from citewell.core.answerers.context import Context, Quick
from citewell.core.generation import prompts, restating
from citewell.core.generation.prompted import own_answer
from citewell.core.language import kinds
from citewell.core.models.protocols import Writer
from citewell.core.records.answers import Citation, Reply, Step
from citewell.core.store import terms
from citewell.core.trust.verification import Draft

_FEWEST_TERMS = 4
_COVERED = 0.8  # Of the question's telling words. A passage with so many needs no other.


def revised(context: Context, quick: Quick, writer: Callable[[], Writer]) -> Draft | None:
    question = context.question.text
    if not (context.search.reranker and _may_take_steps(context)):
        return None
    asked = restating.steps(writer(), question, context.progress)
    steps, replies = list[Step](), list[Reply]()
    for text in asked:
        text = restating.EARLIER_ANSWER.sub(lambda m: steps[int(m[1]) - 1].answer or "", text)
        own = context.about(text, "fact")
        if not (own.passages and own.trust(found := fact.draft(own)).is_enough):
            return None
        steps.append(Step(text, found.reply.text, found.reply.citations[0].passage.id))
        replies.append(found.reply)
    if len({step.passage_id for step in steps}) < 2:
        return None
    is_chain = restating.EARLIER_ANSWER.search(asked[-1]) and context.question.kind == "fact"
    said = replies[-1].text if is_chain else _from_all(context, replies)
    return Draft(_joined(said, replies), steps=tuple(steps)) if said else None


def _may_take_steps(context: Context) -> bool:
    question = context.question.text
    covered = max(terms.coverage(question, prompts.as_read(each)) for each in context.passages)
    is_long = len(terms.stems(question)) >= _FEWEST_TERMS
    return is_long and covered < _COVERED and kinds.is_nested(question)


def _from_all(context: Context, replies: Sequence[Reply]) -> str | None:
    """What the reader says with every step's passage before it."""
    text = "\n".join(prompts.as_read(each.citations[0]) for each in replies)
    question, generator = context.question.text, context.reader.generator
    kind = kinds.reading_for(question, "answer")
    said, is_meant = own_answer(generator, kind, question, text, context.progress)
    return said if is_meant else None


def _joined(text: str, replies: Sequence[Reply]) -> Reply:
    """Each step has an equal share of the weights."""
    cited: dict[int, Citation] = {}
    for each in (citation for reply in reversed(replies) for citation in reply.citations):
        known = cited.get(each.passage.id, replace(each, prior=0.0, posterior=0.0, read=True))
        cited[each.passage.id] = replace(
            known,
            prior=known.prior + each.prior / len(replies),
            posterior=(known.posterior or 0) + (each.posterior or 0) / len(replies),
            quote=known.quote or each.quote,
            evidence=known.evidence or each.evidence,
        )
    return Reply(text, tuple(sorted(cited.values(), key=lambda each: -(each.posterior or 0))))

"""What is left when no draft can be shown: the closest passage, or else "not found"."""

from dataclasses import replace

from citewell.core.answerers import excerpts
from citewell.core.answerers.context import Context
from citewell.core.language import tokens
from citewell.core.records.answers import Citation, Reply
from citewell.core.records.bodies import Calculated, Short
from citewell.core.records.questions import TASKS
from citewell.core.retrieval.scoring import UNRELATED
from citewell.core.trust import particulars
from citewell.core.trust.checker import as_evidence
from citewell.core.trust.verification import Draft


def draft(context: Context, unshown: Draft | None) -> Draft:
    """Make a draft with no text. If the first passage is on the subject, mark its best sentence."""
    first, *others = context.passages
    unshown = unshown or Draft(Reply("", ()))
    is_near = (
        TASKS[context.request.task].is_question
        and _is_on_the_subject(context.plan.text, first)
        and not particulars.are_missing(context.plan.text, context.passages, is_exact=False)
    )
    if is_near:
        (best,) = excerpts.best_sentence(context, first.passage).spans
        first = replace(first, evidence=(best.start, best.end))
    is_a_query = isinstance(unshown.body, Calculated) and not unshown.reply.text
    return Draft(
        Reply("", (first, *others)),
        features=unshown.features,
        body=unshown.body if is_a_query else Short(),
        notices=() if unshown.prose else unshown.notices,
    )


def _is_on_the_subject(question: str, hit: Citation) -> bool:
    """Unless the reranker takes it for an answer, it must have a word of the question."""
    relevance = hit.features.get("relevance", 0.0)
    has_a_word = tokens.coverage(question, as_evidence(hit)) > 0
    return relevance > (UNRELATED if has_a_word else 0.0)

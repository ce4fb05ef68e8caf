"""Quiz questions whose answer is a topic."""

import math
from collections.abc import Sequence
from dataclasses import replace

from citewell.core.answerers.context import Context
from citewell.core.generation import prompts
from citewell.core.generation.prompted import own_answer
from citewell.core.language import words
from citewell.core.rag.candidates import Candidate
from citewell.core.records.bodies import Quiz
from citewell.core.trust.verification import Draft

_MIN_BEAMS = 3  # One beam would give RAG-Token a single question to choose from.
_MOST_TRIED = 5
_MOST_KEPT = 3
_SAME_QUESTION = 0.8


def draft(context: Context) -> Draft:
    wide = replace(context.request, beams=max(context.request.beams, _MIN_BEAMS))
    decoded = replace(context, request=wide).decode("quiz")
    fit = _fit_for_a_quiz(context, decoded.candidates)
    chosen = fit or decoded.candidates[:1]
    questions = tuple(map(decoded.attribution.statement, chosen))
    reply = decoded.attribution.reply(chosen)
    return Draft(reply, decoded=decoded, odds=math.inf if fit else 0.0, body=Quiz(questions))


def _fit_for_a_quiz(context: Context, candidates: Sequence[Candidate]) -> list[Candidate]:
    """Those that don't give the topic away, and that their own passage answers with it."""
    generator, topic = context.reader.generator, context.plan.text
    kept: dict[str, Candidate] = {}
    tried = 0
    for candidate in candidates:
        question = generator.text(candidate.tokens).strip()
        passage = prompts.as_read(context.passages[int(candidate.posterior.argmax())])
        is_new = all(words.f1(question, other) < _SAME_QUESTION for other in kept)
        if is_new and not words.holds(question, topic) and tried < _MOST_TRIED:
            tried += 1
            answer, is_meant = own_answer(generator, "fact", question, passage, context.progress)
            if is_meant and words.alike(answer, topic):
                kept[question] = candidate
        if len(kept) == _MOST_KEPT:
            break
    return list(kept.values())

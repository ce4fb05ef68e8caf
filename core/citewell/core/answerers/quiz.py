"""Choosing which generated questions are fit for a quiz on a topic."""

from collections.abc import Sequence

from citewell.core.generation import prompts
from citewell.core.generation.prompted import own_answer
from citewell.core.language import words
from citewell.core.models.protocols import Generator
from citewell.core.progress import Progress
from citewell.core.rag.candidates import Candidate
from citewell.core.records.answers import Citation

MIN_BEAMS = 3  # One beam would give RAG-Token a single question to choose from.
_MOST_TRIED = 5
_MOST_KEPT = 3
_SAME_QUESTION = 0.8


def choose(
    generator: Generator,
    topic: str,
    passages: Sequence[Citation],
    candidates: Sequence[Candidate],
    progress: Progress,
) -> list[Candidate]:
    """Those that don't give the topic away, and that their own passage answers with it."""
    kept: dict[str, Candidate] = {}
    tried = 0
    for candidate in candidates:
        question = generator.text(candidate.tokens).strip()
        passage = prompts.as_read(passages[int(candidate.posterior.argmax())])
        is_new = all(words.f1(question, other) < _SAME_QUESTION for other in kept)
        if is_new and not words.holds(question, topic) and tried < _MOST_TRIED:
            tried += 1
            answer, is_meant = own_answer(generator, "answer", question, passage, progress)
            if is_meant and words.alike(answer, topic):
                kept[question] = candidate
        if len(kept) == _MOST_KEPT:
            break
    return list(kept.values())

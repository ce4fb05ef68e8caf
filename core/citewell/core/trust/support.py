"""Linking each sentence of an explanation to the passage that best supports it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache

from citewell.core.generation import prompts, quotes
from citewell.core.generation.prompted import entailment
from citewell.core.models.protocols import Generator
from citewell.core.progress import Progress
from citewell.core.records.answers import Citation, Statement
from citewell.core.store import terms
from citewell.core.text import boundaries

# Set by judgement. A small model agrees with most things that are made of a passage's words.
_MIN_COVERAGE = 0.6
_MIN_ENTAILMENT = 0.93


def link(
    generator: Generator, text: str, citations: Sequence[Citation], progress: Progress
) -> Iterator[Statement]:
    """Supported means copied from a passage, or mostly in its words and judged to follow."""
    read = [citation for citation in citations if citation.read]
    can_spell = cache(generator.can_spell)
    linked = (
        _copied(can_spell, sentence, read) or _reworded(generator, sentence, read, progress)
        for sentence in boundaries.sentences(text)
    )
    return (Statement(s.text[:1].upper() + s.text[1:], s.passage_id) for s in linked)


def _copied(
    can_spell: Callable[[str], bool], sentence: str, read: Sequence[Citation]
) -> Statement | None:
    for passage in (citation.passage for citation in read):
        if quoted := quotes.as_in(passage.text, sentence, can_spell):
            has_lost_stop = sentence.endswith(".") and not quoted.endswith(".")
            return Statement(quoted + "." * has_lost_stop, passage.id)
    return None


def _reworded(
    generator: Generator, sentence: str, read: Sequence[Citation], progress: Progress
) -> Statement:
    nearest = max(read, key=lambda citation: terms.coverage(sentence, prompts.as_read(citation)))
    passage = prompts.as_read(nearest)
    follows = (
        terms.coverage(sentence, passage) >= _MIN_COVERAGE
        and entailment(generator, sentence, passage, progress)["supported"] >= _MIN_ENTAILMENT
    )
    return Statement(sentence, nearest.passage.id if follows else None)

"""Linking each sentence of an explanation to the passage that best supports it."""

from collections.abc import Sequence

from citewell.core import words
from citewell.core.answers import Citation, Statement
from citewell.core.models.protocols import Generator
from citewell.core.progress import Progress
from citewell.core.rag import prompts
from citewell.core.rag.consultation import entailment
from citewell.core.store import terms
from citewell.core.text import boundaries

_MIN_COVERAGE = 0.6


def link(
    generator: Generator, text: str, citations: Sequence[Citation], progress: Progress
) -> tuple[Statement, ...]:
    """Supported means copied from a passage, or mostly in its words and judged to follow."""
    read = {
        citation.passage.id: prompts.as_read(citation) for citation in citations if citation.read
    }
    linked = []
    for sentence in boundaries.sentences(text):
        copied = next(
            (id_ for id_, passage in read.items() if words.holds(passage, sentence)), None
        )
        coverage = {id_: terms.coverage(sentence, passage) for id_, passage in read.items()}
        nearest = max(coverage, key=coverage.__getitem__)
        follows = (
            copied is None
            and coverage[nearest] >= _MIN_COVERAGE
            and entailment(generator, sentence, read[nearest], progress)["supported"] > 0.5
        )
        linked.append(Statement(sentence, nearest if follows else copied))
    return tuple(linked)

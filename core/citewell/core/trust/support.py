"""Linking each sentence of an explanation to the passage that best supports it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from statistics import fmean

from citewell.core.generation import prompts, quotes
from citewell.core.generation.prompted import entailment
from citewell.core.models.protocols import Generator
from citewell.core.progress import Progress
from citewell.core.records.answers import Citation, Reply, Statement
from citewell.core.store import terms
from citewell.core.text import boundaries

# Set by judgement. A small model agrees with most things that are made of a passage's words.
_MIN_COVERAGE = 0.6
_MIN_ENTAILMENT = 0.93


def link(generator: Generator, reply: Reply, progress: Progress) -> Iterator[Statement]:
    """Supported means copied from a passage, or mostly in its words and judged to follow."""
    read = [citation for citation in reply.citations if citation.read]
    can_spell, before = cache(generator.can_spell), 0
    for sentence in boundaries.sentences(reply.text):
        said = _copied(can_spell, sentence, read) or _reworded(generator, sentence, read, progress)
        posterior = _posterior(reply, before, before := before + len(sentence) + 1)
        yield Statement(said.text[:1].upper() + said.text[1:], said.passage_id, posterior)


def _posterior(reply: Reply, start: int, end: int) -> tuple[float, ...]:
    """Under RAG-Token, the mean over the tokens in that range. Otherwise the whole answer's."""
    ends = accumulate(len(token.text) for token in reply.tokens)
    own = [t.posterior for t, at in zip(reply.tokens, ends, strict=True) if start < at <= end]
    rows = own or [tuple(citation.posterior for citation in reply.citations)]
    return tuple(fmean(weight or 0.0 for weight in column) for column in zip(*rows, strict=True))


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

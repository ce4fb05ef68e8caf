"""Linking each sentence of an explanation to the passage that best supports it."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import accumulate
from statistics import fmean

from citewell.core.generation import quotes
from citewell.core.models.protocols import Generator
from citewell.core.records.answers import Citation, Reply
from citewell.core.records.statements import Statement
from citewell.core.text import boundaries
from citewell.core.trust.checker import Checker


def link(checker: Checker, writer: Generator, reply: Reply) -> Iterator[Statement]:
    """A sentence that is copied gets its passage's own spelling. Any other is put to the check."""
    read = [citation for citation in reply.citations if citation.read]
    can_spell, before = cache(writer.can_spell), 0
    for sentence in boundaries.sentences(reply.text):
        said = _copied(can_spell, sentence, read) or _reworded(checker, sentence, read)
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


def _reworded(checker: Checker, sentence: str, read: Sequence[Citation]) -> Statement:
    found = checker.support(sentence, read)
    nearest = read[found.shares.index(max(found.shares))]
    return Statement(found.text, nearest.passage.id) if found.text else Statement(sentence, None)

"""From candidates' tokens and arrays to what people read: text, weights and highlights."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

from citewell.core.generation import quotes
from citewell.core.models.protocols import UNFINISHED, Generator, Tokens
from citewell.core.rag import labels
from citewell.core.rag.candidates import Candidate
from citewell.core.records.answers import Alternative, Citation, Reply, TokenWeights
from citewell.core.records.questions import NOT_ENOUGH
from citewell.core.records.statements import Statement
from citewell.core.store import terms

_ALTERNATIVES = 5


class Attribution:
    """Presents candidates against `passages`, which are in order of prior."""

    def __init__(self, generator: Generator, passages: Sequence[Citation], question: str) -> None:
        self._generator, self.passages, self._question = generator, passages, question
        self._can_spell = cache(generator.can_spell)

    def reply(self, candidates: Sequence[Candidate]) -> Reply:
        """The first candidate, with the rest as its alternatives."""
        best, *others = candidates
        text, order = self.text(best), _by_posterior(best)
        alternatives: dict[str, Alternative] = {}
        for other in others:
            said = Alternative(self.text(other), other.probability, self._source(other))
            alternatives.setdefault(_gist(said.text), said)
        alternatives.pop(_gist(text), None)
        read = (
            replace(
                self.passages[i],
                posterior=best.posterior[i].item(),
                quote=None if best.label else self.locate(best.tokens, i),
            )
            for i in order
        )
        unread = (replace(citation, read=False) for citation in self.passages[len(order) :])
        return Reply(
            text=text,
            log_probability=best.log_probability,
            citations=(*read, *unread),
            alternatives=tuple(alternatives.values())[:_ALTERNATIVES],
            tokens=self._token_weights(best, order),
        )

    def statement(self, candidate: Candidate) -> Statement:
        return Statement(self.text(candidate), self._source(candidate))

    def text(self, candidate: Candidate) -> str:
        """In the characters of the passage that it leans on most, if it stands there."""
        if candidate.label:
            return NOT_ENOUGH if candidate.label == labels.UNKNOWN else candidate.label
        quoted = self.quoted(candidate.tokens, _by_posterior(candidate)[0])
        return quoted or self._generator.text(candidate.tokens).strip()

    def quoted(self, tokens: Tokens, passage: int) -> str | None:
        """The tokens in the passage's own characters, or None if they don't stand in it."""
        text = self.passages[passage].passage.text
        return quotes.as_in(text, self._generator.text(tokens), self._can_spell)

    def _source(self, candidate: Candidate) -> int:
        return self.passages[_by_posterior(candidate)[0]].passage.id

    def locate(self, tokens: Tokens, passage: int) -> tuple[int, int] | None:
        """In a table, the same figure may stand in rows that the question isn't about."""
        text, said = self.passages[passage].passage.text, self._generator.text(tokens)
        kept = set(terms.with_matching_rows(self._question, text).split("\n"))
        masked = "\n".join(line if line in kept else "." * len(line) for line in text.split("\n"))
        spans = (
            quotes.locate(said, each, self._can_spell) for each in dict.fromkeys([masked, text])
        )
        return next(filter(None, spans), None)

    def _token_weights(self, candidate: Candidate, order: list[int]) -> tuple[TokenWeights, ...]:
        if candidate.token_posteriors is None:
            return ()
        # A token's text is what it adds to the ones before it: alone, it would lose its space.
        texts = [self._generator.text(candidate.tokens[:n]) for n in range(len(candidate.tokens))]
        unread = [None] * (len(self.passages) - len(order))
        return tuple(
            TokenWeights(after.removeprefix(before.rstrip(UNFINISHED)), (*weights, *unread))
            for (before, after), weights in zip(
                pairwise(["", self.text(candidate)] if candidate.label else texts),
                candidate.token_posteriors[order].T.tolist(),
                strict=True,
            )
        )


def _gist(text: str) -> str:
    """An answer that differs only by capitals or a full stop is no alternative."""
    return text.casefold().rstrip(". ")


def _by_posterior(candidate: Candidate) -> list[int]:
    return list((-candidate.posterior).argsort(stable=True).tolist())

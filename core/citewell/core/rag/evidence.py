"""From candidates' tokens and tensors to what people read: text, weights and highlights."""

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import pairwise

from citewell.core.answers import Alternative, Answer, Citation, TokenWeights
from citewell.core.models.protocols import Generator, Tokens
from citewell.core.rag import quotes
from citewell.core.rag.candidates import Candidate

_ALTERNATIVES = 5
_UNFINISHED = "\N{REPLACEMENT CHARACTER}"  # How half of a character's bytes decode.


class Evidence:
    """Presents candidates against `passages`, which are in the order that they were read."""

    def __init__(self, generator: Generator, passages: Sequence[Citation]) -> None:
        self._generator, self._passages = generator, passages
        self._can_spell = cache(generator.can_spell)

    def answer(self, blank: Answer, candidates: Sequence[Candidate]) -> Answer:
        """`blank` filled in with the first candidate, and the rest as its alternatives."""
        best, *others = candidates
        text, order = self.text(best), _by_posterior(best)
        alternatives: dict[str, Alternative] = {}
        for other in others:
            source = self._passages[_by_posterior(other)[0]].passage
            said = Alternative(self.text(other), math.exp(other.log_probability), source.id)
            alternatives.setdefault(_gist(said.text), said)
        alternatives.pop(_gist(text), None)
        return replace(
            blank,
            text=text,
            log_probability=best.log_probability,
            citations=tuple(
                replace(
                    self._passages[i],
                    posterior=best.posterior[i].item(),
                    quote=self._locate(best.tokens, i),
                )
                for i in order
            ),
            alternatives=tuple(alternatives.values())[:_ALTERNATIVES],
            tokens=self._token_weights(best, order),
        )

    def text(self, candidate: Candidate) -> str:
        """In the characters of the passage that it leans on most, if it stands there."""
        top = _by_posterior(candidate)[0]
        if span := self._locate(candidate.tokens, top):
            return " ".join(self._passages[top].passage.text[span[0] : span[1]].split())
        return self._generator.text(candidate.tokens).strip()

    def _locate(self, tokens: Tokens, passage: int) -> tuple[int, int] | None:
        text = self._passages[passage].passage.text
        return quotes.locate(self._generator.text(tokens), text, self._can_spell)

    def _token_weights(self, candidate: Candidate, order: list[int]) -> tuple[TokenWeights, ...]:
        if candidate.token_posteriors is None:
            return ()
        # A token's text is what it adds to the ones before it: alone, it would lose its space.
        texts = [self._generator.text(candidate.tokens[:n]) for n in range(len(candidate.tokens))]
        return tuple(
            TokenWeights(after.removeprefix(before.rstrip(_UNFINISHED)), tuple(weights))
            for (before, after), weights in zip(
                pairwise(texts), candidate.token_posteriors[order].T.tolist(), strict=True
            )
        )


def _gist(text: str) -> str:
    """An answer that differs only by capitals or a full stop is no alternative."""
    return text.casefold().rstrip(". ")


def _by_posterior(candidate: Candidate) -> list[int]:
    return candidate.posterior.argsort(descending=True, stable=True).tolist()

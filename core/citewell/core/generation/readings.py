"""Readings that stand between a chat model and the search that decodes it."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np

from citewell.core.models.protocols import UNFINISHED, Decoder, Floats, Generator, Reading, Tokens
from citewell.core.progress import Progress

MARK = '"'
_CLOSED = re.compile(r'[^"]*(?:"[^"]*"[^"]*)*(?<![\s(])"[^"]*')  # It may hold whole quotations.


@dataclass(frozen=True)
class Overheard:
    """A reading whose decoders report the text that all their rows agree on."""

    reading: Reading
    generator: Generator
    on_text: Callable[[str], None]

    def decoder(self, passages: Sequence[int], progress: Progress) -> Decoder:
        return _OverheardDecoder(self, self.reading.decoder(passages, progress), len(passages))

    def score(self, answers: Sequence[Tokens], passage: int, progress: Progress) -> list[Floats]:
        return self.reading.score(answers, passage, progress)


@dataclass(frozen=True)
class Quoting:
    """A reading whose replies start after an opening quotation mark, and end with the closing one.

    Merely asked to quote, a small model talks about the document. Inside the marks, it copies.
    """

    reading: Reading
    generator: Generator

    def decoder(self, passages: Sequence[int], progress: Progress) -> Decoder:
        decoder, rows = self.reading.decoder(passages, progress), len(passages)
        for token in self.generator.tokens(MARK):
            decoder.extend(range(rows), [token] * rows)
        return _QuotingDecoder(self, decoder, rows)

    def score(self, answers: Sequence[Tokens], passage: int, progress: Progress) -> list[Floats]:
        opening = self.generator.tokens(MARK)
        scores = self.reading.score([(*opening, *each) for each in answers], passage, progress)
        return [
            np.append(own[len(opening) : -1], 0.0 if self.is_closed(answer[:-1]) else own[-1])
            for answer, own in zip(answers, scores, strict=True)
        ]

    def is_closed(self, tokens: Tokens) -> bool:
        return bool(_CLOSED.fullmatch(self.generator.text(tokens)))


class _Following:
    """A decoder that knows what each of its rows has written."""

    def __init__(self, decoder: Decoder, rows: int) -> None:
        self._decoder = decoder
        self._rows: list[Tokens] = [()] * rows

    def step(self) -> Floats:
        return self._decoder.step()

    def extend(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        self._rows = [(*self._rows[p], token) for p, token in zip(parents, tokens, strict=True)]
        self._decoder.extend(parents, tokens)


class _OverheardDecoder(_Following):
    def __init__(self, owner: Overheard, decoder: Decoder, rows: int) -> None:
        super().__init__(decoder, rows)
        self._owner, self._said = owner, ""

    def extend(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        super().extend(parents, tokens)
        agreed = tuple(commonprefix(self._rows))  # noqa: RUF071 - These are tokens, not paths.
        text = self._owner.generator.text(agreed).rstrip(UNFINISHED)
        if len(text) > len(self._said):
            self._owner.on_text(text[len(self._said) :])
            self._said = text


class _QuotingDecoder(_Following):
    def __init__(self, owner: Quoting, decoder: Decoder, rows: int) -> None:
        super().__init__(decoder, rows)
        self._owner = owner

    def step(self) -> Floats:
        log_probs, closed = super().step().copy(), list(map(self._owner.is_closed, self._rows))
        log_probs[closed] = -np.inf
        log_probs[closed, self._owner.generator.end_token] = 0.0
        return log_probs

"""A chat model that reads each source apart, and is decoded by the paper's variants.

Every prompt about a source starts with the same instructions and the source itself. So the source
is read once, however many things the model is then asked about it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from os.path import commonprefix

import numpy as np

from citewell.core.generation import writing
from citewell.core.generation.prompted import DECODERS
from citewell.core.models.protocols import (
    UNFINISHED,
    Decoder,
    Floats,
    Generator,
    Prompt,
    Reading,
    Tokens,
)
from citewell.core.progress import Progress
from citewell.core.rag.beam import Search
from citewell.core.rag.bound import Bound
from citewell.core.rag.candidates import Candidate
from citewell.core.rag.score_cache import ScoreCache
from citewell.core.records.questions import Decoding, Request

_YES_AND_NO = (("Yes", "yes"), ("No", "no"))


@dataclass(frozen=True)
class Written:
    """The answers that a decoding found, best first, and what it worked out on the way."""

    candidates: Sequence[Candidate]
    cache: ScoreCache
    search: Search

    def own_answer(self, source: int, progress: Progress) -> Tokens:
        """What one source alone leads to."""
        (beam,) = self.cache.searches([source], self.search, progress)
        return beam.finished[0].tokens

    def is_cut_off(self, tokens: Tokens) -> bool:
        return len(tokens) > self.search.max_tokens


@dataclass(frozen=True)
class Chat:
    generator: Generator
    progress: Progress

    def odds(self, source: str, message: str) -> float:
        """The log odds that it replies yes, and not no, to a message about a source."""
        yes, no = ([self.generator.tokens(word)[:1] for word in words] for words in _YES_AND_NO)
        scores = self._read([source], message).score([*yes, *no], 0, self.progress)
        for_yes, for_no = np.logaddexp.reduce(np.reshape(scores, (2, -1)), axis=1)
        return float(for_yes - for_no)

    def answers(self, source: str, question: str) -> float:
        """The log odds that a source holds a question's answer."""
        return self.odds(source, question + writing.briefs()["answer"]["answerable"])

    def confirms(self, source: str, question: str, answer: str) -> float:
        """The log odds that a source bears out an answer, and what its question assumes."""
        asking = writing.briefs()["answer"]["confirmed"].replace("{answer}", answer)
        return self.odds(source, question + asking)

    def verdict(self, question: str, reason: str) -> str:
        """The yes or no that a reason leads to. It sees nothing else, so the two must agree."""
        odds = self.odds(reason, question + writing.briefs()["answer"]["verdict"])
        return "yes" if odds > 0 else "no"

    def write(
        self,
        sources: Sequence[str],
        log_priors: Floats,
        message: str,
        never_opens: Sequence[str],
        request: Request,
        on_text: Callable[[str], None],
    ) -> Written:
        """Decode a reply. `on_text` hears it as it comes, unless several are being written."""
        generator, reading = self.generator, self._read(sources, message)
        if len(sources) == 1 or request.decoding is Decoding.TOKEN:
            reading = _Overheard(reading, generator, on_text)
        search = Search(
            beams=request.beams,
            max_tokens=writing.briefs()["answer"]["limit"],
            end_token=generator.end_token,
            refusals=tuple(map(generator.tokens, never_opens)),
        )
        cache, bound = ScoreCache(reading, log_priors), Bound(log_priors, reads_all=True)
        return Written(
            DECODERS[request.decoding](cache, bound, search, self.progress), cache, search
        )

    def _read(self, sources: Sequence[str], message: str) -> Reading:
        instructions = writing.briefs()["answer"]["instructions"].strip()
        return self.generator.read(Prompt("", message, instructions), sources, self.progress)


@dataclass(frozen=True)
class _Overheard:
    """A reading whose decoders report the text that all their rows agree on."""

    reading: Reading
    generator: Generator
    on_text: Callable[[str], None]

    def decoder(self, passages: Sequence[int], progress: Progress) -> Decoder:
        return _OverheardDecoder(self, self.reading.decoder(passages, progress), len(passages))

    def score(self, answers: Sequence[Tokens], passage: int, progress: Progress) -> list[Floats]:
        return self.reading.score(answers, passage, progress)


class _OverheardDecoder:
    def __init__(self, owner: _Overheard, decoder: Decoder, rows: int) -> None:
        self._owner, self._decoder = owner, decoder
        self._rows: list[Tokens] = [()] * rows
        self._said = ""

    def step(self) -> Floats:
        return self._decoder.step()

    def extend(self, parents: Sequence[int], tokens: Sequence[int]) -> None:
        self._rows = [(*self._rows[p], token) for p, token in zip(parents, tokens, strict=True)]
        agreed = tuple(commonprefix(self._rows))  # noqa: RUF071 - These are tokens, not paths.
        text = self._owner.generator.text(agreed).rstrip(UNFINISHED)
        if len(text) > len(self._said):
            self._owner.on_text(text[len(self._said) :])
            self._said = text
        self._decoder.extend(parents, tokens)

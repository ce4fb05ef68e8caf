"""A chat model that reads each source apart, and is decoded by the paper's variants.

Every prompt about a source starts with the same instructions and the source itself. So the source
is read once, however many things the model is then asked about it.
"""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from citewell.core.generation import writing
from citewell.core.generation.prompted import DECODERS
from citewell.core.generation.readings import MARK, Overheard, Quoting
from citewell.core.models.protocols import UNFINISHED, Floats, Generator, Prompt, Reading, Tokens
from citewell.core.progress import Progress
from citewell.core.rag.beam import Search
from citewell.core.rag.bound import Bound
from citewell.core.rag.candidates import Candidate
from citewell.core.rag.score_cache import ScoreCache
from citewell.core.records.questions import Decoding, Request

OnText = Callable[[str], None]


class Ruling(NamedTuple):
    """What a source says to a question of yes or no, as log odds."""

    settles: float  # That it says either.
    yes: float  # Against no.


@dataclass(frozen=True)
class Replies:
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
    request: Request
    progress: Progress

    def answers(self, source: str, question: str) -> float:
        """The log odds that a source holds a question's answer."""
        return self._odds(source, question + _asks()["answerable"])

    def ruling(self, source: str, question: str) -> Ruling:
        """Have the model choose among Yes, No and Unknown.

        `answers` won't do for such a question: the model denies that a source holds the answer
        whenever that answer is no.
        """
        message = question + _asks()["ruling"]
        yes, no, unknown = self.replies(source, message, ("Yes", "No", "Unknown"))
        return Ruling(float(np.logaddexp(yes, no)) - unknown, yes - no)

    def confirms(self, source: str, question: str, answer: str) -> float:
        """The log odds that a source bears out an answer, and what its question assumes."""
        return self._odds(source, question + _asks()["confirmed"].replace("{answer}", answer))

    def leaning(self, source: str, question: str, reason: str) -> float:
        """The log odds that a reason leads to yes. It is read within its source, and then alone."""
        within = self._odds(source, question + _asks()["given_reason"].replace("{reason}", reason))
        return within + self._odds(reason, question + _asks()["verdict"])

    def replies(self, source: str, message: str, words: Sequence[str]) -> list[float]:
        """The log probability that its reply opens with each word, with or without the capital."""
        starts = [self.generator.tokens(each)[:1] for w in words for each in (w, w.lower())]
        scores = self._read([source], message).score(starts, 0, self.progress)
        return list(np.logaddexp.reduce(np.reshape(scores, (len(words), -1)), axis=1).tolist())

    def write(
        self, sources: Sequence[str], log_priors: Floats, message: str, on_text: OnText
    ) -> Replies:
        """Decode a reply. `on_text` hears it as it comes, unless several are being written."""
        refusals = tuple(map(self.generator.tokens, _asks()["never_opens"]))
        search = Search(self.request.beams, _asks()["limit"], self.generator.end_token, refusals)
        return self._decoded(self._read(sources, message), log_priors, search, on_text)

    def quote(
        self, sources: Sequence[str], log_priors: Floats, question: str, on_text: OnText
    ) -> Replies:
        """Decode a quotation that answers. It is seldom exact, so it only points at sentences."""
        reading = Quoting(self._read(sources, question + _asks()["quote"]), self.generator)
        search = Search(self.request.beams, _asks()["quote_limit"], self.generator.end_token)
        return self._decoded(
            reading, log_priors, search, lambda text: on_text(text.replace(MARK, ""))
        )

    def words_that_answer(self, source: str, question: str) -> str:
        written = self.quote([source], np.zeros(1), question, lambda _: None)
        return self.generator.text(written.candidates[0].tokens)

    def pieces(self, tokens: Tokens) -> list[str]:
        """The text that each token adds, less the end token."""
        texts = [self.generator.text(tokens[:n]).rstrip(UNFINISHED) for n in range(len(tokens))]
        return [after[len(before) :] for before, after in pairwise(texts)]

    def _decoded(
        self, reading: Reading, log_priors: Floats, search: Search, on_text: OnText
    ) -> Replies:
        decoding = self.request.decoding
        if len(log_priors) == 1 or decoding is Decoding.TOKEN:
            reading = Overheard(reading, self.generator, on_text)
        cache, bound = ScoreCache(reading, log_priors), Bound(log_priors, reads_all=True)
        return Replies(DECODERS[decoding](cache, bound, search, self.progress), cache, search)

    def _odds(self, source: str, message: str) -> float:
        yes, no = self.replies(source, message, ("Yes", "No"))
        return yes - no

    def _read(self, sources: Sequence[str], message: str) -> Reading:
        instructions = _asks()["instructions"].strip()
        return self.generator.read(Prompt("", message, instructions), sources, self.progress)


def _asks() -> Any:
    return writing.briefs()["answer"]

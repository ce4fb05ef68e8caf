"""One question, with its passages read once and then decoded in as many ways as are wanted."""

import math
import time
from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from citewell.core.answers import Answer, CandidateRow, Citation, Comparison, Decoding, Request
from citewell.core.models.protocols import Generator
from citewell.core.progress import Progress
from citewell.core.rag import abstention, marginals, rag_sequence, rag_token
from citewell.core.rag.beam import Search
from citewell.core.rag.candidates import Candidate
from citewell.core.rag.evidence import Evidence
from citewell.core.rag.retrieval import Match
from citewell.core.records import heading_line

MAX_ANSWER_TOKENS = 64
_DECODERS = {
    Decoding.THOROUGH: rag_sequence.thorough,
    Decoding.FAST: rag_sequence.fast,
    Decoding.TOKEN: rag_token.decode,
}


def with_priors(matches: Sequence[Match]) -> tuple[Citation, ...]:
    priors = _log_priors([match.score for match in matches]).exp().tolist()
    return tuple(
        Citation(m.passage, m.score, p, m.inherited) for m, p in zip(matches, priors, strict=True)
    )


class Inquiry:
    def __init__(
        self, generator: Generator, question: str, passages: Sequence[Citation], progress: Progress
    ) -> None:
        self._generator, self._question, self._passages = generator, question, tuple(passages)
        self._evidence = Evidence(generator, passages)
        self._log_priors = _log_priors([citation.score for citation in passages])
        self._reading = generator.read(question, list(map(_as_read, passages)), progress)
        self._refusal = abstention.refusal_log_probability(
            generator, self._reading, self._log_priors, progress
        )

    def is_about(self, generator: Generator, question: str, passages: Sequence[Citation]) -> bool:
        return (generator, question, passages) == (self._generator, self._question, self._passages)

    def answer(self, blank: Answer, request: Request, progress: Progress) -> Answer:
        """`blank` names the decoding, and holds the time spent on reading."""
        return self._decode(blank, request, progress)[0]

    def compare(self, blank: Answer, request: Request, progress: Progress) -> Comparison:
        answers, rankings = zip(
            *(self._decode(replace(blank, decoding=d), request, progress) for d in Decoding),
            strict=True,
        )
        # Thorough comes first, and has the likelihoods that Fast leaves out.
        met: dict[tuple[int, ...], Candidate] = {}
        for candidate in (candidate for ranking in rankings for candidate in ranking):
            met.setdefault(candidate.tokens, candidate)
        by_decoding = [{c.tokens: math.exp(c.log_probability) for c in r} for r in rankings]
        rows = tuple(
            CandidateRow(
                self._evidence.text(candidate),
                tuple(candidate.log_likelihoods.exp().tolist()),
                tuple(probabilities.get(tokens) for probabilities in by_decoding),
            )
            for tokens, candidate in met.items()
        )
        return Comparison(answers, self._passages, rows, blank.generate_seconds)

    def _decode(
        self, blank: Answer, request: Request, progress: Progress
    ) -> tuple[Answer, list[Candidate]]:
        started, generator = time.perf_counter(), self._generator
        search = Search(request.beams, MAX_ANSWER_TOKENS, generator.end_token, generator.refusals)
        candidates = _DECODERS[blank.decoding](self._reading, self._log_priors, search, progress)
        answer = self._evidence.answer(blank, candidates)
        is_found = abstention.is_found(candidates[0], self._log_priors, self._refusal)
        if not (is_found and answer.text):
            answer = replace(answer, is_guess=True) if request.always_answer else blank
        seconds = blank.generate_seconds + time.perf_counter() - started
        return replace(answer, generate_seconds=seconds), candidates


def _as_read(citation: Citation) -> str:
    passage = citation.passage
    heading = heading_line(citation.inherited, (passage.heading,))
    return f"{heading}: {passage.text}" if heading else passage.text


def _log_priors(scores: Sequence[float]) -> Tensor:
    return marginals.log_prior(torch.tensor(scores, dtype=torch.float64)).float()

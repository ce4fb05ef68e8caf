"""The reader: a generator that is shown each passage apart, and decoded by the paper's variants."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from citewell.core.generation import prompts
from citewell.core.generation.attribution import Attribution
from citewell.core.generation.prompted import Prompted, own_answer
from citewell.core.models.protocols import Generator
from citewell.core.progress import Progress
from citewell.core.rag.candidates import Candidate
from citewell.core.records.answers import Citation
from citewell.core.records.plans import Plan
from citewell.core.records.questions import ReaderJob, Request
from citewell.core.retrieval import scoring

_REMEMBERED = 3  # An explanation, the short answer before it, and the passage of a quote.


@dataclass(frozen=True)
class Decoded:
    prompted: Prompted
    attribution: Attribution
    candidates: Sequence[Candidate]  # Best first.

    @property
    def probability(self) -> float:
        """The best one's RAG-Sequence marginal, whatever the decoding."""
        return self.prompted.marginal(np.exp(self.candidates[0].log_likelihoods))

    def odds(self, progress: Progress) -> float:
        """Of the best one, against saying that the passages hold no answer."""
        refusals = self.prompted.refusals(len(self.candidates[0].posterior), progress)
        refusal = self.prompted.marginal(refusals)
        return self.probability / refusal if refusal else math.inf


class Reader:
    """It remembers its last question, so that another decoding of it reads nothing again."""

    def __init__(self, generator: Generator, skips: bool) -> None:
        """`skips` lets it leave unread the passages that can't change the answer."""
        self.generator, self._skips = generator, skips
        self._latest: dict[tuple[object, ...], Prompted] = {}

    def put(
        self, kind: ReaderJob, question: str, passages: Sequence[Citation], progress: Progress
    ) -> Prompted:
        texts = prompts.shown(passages, self.generator.style, kind, question)
        scores = [each.score for each in passages]
        key = kind, question, *texts, *scores
        if key not in self._latest:
            same = [pair for pair in self._latest.items() if pair[0][1] == question]
            self._latest = dict(same[1 - _REMEMBERED :])
            priors = scoring.log_priors(scores, kind)
            self._latest[key] = Prompted(self.generator, kind, question, texts, priors, progress)
        return self._latest[key]

    def decode(
        self,
        kind: ReaderJob,
        question: str,
        passages: Sequence[Citation],
        request: Request,
        progress: Progress,
        may_pass: bool = False,
    ) -> Decoded:
        prompted = self.put(kind, question, passages, progress)
        reads_all = request.read_all or not (self._skips and self.generator.is_lazy)
        found = prompted.decode(request.decoding, request.beams, reads_all, may_pass, progress)
        return Decoded(prompted, Attribution(self.generator, passages, question), found)

    def from_memory(self, plan: Plan, progress: Progress) -> str:
        """The closed-book answer: what the model says with no passage."""
        purpose = prompts.without_passage(plan.job)
        return own_answer(self.generator, purpose, plan.text, "", progress)[0]

    def forget(self) -> None:
        self._latest = {}

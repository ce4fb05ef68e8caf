"""One prompt put to some passages, and the decodings that can be run on it."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor

from citewell.core.generation import prompts
from citewell.core.models.protocols import Generator
from citewell.core.progress import Progress
from citewell.core.rag import labels, marginals, rag_sequence, rag_token
from citewell.core.rag.bound import Bound
from citewell.core.rag.candidates import Candidate
from citewell.core.rag.score_cache import Ledger
from citewell.core.records.questions import Decoding

# A long answer's probability varies by orders of magnitude with its wording alone, and would
# outvote the retriever at a temperature of 1.
_TEMPERATURES = {"explain": 0.25}
_DECODERS = {
    Decoding.THOROUGH: rag_sequence.thorough,
    Decoding.FAST: rag_sequence.fast,
    Decoding.TOKEN: rag_token.decode,
}


def log_priors(scores: Sequence[float] | Tensor, purpose: prompts.Purpose) -> Tensor:
    tempered = torch.as_tensor(scores, dtype=torch.float64) / _TEMPERATURES.get(purpose, 1.0)
    return marginals.log_prior(tempered).float()


class Consultation:
    def __init__(
        self,
        generator: Generator,
        purpose: prompts.Purpose,
        text: str,
        passages: Sequence[str],
        scores: Sequence[float],
        progress: Progress,
    ) -> None:
        self.plan = prompts.plan(generator, purpose, text, passages)
        reading = generator.read(self.plan.prompt, passages, progress)
        self.ledger = Ledger(reading, log_priors(scores, purpose), self.plan.search.refusals)

    def decode(
        self, decoding: Decoding, beams: int, reads_all: bool, may_pass: bool, progress: Progress
    ) -> list[Candidate]:
        """Best first. `may_pass` allows the label that says that the passages don't tell."""
        bound = Bound(self.ledger.log_priors, reads_all)
        if not self.plan.labels:
            search = replace(self.plan.search, beams=beams)
            return _DECODERS[decoding](self.ledger, bound, search, progress)
        candidates = labels.decide(self.ledger, bound, self.plan.labels, may_pass, progress)
        if decoding is Decoding.TOKEN:
            return [replace(c, token_posteriors=c.posterior[:, None]) for c in candidates]
        return candidates

    def refusals(self, read: int, progress: Progress) -> Tensor:
        """Under each passage read, the probability of saying that it holds no answer."""
        if self.plan.labels:
            scores = labels.log_likelihoods(self.ledger, self.plan.labels, read, progress)
            return scores[list(self.plan.labels.spellings).index(labels.UNKNOWN)].exp()
        if not self.plan.search.refusals:
            return torch.zeros(read)
        return self.ledger.score(self.plan.search.refusals, read, progress).sum(-1).exp().sum(0)

    def marginal(self, probabilities: Tensor) -> float:
        """Of something with these probabilities under the passages read."""
        priors = self.ledger.log_priors[: len(probabilities)]
        return marginals.sequence_marginal(priors, probabilities.log()[:, None]).exp().item()


def entailment(
    generator: Generator, claim: str, passage: str, progress: Progress
) -> dict[str, float]:
    """What one passage alone says of a claim: each label's probability."""
    asked = Consultation(generator, "check", claim, [passage], [0.0], progress)
    found = asked.decode(Decoding.THOROUGH, 1, True, True, progress)
    return {str(candidate.label): candidate.probability for candidate in found}


def own_answer(
    generator: Generator, purpose: prompts.Purpose, text: str, passage: str, progress: Progress
) -> tuple[str, bool]:
    """What one passage alone leads to, and whether that is likelier than a refusal."""
    asked = Consultation(generator, purpose, text, [passage], [0.0], progress)
    best = asked.decode(Decoding.THOROUGH, 1, True, False, progress)[0]
    is_meant = best.probability >= asked.refusals(1, progress).item()
    return best.label or generator.text(best.tokens).strip(), is_meant

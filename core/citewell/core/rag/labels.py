"""Answers that are one of a few labels (section 3.4). With one token, both variants agree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor

from citewell.core.models.protocols import Tokens
from citewell.core.progress import Progress
from citewell.core.rag import marginals
from citewell.core.rag.bound import Bound
from citewell.core.rag.candidates import Candidate
from citewell.core.rag.score_cache import Ledger

UNKNOWN = "unknown"

# A small model says "no" to a passage on another subject, where it should say that it can't tell.
# So a passage has a say only as far as it holds the claim's words: half a say at a third of them.
_HALF_COVERAGE, _STEEPNESS = 0.33, 15.0


@dataclass(frozen=True)
class Labels:
    spellings: Mapping[str, tuple[Tokens, ...]]  # Each of one token.
    biases: Mapping[str, float]  # Added to a label's log probability.
    coverage: Sequence[float]  # Of the claim's words, by each passage.

    @property
    def tokens(self) -> list[Tokens]:
        return [spelling for each in self.spellings.values() for spelling in each]


def log_likelihoods(ledger: Ledger, labels: Labels, read: int, progress: Progress) -> Tensor:
    return normalised(labels, ledger.score(labels.tokens, read, progress)[..., 0])


def normalised(labels: Labels, scores: Tensor) -> Tensor:
    """log p(label|x,z), summing to 1 within each passage. [spellings, read] -> [labels, read]"""
    spellings, read = labels.spellings, scores.shape[1]
    by_label = torch.split(scores, [len(each) for each in spellings.values()])
    biases = torch.tensor([[labels.biases.get(label, 0.0)] for label in spellings])
    said = (torch.stack([rows.logsumexp(0) for rows in by_label]) + biases).softmax(0)
    say = (_STEEPNESS * (torch.tensor(labels.coverage[:read]) - _HALF_COVERAGE)).sigmoid()
    is_unknown = torch.tensor([[label == UNKNOWN] for label in spellings])
    return (say * said + (1 - say) * is_unknown).clamp_min(1e-30).log()


def decide(
    ledger: Ledger, bound: Bound, labels: Labels, may_pass: bool, progress: Progress
) -> list[Candidate]:
    """Each label with its marginal, best first. Unless it `may_pass`, UNKNOWN is left out."""
    read, needed = 0, bound.least
    while needed > read:
        read, log_priors = needed, ledger.log_priors[:needed]
        scores = log_likelihoods(ledger, labels, read, progress)[..., None]
        candidates = [
            Candidate(
                tokens=labels.spellings[label][0],
                log_probability=marginals.sequence_marginal(log_priors, row).item(),
                log_likelihoods=row[:, 0],
                posterior=marginals.sequence_posterior(log_priors, row),
                label=label,
            )
            for label, row in zip(labels.spellings, scores, strict=True)
            if may_pass or label != UNKNOWN
        ]
        best, second, *_ = candidates = sorted(candidates, key=lambda c: -c.log_probability)
        needed = bound.needed(read, best.probability, best.probability - second.probability)
    return candidates

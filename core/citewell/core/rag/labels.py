"""Answers that are one of a few labels (section 3.4). With one token, both variants agree."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from citewell.core.models.protocols import Floats, Tokens
from citewell.core.progress import Progress
from citewell.core.rag import marginals
from citewell.core.rag.arrays import Array, constant, exp, log, logsumexp
from citewell.core.rag.bound import Bound
from citewell.core.rag.candidates import Candidate
from citewell.core.rag.score_cache import ScoreCache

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


def log_likelihoods(cache: ScoreCache, labels: Labels, read: int, progress: Progress) -> Floats:
    return normalised(labels, cache.score(labels.tokens, read, progress)[..., 0])


def normalised(labels: Labels, scores: Array) -> Array:
    """log p(label|x,z), summing to 1 within each passage. [spellings, read] -> [labels, read]"""
    names = list(labels.spellings)
    owners = [name for name in names for _ in labels.spellings[name]]
    biases = [[labels.biases.get(n, 0.0) if n == o else -np.inf for o in owners] for n in names]
    by_label = logsumexp(constant(biases, scores)[..., None] + scores, 1)[:, 0]
    said = exp(by_label - logsumexp(by_label, 0))
    coverage = np.array(labels.coverage[: scores.shape[1]])
    say = constant(1 / (1 + np.exp(_STEEPNESS * (_HALF_COVERAGE - coverage))), scores)
    is_unknown = constant([[name == UNKNOWN] for name in names], scores)
    return log(say * said + (1 - say) * is_unknown + 1e-30)


def decide(
    cache: ScoreCache, bound: Bound, labels: Labels, may_pass: bool, progress: Progress
) -> list[Candidate]:
    """Each label with its marginal, best first. Unless it `may_pass`, UNKNOWN is left out."""
    read, needed = 0, bound.least
    while needed > read:
        read, log_priors = needed, cache.log_priors[:needed]
        scores = log_likelihoods(cache, labels, read, progress)[..., None]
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

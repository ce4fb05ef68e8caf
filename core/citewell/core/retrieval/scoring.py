"""From a passage's cosine and BM25 to its score, and from the top scores to p(z|x)."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace

import numpy as np

from citewell.core.models.protocols import Floats
from citewell.core.rag import marginals
from citewell.core.records.answers import Citation
from citewell.core.records.documents import Passage
from citewell.core.records.plans import Job

# Chosen on training questions; docs/benchmarks.md says how.
_KEYWORD_WEIGHT = 0.7
_KEYWORD_CEILING = 20.0  # BM25 grows with the question's length, and would drown the cosine.

_LISTING_PENALTY = 4.0  # A table of contents has the question's words, and never the answer.
# A long answer's probability varies by orders of magnitude with its wording alone, and would
# outvote the retriever at a temperature of 1.
_TEMPERATURES: dict[Job, float] = {"explain": 0.25}
RIVAL_RANKS = (5, 30)
# The reranker's logit for a passage that only shares a word, as "source code" and "dress code" do.
UNRELATED = -8.0


@dataclass(frozen=True)
class Match:
    passage: Passage
    score: float
    inherited: str = ""  # Names in the question that only its document's opening mentions.
    features: Mapping[str, float] = field(default_factory=dict)  # For confidence.


def fused(dense: float, keyword: float, listing: bool) -> float:
    """A sum, not a fusion of ranks: the gaps between scores carry over into the prior."""
    return dense + _KEYWORD_WEIGHT * keyword - _LISTING_PENALTY * listing


def reranked(match: Match, logit: float) -> Match:
    features = {**match.features, "relevance": logit}
    return replace(match, score=match.score + logit, features=features)


def bounded(scores: dict[int, float]) -> dict[int, float]:
    scale = _KEYWORD_CEILING / max([_KEYWORD_CEILING, *scores.values()])
    return {id_: scale * score for id_, score in scores.items()}


def leads(match: Match, ranked: Sequence[Match]) -> dict[str, float]:
    """A passage with the answer tends to stand out from the rest, whatever the subject."""
    others = [other for other in ranked[: max(RIVAL_RANKS) + 1] if other is not match]
    return {
        f"lead_over_{rank}": math.asinh(match.score - others[rank - 2].score)
        for rank in RIVAL_RANKS
    }


def temperature(job: Job) -> float:
    return _TEMPERATURES.get(job, 1.0)


def log_priors(scores: Sequence[float], job: Job) -> Floats:
    tempered: Floats = np.array(scores) / temperature(job)
    return marginals.log_prior(tempered)


def with_priors(matches: Sequence[Match], job: Job) -> tuple[Citation, ...]:
    priors = np.exp(log_priors([m.score for m in matches], job)).tolist() if matches else []
    return tuple(
        Citation(m.passage, m.score, prior, m.inherited, m.features)
        for m, prior in zip(matches, priors, strict=True)
    )

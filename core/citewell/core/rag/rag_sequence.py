"""RAG-Sequence (section 2.5): one passage is behind the whole answer.

The marginal doesn't factor by token, so no single beam search can maximise it. Each passage
gets a search of its own, and the answers they find are the candidates.
"""

import math
from collections.abc import Iterable, Sequence

import numpy as np

from citewell.core.models.protocols import Floats, Tokens
from citewell.core.progress import Progress
from citewell.core.rag import marginals
from citewell.core.rag.beam import Beam, Search
from citewell.core.rag.bound import Bound
from citewell.core.rag.candidates import Candidate
from citewell.core.rag.score_cache import ScoreCache


def thorough(
    cache: ScoreCache, bound: Bound, search: Search, progress: Progress
) -> list[Candidate]:
    """Score every candidate under every passage that is read. Best first."""
    read, needed = 0, bound.least
    while needed > read:
        read, log_priors = needed, cache.log_priors[:needed]
        beams = cache.searches(range(read), search, progress)
        answers = list(_found(beams))
        best, *others = ranked(answers, cache.score(answers, read, progress), log_priors)
        # An answer that a search didn't find is at most as likely as the best start it dropped.
        dropped = np.array([[beam.best_dropped] for beam in beams])
        unseen = math.exp(marginals.sequence_marginal(log_priors, dropped))
        rival = max([unseen, *(other.probability for other in others)])
        needed = bound.needed(read, best.probability, best.probability - rival)
    return [best, *others]


def fast(cache: ScoreCache, bound: Bound, search: Search, progress: Progress) -> list[Candidate]:
    """Count a candidate as 0 under each passage whose search didn't find it. Best first.

    The winner is then scored under every passage read, so that its posterior is the real one.
    """
    read, needed = 0, bound.least
    while needed > read:
        read, log_priors = needed, cache.log_priors[:needed]
        found = _found(cache.searches(range(read), search, progress))
        winner, *others = ranked(found, np.stack(list(found.values()))[..., None], log_priors)
        (best,) = ranked([winner.tokens], cache.score([winner.tokens], read, progress), log_priors)
        lead = winner.probability - (others[0].probability if others else 0.0)
        needed = bound.needed(read, best.probability, lead)
    return [best, *others]


def ranked(
    answers: Iterable[Tokens], token_log_probs: Floats, log_priors: Floats
) -> list[Candidate]:
    candidates = [
        Candidate(
            tokens=tokens,
            log_probability=marginals.sequence_marginal(log_priors, scores).item(),
            log_likelihoods=scores.sum(-1),
            posterior=marginals.sequence_posterior(log_priors, scores),
        )
        for tokens, scores in zip(answers, token_log_probs, strict=True)
    ]
    return sorted(candidates, key=lambda candidate: -candidate.log_probability)


def _found(beams: Sequence[Beam]) -> dict[Tokens, Floats]:
    """Each distinct answer, with log p(y|x,z) where z's search found it and -inf elsewhere."""
    found: dict[Tokens, Floats] = {}
    for passage, beam in enumerate(beams):
        for hypothesis in beam.finished:
            row = found.setdefault(hypothesis.tokens, np.full((len(beams),), -math.inf))
            row[passage] = hypothesis.log_probability
    return found

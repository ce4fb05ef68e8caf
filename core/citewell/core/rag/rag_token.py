"""RAG-Token (section 2.5): each token may come from a different passage.

The mixture over passages is an ordinary next-token distribution, so one beam search decodes it.
"""

import math

import numpy as np

from citewell.core.models.protocols import Floats, Tokens
from citewell.core.progress import Progress
from citewell.core.rag import marginals
from citewell.core.rag.beam import Beam, Search
from citewell.core.rag.bound import Bound
from citewell.core.rag.candidates import Candidate
from citewell.core.rag.score_cache import ScoreCache


def decode(cache: ScoreCache, bound: Bound, search: Search, progress: Progress) -> list[Candidate]:
    """The answers in the final beam. Best first."""
    read, needed = 0, bound.least
    while needed > read:
        read = needed
        candidates, needed = _search_mixture(cache, bound, read, search, progress)
    return candidates


def _search_mixture(
    cache: ScoreCache, bound: Bound, read: int, search: Search, progress: Progress
) -> tuple[list[Candidate], int]:
    """Mixes the first `read` passages. It gives up at a step that needs more, and says how many."""
    log_priors, unread = cache.log_priors[:read], bound.unread(read)
    beam, decoder = Beam(search), cache.reading.decoder(range(read), progress)
    under_each: dict[Tokens, Floats] = {}  # For a start, its last token's log p under each passage.
    while before := beam.alive:
        progress.report("Writing the answer")
        # A hypothesis has a run of decoder rows: [hypotheses, passages, vocabulary].
        log_probs = decoder.step().reshape(len(before), read, -1)
        parents = beam.advance(marginals.mix(log_priors, log_probs))
        rows = {hypothesis.tokens: row for row, hypothesis in enumerate(before)}
        kept = [h for h in (*beam.alive, *beam.finished) if h.tokens[:-1] in rows]
        for tokens in (hypothesis.tokens for hypothesis in kept):
            under_each[tokens] = log_probs[rows[tokens[:-1]], :, tokens[-1]].copy()
        likeliest = max((math.exp(hypothesis.steps[-1]) for hypothesis in kept), default=1.0)
        if (needed := bound.needed(read, likeliest, beam.lead(unread))) > read:
            return [], needed
        if parents:
            decoder.extend(
                [parent * read + passage for parent in parents for passage in range(read)],
                [hypothesis.tokens[-1] for hypothesis in beam.alive for _ in range(read)],
            )
    candidates = []
    for tokens in (hypothesis.tokens for hypothesis in beam.finished):
        scores = np.stack([under_each[tokens[: n + 1]] for n in range(len(tokens))], axis=1)
        for passage, row in enumerate(scores):
            cache.record(tokens, passage, row)
        candidates.append(_candidate(tokens, scores, log_priors))
    best, *others = beam.finished
    rival = max((other.ceiling(unread) for other in others), default=-math.inf)
    is_clear = best.log_probability > rival
    return candidates, bound.needed(read, math.exp(min(best.steps)), 1.0 if is_clear else 0.0)


def _candidate(tokens: Tokens, token_log_probs: Floats, log_priors: Floats) -> Candidate:
    before_end = token_log_probs[:, :-1]
    return Candidate(
        tokens=tokens,
        log_probability=marginals.token_marginal(log_priors, token_log_probs).item(),
        log_likelihoods=token_log_probs.sum(-1),
        posterior=marginals.token_posterior(log_priors, before_end),
        token_posteriors=marginals.posterior(log_priors, before_end),
    )

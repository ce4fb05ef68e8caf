"""RAG-Token (section 2.5): each token may come from a different passage.

The mixture over passages is an ordinary next-token distribution, so one beam search decodes it.
"""

from torch import Tensor

from citewell.core.models.protocols import Reading, Tokens
from citewell.core.progress import Progress
from citewell.core.rag import marginals
from citewell.core.rag.beam import Beam, Search
from citewell.core.rag.candidates import Candidate


def decode(
    reading: Reading, log_priors: Tensor, search: Search, progress: Progress
) -> list[Candidate]:
    """The answers in the final beam. Best first."""
    answers = _search_mixture(reading, log_priors, search, progress)
    scores = reading.score(answers, progress)
    return [
        _candidate(tokens, row[:, : len(tokens)], log_priors)
        for tokens, row in zip(answers, scores, strict=True)
    ]


def _search_mixture(
    reading: Reading, log_priors: Tensor, search: Search, progress: Progress
) -> list[Tokens]:
    k = len(log_priors)
    beam, decoder = Beam(search), reading.decoder()
    while beam.alive:
        progress.report("Writing the answer")
        # A hypothesis has k decoder rows in a run: [hypotheses, passages, vocabulary].
        log_probs = decoder.step().reshape(len(beam.alive), k, -1)
        if parents := beam.advance(marginals.mix(log_priors, log_probs)):
            decoder.extend(
                [parent * k + passage for parent in parents for passage in range(k)],
                [hypothesis.tokens[-1] for hypothesis in beam.alive for _ in range(k)],
            )
    return [hypothesis.tokens for hypothesis in beam.finished]


def _candidate(tokens: Tokens, token_log_probs: Tensor, log_priors: Tensor) -> Candidate:
    before_end = token_log_probs[:, :-1]
    return Candidate(
        tokens=tokens,
        log_probability=marginals.token_marginal(log_priors, token_log_probs).item(),
        log_likelihoods=token_log_probs.sum(-1),
        posterior=marginals.token_posterior(log_priors, before_end),
        token_posteriors=marginals.posterior(log_priors, before_end),
    )

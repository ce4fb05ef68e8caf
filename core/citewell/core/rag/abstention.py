"""Whether to answer at all. "Not found" beats a guess.

The prompt lets the generator call a question unanswerable. That never competes in the search,
but its probability is the model's own word on whether the evidence is there.
"""

import torch
from torch import Tensor

from citewell.core.models.protocols import Generator, Reading
from citewell.core.progress import Progress
from citewell.core.rag import marginals
from citewell.core.rag.candidates import Candidate

# The answer's probability is split among its possible wordings, and the refusal's is not.
_MIN_ODDS = 0.5


def refusal_log_probability(
    generator: Generator, reading: Reading, log_priors: Tensor, progress: Progress
) -> Tensor:
    """log p(refusal|x), in any spelling, marginalised over the passages like an answer."""
    if not generator.refusals:
        return torch.tensor(-torch.inf)
    scores = reading.score(generator.refusals, progress)
    return marginals.sequence_marginal(log_priors, scores).logsumexp(0)


def is_found(best: Candidate, log_priors: Tensor, refusal: Tensor) -> bool:
    """Judged by the RAG-Sequence marginal whatever the decoding, so that one threshold serves."""
    answer = marginals.sequence_marginal(log_priors, best.log_likelihoods[:, None])
    return (answer - refusal).exp().item() >= _MIN_ODDS

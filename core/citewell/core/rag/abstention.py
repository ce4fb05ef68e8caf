"""Whether to answer at all. "Not found" beats a guess.

The prompt lets the generator call a question unanswerable. That never competes as an answer,
but its probability under each passage is the model's own word on whether the evidence is there.
"""

import torch
from torch import Tensor

from citewell.core.models.protocols import Generator, Reading
from citewell.core.progress import Progress
from citewell.core.rag.candidates import Candidate

_MAX_DOUBT = 0.5


def refusal_probabilities(
    generator: Generator, reading: Reading, passages: int, progress: Progress
) -> Tensor:
    """p(refusal | x, z): [passages]"""
    if not generator.refusals:
        return torch.zeros(passages)
    return reading.score(generator.refusals, progress).sum(-1).exp().sum(0)


def is_found(best: Candidate, refusals: Tensor) -> bool:
    return (best.posterior @ refusals).item() < _MAX_DOUBT

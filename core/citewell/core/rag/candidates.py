"""What every decoding returns."""

import math
from dataclasses import dataclass

from citewell.core.models.protocols import Floats, Tokens


@dataclass(frozen=True)
class Candidate:
    """A possible answer y. Its tokens include the end token. Its passages are those read."""

    tokens: Tokens
    log_probability: float  # log p(y|x), as its decoding counts it
    log_likelihoods: Floats  # log p(y|x,z): [passages]; -inf where Fast never worked it out
    posterior: Floats  # [passages]
    token_posteriors: Floats | None = None  # RAG-Token: [passages, tokens before the end]
    label: str | None = None  # What it is called, if it is one of a fixed few.

    @property
    def probability(self) -> float:
        return math.exp(self.log_probability)

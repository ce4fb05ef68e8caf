"""The loss: -log p(y|x), by the marginals that decoding uses."""

from dataclasses import replace

import torch
from torch import Tensor

from citewell.core.rag import labels, marginals
from citewell.core.retrieval import scoring
from citewell.core.training.recipe import Variant
from citewell.core.training.selection import Case

_MARGINALS = {"sequence": marginals.sequence_marginal, "token": marginals.token_marginal}


def loss(case: Case, variant: Variant, scores: Tensor, said: Tensor) -> Tensor:
    """`scores` is [ranked passages]. `said` is log p of each wanted token: [read, tokens]."""
    priors = marginals.log_prior(scores.double() / scoring.temperature(case.kind)).float()
    if case.choices:
        choices = case.choices
        if not case.has_evidence:
            # Missing words already make for "unknown", and would leave the generator no gradient.
            choices = replace(choices, coverage=[1.0] * len(said))
        row = list(choices.spellings).index(str(case.label))
        said = labels.normalised(choices, said.T)[row][:, None]
    if case.has_stand_in:
        said = torch.cat([said, said[-1:].expand(len(priors) - len(said), -1)])
    return -_MARGINALS[variant](priors[: len(said)], said)


def length(case: Case) -> int:
    """The tokens that the loss is spread over."""
    return 1 if case.choices else len(case.wanted[0])

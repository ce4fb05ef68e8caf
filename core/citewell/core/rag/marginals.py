"""The paper's equations (section 2.1), one function each, in log space.

x is the question, z a passage and y an answer. `token_log_probs` is always
log p(y_i | x, z, y_<i), shaped [..., passages, tokens], with 0 past an answer's end.
Decoding and the weights that people see both come from these functions.
"""

from torch import Tensor


def log_prior(scores: Tensor) -> Tensor:
    """p(z|x): the softmax of the top k retrieval scores. [passages] -> [passages]"""
    return scores.log_softmax(-1)


def mix(log_priors: Tensor, log_likelihoods: Tensor) -> Tensor:
    """Σ_z p(z|x) p(·|x,z), over the second axis from the end. [..., passages, n] -> [..., n]"""
    return (log_priors[:, None] + log_likelihoods).logsumexp(-2)


def posterior(log_priors: Tensor, log_likelihoods: Tensor) -> Tensor:
    """p(z|x,·) ∝ p(z|x) p(·|x,z), by Bayes' rule. [..., passages, n] -> [..., passages, n]"""
    return (log_priors[:, None] + log_likelihoods).softmax(-2)


def sequence_marginal(log_priors: Tensor, token_log_probs: Tensor) -> Tensor:
    """RAG-Sequence: p(y|x) = Σ_z p(z|x) Π_i p(y_i|x,z,y_<i). -> [...]"""
    return mix(log_priors, token_log_probs.sum(-1, keepdim=True))[..., 0]


def sequence_posterior(log_priors: Tensor, token_log_probs: Tensor) -> Tensor:
    """p(z|x,y): the chance that z produced the whole answer. -> [..., passages]"""
    return posterior(log_priors, token_log_probs.sum(-1, keepdim=True))[..., 0]


def token_marginal(log_priors: Tensor, token_log_probs: Tensor) -> Tensor:
    """RAG-Token: p(y|x) = Π_i Σ_z p(z|x) p(y_i|x,z,y_<i). -> [...]

    Padding adds log Σ_z p(z|x), which is 0.
    """
    return mix(log_priors, token_log_probs).sum(-1)


def token_posterior(log_priors: Tensor, token_log_probs: Tensor) -> Tensor:
    """The share of these tokens that each passage is expected to have produced.

    Give it one answer's tokens without the end token. [passages, tokens] -> [passages]
    """
    return posterior(log_priors, token_log_probs).mean(-1)

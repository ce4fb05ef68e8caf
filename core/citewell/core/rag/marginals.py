"""The paper's equations (section 2.1), one function each, in log space.

x is the question, z a passage and y an answer. `token_log_probs` is always
log p(y_i | x, z, y_<i), shaped [..., passages, tokens], with 0 past an answer's end.
Decoding, training and the weights that people see all come from these functions.
"""

from citewell.core.rag.arrays import Array, exp, logsumexp


def log_prior(scores: Array) -> Array:
    """p(z|x): the softmax of the top k retrieval scores. [passages] -> [passages]"""
    return scores - logsumexp(scores, -1)


def mix(log_priors: Array, log_likelihoods: Array) -> Array:
    """Σ_z p(z|x) p(·|x,z), over the second axis from the end. [..., passages, n] -> [..., n]"""
    return logsumexp(log_priors[:, None] + log_likelihoods, -2)[..., 0, :]


def posterior(log_priors: Array, log_likelihoods: Array) -> Array:
    """p(z|x,·) ∝ p(z|x) p(·|x,z), by Bayes' rule. [..., passages, n] -> [..., passages, n]"""
    joint = log_priors[:, None] + log_likelihoods
    return exp(joint - logsumexp(joint, -2))


def sequence_marginal(log_priors: Array, token_log_probs: Array) -> Array:
    """RAG-Sequence: p(y|x) = Σ_z p(z|x) Π_i p(y_i|x,z,y_<i). -> [...]"""
    return mix(log_priors, token_log_probs.sum(-1)[..., None])[..., 0]


def sequence_posterior(log_priors: Array, token_log_probs: Array) -> Array:
    """p(z|x,y): the chance that z produced the whole answer. -> [..., passages]"""
    return posterior(log_priors, token_log_probs.sum(-1)[..., None])[..., 0]


def token_marginal(log_priors: Array, token_log_probs: Array) -> Array:
    """RAG-Token: p(y|x) = Π_i Σ_z p(z|x) p(y_i|x,z,y_<i). -> [...]

    Padding adds log Σ_z p(z|x), which is 0.
    """
    total: Array = mix(log_priors, token_log_probs).sum(-1)
    return total


def token_posterior(log_priors: Array, token_log_probs: Array) -> Array:
    """The share of these tokens that each passage is expected to have produced.

    Give it one answer's tokens without the end token. [passages, tokens] -> [passages]
    """
    shares: Array = posterior(log_priors, token_log_probs).mean(-1)
    return shares

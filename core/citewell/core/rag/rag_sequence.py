"""RAG-Sequence (section 2.5): one passage is behind the whole answer.

The marginal doesn't factor by token, so no single beam search can maximise it. Each passage
gets a search of its own, and the answers they find are the candidates.
"""

from collections.abc import Iterable

import torch
from torch import Tensor

from citewell.core.models.protocols import Reading, Tokens
from citewell.core.progress import Progress
from citewell.core.rag import marginals
from citewell.core.rag.beam import Beam, Search
from citewell.core.rag.candidates import Candidate


def thorough(
    reading: Reading, log_priors: Tensor, search: Search, progress: Progress
) -> list[Candidate]:
    """Score every candidate under every passage. Best first."""
    answers = list(_search_each_passage(reading, len(log_priors), search, progress))
    return _ranked(answers, reading.score(answers, progress), log_priors)


def fast(
    reading: Reading, log_priors: Tensor, search: Search, progress: Progress
) -> list[Candidate]:
    """Count a candidate as 0 under each passage whose search didn't find it. Best first.

    The winner is then scored under every passage, so that its posterior is the real one.
    """
    found = _search_each_passage(reading, len(log_priors), search, progress)
    winner, *others = _ranked(found, torch.stack(list(found.values()))[..., None], log_priors)
    rescored = _ranked([winner.tokens], reading.score([winner.tokens], progress), log_priors)
    return rescored + others


def _search_each_passage(
    reading: Reading, passages: int, search: Search, progress: Progress
) -> dict[Tokens, Tensor]:
    """Each distinct answer, with log p(y|x,z) where z's search found it and -inf elsewhere."""
    beams = [Beam(search) for _ in range(passages)]
    decoder = reading.decoder()
    while active := [beam for beam in beams if beam.alive]:
        progress.report("Writing the answer")
        parents: list[int] = []
        first_row = 0
        shares = torch.split(decoder.step(), [len(beam.alive) for beam in active])
        for beam, log_probs in zip(active, shares, strict=True):
            parents += [first_row + parent for parent in beam.advance(log_probs)]
            first_row += len(log_probs)
        if parents:
            decoder.extend(parents, [h.tokens[-1] for beam in active for h in beam.alive])
    found: dict[Tokens, Tensor] = {}
    for passage, beam in enumerate(beams):
        for hypothesis in beam.finished:
            row = found.setdefault(hypothesis.tokens, torch.full((passages,), -torch.inf))
            row[passage] = hypothesis.log_probability
    return found


def _ranked(
    answers: Iterable[Tokens], token_log_probs: Tensor, log_priors: Tensor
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

"""Which sources the chat model answers from, and the prior of each."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from citewell.core.answerers.context import Context
from citewell.core.generation.source_text import text_of
from citewell.core.models.protocols import Floats
from citewell.core.rag import marginals
from citewell.core.records.sources import Source
from citewell.core.retrieval import gathering
from citewell.core.trust.confidence import chance_from

# docs/benchmarks.md says how these were chosen.
_TEMPERATURE = 2.5  # Of the retrieval scores. At 1, hardly any second source would count.
_UNREAD_SHARE = 0.15  # Reading stops when the unread sources' priors are this small a part.
_LEAST_CHANCE = 0.02  # That a source answers. The model is often surer than it should be.
_MIN_PRIOR = 0.01  # A source with less is left out of the decoding.


@dataclass(frozen=True)
class Weighed:
    sources: Sequence[Source]  # Those to decode over.
    odds: Sequence[float]  # For each, the log odds that it answers.
    log_priors: Floats
    unread: Sequence[Source]

    @property
    def texts(self) -> list[str]:
        return list(map(text_of, self.sources))


def weighed(context: Context, answers: Callable[[str], float]) -> Weighed | None:
    """A source's prior is its retrieval score, raised by the log odds that its text `answers`."""
    sources = gathering.sources(context.search, context.plan, gathering.LOCAL)
    if not sources:
        return None
    reads_all = context.request.read_all
    scores = np.array([each.score for each in sources]) / _TEMPERATURE
    odds = _read_until_settled(sources, np.exp(marginals.log_prior(scores)), answers, reads_all)
    scores = scores[: len(odds)] + odds
    counts = np.exp(marginals.log_prior(scores)) >= (0 if reads_all else _MIN_PRIOR)
    chosen = [sources[n] for n in np.flatnonzero(counts)]
    return Weighed(
        chosen,
        np.array(odds)[counts].tolist(),
        marginals.log_prior(scores[counts]),
        [each for each in sources if each not in chosen],
    )


def _read_until_settled(
    sources: Sequence[Source], priors: Floats, answers: Callable[[str], float], reads_all: bool
) -> list[float]:
    """For each source in turn, the log odds that it answers, until the rest can't matter.

    A source's weight is its prior times its chance of answering, and an unread one's chance is at
    most 1.
    """
    odds, weight = list[float](), 0.0
    for number, source in enumerate(sources):
        if priors[number:].sum() < _UNREAD_SHARE * weight and not reads_all:
            break
        odds.append(answers(text_of(source)))
        weight += priors[number] * max(chance_from(odds[-1]), _LEAST_CHANCE)
    return odds

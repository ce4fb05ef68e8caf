"""The last stage: from an answerer's draft to what may be said of it, or "not found"."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from citewell.core.generation.reader import Decoded, Reader
from citewell.core.progress import Progress
from citewell.core.records.answers import Reply, Statement
from citewell.core.records.events import Listener, MoreText
from citewell.core.records.questions import Request
from citewell.core.trust import confidence, disagreement, support
from citewell.core.trust.confidence import Fit

# With no calibration, an answer needs these odds against a refusal. They are below 1 because an
# answer's probability is split among its wordings, and the refusal's is not.
_MIN_ODDS = {"lenient": 0.1, "balanced": 0.5, "strict": 2.0}


@dataclass(frozen=True)
class Draft:
    """An answerer's best guess, with whatever bears on trusting it."""

    reply: Reply
    decoded: Decoded
    odds: float = math.inf  # Against "not found". They decide if no fit does.
    features: Mapping[str, float] = field(default_factory=dict)
    quiz: tuple[Statement, ...] = ()
    is_unquoted: bool = False
    is_prose: bool = False  # Each sentence needs a passage that supports it.
    has_rivals: bool = False  # Another passage's own answer would be a disagreement.


@dataclass(frozen=True)
class Verdict:
    is_shown: bool = False
    is_guess: bool = False
    confidence: float | None = None
    rivals: tuple[Statement, ...] = ()
    sentences: tuple[Statement, ...] = ()


def verify(
    draft: Draft,
    request: Request,
    reader: Reader,
    fits: Sequence[Fit],
    progress: Progress,
    listener: Listener,
    is_doubted: bool,
) -> Verdict:
    """`is_doubted` makes it a guess, whatever the draft says."""
    chance, is_found = None, draft.odds >= _MIN_ODDS[request.strictness]
    if fit := confidence.best_fit(fits, draft.features):
        chance = fit.confidence(draft.features)
        is_found = chance >= fit.thresholds[request.strictness]
    reply, is_found = draft.reply, is_found and not is_doubted
    if not reply.text or not (is_found or request.always_answer):
        return Verdict(confidence=chance)
    sentences: list[Statement] = []
    if draft.is_prose:
        for sentence in support.link(reader.generator, reply.text, reply.citations, progress):
            listener(MoreText(" " * bool(sentences) + sentence.text))
            sentences.append(sentence)
    rivals = disagreement.rivals(draft.decoded, progress) if draft.has_rivals else ()
    return Verdict(True, not is_found, chance, rivals, tuple(sentences))

"""The last stage: from an answerer's draft to what may be said of it, or "not found"."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from citewell.core.generation.reader import Decoded, Reader
from citewell.core.progress import Progress
from citewell.core.records.answers import Form, Reply, Statement, Step
from citewell.core.records.calculations import Calculation
from citewell.core.records.events import Listener, MoreText
from citewell.core.records.questions import Question, Strictness
from citewell.core.retrieval.spans import Span
from citewell.core.trust import confidence, disagreement, particulars, roles, support
from citewell.core.trust.confidence import Fit

# With no calibration, an answer needs these odds against a refusal. They are below 1 because an
# answer's probability is split among its wordings, and the refusal's is not.
_MIN_ODDS = {"lenient": 0.1, "balanced": 0.5, "strict": 2.0}
_EXACT_FITS = ("fact", "unread")


@dataclass(frozen=True)
class Draft:
    """An answerer's best guess, with whatever bears on trusting it."""

    reply: Reply
    fit: str = ""  # The name of its calibration, if it has one.
    form: Form = "short"
    decoded: Decoded | None = None
    odds: float = math.inf  # Against "not found". They decide if no fit does.
    features: Mapping[str, float] = field(default_factory=dict)
    quote: Sequence[Span] = ()  # What a quoted reply is made of.
    quiz: tuple[Statement, ...] = ()
    is_unquoted: bool = False
    is_extract: bool = False
    has_rivals: bool = False  # A passage that says otherwise would be a disagreement.
    is_final: bool = False  # No later answerer may take its place, even if it isn't trusted.
    steps: tuple[Step, ...] = ()
    calculation: Calculation | None = None
    writer: str | None = None
    notices: tuple[str, ...] = ()  # They are shown even if the draft isn't.


@dataclass(frozen=True)
class Trust:
    is_enough: bool
    confidence: float | None = None


@dataclass(frozen=True)
class Checks:
    """What is worked out only for a draft that will be shown."""

    rivals: tuple[Statement, ...] = ()
    sentences: tuple[Statement, ...] = ()  # Of written prose, each with its support.


def misses_a_particular(draft: Draft, question: Question) -> bool:
    is_exact = draft.fit in _EXACT_FITS
    return bool(draft.fit) and particulars.are_missing(
        question.text, draft.reply.citations, is_exact
    )


def trust(
    draft: Draft,
    question: Question,
    reader: Reader,
    fits: Sequence[Fit],
    strictness: Strictness,
    progress: Progress,
) -> Trust:
    if not draft.reply.text or misses_a_particular(draft, question):
        return Trust(False)
    found = Trust(draft.odds >= _MIN_ODDS[strictness])
    if fit := confidence.best_fit(fits, draft.fit, draft.features):
        chance = fit.confidence(draft.features)
        found = Trust(chance >= fit.thresholds[strictness], chance)
    is_fact = found.is_enough and draft.fit == "fact"
    if is_fact and roles.is_miscast(question.text, draft.reply, reader.generator, progress):
        return Trust(False)
    return found


def check(
    draft: Draft, question: Question, reader: Reader, progress: Progress, listener: Listener
) -> Checks:
    reply, sentences = draft.reply, list[Statement]()
    if draft.form == "written" and not draft.writer:  # A writer's was checked as it came.
        for sentence in support.link(reader.generator, reply, progress):
            listener(MoreText(" " * bool(sentences) + sentence.text))
            sentences.append(sentence)
    asked = question.text, reply, draft.decoded, progress
    return Checks(disagreement.rivals(*asked) if draft.has_rivals else (), tuple(sentences))

"""The last stage: from an answerer's draft to what may be said of it, or "not found"."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace

from citewell.core.generation.reader import Decoded, Reader
from citewell.core.language import words
from citewell.core.progress import Progress
from citewell.core.records.answers import Reply
from citewell.core.records.bodies import Body, Calculated, Short, Written
from citewell.core.records.events import Listener, MoreText
from citewell.core.records.plans import Plan
from citewell.core.records.questions import Strictness
from citewell.core.records.sources import Source
from citewell.core.records.statements import Statement
from citewell.core.retrieval.spans import Span
from citewell.core.trust import (
    confidence,
    disagreement,
    particulars,
    prose,
    roles,
    support,
    written_features,
)
from citewell.core.trust.checker import Checker
from citewell.core.trust.confidence import Fit
from citewell.core.trust.prose import Prose

# With no calibration, an answer needs these odds against a refusal. They are below 1 because an
# answer's probability is split among its wordings, and the refusal's is not.
_MIN_ODDS = {"lenient": 0.1, "balanced": 0.5, "strict": 2.0}
_EXACT_FITS = ("fact", "unread")
_QUOTED = "The writer's own wording failed the check, so the source's words stand in its place."
CUT_OFF = "The writer stopped at its limit, so this may be incomplete."


@dataclass(frozen=True)
class Draft:
    """An answerer's best guess, with whatever bears on trusting it."""

    reply: Reply
    fit: str = ""  # The name of its calibration, if it has one.
    body: Body = field(default_factory=Short)
    decoded: Decoded | None = None
    odds: float = math.inf  # Against "not found". They decide if no fit does.
    features: Mapping[str, float] = field(default_factory=dict)
    quote: Sequence[Span] = ()  # What a quoted reply is made of.
    has_rivals: bool = False  # A passage that says otherwise would be a disagreement.
    is_final: bool = False  # No later answerer may take its place, even if it isn't trusted.
    prose: Prose | None = None  # What a writer proposes. Once it is checked, it becomes the reply.
    others: tuple[tuple[str, Source], ...] = ()  # What other sources led the writer to say.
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


def with_checked_prose(draft: Draft, plan: Plan, checker: Checker, reader: Reader) -> Draft:
    """The draft, with as much of its prose as the sources bear out for its reply."""
    if draft.prose is None:
        return draft
    found = prose.checked(draft.prose, checker)
    if not found.reply.text:
        return replace(draft, reply=found.reply, notices=())
    more = written_features.of_check(found)
    if draft.prose.confirms:
        more["confirmed"] = draft.prose.confirms(found.reply.written or "")
    if draft.prose.verdict:
        more |= written_features.of_reader(plan.text, found.reply, reader, checker.progress)
    elif draft.prose.is_an_answer:
        more |= written_features.of_premise(plan.text, found.reply, checker)
    notices = (*draft.notices, *[_QUOTED] * found.is_quoted, *_left_out(found.dropped))
    return replace(draft, reply=found.reply, features={**draft.features, **more}, notices=notices)


def _left_out(count: int) -> list[str]:
    if count > 1:
        return [f"{count} sentences failed the check, and were left out."]
    return ["One sentence failed the check, and was left out."] if count else []


def misses_a_particular(draft: Draft, plan: Plan) -> bool:
    is_exact = draft.fit in _EXACT_FITS or (draft.fit == "written" and plan.job == "fact")
    is_read = draft.fit and not isinstance(draft.body, Calculated)  # That cites few of its rows.
    return bool(is_read) and particulars.are_missing(
        plan.text, draft.reply.citations, is_exact, plan.absent
    )


def trust(
    draft: Draft,
    plan: Plan,
    reader: Reader,
    fits: Sequence[Fit],
    strictness: Strictness,
    progress: Progress,
) -> Trust:
    if not draft.reply.text or misses_a_particular(draft, plan):
        return Trust(False)
    found = Trust(draft.odds >= _MIN_ODDS[strictness])
    if fit := confidence.best_fit(fits, draft.fit, draft.features):
        chance = fit.confidence(draft.features)
        found = Trust(chance >= fit.thresholds[strictness], chance)
    is_fact = found.is_enough and draft.fit == "fact"
    if is_fact and roles.name_has_another_role(plan.text, draft.reply, reader.generator, progress):
        return Trust(False)
    return found


def check(draft: Draft, plan: Plan, checker: Checker, reader: Reader, listener: Listener) -> Checks:
    reply, sentences = draft.reply, list[Statement]()
    # An explanation keeps what fails, marked.
    if isinstance(draft.body, Written) and not draft.prose:
        for sentence in support.link(checker, reader.generator, reply):
            listener(MoreText(" " * bool(sentences) + sentence.text))
            sentences.append(sentence)
    elif draft.prose:
        listener(MoreText(reply.written or ""))
    rivals = tuple(_differing(draft, checker))
    if draft.has_rivals and not rivals:
        rivals = disagreement.rivals(plan.text, reply, draft.decoded, checker.progress)
    return Checks(rivals, tuple(sentences))


def _differing(draft: Draft, checker: Checker) -> Iterator[Statement]:
    """The other sources' own answers that pass the check, and say something else."""
    for text, source in draft.others:
        ours, found = draft.reply.sentences[0].text, checker.support(text, source.citations)
        figures = words.particulars(ours), words.particulars(text)
        clashes = figures[0] - figures[1] and figures[1] - figures[0]
        if found.text and (clashes or checker.contradicts(ours, found.text)):
            behind = source.citations[found.shares.index(max(found.shares))]
            yield Statement(found.text, behind.passage.id)

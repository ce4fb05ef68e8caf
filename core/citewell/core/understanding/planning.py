"""From what was typed, and the turns before it, to a plan."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from typing import Protocol

from citewell.core.language import acronyms, language_detection, scoping, spelling
from citewell.core.records.plans import Errand, Job, Plan
from citewell.core.records.questions import TASKS, Request, Turn
from citewell.core.understanding import errands, jobs

Restater = Callable[[str, Sequence[Turn]], str | None]
"""Puts a follow-up into words that stand alone, or gives None if it can't."""


class Lexicon(spelling.Vocabulary, Protocol):
    def defining(self, acronyms: Iterable[str]) -> list[str]:
        """Passages that may say what one of these stands for."""


def understand(request: Request, lexicon: Lexicon, restate: Restater) -> Plan:
    """Plan a question: restate a follow-up, mend its spelling, and find its job and scope.

    Spelling is mended only for the task "auto".
    """
    text = asked = request.checked_question()
    is_auto = request.task == "auto"
    history = request.history if TASKS[request.task].is_question else ()
    if history and is_auto and jobs.job_of(asked) == "more":
        return _more(asked, history)
    earlier = history[-1] if history else None
    if earlier and not request.as_typed and (whole := restate(asked, history)):
        text, earlier = whole, None
    if is_auto and not request.as_typed:
        text = spelling.mended(text, lexicon)
    defined = acronyms.defined(lexicon.defining(acronyms.clues(text))) if is_auto else {}
    is_english = not language_detection.is_foreign(text)
    job = _job(text, request, is_english)
    return Plan(
        asked=asked,
        text=text,
        job=job,
        subjects=jobs.subjects_of(text, job),
        may_take_two_steps=jobs.may_take_two_steps(text),
        acronyms=tuple(pair for pair in defined.items() if acronyms.other_form(text, *pair)),
        earlier=earlier,
        needs_earlier=bool(earlier) and jobs.leans_on_earlier(text),
        is_english=is_english,
        absent=spelling.absent(text, lexicon) if is_english else (),
        scope=scoping.scope_of(text),
    )


def as_typed(request: Request) -> Plan:
    """Plan a question as it stands, with no model and no look at the documents."""
    asked, earlier = request.checked_question(), next(iter(request.history[-1:]), None)
    return Plan(
        asked=asked,
        text=asked,
        job="fact",
        earlier=earlier,
        needs_earlier=bool(earlier) and jobs.leans_on_earlier(asked),
        is_english=not language_detection.is_foreign(asked),
        scope=scoping.scope_of(asked),
    )


def with_errand(plan: Plan, request: Request) -> Plan:
    """Add the job over the collection that a question may be, and the documents that it names."""
    if request.task != "auto" or not plan.is_english or plan.job == "more":
        return plan
    errand, documents = errands.errand_of(plan.text)
    if plan.scope.address and not errand:
        errand = Errand("at_address", is_understood=False)
    return replace(plan, errand=errand, scope=replace(plan.scope, documents=documents))


def must_be_restated(plan: Plan) -> bool:
    """Whether its errand can't be told until the turn before has been worked into it."""
    reads_the_thread = plan.errand and plan.errand.job in ("look_up", "draft", "redraft")
    return plan.needs_earlier and not reads_the_thread


def _job(text: str, request: Request, is_english: bool) -> Job:
    """Choose the job. The classifier reads only English, and "more" needs an earlier turn."""
    if request.task == "auto" and not is_english:
        return "fact"
    job = jobs.job_of(text, request.task)
    return "topic" if job == "more" else job


def _more(asked: str, history: Sequence[Turn]) -> Plan:
    """Plan "tell me more" as the last real question again, noting what has been said already."""
    real = [turn for turn in history if jobs.job_of(turn.question) != "more"]
    text = real[-1].question if real else asked
    earlier = next((turn for turn in reversed(real) if turn.question != text), None)
    return Plan(
        asked=asked,
        text=text,
        job="more",
        earlier=earlier,
        needs_earlier=bool(earlier) and jobs.leans_on_earlier(text),
        already_said="\n".join(turn.answer or "" for turn in history),
        scope=scoping.scope_of(text),
    )

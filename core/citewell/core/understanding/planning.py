"""From what was typed, and the turns before it, to a plan."""

from collections.abc import Callable, Iterable, Sequence
from typing import Protocol

from citewell.core.language import acronyms, scoping, spelling, tongues
from citewell.core.records.plans import Job, Plan
from citewell.core.records.questions import TASKS, Request, Turn
from citewell.core.understanding import jobs

Restater = Callable[[str, Sequence[Turn]], str | None]
"""Puts a follow-up into words that stand alone, or gives None if it can't."""


class Lexicon(spelling.Vocabulary, Protocol):
    def defining(self, acronyms: Iterable[str]) -> list[str]:
        """Passages that may say what one of these stands for."""


def understand(request: Request, lexicon: Lexicon, restate: Restater) -> Plan:
    """Only for the task "auto" is the person's spelling mended."""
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
    is_english = not tongues.is_foreign(text)
    job = _job(text, request, is_english)
    return Plan(
        asked=asked,
        text=text,
        job=job,
        subjects=jobs.subjects_of(text, job),
        acronyms=tuple(pair for pair in defined.items() if acronyms.other_form(text, *pair)),
        earlier=earlier,
        needs_earlier=bool(earlier) and jobs.leans_on_earlier(text),
        is_english=is_english,
        scope=scoping.scope_of(text),
    )


def _job(text: str, request: Request, is_english: bool) -> Job:
    """The classifier knows only English, and "more" means nothing at the start of a thread."""
    if request.task == "auto" and not is_english:
        return "fact"
    job = jobs.job_of(text, request.task)
    return "topic" if job == "more" else job


def _more(asked: str, history: Sequence[Turn]) -> Plan:
    """The last real question again, without what has been said since."""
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

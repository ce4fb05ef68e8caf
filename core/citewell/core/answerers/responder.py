"""The last two stages: each answerer on the question's route drafts, until a draft is trusted."""

import time
from collections.abc import Iterator
from dataclasses import dataclass, replace

from citewell.core.answerers import closest, routes
from citewell.core.answerers.context import Context
from citewell.core.records.answers import Answer, Reply, Retrieved
from citewell.core.records.events import EarlyAnswer, ignore
from citewell.core.records.plans import Plan
from citewell.core.records.questions import Decoding, Request, Task
from citewell.core.trust import verification
from citewell.core.trust.verification import Checks, Draft, Trust
from citewell.core.understanding import jobs


@dataclass(frozen=True)
class _Tried:
    draft: Draft | None
    trust: Trust


_NOTHING = _Tried(None, Trust(False))


def respond(
    context: Context, retrieved: Retrieved, spent: float = 0.0
) -> tuple[Answer, Draft | None]:
    """The answer, with the best draft whether or not that is shown."""
    started, request, plan = time.perf_counter() - spent, context.request, context.plan
    may_be_shown = _show_first(context, retrieved)
    best = _best(context) if may_be_shown or request.always_answer else _NOTHING
    trust = best.trust if may_be_shown else Trust(False)
    draft, checks = best.draft, None
    if draft and draft.reply.text and (trust.is_enough or request.always_answer):
        checks = verification.check(
            draft, plan, context.checker(), context.reader, context.listener
        )
    shown = draft if draft and checks else closest.draft(context, draft)
    memory = context.reader.from_memory(plan, context.progress) if request.from_memory else None
    seconds = time.perf_counter() - started
    answer = _assembled(request, plan, retrieved, shown, trust, checks or Checks(), seconds, memory)
    return answer, draft


def drafts(context: Context) -> Iterator[Draft]:
    """Each is made, and its prose checked, only when it is asked for."""
    made = filter(None, (answerer(context) for answerer in routes.answerers(context)))
    plan, checker, reader = context.plan, context.checker(), context.reader
    return (verification.with_checked_prose(each, plan, checker, reader) for each in made)


def unanswered(request: Request, plan: Plan, retrieved: Retrieved) -> Answer:
    nothing = Draft(Reply("", retrieved.citations))
    return _assembled(request, plan, retrieved, nothing, Trust(False), Checks(), 0.0, None)


def _best(context: Context) -> _Tried:
    """The first draft that is trusted, or else the first."""
    tried: list[_Tried] = []
    for draft in drafts(context):
        tried.append(_Tried(draft, context.trust(draft)))
        if tried[-1].trust.is_enough or draft.is_final:
            return tried[-1]
    return next(iter(tried), _NOTHING)


def _show_first(context: Context, retrieved: Retrieved) -> bool:
    """Show a quick answer before a slow one. Returns whether the slow one may be shown.

    Asked to explain, a small model always finds something to say, so there the quick answer also
    decides "not found".
    """
    request, plan = context.request, context.plan
    if plan.job == "explain":
        short = Request(question=plan.text, decoding=Decoding.FAST, strictness=request.strictness)
        plan = replace(plan, job=jobs.reading_for(plan.text, short.task))
    elif context.writer and routes.ROUTES[plan.job].careful and context.listener is not ignore:
        short = replace(request, effort="quick", always_answer=False, from_memory=False)
    else:
        return True
    quickly = replace(context, request=short, plan=plan, writer=None, listener=ignore)
    if (early := respond(quickly, retrieved)[0]).found:
        context.listener(EarlyAnswer(early))
    return early.found or context.plan.job != "explain"


def _assembled(
    request: Request,
    plan: Plan,
    retrieved: Retrieved,
    shown: Draft,
    trust: Trust,
    checks: Checks,
    seconds: float,
    memory: str | None,
) -> Answer:
    reply, prose = shown.reply, " ".join(each.text for each in checks.sentences)
    chosen: Task = "explain" if reply.text and shown.body.form != "short" else "answer"
    return Answer(
        question=plan.text,
        asked=plan.asked,
        task=chosen if request.task == "auto" else request.task,
        effort=request.effort,
        decoding=request.decoding,
        body=shown.body,
        text=prose or reply.text or None,
        written=prose or reply.written,
        sentences=checks.sentences or reply.sentences,
        citations=reply.citations,
        log_probability=reply.log_probability,
        alternatives=reply.alternatives,
        tokens=reply.tokens,
        is_guess=bool(reply.text) and not trust.is_enough,
        confidence=trust.confidence,
        features=shown.features,
        rivals=checks.rivals,
        notices=shown.notices,
        memory=memory,
        backlog=retrieved.backlog,
        retrieve_seconds=retrieved.seconds,
        generate_seconds=seconds,
    )

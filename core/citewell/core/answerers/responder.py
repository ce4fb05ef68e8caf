"""The last two stages: each answerer drafts in turn, until a draft is trusted. At the careful
effort, the writer may then revise it."""

import time
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache

from citewell.core.answerers.ahead import AHEAD
from citewell.core.answerers.context import Context, Quick
from citewell.core.answerers.table import AFTER_A_SHORT_ANSWER, ANSWERERS, REVISERS
from citewell.core.generation.reader import Reader
from citewell.core.language import kinds
from citewell.core.models.protocols import Writer
from citewell.core.progress import Progress
from citewell.core.records.answers import Answer, Reply, Retrieved
from citewell.core.records.events import EarlyAnswer, Listener, ignore
from citewell.core.records.questions import Decoding, Question, Request, Task
from citewell.core.retrieval.search import Search
from citewell.core.trust import verification
from citewell.core.trust.confidence import Fit
from citewell.core.trust.verification import Checks, Draft, Trust


@dataclass(frozen=True)
class Responder:
    question: Question
    retrieved: Retrieved
    search: Search
    reader: Reader
    fits: Sequence[Fit]
    progress: Progress
    writer: Callable[[], Writer] | None = None

    def respond(
        self, request: Request, listener: Listener, spent: float = 0.0
    ) -> tuple[Answer, Draft | None]:
        """With the best draft, whether or not that is shown."""
        started, context = time.perf_counter() - spent, self._context(request, listener)
        best = Quick(None, Trust(False))
        if self.question.kind not in AFTER_A_SHORT_ANSWER or self._has_short_answer(context):
            best = self._best_draft(context)
        elif request.always_answer:
            best = replace(best, draft=self._best_draft(context).draft)
        answer = self._checked(context, best, started)
        if revised := self._revised(context, best, answer):
            best = Quick(revised, context.trust(revised))
            cited = {each.passage.id for each in revised.reply.citations}
            rivals = tuple(each for each in answer.rivals if each.passage_id in cited)
            answer = self._checked(context, best, started)
            answer = replace(answer, rivals=rivals) if answer.form == "written" else answer
        if request.from_memory:
            answer = replace(answer, memory=self.reader.from_memory(self.question, self.progress))
        return replace(answer, generate_seconds=time.perf_counter() - started), best.draft

    def drafts(self, request: Request) -> Iterator[Draft]:
        """Each is made when it is asked for. Without a reranker, only the reader's can be."""
        context, kind = self._context(request, ignore), self.question.kind
        answerers = ANSWERERS[kind]
        if not self.search.reranker:
            answerers = ANSWERERS[kinds.reading_for(self.question.text, request.task)][:1]
        if request.task == "auto":
            answerers = (*AHEAD[request.effort].get(kind, ()), *answerers)
        return filter(None, (answerer(context) for answerer in answerers))

    def _context(self, request: Request, listener: Listener) -> Context:
        given = request, self.question, self.retrieved.citations, self.search, self.reader
        return Context(*given, self.progress, self.writer, self.fits, listener)

    def _best_draft(self, context: Context) -> Quick:
        """The first that is trusted, or else the first."""
        tried: list[Quick] = []
        for draft in self.drafts(context.request):
            tried.append(Quick(draft, context.trust(draft)))
            if tried[-1].trust.is_enough or draft.is_final:
                return tried[-1]
        return next(iter(tried), Quick(None, Trust(False)))

    def _checked(self, context: Context, best: Quick, started: float) -> Answer:
        request, draft, checks = context.request, best.draft, None
        if draft and draft.reply.text and (best.trust.is_enough or request.always_answer):
            asked = self.question, self.reader, self.progress, context.listener
            checks = verification.check(draft, *asked)
        seconds = time.perf_counter() - started
        return _assembled(request, self.question, self.retrieved, best, checks, seconds)

    def _revised(self, context: Context, best: Quick, early: Answer) -> Draft | None:
        load = self.writer
        if not load or (best.draft and (best.draft.is_final or best.draft.calculation)):
            return None

        @cache
        def writer() -> Writer:
            if early.found:
                context.listener(EarlyAnswer(early))
            return load()

        revisers = REVISERS.get(self.question.kind, ())
        return next(filter(None, (revise(context, best, writer) for revise in revisers)), None)

    def _has_short_answer(self, context: Context) -> bool:
        text, request = self.question.text, context.request
        plain = Request(question=text, decoding=Decoding.FAST, strictness=request.strictness)
        short = replace(self.question, kind=kinds.reading_for(text, plain.task))
        answer = replace(self, question=short).respond(plain, ignore)[0]
        if answer.found:
            context.listener(EarlyAnswer(answer))
        return answer.found


def unanswered(request: Request, question: Question, retrieved: Retrieved) -> Answer:
    return _assembled(request, question, retrieved, Quick(None, Trust(False)), None, 0.0)


def _assembled(
    request: Request,
    question: Question,
    retrieved: Retrieved,
    best: Quick,
    checks: Checks | None,
    seconds: float,
) -> Answer:
    """A draft is shown only if it has been checked."""
    draft, trust = best.draft, best.trust
    shown = draft if draft and checks else Draft(Reply("", retrieved.citations))
    reply, checks = shown.reply, checks or Checks()
    prose = " ".join(each.text for each in checks.sentences)
    chosen: Task = "answer" if shown.form == "short" else "explain"
    return Answer(
        question=question.text,
        asked=question.asked,
        task=chosen if request.task == "auto" else request.task,
        effort=request.effort,
        decoding=request.decoding,
        form=shown.form,
        text=prose or reply.text or None,
        written=prose or reply.written,
        sentences=checks.sentences or reply.sentences,
        citations=reply.citations,
        log_probability=reply.log_probability,
        alternatives=reply.alternatives,
        tokens=reply.tokens,
        quiz=shown.quiz,
        is_unquoted=shown.is_unquoted,
        is_extract=shown.is_extract,
        is_guess=bool(reply.text) and not trust.is_enough,
        confidence=trust.confidence,
        features=draft.features if draft else {},
        rivals=checks.rivals,
        steps=shown.steps,
        calculation=shown.calculation,
        writer=shown.writer,
        notices=draft.notices if draft else (),
        backlog=retrieved.backlog,
        lacks_reranker=retrieved.lacks_reranker,
        retrieve_seconds=retrieved.seconds,
        generate_seconds=seconds,
    )

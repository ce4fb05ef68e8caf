"""The last two stages: each answerer drafts in turn, until a draft is trusted."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from citewell.core.answerers.ahead import AHEAD
from citewell.core.answerers.context import Context
from citewell.core.answerers.table import AFTER_A_SHORT_ANSWER, ANSWERERS
from citewell.core.generation.reader import Reader
from citewell.core.language import kinds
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

    def respond(
        self, request: Request, listener: Listener, spent: float = 0.0
    ) -> tuple[Answer, Draft | None]:
        """With the best draft, whether or not that is shown."""
        started, question, progress = time.perf_counter() - spent, self.question, self.progress
        draft, trust, checks = None, Trust(False), None
        if question.kind not in AFTER_A_SHORT_ANSWER or self._has_short_answer(request, listener):
            draft, trust = self._best_draft(request)
        elif request.always_answer:
            draft = self._best_draft(request)[0]
        if draft and draft.reply.text and (trust.is_enough or request.always_answer):
            checks = verification.check(draft, question, self.reader, progress, listener)
        memory = self.reader.from_memory(question, progress) if request.from_memory else None
        seconds = time.perf_counter() - started
        parts = request, question, self.retrieved, draft, trust, checks, memory, seconds
        return _assembled(*parts), draft

    def drafts(self, request: Request) -> Iterator[Draft]:
        """Each is made when it is asked for. Without a reranker, only the first can be."""
        question, passages = self.question, self.retrieved.citations
        context = Context(request, question, passages, self.search, self.reader, self.progress)
        answerers = ANSWERERS[question.kind][: None if self.search.reranker else 1]
        if request.task == "auto":
            answerers = (*AHEAD[request.effort].get(question.kind, ()), *answerers)
        return filter(None, (answerer(context) for answerer in answerers))

    def _best_draft(self, request: Request) -> tuple[Draft | None, Trust]:
        """The first that is trusted, or else the first."""
        tried: list[tuple[Draft | None, Trust]] = []
        for draft in self.drafts(request):
            trust = verification.trust(
                draft, self.question, self.reader, self.fits, request.strictness, self.progress
            )
            if trust.is_enough or draft.is_final:
                return draft, trust
            tried.append((draft, trust))
        return next(iter(tried), (None, Trust(False)))

    def _has_short_answer(self, request: Request, listener: Listener) -> bool:
        text = self.question.text
        plain = Request(question=text, decoding=Decoding.FAST, strictness=request.strictness)
        short = replace(self.question, kind=kinds.reading_for(text, plain.task))
        answer = replace(self, question=short).respond(plain, ignore)[0]
        if answer.found:
            listener(EarlyAnswer(answer))
        return answer.found


def unanswered(request: Request, question: Question, retrieved: Retrieved) -> Answer:
    return _assembled(request, question, retrieved, None, Trust(False), None, None, 0.0)


def _assembled(
    request: Request,
    question: Question,
    retrieved: Retrieved,
    draft: Draft | None,
    trust: Trust,
    checks: Checks | None,
    memory: str | None,
    seconds: float,
) -> Answer:
    """A draft is shown only if it has been checked."""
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
        memory=memory,
        steps=shown.steps,
        calculation=shown.calculation,
        writer=shown.writer,
        notices=draft.notices if draft else (),
        backlog=retrieved.backlog,
        lacks_reranker=retrieved.lacks_reranker,
        retrieve_seconds=retrieved.seconds,
        generate_seconds=seconds,
    )

"""The way of one question: understand, retrieve, answer, verify.

The engine holds the models, and loads each before the stage that needs it. A knowledge base comes
with each call, so swapping one for another loads nothing.
"""

import time
from collections.abc import Sequence
from dataclasses import dataclass, replace

from citewell.core.answerers.context import Context
from citewell.core.answerers.table import AFTER_A_SHORT_ANSWER, ANSWERERS
from citewell.core.errors import RequestError
from citewell.core.generation import comparison
from citewell.core.generation.reader import Reader
from citewell.core.ingest import embedding
from citewell.core.language import kinds
from citewell.core.language.understanding import understand
from citewell.core.models import catalog
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import QueryEncoder
from citewell.core.progress import SILENT, Progress
from citewell.core.records.answers import Answer, Citation, Comparison, Reply, Retrieved
from citewell.core.records.events import Answered, EarlyAnswer, Listener, PassagesFound, ignore
from citewell.core.records.questions import Decoding, Question, Request
from citewell.core.retrieval import scoring
from citewell.core.retrieval.candidates import Retriever
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.vectors import StoredEncoder
from citewell.core.trust import confidence
from citewell.core.trust.confidence import Fit
from citewell.core.trust.verification import Draft, Verdict, verify


class Engine:
    """Ask from one thread at a time."""

    def __init__(self, loader: Loader | None = None) -> None:
        self.loader = loader or Loader()
        self.loader.on_release.append(self._drop_reader)
        self._reader: Reader | None = None

    def warm_up(self, kb: KnowledgeBase, model: str | None, progress: Progress = SILENT) -> None:
        """Load what a first question will need, if that takes no download."""
        from citewell.core.models.download import local_folder

        stored = kb.vectors.encoder()
        if stored and local_folder(catalog.find_encoder(stored.name)):
            self.loader.encoder(stored.name, progress)
            if local_folder(catalog.find_generator(model)):
                self.loader.generator(model, progress)

    def prepare(self, kb: KnowledgeBase, request: Request, progress: Progress) -> None:
        """Download and load the models that a request needs."""
        self._query_encoder(kb, request, progress)
        self.loader.generator(request.model, progress)

    def search(
        self, kb: KnowledgeBase, request: Request, progress: Progress = SILENT
    ) -> tuple[Citation, ...]:
        """Retrieval alone: the top k passages, with their priors."""
        return self._retrieve(kb, request, understand(request), progress).citations

    def ask(
        self,
        kb: KnowledgeBase,
        request: Request,
        progress: Progress = SILENT,
        listener: Listener = ignore,
    ) -> Answer:
        question = understand(request)
        retrieved = self._retrieve(kb, request, question, progress)
        if retrieved.citations:
            listener(PassagesFound(question, retrieved.citations))
            path = self._path(kb, request, retrieved, progress)
            answer = path.answer(request, question, listener)[0]
        else:
            answer = _assembled(request, question, retrieved)
        listener(Answered(answer))
        return answer

    def compare(
        self, kb: KnowledgeBase, request: Request, progress: Progress = SILENT
    ) -> Comparison:
        """By all three decodings, with nothing skipped. None is timed with help from another."""
        question = understand(request)
        retrieved = self._retrieve(kb, request, question, progress)
        if not retrieved.citations:
            raise RequestError("No passage matches, so there is nothing to compare. Add documents.")
        path, passages = self._path(kb, request, retrieved, progress), retrieved.citations
        path.reader.forget()
        started = time.perf_counter()
        cache = path.reader.put(question, passages, progress).cache
        cache.reading.decoder(range(len(passages)), progress)
        reading = time.perf_counter() - started
        answers, drafts = [], []
        for decoding in Decoding:
            cache.clear()
            own = replace(request, decoding=decoding, read_all=True)
            answer, draft = path.answer(own, question, ignore, spent=reading)
            answers.append(answer)
            drafts.append(draft.decoded if draft else None)
        return Comparison(tuple(answers), passages, comparison.rows(drafts), reading)

    def _retrieve(
        self, kb: KnowledgeBase, request: Request, question: Question, progress: Progress
    ) -> Retrieved:
        if not kb.passages.any_active():
            return Retrieved((), kb.documents.backlog(), 0.0)
        encoder = self._query_encoder(kb, request, progress)
        started = time.perf_counter()
        if encoder:
            embedding.embed_edits(kb, self.loader, progress)
        progress.report("Searching")
        matches = Retriever(kb, request, encoder, progress).top(question.text)
        backlog = kb.documents.backlog()
        if encoder and encoder[0] != kb.vectors.encoder():  # It was changed during the search.
            return self._retrieve(kb, request, question, progress)
        citations = scoring.with_priors(matches, question.kind)
        return Retrieved(citations, backlog, time.perf_counter() - started)

    def _query_encoder(
        self, kb: KnowledgeBase, request: Request, progress: Progress
    ) -> tuple[StoredEncoder, QueryEncoder] | None:
        if request.retrieval == "keyword":
            return None
        stored = embedding.current_encoder(kb, self.loader, progress)[0]
        return stored, self.loader.query_encoder(request.model, stored.name, progress)

    def _path(
        self, kb: KnowledgeBase, request: Request, retrieved: Retrieved, progress: Progress
    ) -> "_Path":
        request.check_size(len(retrieved.citations))
        generator, stored = self.loader.generator(request.model, progress), kb.vectors.encoder()
        reader = self._reader
        if reader is None or reader.generator is not generator:
            # float32 is the reference, and skips nothing.
            reader = self._reader = Reader(generator, skips=self.loader.precision != "float32")
        fits = confidence.fits(
            catalog.find_generator(request.model).calibrated_as,
            catalog.find_encoder(stored.name if stored else None).calibrated_as,
        )
        return _Path(retrieved, reader, fits, progress)

    def _drop_reader(self) -> None:
        self._reader = None


@dataclass(frozen=True)
class _Path:
    """The stages after retrieval, with their models."""

    retrieved: Retrieved
    reader: Reader
    fits: Sequence[Fit]
    progress: Progress

    def answer(
        self, request: Request, question: Question, listener: Listener, spent: float = 0.0
    ) -> tuple[Answer, Draft | None]:
        started, progress = time.perf_counter() - spent, self.progress
        draft, verdict = None, Verdict()
        is_doubted = question.kind in AFTER_A_SHORT_ANSWER and not self._has_short_answer(
            request, question, listener
        )
        if request.always_answer or not is_doubted:
            context = Context(request, question, self.retrieved.citations, self.reader, progress)
            draft = ANSWERERS[question.kind](context)
            verdict = verify(draft, request, self.reader, self.fits, progress, listener, is_doubted)
        memory = self.reader.from_memory(question, progress) if request.from_memory else None
        seconds = time.perf_counter() - started
        return _assembled(request, question, self.retrieved, draft, verdict, memory, seconds), draft

    def _has_short_answer(self, request: Request, question: Question, listener: Listener) -> bool:
        plain = Request(
            question=question.text, decoding=Decoding.FAST, strictness=request.strictness
        )
        short = replace(question, kind=kinds.kind_of(question.text, "answer"))
        answer = self.answer(plain, short, ignore)[0]
        if answer.found:
            listener(EarlyAnswer(answer))
        return answer.found


def _assembled(
    request: Request,
    question: Question,
    retrieved: Retrieved,
    draft: Draft | None = None,
    verdict: Verdict = Verdict(),  # noqa: B008 - It is frozen.
    memory: str | None = None,
    seconds: float = 0.0,
) -> Answer:
    shown = draft if verdict.is_shown else None
    reply = shown.reply if shown else Reply("", retrieved.citations)
    return Answer(
        question=question.text,
        asked=question.asked,
        task=request.task,
        decoding=request.decoding,
        text=" ".join(each.text for each in verdict.sentences) or reply.text or None,
        citations=reply.citations,
        log_probability=reply.log_probability,
        alternatives=reply.alternatives,
        tokens=reply.tokens,
        quiz=shown.quiz if shown else (),
        is_unquoted=bool(shown and shown.is_unquoted),
        features=draft.features if draft else {},
        is_guess=verdict.is_guess,
        confidence=verdict.confidence,
        rivals=verdict.rivals,
        sentences=verdict.sentences,
        memory=memory,
        backlog=retrieved.backlog,
        retrieve_seconds=retrieved.seconds,
        generate_seconds=seconds,
    )

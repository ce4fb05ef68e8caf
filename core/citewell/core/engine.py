"""The way of one question: understand, retrieve, answer, verify.

The engine holds the models, and loads each before the stage that needs it. A knowledge base comes
with each call, so swapping one for another loads nothing.
"""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import cache, partial

from citewell.core.answerers.responder import Responder, unanswered
from citewell.core.errors import ModelError, RequestError, WriterError
from citewell.core.generation import comparison, restating
from citewell.core.generation.reader import Reader
from citewell.core.ingest import embedding
from citewell.core.language import kinds, tongues, understanding
from citewell.core.models import catalog, writers
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Reranker, Writer
from citewell.core.progress import SILENT, Progress
from citewell.core.records.answers import Answer, Citation, Comparison, Retrieved
from citewell.core.records.events import Answered, Listener, PassagesFound, ignore
from citewell.core.records.questions import Decoding, Question, Request
from citewell.core.retrieval.candidates import Retriever
from citewell.core.retrieval.search import Search
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.trust import confidence, verification
from citewell.core.trust.verification import Draft

_RETRY_SECONDS = 600.0
_WITHOUT_WRITER = "This is the answer without a writer."
_ENGLISH_ONLY = (
    "The question doesn't seem to be in English, the only language that Quick reads well. "
    "Careful also reads French, German and Spanish."
)


class Engine:
    """Ask from one thread at a time."""

    def __init__(self, loader: Loader | None = None) -> None:
        self.loader = loader or Loader()
        self.loader.on_release.append(self._drop_reader)
        self._reader: Reader | None = None
        self._next_try = 0.0  # At getting the reranker.

    def warm_up(self, kb: KnowledgeBase, model: str | None, progress: Progress = SILENT) -> None:
        """Load what a first question will need, if that takes no download."""
        from citewell.core.models.originals import is_here

        stored = kb.vectors.encoder()
        if stored and is_here(catalog.find_encoder(stored.name)):
            self.loader.encoder(stored.name, progress)
            if is_here(catalog.reranker()):
                self.loader.reranker(progress)
            if is_here(catalog.find_generator(model)):
                self.loader.generator(model, progress)

    def prepare(self, kb: KnowledgeBase, request: Request, progress: Progress) -> None:
        """Download and load the models that a request needs."""
        writer = self._writer(request, progress)
        self._search(kb, request, progress)
        self.loader.generator(catalog.reader_for(request), progress)
        if writer:
            writer()

    def search(
        self, kb: KnowledgeBase, request: Request, progress: Progress = SILENT
    ) -> tuple[Citation, ...]:
        """Retrieval alone: the top k passages, with their priors."""
        return self._find(kb, request, progress).retrieved.citations

    def ask(
        self,
        kb: KnowledgeBase,
        request: Request,
        progress: Progress = SILENT,
        listener: Listener = ignore,
    ) -> Answer:
        try:
            answer = self._answer(kb, request, progress, listener, self._writer(request, progress))
        except WriterError as error:
            answer = self._answer(kb, request, progress, ignore, None)
            answer = replace(answer, notices=(f"{error} {_WITHOUT_WRITER}", *answer.notices))
        if request.effort == "quick" and _is_beyond_quick(request):
            answer = replace(answer, notices=(*answer.notices, _ENGLISH_ONLY))
        listener(Answered(answer))
        return answer

    def compare(
        self, kb: KnowledgeBase, request: Request, progress: Progress = SILENT
    ) -> Comparison:
        """By all three decodings, with nothing skipped. None is timed with help from another.

        Only the reader's answers are decoded, so "auto" is taken as a short answer.
        """
        request = replace(request, task="answer" if request.task == "auto" else request.task)
        found = self._find(kb, request, progress)
        text, passages = found.question.text, found.retrieved.citations
        if not passages:
            raise RequestError("No passage matches, so there is nothing to compare. Add documents.")
        responder = self._responder(kb, request, found, progress)
        responder.reader.forget()
        started = time.perf_counter()
        kind = kinds.reading_for(text, request.task)
        cache = responder.reader.put(kind, text, passages, progress).cache
        cache.reading.decoder(range(len(passages)), progress)
        reading = time.perf_counter() - started
        answers, decodings = [], []
        for decoding in Decoding:
            cache.clear()
            own = replace(request, decoding=decoding, read_all=True)
            answer, draft = responder.respond(own, ignore, spent=reading)
            answers.append(answer)
            decodings.append(draft.decoded if draft else None)
        return Comparison(tuple(answers), passages, comparison.rows(decodings), reading)

    def drafts(self, kb: KnowledgeBase, request: Request) -> list[Draft]:
        """What each answerer would say that confidence gets to judge: the cases for its fits."""
        found = self._find(kb, request, SILENT)
        if not found.retrieved.citations:
            return []
        drafts = self._responder(kb, request, found, SILENT).drafts(request)
        return [
            each for each in drafts if not verification.misses_a_particular(each, found.question)
        ]

    def _answer(
        self,
        kb: KnowledgeBase,
        request: Request,
        progress: Progress,
        listener: Listener,
        writer: Callable[[], Writer] | None,
    ) -> Answer:
        found = self._find(kb, request, progress)
        if writer and found.retrieved.citations:
            found = self._restated(kb, request, found, writer, progress)
        if not found.retrieved.citations:
            return unanswered(request, found.question, found.retrieved)
        listener(PassagesFound(found.question, found.retrieved.citations))
        responder = replace(self._responder(kb, request, found, progress), writer=writer)
        return responder.respond(request, listener)[0]

    def _restated(
        self,
        kb: KnowledgeBase,
        request: Request,
        found: "_Found",
        writer: Callable[[], Writer],
        progress: Progress,
    ) -> "_Found":
        """A follow-up that the rules left leaning on the thread, in the writer's words."""
        question, retrieved, started = found.question, found.retrieved, time.perf_counter()
        if request.as_typed or question.kind == "more" or not question.earlier:
            return found
        if found.search.stands_alone(question, retrieved.citations):
            return found
        if text := restating.standing_alone(writer(), question.text, request.history, progress):
            found = self._find(kb, replace(request, question=text, history=()), progress)
        seconds = retrieved.seconds + time.perf_counter() - started
        restated = replace(found.question, asked=question.asked)
        return _Found(restated, found.search, replace(found.retrieved, seconds=seconds))

    def _writer(self, request: Request, progress: Progress) -> Callable[[], Writer] | None:
        """It is loaded only if an answer calls for it."""
        if request.effort != "careful" or request.task != "auto":
            return None
        writers.check_consent(request)
        return cache(partial(writers.chosen, request, self.loader, progress))

    def _find(self, kb: KnowledgeBase, request: Request, progress: Progress) -> "_Found":
        """The first two stages."""
        asked = request.checked_question()
        if not kb.passages.any_active():
            nothing = Retrieved((), kb.documents.backlog(), 0.0)
            idle = Search(Retriever(kb, request, None), None)
            return _Found(Question(asked, asked, "fact"), idle, nothing)
        search = self._search(kb, request, progress)
        started, encoder = time.perf_counter(), search.retriever.encoder
        # Without a reranker nothing can be quoted, so every question gets a short answer.
        task = "answer" if request.task == "auto" and not search.reranker else request.task
        question = understanding.understand(request, task, kb.lexicon(request))
        if task != request.task and request.effort == "careful":
            question = understanding.for_a_writer(question)
        if encoder:
            embedding.embed_edits(kb, self.loader, progress)
        progress.report("Searching")
        citations, backlog = search.passages(question), kb.documents.backlog()
        if encoder and encoder[0] != kb.vectors.encoder():  # It was changed during the search.
            return self._find(kb, request, progress)
        return _Found(
            question,
            search,
            Retrieved(
                citations,
                backlog,
                time.perf_counter() - started,
                _wants_reranker(kb, request) and not search.reranker,
            ),
        )

    def _search(self, kb: KnowledgeBase, request: Request, progress: Progress) -> Search:
        encoder = None
        if request.retrieval != "keyword":
            stored = embedding.current_encoder(kb, self.loader, progress)[0]
            encoder = stored, self.loader.query_encoder(request.model, stored.name, progress)
        reranker = self._reranker(progress) if _wants_reranker(kb, request) else None
        return Search(Retriever(kb, request, encoder, progress), reranker)

    def _reranker(self, progress: Progress) -> Reranker | None:
        """Someone who is offline, with the other two models, must still get answers."""
        if time.monotonic() >= self._next_try:
            try:
                return self.loader.reranker(progress)
            except ModelError:
                self._next_try = time.monotonic() + _RETRY_SECONDS
        return None

    def _responder(
        self, kb: KnowledgeBase, request: Request, found: "_Found", progress: Progress
    ) -> Responder:
        request.check_size(len(found.retrieved.citations))
        model = catalog.reader_for(request)
        generator, reader = self.loader.generator(model, progress), self._reader
        if reader is None or reader.generator is not generator:
            # float32 is the reference, and skips nothing.
            reader = self._reader = Reader(generator, skips=self.loader.precision != "float32")
        names = catalog.find_generator(model).calibrated_as, _encoder_spec(kb).calibrated_as
        # The fits were made on English.
        is_unfitted = request.task == "auto" and tongues.is_foreign(found.question.text)
        fits = [] if is_unfitted else confidence.fits(*names)
        return Responder(found.question, found.retrieved, found.search, reader, fits, progress)

    def _drop_reader(self) -> None:
        self._reader = None


@dataclass(frozen=True)
class _Found:
    question: Question
    search: Search
    retrieved: Retrieved


def _wants_reranker(kb: KnowledgeBase, request: Request) -> bool:
    """It knows English only."""
    is_english = not (_encoder_spec(kb).is_multilingual or tongues.is_foreign(request.question))
    return request.task == "auto" and is_english


def _is_beyond_quick(request: Request) -> bool:
    return request.model is None and tongues.is_foreign(request.question)


def _encoder_spec(kb: KnowledgeBase) -> catalog.EncoderSpec:
    if name := embedding.withheld_encoder(kb):  # It may be a path, which mustn't be looked at.
        return catalog.EncoderSpec(name, name)
    stored = kb.vectors.encoder()
    return catalog.find_encoder(stored.name if stored else None)

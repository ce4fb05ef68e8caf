"""The way of one question: understand, retrieve, answer, verify.

The engine holds the models, and loads each before the stage that needs it. A knowledge base comes
with each call, so swapping one for another loads nothing.
"""

import time
from dataclasses import dataclass, replace

from citewell.core.answerers.responder import Responder, unanswered
from citewell.core.errors import ModelError, RequestError
from citewell.core.generation import comparison
from citewell.core.generation.reader import Reader
from citewell.core.ingest import embedding
from citewell.core.language import kinds
from citewell.core.language.understanding import understand
from citewell.core.models import catalog
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Reranker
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


class Engine:
    """Ask from one thread at a time."""

    def __init__(self, loader: Loader | None = None) -> None:
        self.loader = loader or Loader()
        self.loader.on_release.append(self._drop_reader)
        self._reader: Reader | None = None
        self._next_try = 0.0  # At getting the reranker.

    def warm_up(self, kb: KnowledgeBase, model: str | None, progress: Progress = SILENT) -> None:
        """Load what a first question will need, if that takes no download."""
        from citewell.core.models.download import local_folder

        stored = kb.vectors.encoder()
        if stored and local_folder(catalog.find_encoder(stored.name)):
            self.loader.encoder(stored.name, progress)
            if local_folder(catalog.reranker()):
                self.loader.reranker(progress)
            if local_folder(catalog.find_generator(model)):
                self.loader.generator(model, progress)

    def prepare(self, kb: KnowledgeBase, request: Request, progress: Progress) -> None:
        """Download and load the models that a request needs."""
        self._search(kb, request, progress)
        self.loader.generator(request.model, progress)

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
        found = self._find(kb, request, progress)
        if found.retrieved.citations:
            listener(PassagesFound(found.question, found.retrieved.citations))
            answer = self._responder(kb, request, found, progress).respond(request, listener)[0]
        else:
            answer = unanswered(request, found.question, found.retrieved)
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
        question = understand(request, task, kb.lexicon)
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
        generator, reader = self.loader.generator(request.model, progress), self._reader
        if reader is None or reader.generator is not generator:
            # float32 is the reference, and skips nothing.
            reader = self._reader = Reader(generator, skips=self.loader.precision != "float32")
        names = catalog.find_generator(request.model).calibrated_as, _encoder_spec(kb).calibrated_as
        fits = confidence.fits(*names)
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
    return request.task == "auto" and not _encoder_spec(kb).is_multilingual


def _encoder_spec(kb: KnowledgeBase) -> catalog.EncoderSpec:
    if name := embedding.withheld_encoder(kb):  # It may be a path, which mustn't be looked at.
        return catalog.EncoderSpec(name, name)
    stored = kb.vectors.encoder()
    return catalog.find_encoder(stored.name if stored else None)

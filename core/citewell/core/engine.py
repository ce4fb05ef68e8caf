"""The way of one question: understand, retrieve, answer, verify.

The engine holds the models, and loads each before the stage that needs it. A knowledge base comes
with each call, so swapping one for another loads nothing.
"""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from pathlib import Path

from citewell.core.answerers import responder, routes
from citewell.core.answerers.collection import cells, changes, grid
from citewell.core.answerers.collection.work import Work
from citewell.core.answerers.context import Context
from citewell.core.errors import RequestError, WriterError
from citewell.core.generation import comparison
from citewell.core.generation.reader import Reader
from citewell.core.ingest import embedding
from citewell.core.language import language_detection
from citewell.core.models import catalog, writers
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import Writer
from citewell.core.progress import SILENT, Muted, Progress
from citewell.core.records.answers import Answer, Citation, Comparison, Retrieved
from citewell.core.records.events import Answered, Listener, PassagesFound, ignore
from citewell.core.records.grids import Cell
from citewell.core.records.plans import CollectionJob, Errand, Plan
from citewell.core.records.questions import Decoding, Request, Turn
from citewell.core.retrieval import scope
from citewell.core.retrieval.candidates import Retriever
from citewell.core.retrieval.search import Search
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.system import servers
from citewell.core.trust import confidence, verification
from citewell.core.trust.checker import Checker
from citewell.core.trust.verification import Draft
from citewell.core.understanding import jobs, planning, referents, restating

_WITHOUT_WRITER = "This is the answer without a writer."
_ENGLISH_ONLY = (
    "The question doesn't seem to be in English, the only language that Quick reads well. "
    "Careful also reads French, German and Spanish."
)

LazyWriter = Callable[[], Writer] | None
"""Careful's writer, which is loaded only when it is first called for."""
_Way = Callable[[Progress, Listener, LazyWriter], Answer]


@dataclass(frozen=True)
class _Found:
    """What the first two stages give."""

    plan: Plan
    search: Search
    retrieved: Retrieved


class Engine:
    """Ask from one thread at a time."""

    def __init__(self, loader: Loader | None = None) -> None:
        self.loader = loader or Loader()
        self.loader.on_release.append(self._drop_reader)
        self._reader: Reader | None = None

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
        self.loader.generator(request.model, progress)
        if writer:
            writer()
            self.loader.checker(progress)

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
        answer = self._with_writer(request, progress, listener, partial(self._answer, kb, request))
        if (
            request.effort == "quick"
            and not request.model
            and language_detection.is_foreign(answer.asked)
        ):
            answer = replace(answer, notices=(*answer.notices, _ENGLISH_ONLY))
        listener(Answered(answer))
        return answer

    def grid(
        self,
        kb: KnowledgeBase,
        request: Request,
        questions: Sequence[str],
        progress: Progress = SILENT,
        listener: Listener = ignore,
    ) -> Answer:
        """Put each question to each document that the request covers. Its own is unused."""
        columns = cells.columns_of(questions)
        documents = scope.covered(kb.documents.all(), request)
        work = partial(self._work, kb, request, _chosen("grid", " ".join(columns)))
        return self._with_writer(
            request, progress, listener, lambda *way: grid.of(work(*way), columns, documents)
        )

    def cell(
        self, kb: KnowledgeBase, request: Request, document_id: int, progress: Progress = SILENT
    ) -> Cell:
        """Fill and keep one cell of a grid, whose column is the request's question."""
        plan, writer = _chosen("grid", request.question), self._writer(request, progress)
        work = self._work(kb, request, plan, progress, ignore, writer)
        return cells.asked(work, document_id, request.question)

    def changes(
        self, kb: KnowledgeBase, request: Request, old: str, new: str, progress: Progress = SILENT
    ) -> Answer:
        """Say what differs between two documents, which are named as for a filter."""
        ids = tuple(kb.documents.find_one(each, request.documents) for each in (old, new))
        plan = _chosen("changes", f"What changed between {Path(old).name} and {Path(new).name}?")
        work = partial(self._work, kb, replace(request, documents=ids), plan)
        return self._with_writer(
            request, progress, ignore, lambda *way: changes.between(work(*way), *ids)
        )

    def compare(
        self, kb: KnowledgeBase, request: Request, progress: Progress = SILENT
    ) -> Comparison:
        """By all three decodings, with nothing skipped. None is timed with help from another.

        Only the reader's answers are decoded, so "auto" is taken as a short answer.
        """
        request = replace(request, task="answer" if request.task == "auto" else request.task)
        found = self._find(kb, request, progress)
        text, passages = found.plan.text, found.retrieved.citations
        if not passages:
            raise RequestError("No passage matches, so there is nothing to compare. Add documents.")
        context = self._context(kb, request, found, progress)
        context.reader.forget()
        started = time.perf_counter()
        kind = jobs.reading_for(text, request.task)
        cache = context.reader.put(kind, text, passages, progress).cache
        cache.reading.decoder(range(len(passages)), progress)
        reading = time.perf_counter() - started
        answers, decodings = [], []
        for decoding in Decoding:
            cache.clear()
            own = replace(context, request=replace(request, decoding=decoding, read_all=True))
            answer, draft = responder.respond(own, found.retrieved, spent=reading)
            answers.append(answer)
            decodings.append(draft.decoded if draft else None)
        return Comparison(tuple(answers), passages, comparison.rows(decodings), reading)

    def drafts(self, kb: KnowledgeBase, request: Request) -> list[Draft]:
        """What each answerer would say that confidence gets to judge: the cases for its fits."""
        writer = self._writer(request, SILENT)
        found = self._find(kb, request, SILENT, writer)
        if not found.retrieved.citations:
            return []
        drafts = responder.drafts(self._context(kb, request, found, SILENT, writer))
        return [each for each in drafts if not verification.misses_a_particular(each, found.plan)]

    def _with_writer(
        self, request: Request, progress: Progress, listener: Listener, way: _Way
    ) -> Answer:
        """If the writer fails, the answer is given without it."""
        try:
            return way(progress, listener, self._writer(request, progress))
        except WriterError as error:
            answer = way(progress, ignore, None)
            return replace(answer, notices=(f"{error} {_WITHOUT_WRITER}", *answer.notices))

    def _answer(
        self,
        kb: KnowledgeBase,
        request: Request,
        progress: Progress,
        listener: Listener,
        writer: LazyWriter,
    ) -> Answer:
        """A job over the collection is tried first: as it was typed, and then as understood."""

        def errand(plan: Plan) -> Answer | None:
            if not (plan.errand and kb.passages.any_active()):
                return None
            work = self._work(kb, request, plan, progress, listener, writer)
            return routes.ERRANDS[plan.errand.job](work)

        typed = planning.with_errand(planning.as_typed(request), request)
        waits = planning.must_be_restated(typed)
        if not waits and (answer := errand(typed)):
            return answer
        found = self._find(kb, request, progress, writer)
        is_new = waits or found.plan.text != typed.text
        answer = errand(planning.with_errand(found.plan, request)) if is_new else None
        return answer or self._respond(kb, request, found, progress, listener, writer)

    def _respond(
        self,
        kb: KnowledgeBase,
        request: Request,
        found: _Found,
        progress: Progress,
        listener: Listener,
        writer: LazyWriter,
    ) -> Answer:
        if not found.retrieved.citations:
            return responder.unanswered(request, found.plan, found.retrieved)
        listener(PassagesFound(found.plan, found.retrieved.citations))
        context = self._context(kb, request, found, progress, writer, listener)
        return responder.respond(context, found.retrieved)[0]

    def _work(
        self,
        kb: KnowledgeBase,
        request: Request,
        plan: Plan,
        progress: Progress,
        listener: Listener,
        writer: LazyWriter,
    ) -> Work:
        def ask(own: Request, hears: Listener) -> Answer:
            """Unless someone hears of it, its stages don't cover the progress of the whole job."""
            shown = Muted(progress) if hears is ignore else progress
            its_writer = writer if own.effort == "careful" else None
            found = self._find(kb, own, shown, its_writer)
            return self._respond(kb, own, found, shown, hears, its_writer)

        checker = Checker(partial(self.loader.checker, progress), progress, plan.text)
        search = cache(partial(self._search, kb, request, progress))
        return Work(kb, request, plan, ask, search, checker, writer, progress, listener)

    def _writer(self, request: Request, progress: Progress) -> LazyWriter:
        if request.effort != "careful" or request.task != "auto":
            return None
        writers.check_consent(request)
        return cache(partial(writers.chosen, request, self.loader, progress))

    def _find(
        self, kb: KnowledgeBase, request: Request, progress: Progress, writer: LazyWriter = None
    ) -> _Found:
        """Understand, and retrieve."""
        asked = request.checked_question()
        if not kb.passages.any_active():
            nothing = Retrieved((), kb.documents.backlog(), 0.0)
            idle = Search(Retriever(kb, request, None), None)
            return _Found(Plan(asked, asked, "fact"), idle, nothing)

        def restate(question: str, history: Sequence[Turn]) -> str | None:
            if writer:
                return restating.standing_alone(writer(), question, history, progress)
            reader = self.loader.generator(request.model, progress)
            return referents.standing_alone(reader, question, history, progress)

        search = self._search(kb, request, progress)
        started, encoder = time.perf_counter(), search.retriever.encoder
        plan = planning.understand(request, kb.lexicon(request), restate)
        if encoder:
            embedding.embed_edits(kb, self.loader, progress)
        progress.report("Searching")
        citations, backlog = search.passages(plan), kb.documents.backlog()
        if encoder and encoder[0] != kb.vectors.encoder():  # It was changed during the search.
            return self._find(kb, request, progress, writer)
        return _Found(plan, search, Retrieved(citations, backlog, time.perf_counter() - started))

    def _search(self, kb: KnowledgeBase, request: Request, progress: Progress) -> Search:
        encoder = None
        if request.retrieval != "keyword":
            stored = embedding.current_encoder(kb, self.loader, progress)[0]
            encoder = stored, self.loader.query_encoder(request.model, stored.name, progress)
        reranker = self.loader.reranker(progress) if _reranks(kb, request) else None
        return Search(Retriever(kb, request, encoder, progress), reranker)

    def _context(
        self,
        kb: KnowledgeBase,
        request: Request,
        found: _Found,
        progress: Progress,
        writer: LazyWriter = None,
        listener: Listener = ignore,
    ) -> Context:
        passages = found.retrieved.citations
        request.check_size(len(passages))
        generator, reader = self.loader.generator(request.model, progress), self._reader
        if reader is None or reader.generator is not generator:
            # float32 is the reference, and skips nothing.
            reader = self._reader = Reader(generator, skips=self.loader.precision != "float32")
        is_fitted = found.plan.is_english or request.task != "auto"  # The fits saw only English.
        fits = confidence.fits(*_calibrated_as(kb, request)) if is_fitted else []
        given = request, found.plan, passages, found.search, reader
        return Context(
            *given, progress, partial(self.loader.checker, progress), writer, fits, listener
        )

    def _drop_reader(self) -> None:
        self._reader = None


def _chosen(job: CollectionJob, question: str) -> Plan:
    """The plan for a job that the person chose by its command, and not by a question."""
    return Plan(question, question, "fact", errand=Errand(job))


def _reranks(kb: KnowledgeBase, request: Request) -> bool:
    """Whether to rerank. The reranker reads only English."""
    is_english = not (
        _encoder_spec(kb).is_multilingual or language_detection.is_foreign(request.question)
    )
    return request.task == "auto" and is_english


def _calibrated_as(kb: KnowledgeBase, request: Request) -> tuple[str, str, str]:
    """The names by which the confidence fits know the reader, the encoder and the writer."""
    is_local = request.effort == "careful" and not servers.is_server(request.writer)
    writer = catalog.find_writer(request.writer).calibrated_as if is_local else ""
    reader = catalog.find_generator(request.model)
    return reader.calibrated_as, _encoder_spec(kb).calibrated_as, writer


def _encoder_spec(kb: KnowledgeBase) -> catalog.EncoderSpec:
    if name := embedding.withheld_encoder(kb):  # It may be a path, which mustn't be looked at.
        return catalog.EncoderSpec(name, name)
    stored = kb.vectors.encoder()
    return catalog.find_encoder(stored.name if stored else None)

"""The way in for questions. The engine holds the models; a knowledge base comes with each call,
so swapping one for another loads nothing."""

from __future__ import annotations

import importlib
import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from citewell.core.errors import RequestError
from citewell.core.ingest import embedding
from citewell.core.models import catalog
from citewell.core.models.loader import Loader
from citewell.core.models.protocols import QueryEncoder
from citewell.core.progress import SILENT, Progress
from citewell.core.records.answers import Answer, Citation, Comparison
from citewell.core.records.questions import Request
from citewell.core.retrieval.candidates import Retriever
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.vectors import StoredEncoder
from citewell.core.system.native import preload_torch

if TYPE_CHECKING:
    from citewell.core.rag.inquiry import Inquiry


class Engine:
    """Ask from one thread at a time."""

    def __init__(self, loader: Loader | None = None) -> None:
        self.loader = loader or Loader()
        self._latest: Inquiry | None = None  # So that switching the decoding reads nothing again.

    def warm_up(self, kb: KnowledgeBase, model: str | None, progress: Progress = SILENT) -> None:
        """Load what a first question will need, if that takes no download."""
        from citewell.core.models.download import local_folder

        stored = kb.vectors.encoder()
        if stored and local_folder(catalog.find_encoder(stored.name)):
            self.loader.encoder(stored.name, progress)
            if local_folder(catalog.find_generator(model)):
                self.loader.generator(model, progress)
                importlib.import_module("citewell.core.rag.inquiry")

    def prepare(self, kb: KnowledgeBase, request: Request, progress: Progress) -> None:
        """Download and load the models that a request needs."""
        self._query_encoder(kb, request, progress)
        self.loader.generator(request.model, progress)

    def search(
        self, kb: KnowledgeBase, request: Request, progress: Progress = SILENT
    ) -> tuple[Citation, ...]:
        """Retrieval alone: the top k passages, with their priors."""
        return self._retrieve(kb, request, progress).citations

    def ask(
        self,
        kb: KnowledgeBase,
        request: Request,
        progress: Progress = SILENT,
        on_passages: Callable[[Answer], None] | None = None,
    ) -> Answer:
        """`on_passages` gets the retrieved passages at once, as an answer with no text yet."""
        blank = self._retrieve(kb, request, progress)
        if not blank.citations:
            return blank
        if on_passages:
            on_passages(blank)
        if self.loader.precision == "float32":  # The reference skips nothing.
            request = replace(request, read_all=True)
        inquiry, blank = self._read(kb, blank, request, progress)
        return inquiry.answer(blank, request, progress)

    def compare(
        self, kb: KnowledgeBase, request: Request, progress: Progress = SILENT
    ) -> Comparison:
        """Answer by all three decodings."""
        blank = self._retrieve(kb, request, progress)
        if not blank.citations:
            raise RequestError("No passage matches, so there is nothing to compare. Add documents.")
        self._latest = None  # Its times must include the reading.
        inquiry, blank = self._read(kb, blank, request, progress)
        return inquiry.compare(blank, request, progress)

    def _retrieve(self, kb: KnowledgeBase, request: Request, progress: Progress) -> Answer:
        question = request.checked_question()
        if not kb.passages.any_active():
            return Answer(
                question, request.decoding, (), kb.documents.backlog(), 0.0, task=request.task
            )
        encoder = self._query_encoder(kb, request, progress)
        preload_torch()
        from citewell.core.rag.inquiry import with_priors

        started = time.perf_counter()
        if encoder:
            embedding.embed_edits(kb, self.loader, progress)
        progress.report("Searching")
        matches = Retriever(kb, request, encoder, progress).top(question)
        backlog = kb.documents.backlog()
        if encoder and encoder[0] != kb.vectors.encoder():  # It was changed during the search.
            return self._retrieve(kb, request, progress)
        seconds = time.perf_counter() - started
        return Answer(
            question,
            request.decoding,
            with_priors(matches, request.task),
            backlog,
            seconds,
            task=request.task,
        )

    def _query_encoder(
        self, kb: KnowledgeBase, request: Request, progress: Progress
    ) -> tuple[StoredEncoder, QueryEncoder] | None:
        if request.retrieval == "keyword":
            return None
        stored = embedding.current_encoder(kb, self.loader, progress)[0]
        return stored, self.loader.query_encoder(request.model, stored.name, progress)

    def _read(
        self, kb: KnowledgeBase, blank: Answer, request: Request, progress: Progress
    ) -> tuple[Inquiry, Answer]:
        from citewell.core.rag.inquiry import Inquiry, Subject, from_memory

        request.check_size(len(blank.citations))
        generator, stored = self.loader.generator(request.model, progress), kb.vectors.encoder()
        specs = (
            catalog.find_generator(request.model),
            catalog.find_encoder(stored.name if stored else None),
        )
        names = specs[0].calibrated_as, specs[1].calibrated_as
        subject = Subject(generator, request.task, blank.question, blank.citations, names)
        started = time.perf_counter()
        if self._latest is None or self._latest.subject != subject:
            self._latest = None  # Freed before the next is read.
            self._latest = Inquiry(subject, progress)
        if request.from_memory:
            memory = from_memory(generator, request.task, blank.question, progress)
            blank = replace(blank, memory=memory)
        return self._latest, replace(blank, generate_seconds=time.perf_counter() - started)

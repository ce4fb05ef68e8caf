"""The way in for questions. The engine holds the models; a knowledge base comes with each call,
so swapping one for another loads nothing."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import replace
from typing import TYPE_CHECKING

from citewell.core.answers import Answer, Citation, Comparison, Request
from citewell.core.errors import RequestError
from citewell.core.ingest import embedding
from citewell.core.models import catalog
from citewell.core.models.loader import Loader
from citewell.core.progress import SILENT, Progress
from citewell.core.rag.retrieval import Retriever
from citewell.core.store.knowledge_base import KnowledgeBase

if TYPE_CHECKING:
    from citewell.core.rag.inquiry import Inquiry


class Engine:
    """Ask from one thread at a time."""

    def __init__(self, loader: Loader | None = None) -> None:
        self.loader = loader or Loader()
        self._latest: Inquiry | None = None  # So that switching the decoding reads nothing again.

    def warm_up(self, kb: KnowledgeBase, progress: Progress = SILENT) -> None:
        """Load what a first question will need, if that takes no download."""
        from citewell.core.models.download import local_folder

        stored = kb.vectors.encoder()
        if stored and local_folder(catalog.find_encoder(stored.name)):
            self.loader.encoder(stored.name, progress)
            if local_folder(catalog.find_generator()):
                self.loader.generator(None, progress)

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
        inquiry, blank = self._read(blank, request, progress)
        return inquiry.answer(blank, request, progress)

    def compare(
        self, kb: KnowledgeBase, request: Request, progress: Progress = SILENT
    ) -> Comparison:
        """Answer by all three decodings."""
        blank = self._retrieve(kb, request, progress)
        if not blank.citations:
            raise RequestError("No passage matches, so there is nothing to compare. Add documents.")
        self._latest = None  # Its times must include the reading.
        inquiry, blank = self._read(blank, request, progress)
        return inquiry.compare(blank, request, progress)

    def _retrieve(self, kb: KnowledgeBase, request: Request, progress: Progress) -> Answer:
        question = request.checked_question()
        if not kb.passages.any_active():
            return Answer(question, request.decoding, (), kb.documents.backlog(), 0.0)
        needs_vectors = request.retrieval != "keyword"
        encoder = embedding.current_encoder(kb, self.loader, progress) if needs_vectors else None
        from citewell.core.rag.inquiry import with_priors  # Imports torch.

        started = time.perf_counter()
        if encoder:
            embedding.embed_edits(kb, self.loader, progress)
        progress.report("Searching")
        matches, backlog = Retriever(kb, request, encoder).top(question), kb.documents.backlog()
        if encoder and encoder[0] != kb.vectors.encoder():  # It was changed during the search.
            return self._retrieve(kb, request, progress)
        seconds = time.perf_counter() - started
        return Answer(question, request.decoding, with_priors(matches), backlog, seconds)

    def _read(self, blank: Answer, request: Request, progress: Progress) -> tuple[Inquiry, Answer]:
        from citewell.core.rag.inquiry import Inquiry

        request.check_size(len(blank.citations))
        subject = self.loader.generator(request.model, progress), blank.question, blank.citations
        started = time.perf_counter()
        if self._latest is None or not self._latest.is_about(*subject):
            self._latest = None  # Freed before the next is read.
            self._latest = Inquiry(*subject, progress)
        return self._latest, replace(blank, generate_seconds=time.perf_counter() - started)

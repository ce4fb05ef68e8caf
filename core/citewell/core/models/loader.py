"""Models in memory: loaded on first use, then shared by every knowledge base and thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from citewell.core.models import catalog
from citewell.core.models.catalog import EncoderSpec, GeneratorSpec
from citewell.core.models.protocols import Encoder, Generator, QueryEncoder
from citewell.core.progress import Progress
from citewell.core.records.questions import Precision


class Loader:
    def __init__(self, precision: Precision = "auto") -> None:
        self.precision = precision
        self._lock = threading.Lock()
        self._encoders: dict[EncoderSpec, Encoder] = {}
        self._generator: tuple[GeneratorSpec, Generator] | None = None  # Too large to keep two.
        self._queries: tuple[tuple[GeneratorSpec, str], QueryEncoder | None] | None = None

    def encoder(self, name: str | None, progress: Progress) -> Encoder:
        spec = catalog.find_encoder(name)
        if spec not in self._encoders:
            with self._turn(progress):
                if spec not in self._encoders:
                    self._encoders[spec] = self._load_encoder(spec, progress)
        return self._encoders[spec]

    def query_encoder(self, model: str | None, name: str, progress: Progress) -> QueryEncoder:
        """The one that comes with the generator `model`, or else the passage encoder's own."""
        encoder, spec = self.encoder(name, progress), catalog.find_generator(model)
        key, held = (spec, encoder.fingerprint), self._queries
        if held is None or held[0] != key:
            with self._turn(progress):
                own = self._load_queries(*key, catalog.find_encoder(name), progress)
                held = self._queries = key, own
        return held[1] or encoder

    def generator(self, name: str | None, progress: Progress) -> Generator:
        spec = catalog.find_generator(name)
        if (held := self._generator) and held[0] == spec:
            return held[1]
        del held  # Freed before the next is loaded.
        with self._turn(progress):
            if self._generator is None or self._generator[0] != spec:
                self._generator = None
                self._generator = spec, self._load_generator(spec, progress)
            return self._generator[1]

    @contextmanager
    def _turn(self, progress: Progress) -> Iterator[None]:
        """One load at a time; whoever waits for another thread's can still be cancelled."""
        while not self._lock.acquire(timeout=0.1):
            progress.report("Getting the models ready")
        try:
            yield
        finally:
            self._lock.release()

    # The imports below take a while, and most commands never need them.

    def _load_encoder(self, spec: EncoderSpec, progress: Progress) -> Encoder:
        from citewell.core.models.runtimes import table as runtimes

        return runtimes.encoder(spec, self.precision, progress)

    def _load_queries(
        self, model: GeneratorSpec, fingerprint: str, spec: EncoderSpec, progress: Progress
    ) -> QueryEncoder | None:
        from citewell.core.models.runtimes import table as runtimes

        folder = runtimes.own_queries(model, spec, fingerprint, progress)
        return runtimes.query_encoder(spec, folder, self.precision, progress) if folder else None

    def _load_generator(self, spec: GeneratorSpec, progress: Progress) -> Generator:
        from citewell.core.models.runtimes import table as runtimes

        return runtimes.generator(spec, self.precision, progress)

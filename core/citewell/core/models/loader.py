"""Models in memory: loaded on first use, then shared by every knowledge base and thread."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from citewell.core.models import catalog
from citewell.core.models.catalog import EncoderSpec, GeneratorSpec, ModelSpec
from citewell.core.models.protocols import Encoder, Generator
from citewell.core.progress import Progress


class Loader:
    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._encoders: dict[EncoderSpec, Encoder] = {}
        self._generator: tuple[GeneratorSpec, Generator] | None = None  # Too large to keep two.

    def encoder(self, name: str | None, progress: Progress) -> Encoder:
        spec = catalog.find_encoder(name)
        if spec not in self._encoders:
            with self._turn(progress):
                if spec not in self._encoders:
                    self._encoders[spec] = self._load_encoder(spec, progress)
        return self._encoders[spec]

    def generator(self, name: str | None, progress: Progress) -> Generator:
        spec = catalog.find_generator(name)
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

    # The imports below take seconds, and most commands never need them.

    def _load_encoder(self, spec: EncoderSpec, progress: Progress) -> Encoder:
        folder = _fetch(spec, progress)
        from citewell.core.models.encoder import TransformerEncoder

        return TransformerEncoder(spec, folder)

    def _load_generator(self, spec: GeneratorSpec, progress: Progress) -> Generator:
        folder = _fetch(spec, progress)
        from citewell.core.models.seq2seq import Seq2SeqGenerator

        return Seq2SeqGenerator.load(spec, folder)


def _fetch(spec: ModelSpec, progress: Progress) -> Path:
    from citewell.core.models import download

    folder = download.fetch(spec, progress)
    progress.report(f"Loading {spec.name}")
    return folder

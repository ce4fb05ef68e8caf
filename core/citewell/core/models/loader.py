"""Models in memory: loaded on first use, then shared by every knowledge base and thread."""

import gc
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

import psutil

from citewell.core.models import catalog
from citewell.core.models.catalog import EncoderSpec, GeneratorSpec, ModelSpec
from citewell.core.models.protocols import (
    Encoder,
    EntailmentModel,
    Generator,
    QueryEncoder,
    Reranker,
    Writer,
)
from citewell.core.progress import Progress
from citewell.core.records.questions import Precision

if TYPE_CHECKING:
    from citewell.core.models.runtimes.table import LoadPlan, Role

_MOST_MEGABYTES = 3000


@dataclass
class _Held:
    model: Any
    megabytes: float
    used_at: float = 0.0


class Loader:
    """Holds models within a budget, by releasing those that were used longest ago.

    The latest of each other role stays regardless, since one question needs them all.
    """

    def __init__(self, precision: Precision = "auto", budget: float | None = None) -> None:
        """`budget` is in megabytes."""
        self.precision = precision
        self.on_release: list[Callable[[], None]] = []  # For whatever else refers to a model.
        self.collect_garbage: Callable[[], object] = gc.collect  # A window gives its own.
        self._budget = budget or min(psutil.virtual_memory().total / 4e6, _MOST_MEGABYTES)
        self._lock = threading.Lock()
        self._held: dict[tuple[Role, ModelSpec], _Held] = {}

    def encoder(self, name: str | None, progress: Progress) -> Encoder:
        encoder: Encoder = self._get("encoder", catalog.find_encoder(name), progress)
        return encoder

    def query_encoder(self, model: str | None, name: str, progress: Progress) -> QueryEncoder:
        """The one that comes with the generator `model`, or else the passage encoder's own."""
        encoder, spec = self.encoder(name, progress), catalog.find_encoder(name)
        own = self._own_queries(catalog.find_generator(model), spec, encoder.fingerprint, progress)
        return self._get("queries", replace(spec, source=str(own)), progress) if own else encoder

    def generator(self, name: str | None, progress: Progress) -> Generator:
        generator: Generator = self._get("generator", catalog.find_generator(name), progress)
        return generator

    def writer(self, spec: GeneratorSpec, progress: Progress) -> Writer:
        from citewell.core.models.local_writer import LocalWriter

        role: Role = "generator" if ("generator", spec) in self._held else "writer"
        return LocalWriter(spec.name, self._get(role, spec, progress))

    def reranker(self, progress: Progress) -> Reranker:
        reranker: Reranker = self._get("reranker", catalog.reranker(), progress)
        return reranker

    def checker(self, progress: Progress) -> EntailmentModel:
        checker: EntailmentModel = self._get("checker", catalog.checker(), progress)
        return checker

    def _get(self, role: "Role", spec: ModelSpec, progress: Progress) -> Any:
        if (held := self._held.get((role, spec))) is None:
            with self._turn(progress):
                if (held := self._held.get((role, spec))) is None:
                    plan = self._plan(role, spec, progress)
                    self._make_room(role, plan.megabytes)
                    held = self._held[role, spec] = _Held(plan.load(), plan.megabytes)
        held.used_at = time.monotonic()
        return held.model

    def _make_room(self, role: "Role", megabytes: float) -> None:
        oldest_first = sorted(self._held, key=lambda key: self._held[key].used_at)
        needed = {key[0]: key for key in oldest_first if key[0] != role}.values()
        for key in (key for key in oldest_first if key not in needed):
            if megabytes + sum(each.megabytes for each in self._held.values()) <= self._budget:
                return
            del self._held[key]
            for forget in self.on_release:
                forget()
            self.collect_garbage()  # torch's modules refer to themselves.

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

    def _plan(self, role: "Role", spec: ModelSpec, progress: Progress) -> "LoadPlan":
        from citewell.core.models.runtimes import table

        if role == "writer":  # It has no scores to be a reference for, so it is never widened.
            return table.plan("generator", spec, "auto", progress)
        return table.plan(role, spec, self.precision, progress)

    def _own_queries(
        self, model: GeneratorSpec, spec: EncoderSpec, fingerprint: str, progress: Progress
    ) -> Path | None:
        from citewell.core.models import pairing

        return pairing.own_queries(model, spec, fingerprint, progress)

"""Getting the models that an effort needs, and only once the person has agreed to their size.

The look-ups import a slow library, so none of them runs on the GUI thread.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace
from functools import partial
from typing import get_args

from PySide6.QtCore import QObject, Signal

from citewell.app.gui.state.session import Session
from citewell.core.models import catalog
from citewell.core.models.catalog import ModelSpec
from citewell.core.records.questions import Effort, Request
from citewell.core.system import servers
from citewell.core.system.jobs import Job

Sizes = dict[Effort, int]
"""The megabytes that each effort has still to download."""


@dataclass(frozen=True)
class Offer:
    effort: Effort  # The one that is wanted.
    sizes: Sizes
    then: Callable[[Effort], object]  # Given the one that the person agrees to.


class Downloads(QObject):
    offered = Signal(Offer)
    spare_found = Signal(object, int)  # A converted model, and its download's megabytes.
    abandoned = Signal()

    def __init__(self, session: Session, chosen: Effort | None) -> None:
        super().__init__(session)
        self._session, self._lane = session, session.preparing
        self._agreed: set[Effort] = {"quick", chosen} if chosen else set()
        self._job: Job | None = None

    @property
    def is_running(self) -> bool:
        return bool(self._job and self._job in self._lane.jobs and not self._job.cancelled)

    def measure(self, request: Request, then: Callable[[Sizes], object]) -> None:
        """Work out how much each effort has still to download, and pass that to `then`."""

        def work(_: Job) -> Sizes:
            missing = {e: _missing(replace(request, effort=e)) for e in get_args(Effort)}
            return {e: sum(spec.megabytes or 0 for spec in missing[e]) for e in missing}

        self._session.viewing.submit("Looking", work, then)

    def when_agreed(self, request: Request, then: Callable[[Effort], object]) -> None:
        """Call `then` with an effort, first asking the person if it would download something."""

        def decide(sizes: Sizes) -> None:
            if sizes[request.effort]:
                self.offer(request.effort, sizes, then)
            else:
                self._accept(then, request.effort)

        if request.effort in self._agreed:
            then(request.effort)
        else:
            self.measure(request, decide)

    def offer(self, effort: Effort, sizes: Sizes, then: Callable[[Effort], object]) -> None:
        self.offered.emit(Offer(effort, sizes, partial(self._accept, then)))

    def start(self, request: Request) -> None:
        """Download what is missing, and convert the writer, in the background."""

        def work(job: Job) -> None:
            from citewell.core.models import originals

            for spec in _missing(request):
                originals.fetch(spec, job)

        def failed(problem: str) -> None:
            self._give_up()
            self._session.failed.emit(problem)

        def done(_: None) -> None:
            self._session.announced.emit(f"{request.effort.title()} answers are ready.")
            self.look_for_spare(request)

        def begin(sizes: Sizes) -> None:
            if sizes[request.effort]:
                self._job = self._lane.submit("Getting the models", work, done, failed)

        self.measure(request, begin)

    def cancel(self) -> None:
        if self.is_running:
            self._lane.cancel()
            self._give_up()

    def look_for_spare(self, request: Request) -> None:
        """Emit `spare_found` if the writer's download can go, now that it has been converted."""

        def work(_: Job) -> None:
            from citewell.core.models import originals

            if writer and (megabytes := originals.spare_megabytes(writer)):
                self._lane.post(lambda: self.spare_found.emit(writer, megabytes))

        if writer := _own_writer(request):
            self._lane.submit("Looking", work)

    def delete_spare(self, model: ModelSpec) -> None:
        def work(_: Job) -> None:
            from citewell.core.models import originals

            originals.delete(model)

        said = f"Deleted the download of {model.name}."
        self._lane.submit("Deleting", work, lambda _: self._session.announced.emit(said))

    def _accept(self, then: Callable[[Effort], object], effort: Effort) -> None:
        self._agreed |= {"quick", effort}
        then(effort)

    def _give_up(self) -> None:
        self._agreed.discard("careful")
        self.abandoned.emit()


def _own_writer(request: Request) -> ModelSpec | None:
    is_own = request.effort == "careful" and not servers.is_server(request.writer)
    return catalog.find_writer(request.writer) if is_own else None


def _missing(request: Request) -> list[ModelSpec]:
    """List the models that a request needs to download. A chosen one replaces its default."""
    from citewell.core.models import originals

    readers = (catalog.find_generator(),) if request.model else ()
    replaced = (catalog.find_writer(), *readers)
    kept = (each for each in catalog.defaults(request.effort) if each not in replaced)
    chosen = request.model and catalog.find_generator(request.model), _own_writer(request)
    return [each for each in (*kept, *chosen) if each and not originals.is_here(each)]

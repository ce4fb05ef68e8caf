"""The window's knowledge base: which one is open, what it holds, and changes to it."""

from collections.abc import Callable, Sequence
from concurrent.futures import Future
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from citewell.app.gui.state.garbage import collect_for_worker
from citewell.app.gui.state.jobs import Lane
from citewell.app.gui.state.listing import Group, grouped
from citewell.app.output import phrases
from citewell.core import sharing
from citewell.core.engine import Engine
from citewell.core.errors import CitewellError, describe
from citewell.core.history import erasure
from citewell.core.history.corrections import Correction
from citewell.core.history.entries import Entries
from citewell.core.history.file import History
from citewell.core.ingest.embedding import withheld_encoder
from citewell.core.language import language_detection
from citewell.core.models import catalog
from citewell.core.records.documents import Document, KeptChange
from citewell.core.retrieval import scope
from citewell.core.store import browsing
from citewell.core.store.companions import SUFFIX
from citewell.core.store.departed import Departed
from citewell.core.store.files import Folder, KnownFile, Withheld
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.library import Library
from citewell.core.system import settings
from citewell.core.system.jobs import Job, OnError, Result

_POLL_MILLISECONDS = 500


@dataclass(frozen=True)
class Contents:
    documents: tuple[Document, ...] = ()
    groups: tuple[Group, ...] = ()  # The same documents, by folder and title.
    kinds: tuple[str, ...] = ()  # Their formats, by the usual file ending.
    conflicts: tuple[int, ...] = ()  # Ids of passages.
    failed: tuple[KnownFile, ...] = ()
    folders: tuple[Folder, ...] = ()
    undoable: str | None = None
    kept: tuple[KeptChange, ...] = ()
    is_trusted: bool = True
    withheld: Withheld = field(default_factory=Withheld)
    withheld_encoder: str | None = None
    wants_multilingual: bool = False  # Its text is mostly not English, and its encoder is.


class Session(QObject):
    opened = Signal()  # Another knowledge base is open.
    contents_changed = Signal()  # By this window or by any other program.
    edited = Signal()  # By the person at this window, so the answer shown may be out of date.
    erased = Signal()  # Documents are being removed for good, so nothing of theirs may stay shown.
    trusted = Signal()
    history_changed = Signal()  # By this window.
    failed = Signal(str)
    announced = Signal(str)

    def __init__(self, library: Library, engine: Engine, reference: str | None = None) -> None:
        super().__init__()
        self.library, self.engine = library, engine
        self.contents = Contents()
        self.asking = Lane(self, library)
        self.importing = Lane(self, library, gives_way_to=self.asking)
        self.listing = Lane(self, library)
        self.editing = Lane(self, library)  # Apart, since a write may wait for an import's.
        self.viewing = Lane(self, library)
        self.preparing = Lane(self, library)  # Models, whose download may take an hour.
        engine.loader.collect_garbage = partial(collect_for_worker, self.preparing)
        self._kb_lanes = (self.asking, self.importing, self.listing, self.editing, self.viewing)
        self.lanes = (*self._kb_lanes, self.preparing)
        for lane in self.lanes:
            lane.failed.connect(self.failed)
        # The GUI thread's own connection, for lookups by id. Readers never wait for writers.
        self.kb: KnowledgeBase | None = library.open_or_start(reference)
        self.path = self.kb.path
        self._version: int | None = None
        self._timer = QTimer(self, interval=_POLL_MILLISECONDS)
        self._timer.timeout.connect(self.refresh)
        self._timer.start()
        self._arrive()

    @property
    def name(self) -> str:
        return self.library.reference(self.path)

    def refresh(self) -> None:
        """List the contents again if anyone has changed them."""
        if self.kb is None or self.listing.busy:
            return
        path = self.path
        try:
            version = self.kb.version()
        except CitewellError as error:  # Not as a dialog: this runs twice a second.
            self.announced.emit(str(error))
            return
        if version != self._version:
            self._version = version
            self.listing.submit("Listing", lambda _: _contents(self.listing.open(path)), self._show)

    def warm_up(self, model: str | None) -> None:
        """Load the models in the background. A failure is left for the first question to report."""
        path = self.path

        def work(job: Job) -> None:
            with suppress(CitewellError):
                kb = self.importing.open(path)
                if not withheld_encoder(kb):
                    self.engine.warm_up(kb, model, job)

        self.importing.submit("Loading the models", work)

    def switch(self, reference: str | None) -> None:
        """Open another knowledge base. An import into the old one carries on."""
        try:
            kb = self.library.open_or_start(reference)
            with suppress(OSError):  # On a full disk it can still be read.
                self.library.use(self.library.reference(kb.path))
        except CitewellError as error:
            self.failed.emit(str(error))
        else:
            self._leave()
            self.kb, self.path = kb, kb.path
            self._arrive()
        self.opened.emit()

    def change(self, action: Callable[[KnowledgeBase], object], announcement: str) -> None:
        """Edit passages or remove documents."""
        path = self.path

        def done(_: object) -> None:
            self.refresh()
            self.announced.emit(announcement)
            self.edited.emit()

        self.editing.submit("Saving", lambda _: action(self.editing.open(path)), done)

    def remember(self, **choices: str | int) -> None:
        """Save choices in the settings. On a full disk, they hold until the window closes."""
        try:
            settings.save(self.library.home, **choices)
        except OSError as error:
            self.announced.emit(f"That choice wasn't saved. {describe(error)}")

    def trust(self) -> None:
        def done(_: None) -> None:
            self._version = None
            self.refresh()
            self.trusted.emit()

        path = self.path
        self.editing.submit("Saving", lambda _: self.editing.open(path).trust(), done)

    def read_history(
        self,
        read: Callable[[Entries], Result],
        then: Callable[[Result], object],
        on_error: OnError | None = None,
    ) -> Job | None:
        if self.kb is None:
            return None
        work = partial(_with_entries, self.path, read)
        return self.listing.submit("Listing", work, then, on_error or self.announced.emit)

    def change_history(self, action: Callable[[Entries], object]) -> None:
        work = partial(_with_entries, self.path, action)
        self.editing.submit("Saving", work, lambda _: self.history_changed.emit())

    def read_corrections(self, then: Callable[[list[Correction]], object]) -> Job:
        path = self.path

        def work(_: Job) -> list[Correction]:
            with History(path) as history:
                return history.corrections.all()

        return self.listing.submit("Listing", work, then)

    def plan_erasing(self, ids: Sequence[int], then: Callable[[erasure.Plan], object]) -> None:
        path = self.path
        self.editing.submit("Looking", lambda _: self._plan(self.editing.open(path), ids), then)

    def erase(self, ids: Sequence[int]) -> None:
        path = self.path
        self.erased.emit()
        idle = self.asking.release()  # So that an answer on its way isn't saved afterwards.

        def work(_: Job) -> erasure.Erased:
            idle.result()
            kb = self.editing.open(path)
            return erasure.erase(self.library, kb, self._plan(kb, ids))

        def done(erased: erasure.Erased) -> None:
            self.refresh()
            self.announced.emit(phrases.erased(erased))
            self.erased.emit()

        self.editing.submit("Erasing", work, done)

    def make(self, stage: str, action: Callable[[Library], Path]) -> None:
        """Create, duplicate or import a knowledge base, and open it."""
        self.editing.submit(stage, lambda _: action(self.library), lambda p: self.switch(str(p)))

    def export(self, target: Path, with_history: bool) -> None:
        """Export the knowledge base. The person has agreed to replace only a file there now."""
        export = partial(sharing.export, self.library, self.name, target, with_history=with_history)
        is_agreed = target.is_file() and target.suffix.lower() == SUFFIX
        self.editing.submit(
            "Exporting",
            lambda _: export(overwrite=is_agreed),
            lambda written: self.announced.emit(f"Exported to {written}"),
        )

    def rename(self, name: str) -> None:
        old = self.name
        self._while_closed(lambda: str(self.library.rename(old, name)))

    def delete(self) -> None:
        name = self.name

        def delete() -> None:
            self.library.delete(name)

        self._while_closed(delete)

    def shut_down(self) -> None:
        self._timer.stop()
        self.importing.cancel()
        self.preparing.cancel()
        self._leave()
        for lane in self.lanes:
            lane.shut_down()

    def _arrive(self) -> None:
        path, self._version = self.path, None
        self.refresh()
        self.editing.submit(
            "Opening", lambda _: self.editing.open(path).finish_erasing(), None, self.announced.emit
        )

    def _plan(self, kb: KnowledgeBase, ids: Sequence[int]) -> erasure.Plan:
        return erasure.plan(self.library, kb, Departed(kb.db).identify(ids))

    def _while_closed(self, action: Callable[[], str | None]) -> None:
        """Close every connection, run an action on the file, and open what it names."""
        name = self.name
        self.importing.cancel()
        released = self._leave()

        def work(_: Job) -> str | None:
            for each in released:
                each.result()
            return action()

        def reopen(error: str) -> None:
            self.switch(name)
            self.failed.emit(error)

        self.editing.submit("Saving", work, self.switch, reopen)

    def _leave(self) -> list[Future[None]]:
        self.asking.cancel()
        self.listing.cancel()
        if self.kb:
            self.kb.close()
        self.kb, self.contents = None, Contents()
        return [lane.release() for lane in self._kb_lanes]

    def _show(self, contents: Contents) -> None:
        self.contents = contents
        self.contents_changed.emit()


def _with_entries(kb: Path, action: Callable[[Entries], Result], job: Job) -> Result:
    with History(kb) as history:
        return action(history.entries)


def _contents(kb: KnowledgeBase) -> Contents:
    consent = kb.consent()
    with kb.db.reading():
        documents = tuple(kb.documents.all())
        return Contents(
            documents,
            grouped(documents, browsing.titles(kb.db)),
            tuple(sorted(set(map(scope.kind, documents)))),
            tuple(browsing.conflicts(kb.db)),
            tuple(file for file in kb.files.failed() if consent.covers(file.path)),
            tuple(kb.files.folders()),
            kb.edits.undoable(),
            tuple(kb.kept.all()),
            consent.is_full,
            kb.files.withheld(),
            withheld_encoder(kb),
            _wants_multilingual(kb),
        )


def _wants_multilingual(kb: KnowledgeBase) -> bool:
    """Whether the text is mostly not English, and the encoder is a preset for English alone."""
    stored = kb.vectors.encoder("next") or kb.vectors.encoder()
    preset = stored and catalog.preset(stored.name, catalog.encoders())
    is_english = bool(preset and not preset.is_multilingual)
    return is_english and language_detection.is_mostly_foreign(browsing.sample(kb.db))

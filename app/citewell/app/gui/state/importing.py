"""Imports, syncs and changes of encoder: the window's long work."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from citewell.app.gui.state.jobs import Lane
from citewell.app.gui.state.session import Session
from citewell.core.ingest import batch, embedding, sample
from citewell.core.ingest.batch import Loss
from citewell.core.ingest.embedding import Estimate
from citewell.core.ingest.given_vectors import GivenVectors
from citewell.core.ingest.watcher import Watcher
from citewell.core.records.documents import FileReport
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.system.jobs import Job, Result

_WATCH_MILLISECONDS = 500
_NEWS = ("added", "updated", "moved", "removed")


class _UndecidedError(Exception):
    pass


class Importing(QObject):
    reported = Signal(object, bool)  # The FileReports, and whether the person asked for them.
    estimated = Signal(str, Estimate)
    loss_found = Signal(Loss)  # The sync waits for `decide`.

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session, self._lane, self._loader = session, session.importing, session.engine.loader
        self._given = GivenVectors(self._loader)
        self.latest: tuple[FileReport, ...] = ()
        self._watcher = Watcher()
        # Starting on a large folder, or asking after a network drive, can take seconds.
        self._watching = Lane(self, session.library)
        self._timer = QTimer(self, interval=_WATCH_MILLISECONDS)
        self._timer.timeout.connect(self._watch)
        self._timer.start()
        # For each file of a loss: whether its document may go, or None while the person is asked.
        self._decisions: dict[Path, bool | None] = {}
        session.edited.connect(self._embed_edits)
        session.trusted.connect(self.sync)

    def add(self, paths: Sequence[Path], password: str | None = None) -> None:
        self._run(
            lambda kb, job: batch.add(
                kb, paths, password=password, vectors=self._given, progress=job
            )
        )

    def exclude(self, folder: Path, patterns: Sequence[str]) -> None:
        def files(kb: KnowledgeBase, job: Job) -> Iterable[FileReport]:
            kb.files.watch(folder, patterns)
            return self._sync(kb, job)

        self._run(files, asked=False)

    def add_sample(self) -> None:
        """Add the sample to a knowledge base of its own, so it never mixes with real documents."""
        session = self._session

        def create(_: Job) -> None:
            session.library.open(sample.NAME, create=True).close()

        def fill(_: None) -> None:
            session.switch(sample.NAME)
            self.add(sample.documents())

        session.editing.submit("Opening", create, fill)

    def sync(self, asked: bool = True) -> None:
        """Catch up with the files, and finish any embedding that was interrupted."""
        if asked:
            self._decisions = {path: said for path, said in self._decisions.items() if said is None}
        self._run(self._sync, asked)

    def decide(self, loss: Loss, removes: bool) -> None:
        """Record whether the documents of files that have gone may be removed, and sync again.

        A refusal holds until the person asks for a sync, and an agreement until it is used.
        """
        self._decisions = self._decisions | dict.fromkeys(loss.missing, removes)
        self.sync(asked=False)

    def estimate_encoder(self, name: str) -> None:
        self._submit(
            "Timing the encoder",
            lambda kb, job: embedding.estimate_change(kb, self._loader, name, job),
            lambda estimate: self.estimated.emit(name, estimate),
        )

    def change_encoder(self, name: str) -> None:
        self._submit(
            "Embedding passages",
            lambda kb, job: embedding.change_encoder(kb, self._loader, name, job),
            lambda _: self._session.announced.emit(f"The encoder is now {name}."),
        )

    def shut_down(self) -> None:
        self._timer.stop()
        self._watching.shut_down()
        self._watcher.close()

    def _sync(self, kb: KnowledgeBase, job: Job) -> Iterator[FileReport]:
        with suppress(_UndecidedError):
            yield from batch.sync(kb, vectors=self._given, progress=job, accepts=self._accepts)
            self._lane.post(self._drop_agreements)

    def _accepts(self, loss: Loss) -> bool:
        """Whether the person agreed to this loss. If they haven't been asked, ask, and stop.

        It runs on the lane's thread, and so only reads the decisions.
        """
        decided = [self._decisions.get(path) for path in loss.missing]
        if None in decided:
            self._lane.post(lambda: self._ask_about(loss))
            raise _UndecidedError
        return all(decided)

    def _ask_about(self, loss: Loss) -> None:
        if self._session.kb and None not in self._decisions.values():
            self._decisions = self._decisions | dict.fromkeys(loss.missing)
            self.loss_found.emit(loss)

    def _drop_agreements(self) -> None:
        self._decisions = {path: said for path, said in self._decisions.items() if not said}

    def _run(
        self, files: Callable[[KnowledgeBase, Job], Iterable[FileReport]], asked: bool = True
    ) -> None:
        def work(kb: KnowledgeBase, job: Job) -> None:
            reports: list[FileReport] = []
            try:
                reports.extend(files(kb, job))
            finally:  # What was stored before a cancel stays, and is reported.
                self._lane.post(lambda: self._report(tuple(reports), asked))
            embedding.embed_pending(kb, self._loader, job)

        self._submit("Looking for files", work, lambda _: self._session.refresh(), asked)

    def _embed_edits(self) -> None:
        self._submit(
            "Embedding passages",
            lambda kb, job: embedding.embed_edits(kb, self._loader, job),
            asked=False,
        )

    def _submit(
        self,
        stage: str,
        work: Callable[[KnowledgeBase, Job], Result],
        on_done: Callable[[Result], object] | None = None,
        asked: bool = True,
    ) -> None:
        """Queue work on the knowledge base that is open now, whichever is open when it runs."""
        path = self._session.path
        # Nobody is waiting on work that they didn't ask for, so its failure opens no dialog.
        on_error = None if asked else self._session.announced.emit
        self._lane.submit(stage, lambda job: work(self._lane.open(path), job), on_done, on_error)

    def _report(self, reports: tuple[FileReport, ...], asked: bool) -> None:
        if self._session.kb and (asked or any(report.status in _NEWS for report in reports)):
            self.latest = reports
            self._session.refresh()
            self.reported.emit(reports, asked)

    def _watch(self) -> None:
        if self._watching.busy:
            return
        folders = self._session.contents.folders
        if self._session.kb and not self._lane.busy and self._watcher.sync_is_due():
            self.sync(asked=False)
        self._watching.submit("Watching", lambda _: self._watcher.follow(folders))

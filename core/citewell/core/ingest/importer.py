"""One file's way into a knowledge base: its text, and any vectors that come with it."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from citewell.core.errors import UnavailableFileError, UnreadableFileError
from citewell.core.ingest.carrying_over import InheritedChanges
from citewell.core.ingest.given_vectors import GivenVectors
from citewell.core.progress import Progress
from citewell.core.records.documents import Chunk, FileReport, Notice, counted, storable
from citewell.core.store.documents import StagedFile
from citewell.core.store.files import KnownFile, Stamp
from citewell.core.store.knowledge_base import KnowledgeBase, checkpoints_path
from citewell.core.text import formats
from citewell.core.text.parser import Parser

_DISMISSED = "You removed it. Add it to have it back."
_MOST_NOTICES = 20


@dataclass(frozen=True)
class Importer:
    kb: KnowledgeBase
    parser: Parser
    vectors: GivenVectors
    password: str | None = None
    automatic: bool = False  # A sync: it retries no bad file, and brings back nothing removed.
    withheld: frozenset[Path] = frozenset()  # Notes and folders that no other note may embed.
    _hashes: dict[tuple[Path, Stamp], str] = field(default_factory=dict, init=False)

    def knows_from_elsewhere(self, path: Path, known: KnownFile | None) -> bool:
        """Whether a new or changed file holds a content that is here, or once was."""
        with suppress(OSError, UnreadableFileError):
            stamp = Stamp.of(path)
            if known is None or not (known.dismissed or known.stamp == stamp):
                return self.kb.documents.has_met(self._hash(path, stamp))
        return False

    def take(self, path: Path, progress: Progress) -> FileReport:
        """Whatever is wrong with the file, it fails alone, and its last good version stays."""
        name = storable(str(path))
        if path.suffix and not formats.is_document(path) and path.exists():
            return FileReport(name, "skipped", 0, "Not a type of document that Citewell reads.")
        if name != str(path):
            return FileReport(name, "failed", 0, "Its name isn't valid Unicode. Rename it.")
        stamp = Stamp()
        try:
            stamp = Stamp.of(path)
            if report := self._already_settled(path, stamp):
                return report
            report = self._store(path, stamp, progress)
        except FileNotFoundError:
            return FileReport(name, "failed", 0, "There is no such file. Check the path.")
        except (OSError, UnreadableFileError) as error:
            cause = formats.inaccessible(error) if isinstance(error, OSError) else error
            # No file has the blank stamp, so the next sync takes this one to have changed.
            seen = Stamp() if isinstance(cause, UnavailableFileError) else stamp
            self.kb.files.record_failure(path, seen, str(cause))
            report = FileReport(name, "failed", 0, str(cause))
        self.kb.files.record_attempt(path, formats.reader_version(path))
        return report

    def _already_settled(self, path: Path, stamp: Stamp) -> FileReport | None:
        known, reader = self.kb.files.get(path), formats.reader_version(path)
        if known is None:
            return None
        if known.dismissed and self.automatic:
            return FileReport(str(path), "skipped", 0, _DISMISSED)
        if known.stamp != stamp:
            return None
        worth_retrying = self.password or not self.automatic or known.reader < reader
        if known.error:
            return None if worth_retrying else FileReport(str(path), "failed", 0, known.error)
        if not known.document_id or (worth_retrying and self._outdated(path)):
            return None
        return FileReport(str(path), "unchanged", self.kb.documents.size(known.document_id))

    def _outdated(self, path: Path) -> int | None:
        """The file's document, if an older reader read it."""
        known, reader = self.kb.files.get(path), formats.reader_version(path)
        id_ = known.document_id if known else None
        return id_ if id_ and self.kb.documents.is_outdated(id_, reader) else None

    def _hash(self, path: Path, stamp: Stamp) -> str:
        if (path, stamp) not in self._hashes:
            formats.refuse_early(path)
            with path.open("rb") as file:
                self._hashes[path, stamp] = hashlib.file_digest(file, "sha256").hexdigest()
        return self._hashes[path, stamp]

    def _store(self, path: Path, stamp: Stamp, progress: Progress) -> FileReport:
        content_hash = self._hash(path, stamp)
        if linked := self.kb.documents.link(path, stamp, content_hash):
            return self._read_again(path, stamp, content_hash, linked, progress)
        if self.automatic and self.kb.files.dismiss_if_copy(path, stamp, content_hash):
            return FileReport(str(path), "skipped", 0, _DISMISSED)
        kind = "corpus" if formats.format_of(path).is_corpus else "file"
        with self._staged(path, stamp, content_hash, progress) as staged:
            return self.kb.documents.publish(path, stamp, content_hash, kind, staged)

    def _read_again(
        self, path: Path, stamp: Stamp, content_hash: str, linked: FileReport, progress: Progress
    ) -> FileReport:
        """Content that is stored already, which is read only if the reader has improved since."""
        if (document_id := self._outdated(path)) is None:
            return linked
        try:
            with self._staged(path, stamp, content_hash, progress) as staged, self.kb.db.writing():
                if self._outdated(path) != document_id:  # Another program was quicker.
                    return linked
                notes = self.kb.documents.replace_passages(document_id, staged)
        except UnreadableFileError as error:
            kept = f"It stays as an older Citewell read it, since it can't be read again. {error}"
            return replace(linked, message=kept)
        if linked.status == "duplicate":
            return linked
        message = f"Read again, by a newer reader. {notes or ''}".strip()
        return FileReport(str(path), "updated", self.kb.documents.size(document_id), message)

    @contextmanager
    def _staged(
        self, path: Path, stamp: Stamp, content_hash: str, progress: Progress
    ) -> Iterator[StagedFile]:
        """Stage the file's passages. A scan's finished pages are kept until they are stored."""
        format_ = formats.format_of(path)
        checkpoint = checkpoints_path(self.kb.path) / content_hash[:32]
        notices: dict[str, None] = {}

        def read() -> Iterator[Chunk]:
            for item in self.parser.parse(
                path,
                password=self.password,
                checkpoint=checkpoint,
                withheld=self.withheld,
                progress=progress,
            ):
                if isinstance(item, Notice):
                    notices[item.message] = None
                elif item.title or format_.is_corpus:
                    yield item
                else:
                    yield replace(item, title=path.stem)

        self.kb.staging.fill(self.vectors.vetted(self.kb, read()))
        if Stamp.of(path) != stamp:
            raise UnreadableFileError("It changed while it was being read. Add it again.")
        predecessor = self.kb.documents.predecessor(path, content_hash)
        known = self.kb.files.get(path)
        own = known.document_id if known else None
        changes = InheritedChanges(self.kb, own, predecessor, content_hash)
        staged = StagedFile(format_.version, _message(list(notices)), predecessor=predecessor)
        yield (changes.onto_corpus(staged) if format_.is_corpus else changes.onto_file(staged))
        shutil.rmtree(checkpoint, ignore_errors=True)
        with suppress(OSError):
            checkpoint.parent.rmdir()


def _message(notices: list[str]) -> str | None:
    """A mailbox can have thousands. The last says what kinds of content were left out."""
    if (more := len(notices) - _MOST_NOTICES) > 0:
        notices[_MOST_NOTICES - 1 : -1] = [f"And {counted(more, 'more notice')}."]
    return " ".join(notices) or None

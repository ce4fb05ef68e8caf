"""One file's way into a knowledge base: its text, and any vectors that come with it."""

import hashlib
import shutil
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import Path

from citewell.core.errors import UnreadableFileError
from citewell.core.ingest.given_vectors import GivenVectors
from citewell.core.progress import Progress
from citewell.core.records.documents import Chunk, FileReport, Notice, storable
from citewell.core.store.files import Stamp
from citewell.core.store.knowledge_base import KnowledgeBase, checkpoints_path
from citewell.core.text import formats
from citewell.core.text.parser import Parser

_DISMISSED = "You removed it. Add it to have it back."


@dataclass(frozen=True)
class Importer:
    kb: KnowledgeBase
    parser: Parser
    vectors: GivenVectors
    password: str | None = None
    automatic: bool = False  # A sync: it retries no failure, and brings back nothing removed.

    def take(self, path: Path, progress: Progress) -> FileReport:
        """Whatever is wrong with the file, it fails alone, and its last good version stays."""
        name = storable(str(path))
        if not formats.is_document(path) and path.exists():
            return FileReport(name, "skipped", 0, "Not a type of document that Citewell reads.")
        if name != str(path):
            return FileReport(name, "failed", 0, "Its name isn't valid Unicode. Rename it.")
        stamp = None
        try:
            stamp = Stamp.of(path)
            return self._already_settled(path, stamp) or self._store(path, stamp, progress)
        except FileNotFoundError:
            return FileReport(name, "failed", 0, "There is no such file. Check the path.")
        except OSError as error:
            cause = str(formats.inaccessible(error))
        except UnreadableFileError as error:
            cause = str(error)
        self.kb.files.record_failure(path, stamp or Stamp(), cause)
        return FileReport(name, "failed", 0, cause)

    def _already_settled(self, path: Path, stamp: Stamp) -> FileReport | None:
        known = self.kb.files.get(path)
        if known is None:
            return None
        if known.dismissed and self.automatic:
            return FileReport(str(path), "skipped", 0, _DISMISSED)
        if known.stamp != stamp:
            return None
        if known.error:
            worth_retrying = self.password or not self.automatic
            return None if worth_retrying else FileReport(str(path), "failed", 0, known.error)
        if known.document_id:
            return FileReport(str(path), "unchanged", self.kb.documents.size(known.document_id))
        return None

    def _store(self, path: Path, stamp: Stamp, progress: Progress) -> FileReport:
        formats.refuse_early(path)
        with path.open("rb") as file:
            content_hash = hashlib.file_digest(file, "sha256").hexdigest()
        if report := self.kb.documents.link(path, stamp, content_hash):
            return report
        if self.automatic and self.kb.files.dismiss_if_copy(path, stamp, content_hash):
            return FileReport(str(path), "skipped", 0, _DISMISSED)
        is_corpus = formats.format_of(path).is_corpus
        checkpoint = checkpoints_path(self.kb.path) / content_hash[:32]
        notices: list[str] = []

        def chunks() -> Iterator[Chunk]:
            for item in self.parser.parse(
                path, password=self.password, checkpoint=checkpoint, progress=progress
            ):
                if isinstance(item, Notice):
                    notices.append(item.message)
                else:
                    yield item if item.title or is_corpus else replace(item, title=path.stem)

        self.kb.staging.fill(self.vectors.vetted(self.kb, chunks()))
        if Stamp.of(path) != stamp:
            raise UnreadableFileError("It changed while it was being read. Add it again.")
        kind, message = "corpus" if is_corpus else "file", " ".join(notices) or None
        report = self.kb.documents.publish(path, stamp, content_hash, kind, message)
        shutil.rmtree(checkpoint, ignore_errors=True)
        with suppress(OSError):
            checkpoint.parent.rmdir()
        return report

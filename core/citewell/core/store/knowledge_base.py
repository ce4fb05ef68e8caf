"""An open knowledge base."""

import shutil
from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from citewell.core.records.documents import storable
from citewell.core.records.questions import Request
from citewell.core.store import database
from citewell.core.store.cells import Cells
from citewell.core.store.consent import FULL, Consent, ConsentFile
from citewell.core.store.database import Database
from citewell.core.store.documents import Documents
from citewell.core.store.edits import Edits
from citewell.core.store.files import Files
from citewell.core.store.grid import KeptGrid
from citewell.core.store.kept import Kept
from citewell.core.store.keywords import Keywords
from citewell.core.store.lexicon import Lexicon
from citewell.core.store.passages import Passages
from citewell.core.store.roles import Roles
from citewell.core.store.staging import Staging
from citewell.core.store.vectors import Vectors

if TYPE_CHECKING:
    from citewell.core.store.vector_index import VectorIndex


class KnowledgeBase:
    """One connection, and the parts that work through it. Each thread opens its own."""

    def __init__(
        self, path: Path, *, create: bool = False, consent_file: ConsentFile | None = None
    ) -> None:
        """With no `consent_file` it is trusted, so open people's through their `Library`."""
        if create and not path.exists():
            database.create(path)
        self.path, self._consent_file = path, consent_file
        self.db = Database(path)
        self.documents = Documents(self.db)
        self.files = Files(self.db, self.consent)
        self.staging = Staging(self.db)
        self.passages = Passages(self.db)
        self.cells = Cells(self.db)
        self.roles = Roles(self.db)
        self.grid = KeptGrid(self.db)
        self.edits = Edits(self.db)
        self.kept = Kept(self.db)
        self.keywords = Keywords(self.db)
        self.vectors = Vectors(self.db)

    @cached_property
    def index(self) -> "VectorIndex":
        from citewell.core.store.vector_index import VectorIndex  # FAISS is slow to import.

        # An index file can name others to read, and a stranger's may lie beside theirs.
        is_ours = self.consent().is_full or (self._consent_file and self._consent_file.is_held)
        return VectorIndex(self.db, index_path(self.path) if is_ours else None)

    @cached_property
    def identity(self) -> str:
        return identity_of(self.db)

    def lexicon(self, request: Request) -> Lexicon:
        """Return the words of only those passages that the request may draw on."""
        return Lexicon(self.db, request.documents, request.without)

    def consent(self) -> Consent:
        return self._consent_file.read(self.identity) if self._consent_file else FULL

    def allow(self, names: Iterable[str]) -> None:
        """The person has given it these paths or models, whoever it came from."""
        consent = self.consent()
        if self._consent_file and not consent.is_full:
            named = consent.named.union(map(storable, names))
            self._consent_file.write(replace(consent, named=named), self.identity)

    def trust(self) -> None:
        if self._consent_file and not self.consent().is_full:
            self._consent_file.write(FULL, self.identity)

    def finish_erasing(self) -> None:
        """Rewrite the file if documents were erased from it, even by a program that was killed."""
        if self.db.value("SELECT is_erasing FROM about"):
            drop_caches(self.path)
            self.db.scrub()
            self.db.run("UPDATE about SET is_erasing = 0")

    def version(self) -> int:
        """A number that differs from the last one when another connection has made a change."""
        return int(self.db.value("PRAGMA data_version"))

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def identity_of(db: Database) -> str:
    """It is the same in every export and under any name. A duplicate gets its own."""
    with db.distrusting():
        return str(db.value("SELECT identity FROM about"))


def index_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.faiss")


def history_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.history")


def checkpoints_path(path: Path) -> Path:
    """The folder that holds the finished pages of scans whose import was interrupted."""
    return path.with_name(f"{path.name}.ocr")


def drop_caches(path: Path) -> None:
    """They hold its text, or vectors from which much of it can be worked out."""
    index_path(path).unlink(missing_ok=True)
    shutil.rmtree(checkpoints_path(path), ignore_errors=True)

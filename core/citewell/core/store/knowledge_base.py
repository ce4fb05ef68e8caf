"""An open knowledge base."""

from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Self

from citewell.core.store.database import Database
from citewell.core.store.documents import Documents
from citewell.core.store.edits import Edits
from citewell.core.store.files import Files
from citewell.core.store.kept import Kept
from citewell.core.store.keywords import Keywords
from citewell.core.store.lexicon import Lexicon
from citewell.core.store.passages import Passages
from citewell.core.store.staging import Staging
from citewell.core.store.vectors import Vectors

if TYPE_CHECKING:
    from citewell.core.store.vector_index import VectorIndex


class KnowledgeBase:
    """One connection, and the parts that work through it. Each thread opens its own."""

    def __init__(self, path: Path, *, create: bool = False) -> None:
        self.path = path
        self.db = Database(path, create=create)
        self.documents = Documents(self.db)
        self.files = Files(self.db)
        self.staging = Staging(self.db)
        self.passages = Passages(self.db)
        self.edits = Edits(self.db)
        self.kept = Kept(self.db)
        self.keywords = Keywords(self.db)
        self.lexicon = Lexicon(self.db)
        self.vectors = Vectors(self.db)

    @cached_property
    def index(self) -> "VectorIndex":
        from citewell.core.store.vector_index import VectorIndex  # FAISS is slow to import.

        return VectorIndex(self.db, index_path(self.path))

    def version(self) -> int:
        """A number that differs from the last one when another connection has made a change."""
        return int(self.db.value("PRAGMA data_version"))

    def close(self) -> None:
        self.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.close()


def index_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.faiss")


def history_path(path: Path) -> Path:
    return path.with_name(f"{path.name}.history")


def checkpoints_path(path: Path) -> Path:
    """The folder that holds the finished pages of scans whose import was interrupted."""
    return path.with_name(f"{path.name}.ocr")

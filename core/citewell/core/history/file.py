"""A knowledge base's history: a file of its own, so that an exported copy holds none of it."""

from pathlib import Path
from typing import Self

from citewell.core.history.corrections import Corrections
from citewell.core.history.entries import Entries
from citewell.core.history.migrations import FORMAT
from citewell.core.store.database import Database
from citewell.core.store.knowledge_base import history_path


class History:
    def __init__(self, knowledge_base: Path) -> None:
        self.db = Database(history_path(knowledge_base), create=True, format_=FORMAT)
        self.db.run("PRAGMA secure_delete = ON")
        self.entries = Entries(self.db)
        self.corrections = Corrections(self.db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.db.close()

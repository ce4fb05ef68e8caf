"""A knowledge base's history: a file of its own, so that an export needn't hold any of it."""

from contextlib import closing
from pathlib import Path
from typing import Self

from citewell.core.history.corrections import Corrections
from citewell.core.history.entries import Entries
from citewell.core.store import histories
from citewell.core.store.database import Database


class History:
    def __init__(self, knowledge_base: Path) -> None:
        with closing(Database(knowledge_base)) as kb:
            self.db = histories.open_for(kb)
        self.entries = Entries(self.db)
        self.corrections = Corrections(self.db)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self.db.close()

"""Running the person's own queries on one table, off the window's thread and with no model."""

from collections.abc import Callable
from typing import TypeVar

import shiboken6
from PySide6.QtCore import QObject, Signal

from citewell.app.gui.state.session import Session
from citewell.core.records.calculations import Calculation
from citewell.core.records.queries import Query, Role
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.system.jobs import Job
from citewell.core.tables import querying, summaries
from citewell.core.tables.catalogue import Catalogue
from citewell.core.tables.dataset import Dataset

Found = TypeVar("Found")


class Calculating(QObject):
    described = Signal(object)  # A TableSummary.
    calculated = Signal(object)  # A Calculated.
    failed = Signal(str)

    def __init__(self, parent: QObject, session: Session, working: Calculation) -> None:
        super().__init__(parent)
        self._session, self._path = session, session.path
        self._name, self._scope = working.table, working.document_ids
        self._job: Job | None = None

    def describe(self) -> None:
        self._submit(summaries.of, "described")

    def calculate(self, query: Query) -> None:
        """Run a query in place of any that hasn't finished."""
        if self._job:
            self._job.cancel()
        self._job = self._submit(lambda data: querying.calculated(data, query), "calculated")

    def set_role(self, column: str, role: Role) -> None:
        def change(kb: KnowledgeBase) -> None:
            Catalogue(kb, self._scope).set_role(self._name, column, role)

        self._session.change(change, f"The role of {column} is now “{role}”.")

    def _submit(self, work: Callable[[Dataset], Found], signal: str) -> Job:
        lane = self._session.viewing

        def tell(name: str, value: object) -> None:
            if shiboken6.isValid(self):  # Its answer may have left the window meanwhile.
                getattr(self, name).emit(value)

        return lane.submit(
            "Calculating",
            lambda _: work(Catalogue(lane.open(self._path), self._scope).find(self._name)),
            lambda found: tell(signal, found),
            lambda message: tell("failed", message),
        )

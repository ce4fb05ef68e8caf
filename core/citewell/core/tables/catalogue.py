"""A knowledge base's tables, which are remembered until anything in it changes."""

from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass, field
from weakref import WeakKeyDictionary

from citewell.core.errors import RequestError
from citewell.core.language import tokens
from citewell.core.records.documents import folded
from citewell.core.records.queries import Role
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.tables import assembly, joining, roles
from citewell.core.tables.dataset import Dataset
from citewell.core.tables.table import Table

_REMEMBERED_ROWS = 300_000  # About 200 MB. The latest table is kept, however large it is.
_MOST_JOINED = 400  # Files with one header: a year of daily ones.
_MOST_NAMED = 10


@dataclass
class _Memory:
    revision: tuple[int, int]
    tables: dict[object, list[Table]] = field(default_factory=dict)  # By document.
    datasets: dict[object, list[Dataset]] = field(default_factory=dict)  # By the tables joined.


_MEMORIES: WeakKeyDictionary[KnowledgeBase, _Memory] = WeakKeyDictionary()


class Catalogue:
    """The tables of the documents in `scope`, or of all, less the passages in `without`."""

    def __init__(
        self, kb: KnowledgeBase, scope: Collection[int] | None = None, without: Collection[int] = ()
    ) -> None:
        self._kb, self._scope, self._without = kb, scope, tuple(without)
        revision, memory = kb.cells.revision(), _MEMORIES.get(kb)
        if memory is None or memory.revision != revision:
            memory = _MEMORIES[kb] = _Memory(revision)
        self._memory = memory

    def of(self, document_id: int, name: str) -> list[Dataset]:
        """List the tables that a document has rows of, with the files that continue them."""
        return [
            each
            for table in self._printed(document_id, name)
            for each in self.alike(table)
            if _holds(each, table)
        ]

    def alike(self, table: Table) -> list[Dataset]:
        """List the tables with this one's header: itself, its copies and its alternatives."""
        document_id, name = table.documents[0]
        named = {document_id: name}
        if all(table.header) and table.header:
            named |= self._within_scope(self._kb.cells.documents_with(table.header))
        if len(named) > _MOST_JOINED:
            named = {document_id: name}
        key = (tuple(sorted(named)), _shape(table), self._without)
        if key not in self._memory.datasets:
            own = [
                t
                for pair in named.items()
                for t in self._printed(*pair)
                if _shape(t) == _shape(table)
            ]
            self._memory.datasets[key] = list(map(self._dataset, joining.across_files(own)))
        return self._memory.datasets[key]

    def each(self, most_passages: int | None = None) -> Iterator[Dataset]:
        """Go through the tables of every document, or of those with few enough passages."""
        seen = set[tuple[str, int]]()
        for pair in self._within_scope(self._kb.cells.documents(most_passages)).items():
            for data in self.of(*pair):
                if (key := (data.name, data.printed.documents[0][0])) not in seen:
                    seen.add(key)
                    yield data

    def find(self, name: str) -> Dataset:
        """Find a table by its name, or by the name of one of its files. Raises RequestError."""
        wanted, documents = folded(name), self._within_scope(self._kb.cells.documents())
        own = [p for p in documents.items() if f"{wanted} / ".startswith(f"{folded(p[1])} / ")]
        near = list(dict.fromkeys(data for pair in own for data in self.of(*pair)))
        found = [each for each in near if folded(each.name) == wanted]
        found = found or [e for e in near if wanted in (folded(n) for _, n in e.printed.documents)]
        if len(found) == 1:
            return found[0]
        if len({each.name for each in found}) > 1:
            names = ", ".join(f"“{each.name}”" for each in found[:_MOST_NAMED])
            raise RequestError(f"{name} has several tables. Name one of them: {names}.")
        if found:
            raise RequestError(
                f"Several files are called {name}. Choose one with --in and its path."
            )
        raise RequestError(f"There is no table called “{name}”. 'citewell tables list' names them.")

    def is_list_of(self, things: str, document_id: int, name: str) -> bool:
        """Whether a document is a spreadsheet with a column for such things, as "Invoice no" is."""
        if not self._kb.cells.is_mostly_rows(document_id):
            return False
        headers = (" ".join(each.header) for each in self._printed(document_id, name))
        return any(tokens.stems(things) & tokens.stems(each) for each in headers)

    def set_role(self, name: str, column: str, role: Role) -> None:
        """Correct the role of a table's column. Raises a CitewellError if it can't have it."""
        data = self.find(name)
        field = data.field(column)
        if field.sources:
            sources = " and ".join(each.name for each in field.sources)
            raise RequestError(f"{field.name} is worked out from {sources}. Correct that instead.")
        if not roles.can_have(field.column, role):
            held = "dates" if role == "date" else "numbers"
            raise RequestError(f"{field.name} holds no {held}, so it can't have the role “{role}”.")
        if role != field.role:
            table = data.printed
            self._kb.roles.set(table.rows[0].passage_id, table.header, field.name, role)

    def _within_scope(self, documents: Mapping[int, str]) -> dict[int, str]:
        return {i: name for i, name in documents.items() if self._scope is None or i in self._scope}

    def _printed(self, document_id: int, name: str) -> list[Table]:
        memory, key = self._memory, (document_id, self._without)
        if key not in memory.tables:
            if sum(len(t.rows) for own in memory.tables.values() for t in own) > _REMEMBERED_ROWS:
                memory.tables.clear()
                memory.datasets.clear()
            memory.tables[key] = assembly.tables_in(self._kb, document_id, name, self._without)
        return memory.tables[key]

    def _dataset(self, table: Table) -> Dataset:
        document_id = table.documents[0][0]
        corrections = self._kb.roles.of(document_id, table.header)
        return Dataset(table, corrections, not self._kb.cells.is_mostly_rows(document_id))


def _shape(table: Table) -> tuple[tuple[str, ...], str]:
    return tuple(name.casefold() for name in table.header), table.scale


def _holds(data: Dataset, table: Table) -> bool:
    return data.printed.label == table.label and table.documents[0] in data.printed.documents

"""The table of passages. It holds ids alone, and looks up only the rows that are on screen."""

from collections.abc import Sequence
from functools import lru_cache

from citewell.app.gui.item_models.table_model import TableModel
from citewell.app.gui.state.session import Session
from citewell.app.output import phrases
from citewell.core.records.documents import Passage
from citewell.core.store.passages import Selection
from citewell.core.system.jobs import Job

_PAGE = 64


class PassageModel(TableModel):
    titles = ("Document", "Page", "Status", "Text")
    rows: Sequence[int]

    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._session = session
        self._selection: Selection | None = None
        self._job: Job | None = None
        self._page = lru_cache(maxsize=32)(self._read_page)
        session.opened.connect(self._clear)
        session.contents_changed.connect(self._changed)

    def select(self, selection: Selection | None) -> None:
        """None stops it following the knowledge base, for while nobody is looking."""
        self._selection = selection
        self._reload()

    def passage(self, row: int) -> Passage | None:
        """None if it has been removed since the ids were listed."""
        return self._page(row // _PAGE).get(self.rows[row])

    def cells(self, row: int) -> Sequence[str]:
        if (passage := self.passage(row)) is None:
            return [""] * len(self.titles)
        return (
            passage.document,
            str(passage.source.page or ""),
            ", ".join(phrases.labels(passage)),
            " ".join(passage.text[:300].split()),
        )

    def _read_page(self, page: int) -> dict[int, Passage]:
        kb, ids = self._session.kb, self.rows[page * _PAGE : (page + 1) * _PAGE]
        return {passage.id: passage for passage in kb.passages.get(ids)} if kb else {}

    def _reload(self) -> None:
        lane, path, selection = self._session.listing, self._session.path, self._selection
        if self._job:
            self._job.cancel()
        if selection and self._session.kb:
            self._job = lane.submit(
                "Listing", lambda _: lane.open(path).passages.ids(selection), self._show
            )

    def _changed(self) -> None:
        """An edit shows at once, though listing a million ids again takes seconds."""
        self._show(self.rows)
        self._reload()

    def _clear(self) -> None:
        self._show(())

    def _show(self, ids: Sequence[int]) -> None:
        self._page.cache_clear()
        if ids and ids == self.rows:
            self.dataChanged.emit(self.index(0, 0), self.index(len(ids) - 1, len(self.titles) - 1))
        else:
            self.reset(ids)

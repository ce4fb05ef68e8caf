"""The work behind both servers: one question at a time, in the order that they came."""

import asyncio
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from dataclasses import replace
from typing import Self, TypeVar

from citewell.app.output import to_json, working
from citewell.app.output.to_json import Object
from citewell.app.server.fields import Ask, Calculate, Compare, Listing, Search, Tabulate, Where
from citewell.app.server.offer import Offer
from citewell.core.answerers.collection import cells
from citewell.core.conversation import Conversation
from citewell.core.engine import Engine
from citewell.core.errors import CancelledError, CitewellError, StorageError, describe
from citewell.core.models import download
from citewell.core.progress import Download, Notice
from citewell.core.records import queries
from citewell.core.records.events import Answered, Drafted, Event
from citewell.core.retrieval.scope import DocumentFilter, covered
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.library import Library
from citewell.core.system.jobs import Job
from citewell.core.tables import querying, summaries
from citewell.core.tables.catalogue import Catalogue

MAX_IN_HAND = 32
Item = TypeVar("Item")


class BusyError(CitewellError):
    pass


class Service:
    """Does each request's work in turn. Call it on one event loop.

    Cancelling a call cancels its work. A knowledge base is opened for each request, so that none
    stays in use between them.
    """

    def __init__(self, engine: Engine, offer: Offer, warn: Callable[[str], object]) -> None:
        self.in_hand: list[Job] = []  # The one at work, and then those that wait.
        self._engine, self._offer, self._library, self._warn = engine, offer, Library(), warn
        self._thread = ThreadPoolExecutor(max_workers=1)
        self._start_up = _StartUp(warn)

    def __enter__(self) -> Self:
        """Start loading the models. Requests wait behind that, so a client can connect at once."""
        self._thread.submit(self._prepare)
        return self

    def __exit__(self, *exception: object) -> None:
        self.cancel()
        self._thread.shutdown()

    def cancel(self) -> None:
        for job in (self._start_up, *self.in_hand):
            job.cancel()

    def stage(self) -> str:
        return (
            self.in_hand[0] if self.in_hand and self._start_up.is_over else self._start_up
        ).status[0]

    async def ask(self, fields: Ask, on_event: Callable[[Object], object] | None = None) -> Object:
        """Answer a question. `on_event` is called on the loop with each event before the answer."""
        request, loop = self._offer.request(fields), asyncio.get_running_loop()
        request.checked_question()

        def work(kb: KnowledgeBase, job: Job) -> Object:
            name = {"knowledge_base": self._library.reference(kb.path)}

            def relay(event: Event) -> None:
                if on_event and not (isinstance(event, Answered | Drafted) or job.cancelled):
                    said = to_json.without_original_text(to_json.event(event))
                    loop.call_soon_threadsafe(on_event, {**said, **name})

            own = replace(request, documents=self._offer.documents(kb, fields.within))
            answer = Conversation(self._engine, lambda: kb).ask(own, job, relay)
            return {**to_json.answer(answer), **name}

        return await self._in_turn(fields, work)

    async def search(self, fields: Search) -> Object:
        # As `citewell search` does, whatever task the server answers with.
        request = replace(self._offer.request(fields), task="answer")
        request.checked_question()

        def work(kb: KnowledgeBase, job: Job) -> Object:
            within = self._offer.documents(kb, fields.within)
            ids = DocumentFilter(within, fields.type, fields.since, fields.until).ids(kb)
            found = self._engine.search(kb, replace(request, documents=ids), job)
            return {"query": fields.question, "passages": list(map(to_json.match, found))}

        return await self._in_turn(fields, work)

    async def documents(self, fields: Listing) -> Object:
        def work(kb: KnowledgeBase, job: Job) -> Object:
            served = set(self._offer.documents(kb) or ())
            listed = [each for each in kb.documents.all() if not served or each.id in served]
            page, more = _page(listed, fields.offset, fields.limit)
            return {"documents": list(map(to_json.document, page)), **more}

        return await self._in_turn(fields, work)

    async def tables(self, fields: Where) -> Object:
        def work(kb: KnowledgeBase, job: Job) -> Object:
            found = map(summaries.of, Catalogue(kb, self._offer.documents(kb)).each())
            return {"tables": list(map(working.table_fields, found))}

        return await self._in_turn(fields, work)

    async def calculate(self, fields: Calculate) -> Object:
        query = queries.from_json(json.dumps(fields.query))

        def work(kb: KnowledgeBase, job: Job) -> Object:
            data = Catalogue(kb, self._offer.documents(kb, fields.within)).find(fields.table)
            return working.calculated_fields(querying.calculated(data, query))

        return await self._in_turn(fields, work)

    async def grid(self, fields: Tabulate) -> Object:
        columns, defaults = cells.columns_of(fields.questions), self._offer.defaults
        effort, strictness = (
            fields.effort or defaults.effort,
            fields.strictness or defaults.strictness,
        )
        request = replace(defaults, effort=effort, strictness=strictness)

        def work(kb: KnowledgeBase, job: Job) -> Object:
            within = replace(request, documents=self._offer.documents(kb, fields.within))
            ids = [each.id for each in covered(kb.documents.all(), within)]
            page, more = _page(ids, fields.offset, fields.limit)
            answer = self._engine.grid(kb, replace(request, documents=page), columns, job)
            return {
                **to_json.answer(answer),
                **more,
                "knowledge_base": self._library.reference(kb.path),
            }

        return await self._in_turn(fields, work)

    async def changes(self, fields: Compare) -> Object:
        defaults = self._offer.defaults
        effort = "quick" if fields.offset else fields.effort or defaults.effort

        def work(kb: KnowledgeBase, job: Job) -> Object:
            within = self._offer.documents(kb, (fields.old, fields.new))
            request = replace(defaults, task="auto", effort=effort, documents=within)
            whole = to_json.answer(self._engine.changes(kb, request, fields.old, fields.new, job))
            page, more = _page(whole["changes"], fields.offset, fields.limit)
            ids = {id_ for each in page for id_ in each["passage_ids"]}
            ids.update(each["passage_id"] for each in whole["sentences"])
            cited = [each for each in whole["citations"] if each["passage_id"] in ids or not page]
            own = {"changes": page, "citations": cited, **more}
            return {**whole, **own, "knowledge_base": self._library.reference(kb.path)}

        return await self._in_turn(fields, work)

    async def knowledge_bases(self) -> Object:
        return {"knowledge_bases": self._offer.references(self._library)}

    async def _in_turn(self, where: Where, work: Callable[[KnowledgeBase, Job], Object]) -> Object:
        reference, job = self._offer.reference(self._library, where.kb), Job("Searching", None)
        if len(self.in_hand) >= MAX_IN_HAND:
            raise BusyError(f"{MAX_IN_HAND} requests are in hand already. Try again in a while.")

        def run() -> Object:
            job.check()
            with download.forbidden(), self._library.open(reference) as kb:
                result: Object = to_json.without_original_text(work(kb, job))
            return result

        self.in_hand.append(job)
        try:
            return await asyncio.wrap_future(self._thread.submit(run))
        except CancelledError:
            raise BusyError("The server is stopping. Start it, and ask again.") from None
        except OSError as error:
            raise StorageError(describe(error)) from error
        finally:
            job.cancel()
            self.in_hand.remove(job)

    def _prepare(self) -> None:
        """Load the models. Only this may download, and what fails here fails again when asked."""
        try:
            with suppress(CancelledError), self._library.open(self._offer.kb) as kb:
                if kb.passages.any_active():
                    self._engine.prepare(kb, self._offer.defaults, self._start_up)
        except CitewellError as error:
            self._warn(str(error))
        finally:
            self._start_up.is_over = True


def _page(whole: Sequence[Item], offset: int, limit: int | None) -> tuple[tuple[Item, ...], Object]:
    """Give a part of a list, and the fields that lead to the next part."""
    end = offset + (limit or len(whole))
    more = {"total": len(whole), "next_offset": end if end < len(whole) else None}
    return tuple(whole[offset:end]), more


class _StartUp(Job):
    """Tells the person of each download, and of any other cost."""

    def __init__(self, warn: Callable[[str], object]) -> None:
        super().__init__("Getting the models ready", None)
        self.is_over, self._warn = False, warn

    def report(self, stage: str, done: int = 0, total: int = 0) -> None:
        if isinstance(stage, Download | Notice) and stage != self.status[0]:
            self._warn(stage.removesuffix(" (MB)"))
        super().report(stage, done, total)

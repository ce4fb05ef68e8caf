"""Calls that take longer than an MCP client waits.

Clients end a call after a minute, whatever progress they get. So a slow one is replied to before
that, its work goes on, and the same call made again collects the result.
"""

import asyncio
from collections.abc import Awaitable, Callable, Hashable

from citewell.app.output.to_json import Object
from citewell.app.server.service import BusyError

Work = Callable[[Callable[[Object], object]], Awaitable[Object]]
"""It is given a function to call with each event on the way."""

_UNCOLLECTED_SECONDS = 120.0  # After this the work is dropped, so that no result grows stale.
_CALL_AGAIN = "Make the same call again, with the same arguments, to get"


class SlowCalls:
    def __init__(self, wait_seconds: float | None) -> None:
        """With no `wait_seconds`, every call waits for its result."""
        self._wait_seconds = wait_seconds
        self._left: dict[Hashable, tuple[_Call, asyncio.TimerHandle]] = {}

    async def result(self, key: Hashable, work: Work) -> Object:
        """Give the result if it comes in time, or else the quick answer, or raise BusyError.

        A later call with the same `key` collects the result of the work that this one began.
        """
        call = self._take(key) or _Call(work)
        try:
            await asyncio.wait([call.task], timeout=self._wait_seconds)
        except asyncio.CancelledError:
            call.task.cancel()
            raise
        if call.task.done():
            return call.task.result()
        self._drop(key)  # An equal call that was made at the same time.
        timer = asyncio.get_running_loop().call_later(_UNCOLLECTED_SECONDS, self._drop, key)
        self._left[key] = call, timer
        if call.quick is None:
            raise BusyError(f"Citewell is still working on this. {_CALL_AGAIN} the result.")
        notice = f"This is the quick answer. {_CALL_AGAIN} the one that is still being written."
        return {**call.quick, "notices": [*call.quick["notices"], notice], "unfinished": True}

    def _take(self, key: Hashable) -> "_Call | None":
        if key not in self._left:
            return None
        call, timer = self._left.pop(key)
        timer.cancel()
        return call

    def _drop(self, key: Hashable) -> None:
        if call := self._take(key):
            call.task.cancel()


class _Call:
    def __init__(self, work: Work) -> None:
        self.quick: Object | None = None
        self.task = asyncio.ensure_future(work(self._hear))
        # asyncio would log the failure of one that nobody collects.
        self.task.add_done_callback(lambda task: task.cancelled() or task.exception())

    def _hear(self, event: Object) -> None:
        if event["event"] == "quick":
            self.quick = {name: value for name, value in event.items() if name != "event"}

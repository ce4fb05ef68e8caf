"""The HTTP server."""

import asyncio
import socket
from collections.abc import AsyncIterator, Awaitable
from http import HTTPStatus
from importlib import metadata
from typing import Annotated, Any

import uvicorn
from fastapi import Depends, FastAPI, Query, Request
from fastapi.exceptions import RequestValidationError
from fastapi.security import HTTPBearer
from pydantic import Field
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect
from starlette.responses import Response, StreamingResponse

from citewell.app.output.to_json import Object
from citewell.app.server import fields, guard, replies
from citewell.app.server.guard import Guard, line, refusal, reply
from citewell.app.server.offer import NotOfferedError
from citewell.app.server.service import BusyError, Service
from citewell.core.errors import CitewellError, ModelError, RequestError
from citewell.core.system.jobs import UNEXPECTED

_LINES = "application/x-ndjson"
_RETRY = {"Retry-After": "10"}
_STOPPING_SECONDS = 10


class AskOrStream(fields.Ask):
    stream: bool = Field(False, description="Send a line of JSON for each event, as it comes.")


class Server(uvicorn.Server):
    def __init__(self, service: Service, token: str) -> None:
        config = uvicorn.Config(
            Guard(_application(service), token),
            http="h11",
            loop="asyncio",
            ws="none",
            lifespan="off",
            log_config=None,
            access_log=False,
            proxy_headers=False,
            timeout_graceful_shutdown=_STOPPING_SECONDS,
        )
        super().__init__(config)
        self._service = service

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._service.cancel()  # So that whoever waits is told.
        await super().shutdown(sockets)


def _application(service: Service) -> FastAPI:
    app = FastAPI(
        title="Citewell",
        summary="Answers from your own documents, with the passages that each rests on.",
        version=metadata.version("citewell"),
        openapi_url=guard.DESCRIPTION,
        docs_url=None,  # These pages load their scripts from the internet.
        redoc_url=None,
        telemetry={"tracing": False, "metrics": False, "logs": False, "auto_configure": False},
        max_body_size=fields.MAX_BYTES,  # The guard sees only a length that is declared.
        dependencies=[Depends(HTTPBearer())],  # For the description: the guard has checked it.
        responses={code: {"model": replies.Refusal} for code in ("4XX", "5XX")},
        generate_unique_id_function=lambda route: route.name,
    )
    for kind in (CitewellError, RequestValidationError, HTTPException, ClientDisconnect, Exception):
        app.add_exception_handler(kind, _refuse)
    _route(app, service)
    return app


def _route(app: FastAPI, service: Service) -> None:
    streamed: dict[int | str, dict[str, Any]] = {200: {"content": {_LINES: {}}}}

    @app.post("/v1/ask", response_model=replies.Answer, responses=streamed)
    async def ask(body: AskOrStream, client: Request) -> Response:
        """Answer a question, as `citewell ask --json` does."""
        if body.stream:
            return await _stream(service, body, client)
        return reply(await _while_connected(client, service.ask(body)))

    @app.post("/v1/search", response_model=replies.Matches)
    async def search(body: fields.Search, client: Request) -> Response:
        """Find the passages that best match, as `citewell search --json` does."""
        return reply(await _while_connected(client, service.search(body)))

    @app.get("/v1/documents", response_model=replies.Documents)
    async def documents(where: Annotated[fields.Listing, Query()], client: Request) -> Response:
        """List a knowledge base's documents."""
        return reply(await _while_connected(client, service.documents(where)))

    @app.get("/v1/tables", response_model=replies.Tables)
    async def tables(where: Annotated[fields.Where, Query()], client: Request) -> Response:
        """List a knowledge base's tables, with each column's type and role."""
        return reply(await _while_connected(client, service.tables(where)))

    @app.post("/v1/calculate", response_model=replies.Calculated)
    async def calculate(body: fields.Calculate, client: Request) -> Response:
        """Run a typed query on a table, as `citewell calculate --json` does."""
        return reply(await _while_connected(client, service.calculate(body)))

    @app.post("/v1/grid", response_model=replies.Answer)
    async def grid(body: fields.Tabulate, client: Request) -> Response:
        """Put each question to each document, as `citewell grid --json` does."""
        return reply(await _while_connected(client, service.grid(body)))

    @app.post("/v1/changes", response_model=replies.Answer)
    async def changes(body: fields.Compare, client: Request) -> Response:
        """List what differs between two documents, as `citewell changes --json` does."""
        return reply(await _while_connected(client, service.changes(body)))

    @app.get("/v1/knowledge-bases", response_model=replies.KnowledgeBases)
    async def knowledge_bases() -> Response:
        """List the knowledge bases that are served."""
        return reply(await service.knowledge_bases())


async def _while_connected(client: Request, work: Awaitable[Object]) -> Object:
    """Wait for the work's result, and cancel the work if the client leaves."""
    task, left = asyncio.ensure_future(work), asyncio.create_task(_leaving(client))
    try:
        await asyncio.wait([task, left], return_when=asyncio.FIRST_COMPLETED)
        if not task.done():
            raise ClientDisconnect
        return task.result()
    finally:
        task.cancel()
        left.cancel()


async def _leaving(client: Request) -> None:
    while (await client.receive())["type"] != "http.disconnect":
        pass


async def _stream(service: Service, body: fields.Ask, client: Request) -> Response:
    """Stream an answer. The status waits for the first event, so most failures get their own."""
    events: asyncio.Queue[Object | None] = asyncio.Queue()
    answering = asyncio.create_task(_while_connected(client, service.ask(body, events.put_nowait)))
    # asyncio would log a failure that comes after the client has left.
    answering.add_done_callback(lambda task: task.cancelled() or task.exception())
    answering.add_done_callback(lambda _: events.put_nowait(None))
    if (first := await events.get()) is None:
        answering.result()

    async def lines(event: Object | None) -> AsyncIterator[bytes]:
        try:
            while event is not None:
                yield line(event)
                event = await events.get()
            yield line({"event": "answer", **answering.result()})
        except (CitewellError, ClientDisconnect) as error:
            yield line({"event": "error", "error": str(error)})
        except Exception:
            yield line({"event": "error", "error": UNEXPECTED})
            raise
        finally:
            answering.cancel()

    return StreamingResponse(lines(first), headers={"Cache-Control": "no-store"}, media_type=_LINES)


async def _refuse(client: Request, error: Exception) -> Response:
    match error:
        case RequestValidationError():
            return refusal(HTTPStatus.BAD_REQUEST, fields.describe(error.errors()))
        case HTTPException(status_code=HTTPStatus.REQUEST_ENTITY_TOO_LARGE):
            return refusal(error.status_code, fields.TOO_LARGE)
        case HTTPException(status_code=HTTPStatus.BAD_REQUEST):
            return refusal(error.status_code, fields.NOT_JSON)
        case HTTPException():
            advice = f"{error.detail}. {guard.DESCRIPTION} describes what can be asked."
            return refusal(error.status_code, advice, error.headers)
        case RequestError() | ClientDisconnect():
            return refusal(HTTPStatus.BAD_REQUEST, str(error))
        case NotOfferedError():
            return refusal(HTTPStatus.FORBIDDEN, str(error))
        case ModelError():
            return refusal(HTTPStatus.CONFLICT, str(error))
        case BusyError():
            return refusal(HTTPStatus.SERVICE_UNAVAILABLE, str(error), _RETRY)
        case CitewellError():
            return refusal(HTTPStatus.INTERNAL_SERVER_ERROR, str(error))
    # uvicorn closes the connection after a bug, so the client mustn't use it again.
    return refusal(HTTPStatus.INTERNAL_SERVER_ERROR, UNEXPECTED, {"Connection": "close"})

"""Who may use the HTTP server. This is settled before a request's body is read."""

import re
import secrets
from collections.abc import Mapping
from http import HTTPStatus

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from citewell.app.output.printable import printable_json
from citewell.app.output.to_json import Object
from citewell.app.server.fields import MAX_BYTES, TOO_LARGE

DESCRIPTION = "/openapi.json"  # It holds nothing of the person's, and so needs no token.
# A web page can point a name of its own at this computer, but can't change the Host that is sent.
_LOOPBACK = re.compile(r"(127\.0\.0\.1|localhost)(:[0-9]+)?", re.IGNORECASE)


def line(value: Object) -> bytes:
    return f"{printable_json(value)}\n".encode(errors="replace")


def reply(value: Object, status: int = 200, headers: Mapping[str, str] | None = None) -> Response:
    headers = {"Cache-Control": "no-store", **(headers or {})}
    return Response(line(value), status, headers, "application/json")


def refusal(status: int, message: str, headers: Mapping[str, str] | None = None) -> Response:
    return reply({"error": message}, status, headers)


class Guard:
    def __init__(self, app: ASGIApp, token: str) -> None:
        self._app, self._token = app, token.encode()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        headers = MutableHeaders(scope=scope)
        headers["content-type"] = "application/json"  # `curl -d` calls it a form.
        await (self._refusal(scope["path"], headers) or self._app)(scope, receive, send)

    def _refusal(self, path: str, headers: Headers) -> Response | None:
        host = headers.get("host", "")
        if not _LOOPBACK.fullmatch(host):
            return refusal(HTTPStatus.FORBIDDEN, "Call this server as 127.0.0.1 or localhost.")
        if headers.get("origin", f"http://{host}") != f"http://{host}":
            return refusal(HTTPStatus.FORBIDDEN, "Web pages may not use this server.")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        is_right = secrets.compare_digest(token.strip().encode(), self._token)
        if path != DESCRIPTION and not (is_right and scheme.lower() == "bearer"):
            return refusal(
                HTTPStatus.UNAUTHORIZED,
                "Send 'Authorization: Bearer TOKEN', with the token that 'citewell serve' printed.",
                {"WWW-Authenticate": "Bearer"},
            )
        if int(headers.get("content-length", 0)) > MAX_BYTES:
            return refusal(HTTPStatus.REQUEST_ENTITY_TOO_LARGE, TOO_LARGE)
        return None

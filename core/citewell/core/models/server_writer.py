"""A model on an OpenAI-compatible server, such as Ollama, LM Studio or llama-server, as a writer.

Only the address that the person gave is reached: no proxy is used, and no redirection followed.
"""

import json
import queue
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from typing import Any

import httpx2

from citewell.core.errors import WriterError
from citewell.core.progress import Progress
from citewell.core.system import servers

TIMEOUT = httpx2.Timeout(120.0, connect=5.0)  # Seconds of silence. A model may have to be loaded.
_CHARACTERS_A_TOKEN = 20  # At the very most. This stops a server that ignores the limit.
_QUOTED = 200  # Characters of a server's complaint.


def models(url: str) -> list[str]:
    """The names of those that the server offers."""
    with _client(url) as client, _explained(url):
        response = _accepted(client.get("models", timeout=TIMEOUT.connect), url)
        return [str(each["id"]) for each in response.json()["data"]]


class ServerWriter:
    def __init__(self, url: str, model: str | None) -> None:
        self._url, self._named = url, model

    @cached_property
    def model(self) -> str:
        if first := self._named or next(iter(models(self._url)), None):
            return first
        raise WriterError(f"The server at {servers.origin(self._url)} has no model. Load one.")

    @property
    def name(self) -> str:
        return f"{self.model} at {servers.origin(self._url)}"

    def write(
        self, instructions: str, message: str, limit: int, progress: Progress
    ) -> Iterator[str]:
        """A thread does the waiting, so that the person can cancel while the server is silent."""
        body = {
            "model": self.model,
            "messages": [{"role": "user", "content": f"{instructions}\n\n{message}"}],
            "max_tokens": limit,
            "temperature": 0,
            "stream": True,
            "chat_template_kwargs": {"enable_thinking": False},
        }
        pieces, room = queue.SimpleQueue[str | Exception | None](), limit * _CHARACTERS_A_TOKEN
        with _client(self._url) as client:
            threading.Thread(target=self._relay, args=(client, body, pieces), daemon=True).start()
            while room > 0:
                progress.report("Writing the answer")
                try:
                    piece = pieces.get(timeout=0.1)
                except queue.Empty:
                    continue
                if isinstance(piece, Exception):
                    raise piece
                if piece is None:
                    return
                room -= len(piece) or 1
                yield piece

    def _relay(
        self, client: httpx2.Client, body: Any, pieces: queue.SimpleQueue[str | Exception | None]
    ) -> None:
        try:
            with (
                _explained(self._url),
                client.sse("chat/completions", method="POST", json=body) as s,
            ):
                _accepted(s.response, self._url)
                for piece in self._pieces(s):
                    pieces.put(piece)
            pieces.put(None)
        except Exception as error:  # It is raised on the thread that asked.
            pieces.put(error)

    def _pieces(self, events: httpx2.EventSource) -> Iterator[str]:
        for event in events:
            if event.data == "[DONE]":
                return
            chunk = json.loads(event.data)
            if "error" in chunk:
                raise _refusal(self._url, event.data)
            for choice in chunk["choices"][:1]:
                yield str(choice.get("delta", {}).get("content") or "")
                if choice.get("finish_reason"):
                    return
        raise httpx2.ReadError("The stream has no end.")


def _client(url: str) -> httpx2.Client:
    """A bare address gets the path that all these servers use."""
    is_bare = url.strip().rstrip("/").lower() == servers.origin(url)
    with _explained(url):
        base = url.strip().rstrip("/") + "/v1" * is_bare
        return httpx2.Client(base_url=base, timeout=TIMEOUT, trust_env=False)


def _accepted(response: httpx2.Response, url: str) -> httpx2.Response:
    if response.is_success:
        return response
    said = next(response.iter_text(), "")
    raise _refusal(url, f"{response.status_code} {said or response.reason_phrase}")


def _refusal(url: str, said: str) -> WriterError:
    server = f"The writer's server at {servers.origin(url)}"
    if any(word in said.lower() for word in ("context", "too long", "too large")):
        return WriterError(f"{server} found the text too long. Give its model a larger context.")
    quoted = " ".join(said.split())[:_QUOTED]
    return WriterError(f"{server} refused ({quoted}). Check its address and the model's name.")


@contextmanager
def _explained(url: str) -> Iterator[None]:
    server = f"The writer's server at {servers.origin(url)}"
    try:
        yield
    except (httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.InvalidURL) as error:
        raise WriterError(f"{server} can't be reached. Start it, or check its address.") from error
    except httpx2.TimeoutException as error:
        raise WriterError(f"{server} took too long. Try again, or use a smaller model.") from error
    except (httpx2.SSEError, ValueError, LookupError, TypeError, AttributeError) as error:
        raise WriterError(
            f"{server} didn't answer as an OpenAI-compatible one does. Check its address, which "
            "usually ends in /v1."
        ) from error
    except httpx2.HTTPError as error:
        raise WriterError(f"{server} broke off its reply. See that it is running.") from error

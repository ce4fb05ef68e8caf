"""A writer on an OpenAI-compatible server, such as Ollama, LM Studio or llama-server."""

import json
import queue
import threading
import time
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import cached_property
from typing import Any, NamedTuple

import httpx2

from citewell.core.errors import CutOffError
from citewell.core.models import server_models
from citewell.core.models.server_client import TOO_SLOW, RejectedRequestError, Server
from citewell.core.progress import Progress
from citewell.core.system import paths, servers

_SILENT_SECONDS = 120.0  # With no new text. The server may have to load its model first.
_CHARACTERS_A_TOKEN = 20  # At the very most. This stops a server that ignores the limit.
_THINKING_TOKENS = 2048  # Added to the limit for a model that can't be stopped from thinking.
_OPENS_THOUGHT, _ENDS_THOUGHT = "<think>", "</think>"
_CUT_OFF = "cut its reply off before the end. Ask a narrower question, or use another model"
_ONLY_THOUGHT = "has a model that thought and wrote nothing. Use one that can stop thinking"


class _Piece(NamedTuple):
    text: str
    is_thought: bool = False


class ServerWriter:
    def __init__(self, server: Server, model: str | None) -> None:
        self._server, self._named = server, model
        self._must_think = False
        # Ollama heeds the first, and llama-server and vLLM the second. Some reject either.
        self._switches: dict[str, Any] = {
            "reasoning_effort": "none",
            "chat_template_kwargs": {"enable_thinking": False},
        }

    @cached_property
    def model(self) -> str:
        """The named model, or else the first that can chat. A forwarded one needs consent."""
        server = self._server
        if self._named:
            chosen = server_models.named(server, self._named)
        elif offered := server_models.chat_models(server):
            chosen = offered[0]
        else:
            raise server.error("has no model that can chat. Load one")
        if chosen.is_forwarded:
            servers.require_forwarding_allowed(paths.home(), server.url, self._named, chosen.name)
        return chosen.name

    @property
    def name(self) -> str:
        return f"{self.model} at {self._server.origin}"

    def write(
        self, instructions: str, message: str, limit: int, progress: Progress
    ) -> Iterator[str]:
        """Yields the reply without the model's thoughts. One that is cut off ends in CutOffError.

        Before any text has come, it may ask again: without a switch that the server rejects, or
        with room for thoughts.
        """
        prompt, has_written = f"{instructions}\n\n{message}", False
        try:
            with closing(self._reply(prompt, limit, progress)) as reply:
                for piece in _with_thoughts_apart(reply):
                    if not piece.is_thought:
                        has_written = True
                        yield piece.text
                    elif not (has_written or self._must_think):
                        self._must_think = True
                        break
                else:
                    if has_written:
                        return
                    raise self._wrote_nothing()
        except RejectedRequestError:
            if not self._switches:
                raise
            del self._switches[next(iter(self._switches))]
        except CutOffError:
            if has_written:
                raise
            raise self._wrote_nothing() from None
        yield from self.write(instructions, message, limit, progress)

    def _wrote_nothing(self) -> Exception:
        return self._server.error(
            _ONLY_THOUGHT if self._must_think else "wrote nothing. Use another model"
        )

    def _reply(self, prompt: str, limit: int, progress: Progress) -> Generator[_Piece]:
        """Stream one reply. A thread waits for it, so that a silent server can be cancelled.

        The time is kept here, since comments and empty pieces keep a connection alive for ever.
        """
        limit += _THINKING_TOKENS if self._must_think else 0
        body = {
            "model": self.model,
            "messages": [{"role": "user", "content": prompt}],
            "max_tokens": limit,
            "temperature": 0,
            "stream": True,
            **self._switches,
        }
        pieces, room = queue.SimpleQueue[_Piece | Exception | None](), limit * _CHARACTERS_A_TOKEN
        with self._server.client(_SILENT_SECONDS) as client:
            threading.Thread(target=self._relay, args=(client, body, pieces), daemon=True).start()
            heard = time.monotonic()
            while room > 0:
                progress.report("Writing the answer")
                try:
                    piece = pieces.get(timeout=0.1)
                except queue.Empty:
                    if time.monotonic() - heard > _SILENT_SECONDS:
                        raise self._server.error(TOO_SLOW) from None
                    continue
                if isinstance(piece, Exception):
                    raise piece
                if piece is None:
                    return
                heard, room = time.monotonic(), room - len(piece.text)
                yield piece
        raise self._server.error(_CUT_OFF, CutOffError)

    def _relay(
        self, client: httpx2.Client, body: Any, pieces: queue.SimpleQueue[_Piece | Exception | None]
    ) -> None:
        try:
            with (
                self._server.explaining(),
                client.sse("chat/completions", method="POST", json=body) as events,
            ):
                self._server.require_success(events.response)
                for piece in self._pieces(events):
                    pieces.put(piece)
            pieces.put(None)
        except Exception as error:  # It is raised on the thread that asked.
            pieces.put(error)

    def _pieces(self, events: httpx2.EventSource) -> Iterator[_Piece]:
        for data in filter(None, (event.data for event in events)):
            if data == "[DONE]":
                return
            chunk = json.loads(data)
            if "error" in chunk:
                raise self._server.refusal(data)
            for choice in chunk["choices"][:1]:
                delta = choice.get("delta") or {}
                if thought := delta.get("reasoning") or delta.get("reasoning_content"):
                    yield _Piece(str(thought), is_thought=True)
                if text := delta.get("content"):
                    yield _Piece(str(text))
                if choice.get("finish_reason") in ("length", "content_filter", "abort"):
                    raise self._server.error(_CUT_OFF, CutOffError)
                if choice.get("finish_reason"):
                    return
        raise httpx2.ReadError("The stream has no end.")


def _with_thoughts_apart(pieces: Iterable[_Piece]) -> Iterator[_Piece]:
    """Mark as thoughts the text between the tags that some servers leave at a reply's start."""
    opening: str | None = ""  # The text so far, until the reply proper has begun.
    for piece in pieces:
        if piece.is_thought or opening is None:
            yield piece
            continue
        opening = (opening + piece.text).lstrip()
        if opening.startswith(_OPENS_THOUGHT):
            thought, ending, rest = opening.removeprefix(_OPENS_THOUGHT).partition(_ENDS_THOUGHT)
            if not _ENDS_THOUGHT.startswith(thought.strip()):
                yield _Piece(thought, is_thought=True)
            opening = rest.lstrip() if ending else opening
        if not (opening.startswith(_OPENS_THOUGHT) or _OPENS_THOUGHT.startswith(opening)):
            yield _Piece(opening)
            opening = None

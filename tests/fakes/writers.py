"""Writers that say what a test tells them to: one in the process, and one behind a server."""

import json
import re
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class ScriptedWriter:
    """It gives its `replies` in turn, a word at a time, and then declines."""

    name = "Scribe"

    def __init__(self):
        self.replies, self.messages = [], []

    def write(self, instructions, message, limit, progress):
        self.messages.append(message)
        reply = self.replies.pop(0) if self.replies else "Not stated."
        for piece in re.findall(r"\S+\s*", reply):
            progress.report("Writing the answer")
            yield piece


def events(*pieces, ends=True, reason=None):
    """A piece is some text, or a whole delta."""
    deltas = [{"content": each} if isinstance(each, str) else each for each in pieces]
    choices = [{"delta": each} for each in deltas] + [{"finish_reason": reason}] * bool(reason)
    chunks = [json.dumps({"choices": [each]}) for each in choices]
    return "".join(f"data: {each}\n\n" for each in [*chunks, *["[DONE]"] * ends])


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server = self.server
        if self._lacks_key():
            return
        if self.path == "/v1/models":
            listed = [{"id": name} for name in server.models] or None
            self._send(200, "application/json", json.dumps({"data": listed}))
        elif self.path == "/api/tags" and server.is_ollama:
            listed = [{"name": name, **about} for name, about in server.models.items()]
            self._send(server.tags_status, "application/json", json.dumps({"models": listed}))
        else:
            self._send(404, "text/plain", "Not found")

    def do_POST(self):
        body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if self._lacks_key():
            return
        self.server.received.append((self.path, body))
        reply = self.server.reply
        if reply is None:
            self.server.is_over.wait()
            return
        self._send(*reply(body) if callable(reply) else reply)
        with suppress(ConnectionError):
            while self.server.keep_alive and not self.server.is_over.wait(0.01):
                self.wfile.write(self.server.keep_alive.encode())

    def _lacks_key(self):
        given = self.headers.get("Authorization")
        if lacks := self.server.key and given != f"Bearer {self.server.key}":
            self._send(401, "text/plain", f"Invalid API key: {given}")
        return lacks

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        with suppress(ConnectionError):
            self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def server():
    """Its `reply` is a status, a type and a body, or a function from the request to those.

    With None, it stays silent. `models` has what Ollama's own list says of each.
    """
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as running:
        running.reply, running.received, running.is_over = None, [], threading.Event()
        running.models, running.key, running.keep_alive = {"one": {}, "two": {}}, None, ""
        running.is_ollama, running.tags_status = False, 200
        running.url = f"http://127.0.0.1:{running.server_port}/v1"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.is_over.set()
        running.shutdown()

"""Writers that say what a test tells them to: one in the process, and one behind a server."""

import json
import re
import threading
from contextlib import contextmanager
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


def events(*pieces, ends=True):
    chunks = [json.dumps({"choices": [{"delta": {"content": piece}}]}) for piece in pieces]
    return "".join(f"data: {each}\n\n" for each in [*chunks, *["[DONE]"] * ends])


class _Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        self._send(200, "application/json", json.dumps({"data": [{"id": "one"}, {"id": "two"}]}))

    def do_POST(self):
        body = self.rfile.read(int(self.headers["Content-Length"]))
        self.server.received.append((self.path, json.loads(body)))
        if self.server.reply is None:
            self.server.is_over.wait()
        else:
            self._send(*self.server.reply)

    def _send(self, status, kind, text):
        self.send_response(status)
        self.send_header("Content-Type", kind)
        self.end_headers()
        self.wfile.write(text.encode())

    def log_message(self, *arguments):
        pass


@contextmanager
def server():
    """Its `reply` is a status, a type and a body; with None, it stays silent."""
    with ThreadingHTTPServer(("127.0.0.1", 0), _Handler) as running:
        running.reply, running.received, running.is_over = None, [], threading.Event()
        running.url = f"http://127.0.0.1:{running.server_port}/v1"
        threading.Thread(target=running.serve_forever, args=(0.01,), daemon=True).start()
        yield running
        running.is_over.set()
        running.shutdown()

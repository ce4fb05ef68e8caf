import socket
import threading
import time
from contextlib import ExitStack, contextmanager
from dataclasses import replace

import httpx2
import pytest

from citewell.app.server.offer import Offer
from citewell.app.server.service import Service
from citewell.app.server.web import Server
from citewell.core.progress import SILENT
from citewell.core.records.questions import Request

TOKEN = "a-token-for-the-tests"


@pytest.fixture
def house(shelf, no_child_parser):
    shelf.put("gate.txt", "The gate is dark red.")
    shelf.put("rent.md", "The rent is 940 pounds.")
    return shelf


@pytest.fixture
def reader(engine):
    """Clearing its `may_read` holds every answer up."""
    return engine.loader.generator(None, SILENT)


@pytest.fixture
def service_for(engine):
    """A running service, as if started with these flags."""
    with ExitStack() as stack:

        def start(defaults=None, **limits):
            request = replace(Request(question="", task="auto"), **(defaults or {}))
            return stack.enter_context(Service(engine, Offer(request, **limits), print))

        yield start


@pytest.fixture
def serve(service_for):
    """A client of a real server, which has its `service` and `server`."""
    with ExitStack() as stack:
        yield lambda **flags: stack.enter_context(serving(service_for(**flags)))


@pytest.fixture
def until():
    def wait(condition):
        deadline = time.monotonic() + 30
        while not condition():
            assert time.monotonic() < deadline
            time.sleep(0.005)

    return wait


@contextmanager
def serving(service):
    server = Server(service, TOKEN)
    with socket.create_server(("127.0.0.1", 0)) as listening:
        url = f"http://127.0.0.1:{listening.getsockname()[1]}"
        thread = threading.Thread(target=server.run, args=[[listening]])
        thread.start()
        headers = {"Authorization": f"Bearer {TOKEN}"}
        try:
            with httpx2.Client(
                base_url=url, headers=headers, timeout=60, trust_env=False
            ) as client:
                client.service, client.server = service, server
                yield client
        finally:
            server.should_exit = True
            thread.join()

"""The server writer against a real llama-server. Set LLAMA_SERVER and LLAMA_GGUF to run these."""

import os
import socket
import subprocess
import time
from contextlib import suppress

import pytest

from citewell.core.errors import CutOffError, WriterError
from citewell.core.models import server_models
from citewell.core.models.server_client import Server
from citewell.core.models.server_writer import ServerWriter
from citewell.core.progress import SILENT

PROGRAM, MODEL = os.environ.get("LLAMA_SERVER"), os.environ.get("LLAMA_GGUF")
pytestmark = pytest.mark.skipif(not (PROGRAM and MODEL), reason="needs llama-server and a model")


@pytest.fixture
def served(monkeypatch):
    monkeypatch.setenv("WRITER_KEY", "sesame")
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -c 512 -np 1 --jinja --log-disable --api-key sesame"
    with subprocess.Popen([PROGRAM, "-m", MODEL, *options.split()]) as process:
        server, names = Server(f"http://127.0.0.1:{port}/v1", "WRITER_KEY"), []
        while not names and process.poll() is None:
            time.sleep(0.5)
            with suppress(WriterError):
                names = server_models.chat_models(server)
        yield server, process
        process.kill()


def test_it_streams_refuses_a_long_text_and_says_when_it_breaks_off_or_is_stopped(served):
    server, process = served
    writer = ServerWriter(server, None)
    pieces = list(writer.write("Answer briefly.", "The gate is red. Its colour?", 20, SILENT))
    assert len(pieces) > 1
    assert "red" in "".join(pieces).lower()
    with pytest.raises(WriterError, match="too long"):
        list(writer.write("Summarise.", "The gate is red. " * 500, 20, SILENT))
    stream = writer.write("Count to a hundred.", "In words.", 200, SILENT)
    next(stream)
    process.kill()
    with pytest.raises(WriterError, match="broke off"):
        list(stream)
    with pytest.raises(WriterError, match="can't be reached"):
        list(writer.write("Answer.", "Hello?", 5, SILENT))


def test_it_wants_its_key_and_says_when_a_reply_reaches_the_limit(served):
    server, _ = served
    with pytest.raises(WriterError, match="--writer-key-env"):
        list(ServerWriter(Server(server.url), None).write("Answer.", "Hello?", 5, SILENT))
    with pytest.raises(CutOffError):
        list(ServerWriter(server, None).write("Count to a hundred.", "In words.", 5, SILENT))

import asyncio
import json
import os
import signal
import socket
import subprocess
import sys

import httpx2
import pytest

from citewell.app.cli import serving
from citewell.app.cli.main import cli
from citewell.app.server.fields import Ask


@pytest.fixture
def gate(shelf, no_child_parser):
    shelf.put("gate.txt", "The gate is dark red.")
    shelf.put("rent.md", "The rent is 940 pounds.")


@pytest.mark.skipif(os.name == "nt", reason="It can't be sent Ctrl+C.")
def test_it_prints_its_address_gives_the_commands_json_and_stops_quietly(gate, run, tmp_path):
    command = [sys.executable, "-m", "citewell.app", "serve", "--port", "0", "--json"]
    offline = {**os.environ, "HF_HOME": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(command, env=offline, text=True, **pipes) as server:
        try:
            printed = json.loads(server.stdout.readline())
            found = httpx2.post(
                f"{printed['url']}/v1/search",
                json={"question": "rent", "retrieval": "keyword", "type": "md"},
                headers={"Authorization": f"Bearer {printed['token']}"},
                trust_env=False,
                timeout=60,
            )
        finally:
            server.send_signal(signal.SIGINT)
        out, errors = server.communicate(timeout=60)
    assert printed["url"].startswith("http://127.0.0.1:")
    assert found.json() == run("search", "rent", "--retrieval", "keyword", "--type", "md", "--json")
    assert (server.returncode, out, "Traceback" in errors) == (0, "", False)


def test_an_answer_is_the_one_that_ask_prints(gate, run):
    flags = cli.commands["mcp"].make_context("mcp", ["-k", "2"]).params
    del flags["trust"], flags["wait"]
    with serving.service(**flags) as service:
        served = asyncio.run(service.ask(Ask(question="What is the gate?", variant="token")))
    printed = run("ask", "What is the gate?", "-k", "2", "--variant", "token", "--json")
    assert json.loads(json.dumps(served)) == {**printed, "seconds": served["seconds"]}


def test_what_cannot_be_served_is_said_at_once(gate, run, monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in run("serve", "--port", taken.getsockname()[1], status=1)
    assert "no knowledge base 'absent'" in run("mcp", "--kb", "absent", status=1)
    assert "no document" in run("serve", "--in", "absent", status=1)
    monkeypatch.setenv("CITEWELL_TOKEN", "short")
    assert "16 ASCII" in run("serve", status=1)


def test_a_writer_on_another_computer_needs_consent_before_anything_is_served(run, monkeypatch):
    monkeypatch.delattr("citewell.app.server.service.Service.__enter__")
    assert "--allow-remote-writer" in run("mcp", "--writer", "http://writer.invalid/v1", status=1)


def test_other_commands_do_not_import_the_servers():
    command = [sys.executable, "-X", "importtime", "-m", "citewell.app", "ask", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr.split()
    assert "citewell.app.cli.serve" in imports
    assert not {"fastapi", "mcp", "pydantic", "starlette", "uvicorn"} & set(imports)

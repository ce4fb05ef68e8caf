"""The peer that Careful is compared with: llama.cpp's server, on this computer's own address."""

import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import httpx2

from citewell.core.system.native import cores


@contextmanager
def llama_server(program: Path, model: Path) -> Iterator[httpx2.Client]:
    with socket.create_server(("127.0.0.1", 0)) as spare:
        port = spare.getsockname()[1]
    options = f"--host 127.0.0.1 --port {port} -t {cores()} -c 4096 -np 1 --jinja --log-disable"
    with (
        subprocess.Popen([program, "-m", model, *options.split()]) as server,
        httpx2.Client(base_url=f"http://127.0.0.1:{port}", timeout=600, trust_env=False) as client,
    ):
        try:
            while server.poll() is None and not _is_up(client):
                time.sleep(0.5)
            yield client
        finally:
            server.terminate()


def _is_up(client: httpx2.Client) -> bool:
    with suppress(httpx2.ConnectError):
        return client.get("health").is_success
    return False

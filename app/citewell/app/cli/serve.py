import os
import re
import secrets
import socket
from contextlib import suppress
from typing import Any

import click

from citewell.app.cli import asking, options, serving
from citewell.app.cli.terminal import say, say_json

_ADDRESS = "127.0.0.1"


@click.command("serve")
@click.option(
    "--port",
    type=click.IntRange(0, 65535),
    default=8437,
    show_default=True,
    help="0 takes a free one.",
)
@asking.flags
@options.kb
@options.as_json
def command(port: int, as_json: bool, **flags: Any) -> None:
    """Answer other programs on this computer over HTTP, until Ctrl+C.

    The flags of 'ask' are the defaults of each request, and --kb and --in limit what is served.
    The token is new at each start, unless CITEWELL_TOKEN gives one.

    \b
    Example: citewell serve --port 0 --json
    """
    from citewell.app.server.web import Server

    token, service = _token(), serving.service(**flags)
    with suppress(KeyboardInterrupt), _listening(port) as listening, service:
        server, url = Server(service, token), f"http://{_ADDRESS}:{listening.getsockname()[1]}"
        if as_json:
            say_json({"url": url, "token": token})
        else:
            say(f"Serving at {url}, until Ctrl+C.\nSend 'Authorization: Bearer {token}'.")
        server.run([listening])


def _token() -> str:
    token = os.environ.get("CITEWELL_TOKEN", "").strip() or secrets.token_urlsafe(32)
    if not re.fullmatch("[!-~]{16,}", token):
        raise click.ClickException(
            "CITEWELL_TOKEN needs at least 16 ASCII characters, with no spaces. Choose another, or "
            "unset it to get a random one."
        )
    return token


def _listening(port: int) -> socket.socket:
    try:
        return socket.create_server((_ADDRESS, port))
    except OSError as error:
        raise click.ClickException(
            f"Port {port} is in use or reserved. Choose another with --port, or 0 for a free one."
        ) from error

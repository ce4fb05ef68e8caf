"""Which writers are servers, and which of those the person has agreed to send text to."""

import ipaddress
from pathlib import Path
from urllib.parse import urlsplit

from citewell.core.errors import RequestError
from citewell.core.system import settings


def is_server(writer: str | None) -> bool:
    return "://" in (writer or "")


def origin(url: str) -> str:
    """The scheme, host and port. Raises RequestError if it isn't a web address."""
    try:
        parts = urlsplit(url.strip())
        if parts.scheme in ("http", "https") and parts.hostname and parts.port != 0:
            return f"{parts.scheme}://{parts.netloc.rpartition('@')[2].lower()}"
    except ValueError:
        pass
    raise RequestError(f"{url} isn't a server's address. Give one like http://127.0.0.1:11434/v1.")


def is_elsewhere(writer: str | None) -> bool:
    """Whether text would leave this computer. No name is looked up to tell."""
    if not writer or not is_server(writer):
        return False
    host = urlsplit(origin(writer)).hostname or ""
    try:
        return not ipaddress.ip_address(host).is_loopback
    except ValueError:
        return host != "localhost"


def is_allowed(home: Path, url: str) -> bool:
    return not is_elsewhere(url) or origin(url) in settings.load(home).allowed_servers.split()


def allow(home: Path, url: str) -> None:
    if not is_allowed(home, url):
        allowed = [*settings.load(home).allowed_servers.split(), origin(url)]
        settings.save(home, allowed_servers=" ".join(allowed))

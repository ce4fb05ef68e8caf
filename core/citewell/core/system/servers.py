"""Which writers are servers, and which of those the person has agreed to send text to."""

import ipaddress
import os
import re
from pathlib import Path
from urllib.parse import quote, urlsplit

from citewell.core.errors import RequestError
from citewell.core.system import settings

_WOULD_BE_SENT = "would be sent your questions and passages of your documents. To agree, once, add"


def is_server(writer: str | None) -> bool:
    return "://" in (writer or "")


def origin(url: str) -> str:
    """Give a URL's scheme, host and port. Raises RequestError if it isn't a web address."""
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


def is_cloud_name(model: str) -> bool:
    """Whether Ollama forwards a model of this name to its own service."""
    return model.strip().lower().endswith((":cloud", "-cloud"))


def api_key(variable: str | None) -> str | None:
    """Reads a server's key. The error doesn't repeat the name, which may be the key itself."""
    if not variable:
        return None
    key = os.environ.get(variable, "").strip() if variable.isprintable() else ""
    if not re.fullmatch("[ -~]+", key):
        raise RequestError(
            "The environment variable for the writer's API key isn't set, or isn't one line of "
            "ASCII. Give the variable's name, not the key, and set it before Citewell starts."
        )
    return key


def is_allowed(home: Path, url: str) -> bool:
    return not is_elsewhere(url) or origin(url) in _agreed(home)


def allow(home: Path, url: str) -> None:
    if is_elsewhere(url):
        _agree(home, origin(url))


def require_allowed(home: Path, url: str) -> None:
    if not is_allowed(home, url):
        raise RequestError(
            f"{origin(url)} is another computer, and {_WOULD_BE_SENT} --allow-remote-writer, or "
            "choose it as the writer in the window."
        )


def is_forwarding_allowed(home: Path, url: str, named: str | None) -> bool:
    """Whether the person has agreed to a model that this server runs on another computer.

    Consent is for the model that was `named`, or for the server's own choice if none was.
    """
    return _forwarding(url, named) in _agreed(home)


def allow_forwarding(home: Path, url: str, named: str | None) -> None:
    _agree(home, _forwarding(url, named))


def require_forwarding_allowed(home: Path, url: str, named: str | None, model: str) -> None:
    if not is_forwarding_allowed(home, url, named):
        raise RequestError(
            f"{origin(url)} runs the model {model} on another computer, which {_WOULD_BE_SENT} "
            "--allow-remote-writer, or choose it from the server's list of models in the window."
        )


def _forwarding(url: str, named: str | None) -> str:
    return f"{origin(url)}#{quote(named or '', errors='replace')}"


def _agreed(home: Path) -> list[str]:
    return settings.load(home).allowed_servers.split()


def _agree(home: Path, destination: str) -> None:
    if destination not in (agreed := _agreed(home)):
        settings.save(home, allowed_servers=" ".join([*agreed, destination]))

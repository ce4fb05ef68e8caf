"""The models on a writer's server, and which of them it would forward to another computer.

The OpenAI-compatible list has only names. Ollama's own list also says where a model runs, whatever
it has been renamed to, and whether it can chat.
"""

from dataclasses import dataclass

import httpx2
import msgspec

from citewell.core.models.server_client import Server
from citewell.core.system import servers


@dataclass(frozen=True)
class ServerModel:
    name: str
    is_forwarded: bool


class _Details(msgspec.Struct):
    family: str = ""


class _OllamaModel(msgspec.Struct):
    name: str = ""
    remote_host: str = ""
    capabilities: list[str] | None = None
    details: _Details = msgspec.field(default_factory=_Details)


class _OllamaList(msgspec.Struct):
    models: list[_OllamaModel] | None = None


def chat_models(server: Server) -> list[ServerModel]:
    """List the models that can chat, in the server's order but with the forwarded ones last."""
    with server.client() as client, server.explaining():
        response = client.get("models")
        server.require_success(response)
        names = [str(each["id"]) for each in response.json()["data"] or ()]
    known = _ollama_models(server)
    described = ((name, known.get(_key(name), _OllamaModel())) for name in names)
    found = (_model(name, about) for name, about in described if _can_chat(name, about))
    return sorted(found, key=lambda model: model.is_forwarded)


def named(server: Server, name: str) -> ServerModel:
    """Describes a model that the person named, which the server needn't list."""
    return _model(name, _ollama_models(server).get(_key(name), _OllamaModel()))


def _model(name: str, about: _OllamaModel) -> ServerModel:
    return ServerModel(name, bool(about.remote_host) or servers.is_cloud_name(name))


def _can_chat(name: str, about: _OllamaModel) -> bool:
    if about.capabilities:
        return "completion" in about.capabilities
    return "embed" not in name.lower() and not about.details.family.endswith("bert")


def _ollama_models(server: Server) -> dict[str, _OllamaModel]:
    """Get Ollama's own list of models, which is empty for any other kind of server.

    An internal error raises WriterError, since a forwarded model would otherwise go unnoticed.
    """
    with server.client() as client, server.explaining():
        response = client.get(f"{server.base.removesuffix('/v1')}/api/tags")
        if response.status_code == httpx2.codes.INTERNAL_SERVER_ERROR:
            server.require_success(response)
    try:
        listed = msgspec.json.decode(response.content, type=_OllamaList).models
    except msgspec.DecodeError:
        return {}
    # Where two names have one key, the forwarded one is what counts.
    return {_key(m.name): m for m in sorted(listed or (), key=lambda m: bool(m.remote_host))}


def _key(name: str) -> str:
    """Spell a name in one way, since Ollama takes "library/Name:latest" to be "name"."""
    return name.strip().lower().rpartition("/")[2].removesuffix(":latest")

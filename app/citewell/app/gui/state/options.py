"""The request's options that outlast the window."""

from typing import get_args

from citewell.core.errors import RequestError
from citewell.core.records.questions import (
    MAX_BEAMS,
    MAX_K,
    Decoding,
    Request,
    Retrieval,
    Strictness,
)
from citewell.core.system import servers
from citewell.core.system.settings import Settings


def remembered(saved: Settings) -> Request:
    """Build a request from the saved settings. An unknown value gives way to the default."""
    default = Request(question="")
    return Request(
        question="",
        task="auto",
        model=saved.model or None,
        effort=saved.chosen_effort,
        writer=_writer(saved.writer),
        writer_model=saved.writer_model or None,
        writer_key_env=saved.writer_key_env or None,
        strictness=next(
            (s for s in get_args(Strictness) if s == saved.strictness), default.strictness
        ),
        retrieval=next((r for r in get_args(Retrieval) if r == saved.retrieval), default.retrieval),
        decoding=Decoding.__members__.get(saved.decoding.upper(), default.decoding),
        k=saved.k if 1 <= saved.k <= MAX_K else default.k,
        beams=saved.beams if 1 <= saved.beams <= MAX_BEAMS else default.beams,
    )


def _writer(saved: str) -> str | None:
    try:
        servers.is_elsewhere(saved)
    except RequestError:
        return None
    return saved or None


def as_settings(request: Request) -> dict[str, str | int]:
    """Give the request's lasting options, under the names that it and the settings share."""
    return {
        "model": request.model or "",
        "effort": request.effort,
        "writer": request.writer or "",
        "writer_model": request.writer_model or "",
        "writer_key_env": request.writer_key_env or "",
        "strictness": request.strictness,
        "retrieval": request.retrieval,
        "decoding": request.decoding.name.lower(),
        "k": request.k,
        "beams": request.beams,
    }

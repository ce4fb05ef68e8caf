"""The service that the flags of `serve` and `mcp` stand for."""

from typing import TYPE_CHECKING, Any

from citewell.app.cli import asking
from citewell.app.cli.terminal import warn
from citewell.core.models import writers
from citewell.core.store.library import Library

if TYPE_CHECKING:
    from citewell.app.server.service import Service


def service(reference: str | None, within: tuple[str, ...], **flags: Any) -> "Service":
    """A named knowledge base or document must be there. The current one may come later."""
    from citewell.app.server.offer import Offer
    from citewell.app.server.service import Service

    engine, defaults = asking.set_up(**flags)
    writers.check_consent(defaults)
    if reference is not None or within:
        with Library().open(reference) as kb:
            kb.documents.find_all(within)
            reference = reference or Library().reference(kb.path)
    return Service(engine, Offer(defaults, engine.loader.precision, reference, within), warn)

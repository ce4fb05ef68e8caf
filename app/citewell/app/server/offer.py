"""What a request may name. The person chose what is served, and a client only picks from that."""

from dataclasses import dataclass, replace
from pathlib import Path

from citewell.app.server.fields import Ask, Query
from citewell.core.errors import CitewellError, RequestError
from citewell.core.models import catalog
from citewell.core.records.documents import folded
from citewell.core.records.questions import Precision, Request
from citewell.core.store.companions import SUFFIX
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.library import Library
from citewell.core.store.naming import UnknownNameError


class NotOfferedError(CitewellError):
    def __init__(self, field: str, flag: str, otherwise: str = "") -> None:
        super().__init__(
            f"This server doesn't offer that '{field}'. {otherwise or 'Leave the field out'}, or "
            f"have the server started with {flag}."
        )


@dataclass(frozen=True)
class Offer:
    """The flags that the server was started with. No path that a client names is opened."""

    defaults: Request
    precision: Precision = "auto"
    kb: str | None = None  # The only one served. With none, the whole library is.
    within: tuple[str, ...] = ()  # The only documents served.

    def references(self, library: Library) -> list[str]:
        """List the knowledge bases that are served, with the default first."""
        default = library.reference(library.locate(self.kb))
        listed = [default] if self.kb else library.references()
        return sorted(listed, key=lambda each: each != default)

    def reference(self, library: Library, named: str | None) -> str | None:
        if named is None or named == self.kb:
            return self.kb
        if not self.kb and not named.lower().endswith(SUFFIX):
            return named
        for each in self.references(library):
            if folded(named) == folded(each) or Path(named) == library.locate(each):
                return each
        raise NotOfferedError("kb", "--kb", "Name one of its knowledge bases")

    def documents(self, kb: KnowledgeBase, named: tuple[str, ...] = ()) -> tuple[int, ...] | None:
        """Give the ids of the named documents, or of all that are served. None is every one.

        A document that isn't served gets the same refusal as one that doesn't exist.
        """
        if not self.within:
            return kb.documents.find_all(named)
        try:
            served = kb.documents.find_all(self.within)
        except RequestError:  # Its message may name other documents.
            raise RequestError(
                "What this server's --in names has gone, or is no longer the only one of its name. "
                "Have the server started again."
            ) from None
        try:
            return kb.documents.find_all(named, among=served)
        except UnknownNameError:
            raise NotOfferedError("in", "--in", "Name one of its documents") from None

    def request(self, fields: Query) -> Request:
        own = self.defaults
        request = replace(fields.request(own), model=_model("model", fields.model, own.model))
        if not isinstance(fields, Ask):
            return request
        if fields.precision not in (None, self.precision):
            raise NotOfferedError("precision", "--precision")
        if fields.writer_model not in (None, own.writer_model):
            raise NotOfferedError("writer_model", "--writer-model")
        return replace(request, writer=_model("writer", fields.writer, own.writer))


def _model(field: str, named: str | None, own: str | None) -> str | None:
    if named in (None, own):
        return own
    if found := catalog.preset(named or "", catalog.generators()):
        return found.name
    raise NotOfferedError(field, f"--{field}", "Name a preset from 'citewell models list'")

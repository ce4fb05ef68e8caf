"""Narrowing a question to some documents: by type or date, or one at a time."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from citewell.core.errors import RequestError
from citewell.core.records.documents import Document
from citewell.core.records.questions import Request
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.text import formats

NOTE = "note"


@dataclass(frozen=True)
class DocumentFilter:
    documents: tuple[int, ...] | None = None
    types: Collection[str] = ()  # File endings, each standing for its whole format, or "note".
    since: date | None = None  # Both ends count. A file's date is when it was last modified.
    until: date | None = None

    def ids(self, kb: KnowledgeBase) -> tuple[int, ...] | None:
        """Give the ids of the documents that pass, or None for every document."""
        if not (self.types or self.since or self.until):
            return self.documents
        kinds, chosen = set(map(_named, self.types)), set(self.documents or ())
        return tuple(
            document.id
            for document in kb.documents.all()
            if (self.documents is None or document.id in chosen)
            and (not kinds or kind(document) in kinds)
            and (self.since or date.min) <= document.modified <= (self.until or date.max)
        )


def covered(documents: Iterable[Document], request: Request) -> list[Document]:
    chosen = set(request.documents or ())
    return [each for each in documents if request.documents is None or each.id in chosen]


def each_document(documents: Iterable[Document], request: Request) -> list[tuple[str, Request]]:
    """Each document that the request covers, by name, with the request for it alone."""
    return [(e.name, replace(request, documents=(e.id,))) for e in covered(documents, request)]


def kind(document: Document) -> str:
    """The usual file ending of its format."""
    ending = formats.suffix_of(Path(document.paths[0])) if document.paths else None
    return _named(ending) if ending in formats.SUFFIXES else NOTE


def _named(ending: str) -> str:
    suffix = f".{ending.strip().lower().lstrip('*.')}"
    if suffix == f".{NOTE}":
        return NOTE
    if suffix not in formats.SUFFIXES:
        raise RequestError(
            f"'{ending}' isn't a type that Citewell reads. Give a file ending such as pdf or docx, "
            f"or {NOTE}."
        )
    return formats.format_of(Path(f"a{suffix}")).suffixes.split()[0][1:]

"""From a cited passage back to its file, which may have moved or changed since."""

import hashlib
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from citewell.core.records.documents import Passage
from citewell.core.store.files import KnownFile, Stamp
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.text import formats

State = Literal["intact", "note", "changed", "missing", "superseded", "removed"]
"""`changed` and `missing` are the file's doing, and the knowledge base still has its text.
`superseded` and `removed` mean that the knowledge base no longer has the passage."""
Form = Literal["pdf", "image", "text"]

_NEIGHBOURS = 200  # On each side.


@dataclass(frozen=True)
class Origin:
    state: State
    form: Form  # How to show it. Pages are shown only if the stored positions still fit them.
    path: Path | None  # Where the file is, or was.
    passage: Passage  # With its positions as they now are.
    context: tuple[Passage, ...]  # It and its neighbours, in reading order.

    @property
    def can_open(self) -> bool:
        """A knowledge base from someone else must not be able to name a program to run."""
        path = self.path
        is_document = path is not None and formats.suffix_of(path) in formats.OPENABLE_SUFFIXES
        return is_document and self.state != "missing"


def locate(kb: KnowledgeBase, cited: Passage) -> Origin:
    with kb.db.reading():
        files = kb.files.of(cited.document_id)
        content_hash = kb.documents.content_hash(cited.document_id)
        passage = next(iter(kb.passages.get([cited.id])), None)
        context = tuple(kb.passages.around(cited.id, _NEIGHBOURS))
    present = [file for file in files if file.path.is_file()]
    intact = next((file.path for file in present if _is_intact(file, content_hash)), None)
    path = intact or next((file.path for file in (*present, *files)), None)
    if passage is None or not context or passage.source.text != cited.source.text:
        lost: State = "superseded" if present else "missing" if files else "removed"
        return Origin(lost, "text", path, cited, (cited,))
    if intact is None:
        state: State = "changed" if present else "missing" if files else "note"
        return Origin(state, "text", path, passage, context)
    return Origin("intact", _form(intact, passage), intact, passage, context)


def _form(path: Path, passage: Passage) -> Form:
    forms: dict[str, Form] = {"pdf": "pdf", "image": "image"}
    has_pages = passage.source.page and path.suffix.lower() in formats.SUFFIXES
    return forms.get(formats.format_of(path).reader, "text") if has_pages else "text"


def _is_intact(file: KnownFile, content_hash: str | None) -> bool:
    try:
        if Stamp.of(file.path) == file.stamp and not file.error:
            return True
        with file.path.open("rb") as stream:
            return hashlib.file_digest(stream, "sha256").hexdigest() == content_hash
    except OSError:
        return False

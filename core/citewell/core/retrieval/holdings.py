"""What the collection holds: each document with its labels, its sender and its own date."""

import os
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

from citewell.core.language import periods, tokens
from citewell.core.language.kinds import is_a_title, stems_of
from citewell.core.records.documents import Document, Passage
from citewell.core.records.questions import Request
from citewell.core.records.scopes import Period
from citewell.core.retrieval import scope
from citewell.core.store.knowledge_base import KnowledgeBase
from citewell.core.store.passages import Selection

MAIL = ("eml", "msg", "mbox")
SLIDES = ("pptx", "ppt")

_SENDER = re.compile(r"^From: (.+)", re.MULTILINE)
_DATE_FIELD = re.compile(r"^(?:date|created): (.+)", re.MULTILINE | re.IGNORECASE)
_TAG_FIELD = re.compile(r"^(?:tags?|keywords|categories): (.+)", re.MULTILINE | re.IGNORECASE)
_HASH_TAG = re.compile(r"(?<![\w&/#])#([^\W\d][\w/-]*)")
_MASTHEAD_LINES, _MASTHEAD_WORDS = 4, 8


@dataclass(frozen=True, eq=False)
class Holding:
    """A document, or one message of a mailbox."""

    document: Document
    first: Passage
    last: Passage  # A note's front matter is read after its text.
    folders: tuple[str, ...]  # From the one that all the documents share, down to its own.
    is_message: bool = False

    @property
    def name(self) -> str:
        if self.is_message:
            return ": ".join(filter(None, [*self.first.source.headings[:1], self.title]))
        return self.document.name

    @property
    def title(self) -> str:
        return self.first.source.title

    @cached_property
    def ending(self) -> str:
        return scope.kind(self.document)

    @cached_property
    def labels(self) -> set[str]:
        """The stems of its name and title."""
        return set(stems_of(f"{self.document.name} {self.title}"))

    @cached_property
    def places(self) -> set[str]:
        """The stems of its folders' names."""
        return set(stems_of(" ".join(self.folders)))

    @cached_property
    def masthead(self) -> set[str]:
        """The stems of the short lines that it opens with, where it may say what it is."""
        return set(stems_of(_masthead(self.first)))

    @property
    def sender(self) -> str:
        found = _SENDER.search(self.first.text) if self.ending in MAIL else None
        return found[1] if found else ""

    @cached_property
    def label_date(self) -> Period | None:
        """The date in its name, its title or its date field, which is that of all that it says."""
        if not self.document.paths:
            return Period(self.document.modified, self.document.modified)
        if self.first.source.source_id is not None:  # A corpus has no one date.
            return None
        fields = _DATE_FIELD.findall(f"{self.first.text}\n{self.last.text}")[:1]
        names = [] if self.ending in MAIL else [PurePath(self.document.name).stem, self.title]
        return _finest([periods.stated(each) for each in (*names, *fields)])

    @cached_property
    def own_date(self) -> Period | None:
        """Its label's date, or else the first that its opening states."""
        if self.label_date and self.label_date.days == 1:
            return self.label_date
        return _finest([self.label_date, periods.stated(self.first.text)])

    @property
    def date(self) -> Period:
        """Its own date, or else its file's."""
        return self.own_date or Period(self.document.modified, self.document.modified)


def every(kb: KnowledgeBase, request: Request) -> list[Holding]:
    """List the documents that a request may draw on, by name."""
    documents = {each.id: each for each in scope.covered(kb.documents.all(), request)}
    folders = {
        id_: PurePath(each.paths[0]).parts[:-1] for id_, each in documents.items() if each.paths
    }
    shared = max(len(os.path.commonprefix(list(folders.values()))) - 1, 0)  # noqa: RUF071
    return [
        Holding(documents[first.document_id], first, last, own[shared:])
        for first, last in kb.passages.ends(documents)
        for own in [folders.get(first.document_id, ())]
    ]


def messages(kb: KnowledgeBase, holdings: Sequence[Holding]) -> Iterator[Holding]:
    """Give the holdings, with each mailbox as its messages."""
    for holding in holdings:
        if holding.ending != "mbox":
            yield holding
            continue
        for each in kb.passages.each(Selection((holding.document.id,))):
            headings = each.source.headings
            if each.state == "active" and headings and each.text.startswith(headings[0]):
                yield Holding(holding.document, each, each, holding.folders, is_message=True)


def tagged(kb: KnowledgeBase, ids: Collection[int], tag: str) -> set[int]:
    """Find the documents that have a tag, in their front matter or as #tag in their text."""
    wanted = tokens.words(tag)
    return {
        each.document_id
        for each in kb.passages.each(Selection(tuple(ids), words=tag))
        if each.state == "active" and wanted in map(tokens.words, _tags(each.text))
    }


def own_kind(first: Passage) -> str:
    """Give the word that a document calls itself by, such as "agreement", if it has one."""
    for text in (*_masthead(first).splitlines(), first.source.title, first.document):
        words = [each for each in tokens.words(text) if is_a_title(each) and each[-1] != "s"]
        if words:
            return words[-1]
    return ""


def _masthead(first: Passage) -> str:
    lines = first.text.splitlines()[:_MASTHEAD_LINES]
    return "\n".join(each for each in lines if len(each.split()) <= _MASTHEAD_WORDS)


def _tags(text: str) -> Iterator[str]:
    """A tag such as work/urgent counts as "work" too."""
    listed = (re.split(r"," if "," in each else r"\s", each) for each in _TAG_FIELD.findall(text))
    for tag in (*(tag for each in listed for tag in each), *_HASH_TAG.findall(text)):
        yield from (tag, tag.partition("/")[0])


def _finest(dates: Sequence[Period | None]) -> Period | None:
    """Take the first, or a later one that only makes it more exact."""
    best = None
    for each in filter(None, dates):
        if best is None or (best.first <= each.first and each.last <= best.last):
            best = each
    return best

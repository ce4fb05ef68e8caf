"""The documents as a person knows them: by title, in their folders."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from itertools import takewhile
from os.path import dirname
from pathlib import PurePath

from citewell.core.records.documents import Document, folded

_NOTES = "Your notes"


@dataclass(frozen=True)
class Titled:
    title: str
    document: Document
    searched: str  # Its title, file name and folder, folded.


@dataclass(frozen=True)
class Group:
    folder: str  # Its path, or empty for the notes.
    name: str  # Less what every folder's path starts with.
    members: tuple[Titled, ...]


def grouped(documents: Iterable[Document], titles: Mapping[int, str]) -> tuple[Group, ...]:
    by_folder: defaultdict[str, list[Document]] = defaultdict(list)
    for document in documents:
        # Making a Path for each of thousands of documents would take ten times as long.
        by_folder[dirname(document.paths[0]) if document.paths else ""].append(document)  # noqa: PTH120
    parts = {folder: PurePath(folder).parts for folder in by_folder if folder}
    levels = zip(*parts.values(), strict=False)
    shared = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
    names = {folder: " / ".join(own[shared:] or own[-1:]) for folder, own in parts.items()}
    order = sorted(by_folder, key=lambda each: (not each, [*map(folded, parts.get(each, ()))]))
    return tuple(_group(each, names.get(each, _NOTES), by_folder[each], titles) for each in order)


def _group(folder: str, name: str, documents: list[Document], titles: Mapping[int, str]) -> Group:
    """A title that several share, as letters from one firm do, tells less than a file's name."""
    counts = Counter(titles.get(document.id) for document in documents)
    members = []
    for document in documents:
        own = titles.get(document.id)
        is_telling = own and counts[own] == 1 and own != document.name.rpartition(".")[0]
        title = " ".join(own.split()) if own and is_telling else document.name
        members.append(Titled(title, document, folded(f"{name} {own or ''} {document.name}")))
    return Group(folder, name, tuple(sorted(members, key=lambda each: folded(each.title))))

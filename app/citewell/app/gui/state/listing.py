"""The documents in their folders, each under the name that answers cite it by."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import groupby, takewhile
from os.path import dirname
from pathlib import PurePath

from citewell.core.records.documents import Document, folded

_NOTES = "Your notes"
_WORD = re.compile(r"[^\W_]+[\W_]*|[\W_]+")  # With the spaces or dashes after it.
_LAST_CHARACTER = "\U0010ffff"


@dataclass(frozen=True)
class ListedDocument:
    """A document as the list shows it, with its title."""

    title: str  # The one inside the document. Empty if it has none, or only repeats the name.
    document: Document
    searched: str  # Its title, file name and folder, folded.
    neighbours: Sequence[str] = field(repr=False, compare=False)  # Its folder's names, in order.

    def shortened(self, fits: Callable[[str], bool]) -> str:
        """Shorten its name so that the words that set it apart survive a cut at the end.

        To make room for those, it leaves out earlier words that its neighbours have too.
        """
        words = _WORD.findall(self.document.name)
        alike = [self._starting("".join(words[:n])) for n in range(len(words) + 1)]
        telling = [n for n in range(len(words)) if alike[n] > alike[n + 1]]
        end = max(telling, default=0) + 1
        shared = [n for n in range(1, end) if n not in telling]
        while shared and not (fits(_joined(words)) or fits(f"{_joined(words[:end])}…")):
            words[shared.pop()] = ""
        return _joined(words)

    def _starting(self, start: str) -> int:
        """Count the names in its folder that begin with `start`."""
        first, names = folded(start), self.neighbours
        return bisect_left(names, first + _LAST_CHARACTER) - bisect_left(names, first)


@dataclass(frozen=True)
class Group:
    folder: str  # Its path, or empty for the notes.
    name: str  # Less what every folder's path starts with.
    members: tuple[ListedDocument, ...]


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
    ordered = sorted((folded(each.name), each.id, each) for each in documents)
    neighbours, members = [key for key, _, _ in ordered], []
    for key, _, document in ordered:
        title = " ".join(titles.get(document.id, "").split())
        searched = f"{folded(f'{name} {title}')} {key}"
        adds_to_name = _letters(title) not in _letters(key)
        members.append(ListedDocument(title * adds_to_name, document, searched, neighbours))
    return Group(folder, name, tuple(members))


def _joined(words: Sequence[str]) -> str:
    """Join words, with an ellipsis for each run of empty ones."""
    return "".join("".join(run) or "…" for _, run in groupby(words, bool))


def _letters(text: str) -> str:
    return "".join(filter(str.isalnum, folded(text)))

"""The files that lie beside a document, such as a page's style sheet or a note that it embeds."""

import os
import posixpath
import re
from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property, lru_cache
from pathlib import Path
from urllib.parse import unquote

from citewell.core.records.documents import folded
from citewell.core.text.limits import NEIGHBOUR_BYTES

_ELSEWHERE = re.compile(r"[a-z][\w+.-]*:|/", re.IGNORECASE)  # On the web, a share or another drive.


class Neighbours(ABC):
    """Reads the files that lie beside a document.

    Their names have forward slashes, and start from the root of the folder or zip file.
    """

    @property
    @abstractmethod
    def own_name(self) -> str: ...

    @abstractmethod
    def read(self, name: str) -> bytes | None:
        """Return None if the file isn't there, may not be read, or is over the limit."""

    @abstractmethod
    def notes(self) -> Mapping[str, list[str]]:
        """Name the Markdown files that the document may embed, under their `note_key`."""

    def picture(self, name: str) -> bytes:
        """Return no bytes for a picture that is a file of its own, which is read by itself."""
        return b""


def resolved(reference: str, referrer: str) -> str | None:
    """Return the name of what a relative address in the file `referrer` stands for."""
    path = unquote(re.split("[?#]", reference.strip())[0]).replace("\\", "/")
    if not path or _ELSEWHERE.match(path):
        return None
    return posixpath.normpath(posixpath.join(posixpath.dirname(referrer), path))


@dataclass(frozen=True)
class OnDisk(Neighbours):
    """The files beside a document that is in an ordinary folder."""

    path: Path
    withheld: frozenset[Path] = frozenset()  # Files and folders that the person keeps out.

    @property
    def own_name(self) -> str:
        return self.path.relative_to(self._root).as_posix()

    def read(self, name: str) -> bytes | None:
        path = self._root / name
        with suppress(OSError, ValueError):
            if path.is_file() and path.stat().st_size <= NEIGHBOUR_BYTES:
                return path.read_bytes()
        return None

    def notes(self) -> Mapping[str, list[str]]:
        return _notes_on_disk(self._root, self.withheld)

    @cached_property
    def _root(self) -> Path:
        """The Obsidian vault that the file is in, or else its own folder."""
        for folder in self.path.parents:
            with suppress(OSError):
                if (folder / ".obsidian").is_dir():
                    return folder
        return self.path.parent


def note_key(name: str) -> str:
    """Return what a note is known by: its name, with no folder, ending or letter case."""
    return folded(posixpath.basename(name)).removesuffix(".md")


def by_note_key(names: Iterable[str]) -> dict[str, list[str]]:
    notes: dict[str, list[str]] = {}
    for name in names:
        if name.lower().endswith(".md"):
            notes.setdefault(note_key(name), []).append(name)
    return notes


@lru_cache(maxsize=4)  # The process that reads files lives for only one import.
def _notes_on_disk(root: Path, withheld: frozenset[Path]) -> dict[str, list[str]]:
    def is_offered(path: Path) -> bool:
        return not (path.name.startswith(".") or path in withheld or path.is_symlink())

    found: list[Path] = []
    for folder, inner, files in os.walk(root):
        inner[:] = [name for name in inner if is_offered(Path(folder, name))]
        found += filter(is_offered, (Path(folder, at) for at in files if at[-3:].lower() == ".md"))
    return by_note_key(path.relative_to(root).as_posix() for path in found)

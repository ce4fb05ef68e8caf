"""The zipped XML that Office, OpenDocument and EPUB files are made of."""

import posixpath
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from lxml import etree

from citewell.core.errors import UnreadableFileError
from citewell.core.text.limits import (
    MEGABYTE,
    NEIGHBOUR_BYTES,
    TREE_BYTES,
    UNPACKED_BYTES,
    UNPACKED_MARKUP_BYTES,
)
from citewell.core.text.neighbours import Neighbours, by_note_key
from citewell.core.text.parts import Source

Element: TypeAlias = etree._Element

LOCKED = (
    "This file is protected by a password, which Citewell can use only for PDFs. "
    "Save a copy without the password."
)
COMPOUND_FILE = b"\xd0\xcf\x11\xe0"
_MARKUP = (".xml", ".rels", ".xhtml", ".html", ".htm", ".opf")


@dataclass(frozen=True, slots=True)
class Archive:
    zipped: ZipFile

    def __contains__(self, name: str) -> bool:
        return name in self.zipped.NameToInfo

    def read(self, name: str, limit: int = TREE_BYTES) -> bytes:
        entry = self.zipped.getinfo(name)
        refuse_over(entry.file_size, limit)
        if entry.compress_type not in (ZIP_STORED, ZIP_DEFLATED):  # Others unpack with no bound.
            raise UnreadableFileError(
                "It is compressed in an unusual way. Unpack it, and add that."
            )
        with self.zipped.open(entry) as part:  # With no size given, a false one would be no limit.
            return part.read(entry.file_size)

    def markup_bytes(self) -> int:
        entries = self.zipped.infolist()
        return sum(each.file_size for each in entries if each.filename.lower().endswith(_MARKUP))

    def xml(self, name: str) -> Element:
        parser = etree.XMLParser(resolve_entities=False, remove_comments=True, remove_pis=True)
        return etree.fromstring(self.read(name), parser)

    def stream(self, name: str, *tags: str) -> Iterator[Element]:
        """The elements with these names as each ends, from a part too large to hold as a tree."""
        with self.zipped.open(name) as part:
            for _, element in etree.iterparse(
                part,
                tag=[f"{{*}}{tag}" for tag in tags],
                resolve_entities=False,
                remove_comments=True,
                remove_pis=True,
            ):
                yield element
                element.clear()
                while (parent := element.getparent()) is not None and parent[0] is not element:
                    del parent[0]

    def optional_xml(self, name: str) -> Element:
        return self.xml(name) if name in self else etree.Element("absent")

    def links(self, name: str, kind: str) -> dict[str, str]:
        """By their ids, the parts of one kind that an Office file's part refers to."""
        folder = posixpath.dirname(name)
        targets = {
            key: posixpath.normpath(posixpath.join(folder, target)).lstrip("/")
            for key, target in self.targets(name, kind).items()
        }
        return {key: target for key, target in targets.items() if target in self}

    def targets(self, name: str, kind: str) -> dict[str, str]:
        """Return what a part refers to as it is written, which may be an address on the web."""
        folder, file = posixpath.split(name)
        return {
            attribute(link, "Id"): attribute(link, "Target")
            for link in self.optional_xml(posixpath.join(folder, "_rels", f"{file}.rels"))
            if attribute(link, "Type").endswith(f"/{kind}")
        }

    def optional_bytes(self, name: str, limit: int = TREE_BYTES) -> bytes | None:
        """Read a part, or return None if it is missing, damaged, locked or too large."""
        with suppress(KeyError, BadZipFile, RuntimeError, zlib.error, UnreadableFileError):
            return self.read(name, limit)
        return None

    def related(self, name: str, kind: str) -> list[Element]:
        return [self.xml(target) for target in self.links(name, kind).values()]

    def main_part(self) -> str:
        (name,) = self.links("", "officeDocument").values()
        return name


@dataclass(frozen=True)
class InArchive(Neighbours):
    """The files beside a document that is inside a zip file or an e-book."""

    archive: Archive
    name: str
    documents: frozenset[str] = frozenset()  # Those of its files that are read by themselves.

    @property
    def own_name(self) -> str:
        return self.name

    def read(self, name: str) -> bytes | None:
        return self.archive.optional_bytes(name, NEIGHBOUR_BYTES)

    def notes(self) -> Mapping[str, list[str]]:
        return _notes_among(self.documents)

    def picture(self, name: str) -> bytes:
        return b"" if name in self.documents else self.archive.optional_bytes(name) or b""


_notes_among = lru_cache(maxsize=1)(by_note_key)


@contextmanager
def open_archive(source: Source) -> Iterator[Archive]:
    """Open the file, having checked from its directory alone that it unpacks to a sane size."""
    with source.open() as stream:
        # Office wraps an encrypted file in the container that its old formats used.
        if stream.read(len(COMPOUND_FILE)) == COMPOUND_FILE:
            raise UnreadableFileError(
                "This file has a password, or is in an old Office format under a new name. "
                f"Open it and save a copy as {source.path.suffix.lower()} with no password."
            )
        with ZipFile(stream) as zipped:
            archive = Archive(zipped)
            refuse_over(sum(entry.file_size for entry in zipped.infolist()), UNPACKED_BYTES)
            refuse_over(archive.markup_bytes(), UNPACKED_MARKUP_BYTES)
            yield archive


def local_name(element: Element) -> str:
    """The tag without its namespace, which differs between versions of a format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """An attribute's value, whatever its namespace."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)


def is_true(element: Element | None, name: str) -> bool:
    """Whether a Boolean attribute is there and true."""
    return attribute(element, name) in ("1", "true")


def link_id(element: Element) -> str:
    """The id of the part that it refers to. It may have an id of its own too."""
    return next((value for key, value in element.items() if key.endswith("}id")), "")


def children(parent: Element) -> Iterator[Element]:
    """Yield an element's children, with only one version of anything that Office wrote twice.

    It repeats some content for its older versions. The first copy with text or a chart is used.
    """
    for child in parent:
        if local_name(child) == "AlternateContent":
            worded = (at for at in child if next(at.iter("{*}t", "{*}chart"), None) is not None)
            yield from children(next(worded, child[0]))
        else:
            yield child


def setting(owners: Iterable[Element], path: str) -> str:
    """The first value that any of `owners` gives a Word property, such as "pPr/pStyle"."""
    steps = "{*}" + path.replace("/", "/{*}")
    return next(filter(None, (attribute(owner.find(steps), "val") for owner in owners)), "")


def members(parent: Element, name: str) -> Iterator[Element]:
    """A table's rows or a row's cells, which groups and content controls may wrap."""
    for child in children(parent):
        if local_name(child) == name:
            yield child
        else:
            yield from members(child, name)


def refuse_over(size: int, limit: int) -> None:
    if size > limit:
        raise UnreadableFileError(
            f"This file is too large once unpacked: the limit is {limit // MEGABYTE:,} MB. "
            "Split it into smaller files."
        )

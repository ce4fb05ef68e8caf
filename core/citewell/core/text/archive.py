"""The zipped XML that Office, OpenDocument and EPUB files are made of."""

import posixpath
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import TypeAlias
from zipfile import ZipFile

from lxml import etree

from citewell.core.errors import UnreadableFileError
from citewell.core.text.limits import MEGABYTE, TREE_BYTES, UNPACKED_BYTES, UNPACKED_MARKUP_BYTES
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

    def read(self, name: str) -> bytes:
        _refuse_over(self.zipped.getinfo(name).file_size, TREE_BYTES)
        with self.zipped.open(name) as part:  # With no size given, a false one would be no limit.
            return part.read(self.zipped.getinfo(name).file_size)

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
        folder, file = posixpath.split(name)
        targets = {
            attribute(link, "Id"): posixpath.normpath(
                posixpath.join(folder, attribute(link, "Target"))
            ).lstrip("/")
            for link in self.optional_xml(posixpath.join(folder, "_rels", f"{file}.rels"))
            if attribute(link, "Type").endswith(f"/{kind}")
        }
        return {key: target for key, target in targets.items() if target in self}

    def related(self, name: str, kind: str) -> list[Element]:
        return [self.xml(target) for target in self.links(name, kind).values()]

    def main_part(self) -> str:
        (name,) = self.links("", "officeDocument").values()
        return name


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
            _refuse_over(sum(entry.file_size for entry in zipped.infolist()), UNPACKED_BYTES)
            _refuse_over(archive.markup_bytes(), UNPACKED_MARKUP_BYTES)
            yield archive


def local_name(element: Element) -> str:
    """The tag without its namespace, which differs between versions of a format."""
    return str(element.tag).rpartition("}")[2]


def attribute(element: Element | None, name: str, default: str = "") -> str:
    """An attribute's value, whatever its namespace."""
    pairs = () if element is None else element.items()
    return next((value for key, value in pairs if key.rpartition("}")[2] == name), default)


def link_id(element: Element) -> str:
    """The id of the part that it refers to. It may have an id of its own too."""
    return next((value for key, value in element.items() if key.endswith("}id")), "")


def children(parent: Element) -> Iterator[Element]:
    """Where Office wrote something twice for its older versions, only the first that has text."""
    for child in parent:
        if local_name(child) == "AlternateContent":
            worded = (each for each in child if each.find(".//{*}t") is not None)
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


def _refuse_over(size: int, limit: int) -> None:
    if size > limit:
        raise UnreadableFileError(
            f"This file is too large once unpacked: the limit is {limit // MEGABYTE:,} MB. "
            "Split it into smaller files."
        )

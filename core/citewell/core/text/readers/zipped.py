"""Zip files: each document inside is read under its name, as a watched folder's would be."""

import io
import struct
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile, ZipInfo

from citewell.core.errors import UnreadableFileError
from citewell.core.records.documents import Notice, counted
from citewell.core.text import clutter
from citewell.core.text.archive import Archive, InArchive
from citewell.core.text.embedded import embedded_parts
from citewell.core.text.formats import is_document, known_format
from citewell.core.text.limits import MEGABYTE, TEXT_BYTES, ZIP_BYTES, ZIP_DEPTH, ZIP_FILES
from citewell.core.text.parts import Block, Page, Part, Source, Step, Title, heading

_FILE_LEVEL = -3_000_000  # Above any heading in the file, even a mailbox's.
_ZIPPED_READERS = ("zipped", "docx", "pptx", "workbook", "odt", "epub")
_LONGEST_DIRECTORY = ZIP_FILES * 1_000  # In bytes. A longer one is refused before it is parsed.
_ENCRYPTED = 0x1
_NAMED_FILES = 5


def read(source: Source) -> Iterator[Part]:
    with source.open() as stream, _opened(stream) as zipped:
        archive = Archive(zipped)
        yield from _Tally().count(archive, depth=1)
        wanted, skipped = _sorted_out(zipped)
        if wanted and all(entry.flag_bits & _ENCRYPTED for entry in wanted):
            raise UnreadableFileError(
                "This zip file has a password. Unpack it, and add the folder."
            )
        names = frozenset(entry.filename for entry in wanted)
        for number, entry in enumerate(wanted, start=1):
            yield Step("Reading", number, len(wanted))
            name = entry.filename
            if (content := archive.optional_bytes(name, TEXT_BYTES)) is None:
                yield Notice(
                    f"The file {name} wasn't read: {_fault(entry)}. Unpack it, and add it."
                )
                continue
            beside = InArchive(archive, name, names)
            parts = embedded_parts(source, str(number), name, content, f"file {name}", beside)
            yield from _under_name(name, parts, source.depth)
    if skipped:
        some = ", ".join(skipped[:_NAMED_FILES]) + (", …" if skipped[_NAMED_FILES:] else ".")
        yield Notice(
            f"Skipped {counted(len(skipped), 'file')} of other types, or of a program's own: {some}"
        )


def _under_name(name: str, parts: Iterator[Part], depth: int) -> Iterator[Part]:
    """Put a file's name as a heading over its parts, unless it gives no text."""
    opening: list[Part] = [Page(None, stands_alone=True), Title("", final=True)]
    named = heading(f"File: {name}", _FILE_LEVEL + depth)
    for part in parts:
        if opening and isinstance(part, Page):
            opening[0] = replace(part, stands_alone=True)
            continue
        if opening and isinstance(part, Block) and (part.text or part.picture):
            yield from (*opening, named)
            opening = []
        yield part


def _opened(stream: BinaryIO) -> ZipFile:
    stream.seek(max(0, stream.seek(0, io.SEEK_END) - 2**16 - 22))
    _, found, end = stream.read().rpartition(b"PK\x05\x06")
    if found and _LONGEST_DIRECTORY < struct.unpack_from("<8xI", end)[0] < 2**32 - 1:
        raise _too_large(f"{ZIP_FILES:,} files")
    return ZipFile(stream)


@dataclass
class _Tally:
    """Adds up what a zip file unpacks to, with those inside it, before any document is read."""

    files: int = 0
    size: int = 0

    def count(self, archive: Archive, depth: int, *, is_leaf: bool = False) -> Iterator[Step]:
        entries = [entry for entry in archive.zipped.infolist() if not entry.is_dir()]
        self.files += 0 if is_leaf else len(entries)
        self.size += sum(entry.file_size for entry in entries)
        if self.files > ZIP_FILES:
            raise _too_large(f"{ZIP_FILES:,} files")
        if self.size > ZIP_BYTES:
            raise _too_large(f"{ZIP_BYTES // MEGABYTE:,} MB once unpacked")
        for entry in () if is_leaf else entries:
            known = known_format(PurePosixPath(entry.filename))
            if known is None or known.reader not in _ZIPPED_READERS:
                continue
            if known.reader == "zipped" and depth == ZIP_DEPTH:
                raise _too_large(f"{ZIP_DEPTH} zip files one inside another")
            yield Step("Measuring")
            content = io.BytesIO(archive.optional_bytes(entry.filename, TEXT_BYTES) or b"")
            # A damaged one is reported when it is read.
            with suppress(BadZipFile, struct.error, ValueError), _opened(content) as inner:
                yield from self.count(Archive(inner), depth + 1, is_leaf=known.reader != "zipped")


def _too_large(limit: str) -> UnreadableFileError:
    return UnreadableFileError(
        f"This zip file holds too much: the limit is {limit}. Unpack it, and add the folder."
    )


def _sorted_out(zipped: ZipFile) -> tuple[list[ZipInfo], list[str]]:
    """Return the files to read, and the names of those skipped that aren't merely hidden."""
    files = {
        PurePosixPath(entry.filename.replace("\\", "/").lstrip("/")): entry
        for entry in zipped.infolist()
        if not entry.is_dir()
    }
    listings: defaultdict[PurePosixPath, set[str]] = defaultdict(set)
    for path in files:
        for each in (path, *path.parents[:-1]):
            listings[each.parent].add(each.name)
    unwanted = {
        folder
        for folder, names in listings.items()
        if folder.name
        and (
            clutter.reason_for_contents(names)
            or clutter.reason_for_folder(folder.name, listings[folder.parent].copy)
        )
    }
    wanted, skipped = [], []
    for path, entry in sorted(files.items()):
        if any(clutter.hidden_reason(name) for name in path.parts if name != ".."):
            continue
        if (
            is_document(path)
            and unwanted.isdisjoint(path.parents)
            and not clutter.reason_for_file(path)
        ):
            wanted.append(entry)
        else:
            skipped.append(entry.filename)
    return wanted, skipped


def _fault(entry: ZipInfo) -> str:
    if entry.flag_bits & _ENCRYPTED:
        return "it has a password"
    if entry.file_size > TEXT_BYTES:
        return f"it is over the limit of {TEXT_BYTES // MEGABYTE} MB"
    return "it is damaged, or compressed in an unusual way"

"""Opening Office 97's container, or what a program has saved under its ending instead."""

import re
from collections.abc import Iterator
from dataclasses import replace

import olefile

from citewell.core.errors import UnreadableFileError
from citewell.core.text.archive import LOCKED
from citewell.core.text.extraction import read_parts
from citewell.core.text.parts import Part, Source, Title
from citewell.core.text.titles import declared_title

_OTHER_FORMATS = {
    ".rtf": rb"\{\\rtf",
    ".eml": rb"(?:MIME-Version|Message-ID|Date|From): ",  # A web page and its pictures in one file.
    ".html": rb"(?s:<!DOCTYPE html|.{0,300}<(?:html|body))",
    ".xml": rb"<\?xml",
}
_TITLE, _CODE_PAGE = 2, 1


def as_other_format(source: Source, zipped: str) -> Iterator[Part] | None:
    """Read the file as what it really is, if not what it says. `zipped` is the newer ending."""
    with source.open() as stream:
        start = stream.read(1_000).removeprefix(b"\xef\xbb\xbf").lstrip()
    if start.startswith(olefile.MAGIC):
        return None
    for suffix, mark in {zipped: b"PK\x03\x04", **_OTHER_FORMATS}.items():
        if re.match(mark, start, re.IGNORECASE):
            renamed = source.path.with_suffix(suffix)
            return read_parts(replace(source, path=renamed, content=source.read_bytes()))
    return None


def streams(source: Source, *names: str) -> tuple[Title, list[bytes]]:
    """Return the file's title, and each stream's bytes, of which a missing one has none."""
    with source.open() as stream, olefile.OleFileIO(stream) as file:
        if file.exists("EncryptedPackage"):
            raise UnreadableFileError(LOCKED)
        found = [file.openstream(name).read() if file.exists(name) else b"" for name in names]
        return declared_title(_title(file)), found


def _title(file: olefile.OleFileIO) -> str:
    try:
        summary = file.getproperties("\x05SummaryInformation")
        title = summary[_TITLE]
        return (
            title if isinstance(title, str) else title.decode(f"cp{summary[_CODE_PAGE] & 0xFFFF}")
        )
    except (OSError, LookupError, ValueError, AttributeError, TypeError):
        return ""
